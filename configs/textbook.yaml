# Not a historical machine: the perceptron as courses now teach it, w += rate * error * x.
title: One weight for each photocell, and a bias
base: ideal

photocells: {grey: true}                      # inputs from 0 to 1, with no relay
plugboard: {wiring: identity}                 # no association layer
motors: {speed_v_s: 10}                       # a pulse of 1 V, so that the rate is the textbook's
response:
  source_sets: shared
  bias: true
  code: auto                                  # one R-unit for two classes, and one for each class beyond that
  units: 64
trainer: {rate: 0.1}
