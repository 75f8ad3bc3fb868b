title: A perfect weight of 6 bits
source: "The digital row of Table II in NeuroSim V3.0's manual (Chen, Peng, Luo and Yu, 2019; original)"
up: {states: 64}
down: {states: 64}
on_off: 1000000  # assumed: a digital weight passes no current when it is off
