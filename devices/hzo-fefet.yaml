title: "HZO ferroelectric transistor"
source: "Jerry and others (2017), as fitted in Table II of NeuroSim V3.0's manual (Chen, Peng, Luo and Yu, 2019; original)"
up: {states: 32, nonlinearity: 1.75, volts: 3.65, width_s: 7.5e-08}
down: {states: 32, nonlinearity: 1.46, volts: -2.95, width_s: 7.5e-08}
on_ohms: 559000
on_off: 45
pulse_noise: 0.005  # assumed: the table says "under 0.5%"
