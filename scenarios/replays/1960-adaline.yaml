title: ADALINE learns three letters by least mean squares
description: >
  In the Mark I's own year, Bernard Widrow and Ted Hoff built a rival in a box with a carrying handle. It had 16 switches
  for a picture, 17 knobs and a meter, and a person turned the knobs.

  The Mark I corrects only wrong answers, by a fixed step. ADALINE aims its sum at a number, and after every pattern each
  knob removes a seventeenth of the error. That rule, least mean squares, is gradient descent on one pattern at a time.
machine: adaline
stimuli:
  letters:
    bitmaps:
      60: ["###.\n.#..\n.#..\n.#..", ".###\n..#.\n..#.\n..#."]
      0: ["###.\n#...\n###.\n###.", ".###\n.#..\n.###\n.###"]
      -60: ["###.\n##..\n#...\n#...", ".###\n.##.\n.#..\n.#.."]
steps:
  - caption: T should read +60, G should read 0, and F should read -60, each in two places. Every knob starts at zero.
    train: {stimuli: letters, presentations: 100}
  - caption: After 100 patterns, the sum for each letter is near its number.
    test: letters

story:
  date: "1960"
  order: 1
  ran_on: ADALINE, turned by hand
  sources:
    figure: {cite: "Widrow and Hoff, Adaptive switching circuits (1960), Figure 6, as Widrow later reprinted it", status: original}
  assumed:
    - The rule and the targets are second-hand. The knobs are exact, and have no end stops within reach.
    - The patterns come in shuffled rounds of six. The figure is one run in an unknown order, read to about 200.
  hindsight:
    - The tolerance of a half was set after a rough simulation, which showed how widely single runs scatter.
  seeds: 50
  variants:
    knobs: {over: {steps.0.train.presentations: [0, 10, 20, 30, 40, 50, 70, 100]}}
    memistors: {like: knobs, set: {device: memistor}}
  claims:
    - says: From zero, the squared errors of the six patterns add up to 14,400.
      <<: &error {variant: knobs, source: figure, measure: squared_error, average: median}
      published: {0: 14400}
      tolerance: 200
    - says: They fall as in the published run.
      <<: *error
      published: {10: 11100, 30: 6700, 40: 2000, 50: 650}
      relative_tolerance: 0.5
      if_differs: The figure shows one run, in an unknown order of patterns. Our shuffled rounds learn faster.
    - says: After 100 patterns the error is still 650.
      <<: *error
      published: {100: 650}
      relative_tolerance: 0.5
      if_differs: Exact knobs have no such floor. The resolution of the real knobs or meter may explain it, but that is a guess.
  plots:
    - title: The error falls
      caption: Lines are the median run, and diamonds are read from the published figure.
      x: patterns presented
      y: sum of squared errors
      measure: squared_error
      average: median
      lines: [knobs, memistors]
