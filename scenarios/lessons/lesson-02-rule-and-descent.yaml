title: "Lesson 2: The perceptron rule and gradient descent"
description: >
  The perceptron rule stops by itself if a line can part the classes. If none can, it corrects itself for ever.
  Gradient descent asks for less: it walks down a smooth error, and settles at the best compromise. Too small a rate
  crawls, and too large a rate overshoots further at every step.

  The error is often said to fall exponentially. That holds for a linear unit that can fit its targets exactly. It does
  not hold for a sigmoid on separable cards, whose error only halves each time the training is doubled.
machine: {base: textbook, photocells: &two {rows: 1, columns: 2}}
stimuli:
  apart:
    numbers:
      low: [[0.1, 0.2], [0.2, 0.6], [0.5, 0.1], [0.3, 0.3], [0.1, 0.7]]
      high: [[0.9, 0.8], [0.6, 0.9], [0.9, 0.4], [0.7, 0.6], [0.4, 0.9]]
  mixed:
    numbers:
      low: [[0.1, 0.2], [0.2, 0.6], [0.5, 0.1], [0.3, 0.3], [0.8, 0.7]]
      high: [[0.9, 0.8], [0.6, 0.9], [0.9, 0.4], [0.7, 0.6], [0.2, 0.4]]
steps:
  - caption: A line can part these cards, so the rule finds one and stops.
    train: {stimuli: apart, passes: 200, until_no_errors: true}
  - caption: Two cards have changed sides. No line will do, and the dials never come to rest.
    train: {stimuli: mixed, passes: 40}
  - caption: Its score depends on when it happened to be stopped.
    test: mixed
  - caption: Gradient descent gets the same cards. It shrinks a smooth error, by small steps.
    machine: {base: delta, photocells: *two, network: {output: linear}, descent: {batch: 0, rate: 0.5}}
  - train: {stimuli: mixed, passes: 400}
  - caption: Its line settles at the best compromise, and stays there. The two odd cards are simply wrong.
    test: {stimuli: mixed, name: descent}

story:
  order: 2
  question: Why can a sigmoid's error never reach zero on separable cards, and what are its weights doing meanwhile?
  seeds: 10
  steps: [train: {stimuli: apart, passes: 200, until_no_errors: true}, train: {stimuli: mixed, passes: 40}, test: mixed]
  variants:
    main: {label: perceptron rule}
    rule: {label: perceptron rule, steps: [train: {stimuli: mixed, passes: 400}]}
    descent:
      label: gradient descent
      machine: {base: delta, photocells: *two, network: {output: linear}, descent: {batch: 0, rate: 0.5}}
      steps: [train: {stimuli: mixed, passes: 400}]
    rates:
      like: descent
      label: after 50 passes
      set: {steps.0.train.stimuli: apart, steps.0.train.passes: 50}
      over: {descent.rate: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 1.2, 1.3]}
    linear:
      like: descent
      label: linear unit, exact fit
      stimuli: {exact: {numbers: {low: [[0, 0], [0, 1]], high: [[1, 0], [1, 1]]}}}
      steps: [train: {stimuli: exact, passes: 100}]
    sigmoid:
      like: linear
      label: sigmoid unit
      set: {network.output: sigmoid, descent.rate: 10}
    linear_longer: {like: linear, over: {steps.0.train.passes: [20, 40, 80]}}
    sigmoid_longer: {like: sigmoid, over: {steps.0.train.passes: [100, 1000, 4000]}}
  claims:
    - {says: On separable cards the rule ends., step: apart, measure: curve.corrections, at: last, at_most: 0, every_seed: true}
    - {says: On the others it is still correcting after 400 passes., variant: rule, measure: curve.corrections, at: last, at_least: 1, every_seed: true}
    - {says: "Gradient descent settles on the same cards: its gradient vanishes.", variant: descent, measure: gradients, below: 0.0001, every_seed: true}
    - {says: A rate of 0.001 has hardly begun when a rate of 1 has arrived., variant: rates, measure: loss, at: 0.001, above: {at: 1}, by: 0.1}
    - {says: A rate of 1.3 ends worse than it began., variant: rates, measure: loss, at: 1.3, above: {at: 0.001}, every_seed: true}
    - says: "A linear unit's error falls exponentially: the longer it trains, the less of it survives the second half."
      variant: linear_longer
      measure: loss_kept
      at: 80
      below: {at: 20}
      at_most: 0.01
    - says: A sigmoid's does not. About half survives, however long it trains.
      variant: sigmoid_longer
      measure: loss_kept
      near: 0.5
      tolerance: 0.1
  plots:
    - {title: Cards that no line can part, caption: The rule wanders and descent settles., x: passes, y: right answers, log_x: true, measure: curve.accuracy, lines: [rule, descent]}
    - {title: The learning rate, x: rate, y: loss, log_x: true, log_y: true, measure: loss, lines: [rates]}
    - {title: "Does the error fall exponentially?", caption: Exponential decay is a straight line here., x: passes, y: loss, log_y: true, measure: curve.loss, lines: [linear, sigmoid]}
