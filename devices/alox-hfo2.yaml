title: "AlOx/HfO2 resistive memory"
source: "Woo and others (2016), as fitted in Table II of NeuroSim V3.0's manual (Chen, Peng, Luo and Yu, 2019; original)"
up: {states: 40, nonlinearity: 1.94, volts: 0.9, width_s: 0.0001}
down: {states: 40, nonlinearity: -0.61, volts: -1, width_s: 0.0001}
on_ohms: 16900
on_off: 4.43
pulse_noise: 0.05
