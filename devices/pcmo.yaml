title: "PCMO resistive memory"
source: "Park and others (2013), as fitted in Table II of NeuroSim V3.0's manual (Chen, Peng, Luo and Yu, 2019; original)"
up: {states: 50, nonlinearity: 3.68, volts: -2, width_s: 0.001}
down: {states: 50, nonlinearity: -6.76, volts: 2, width_s: 0.001}
on_ohms: 23000000
on_off: 6.84
pulse_noise: 0.01  # assumed: the table says "under 1%"
