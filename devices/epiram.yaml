title: "EpiRAM resistive memory"
source: "Choi and others (2018), as fitted in Table II of NeuroSim V3.0's manual (Chen, Peng, Luo and Yu, 2019; original)"
up: {states: 64, nonlinearity: 0.5, volts: 5, width_s: 5e-06}
down: {states: 64, nonlinearity: -0.5, volts: -3, width_s: 5e-06}
on_ohms: 81000
on_off: 50.2
pulse_noise: 0.02
