# Widrow and Hoff, 1960. A person turned its knobs; here they are turned exactly. For memistors, set device: memistor.
title: ADALINE, the Mark I's contemporary
learner: adaline

photocells: {rows: 4, columns: 4, grey: false}   # original: a photograph shows 4 x 4 switches and 17 knobs
motors: {spread: 0, asymmetry: 0, jitter: 0, backlash_v: 0}
potentiometers: {range_v: 50, resolution_v: 0}   # assumed: the knobs are marked to about 11, in unknown units
