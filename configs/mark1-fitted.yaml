# Each value is the median of the machines that agreed with the record, in docs/calibration.md.
# They are fitted with hindsight, and are not the real machine's. Most of them the record cannot decide.
title: The Mark I, fitted with hindsight to what was reported of it
base: mark1

photocells: {read_noise: 0.012}
association: {excitatory: 8, inhibitory: 5, threshold: 2}
motors: {spread: 0.14, jitter: 0.14, backlash_v: 0.045}
potentiometers: {stuck: 0.024}
