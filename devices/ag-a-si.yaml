title: "Ag:a-Si resistive memory"
source: "Jo and others (2010), as fitted in Table II of NeuroSim V3.0's manual (Chen, Peng, Luo and Yu, 2019; original)"
up: {states: 97, nonlinearity: 2.4, volts: 3.2, width_s: 0.0003}
down: {states: 100, nonlinearity: -4.88, volts: -2.8, width_s: 0.0003}
on_ohms: 26000000
on_off: 12.5
pulse_noise: 0.035
