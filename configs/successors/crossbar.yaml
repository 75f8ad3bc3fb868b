# The network, rates, starting weights and read-out of NeuroSim's MLP simulator, V3.0 (original: its manual and source).
title: "Later: NeuroSim's 400-100-10 network, on arrays of analog cells"
learner: crossbar

device: linear-6bit       # or any other: `mark1 list` has them
photocells: {grey: false} # each pixel is cut at half brightness
network: {hidden: 100, hidden_rate: 0.4, output_rate: 0.2}
readout: {bits: 8}
