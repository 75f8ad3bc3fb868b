title: "TaOx/HfOx resistive memory"
source: "Wu and others (2018), as fitted in Table II of NeuroSim V3.0's manual (Chen, Peng, Luo and Yu, 2019; original)"
up: {states: 128, nonlinearity: 0.04, volts: 1.6, width_s: 5e-08}
down: {states: 128, nonlinearity: -0.63, volts: 1.6, width_s: 5e-08}
on_ohms: 100000
on_off: 10
pulse_noise: 0.037
