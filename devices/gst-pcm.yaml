# The table gives 100 to 120 states, so 110 is assumed. Drift is off: 0.049 to 0.1 is usual (aihwkit 1.1.0; original).
title: "GST phase-change memory"
source: "Kuzum and others (2011), as fitted in Table II of NeuroSim V3.0's manual (Chen, Peng, Luo and Yu, 2019; original)"
up: {states: 110, nonlinearity: 0.105, volts: 0.7, width_s: 6e-06}
down: {states: 110, nonlinearity: 2.4, volts: 3, width_s: 1.25e-07}
on_ohms: 4710
on_off: 19.8
pulse_noise: 0.015
