title: "Lesson 8: Depth"
description: >
  A sigmoid's slope is at most a quarter, so the gradient fades at each layer on its way back. With four hidden layers
  the first hardly learns, and the network does far worse than a shallow one.

  Three cures each work alone: ReLU units, whose slope is 1; a higher rate for the earlier layers; and pretraining each
  layer to describe the one before. A fourth trick cures something else: a high rate learns fast but never settles, and
  dropping it tenfold gives the best of both.
machine:
  base: mlp
  photocells: &grid {rows: 8, columns: 8}
  network: &deep {hidden: [32, 32, 32, 32], activation: sigmoid}
  descent: &descent {rate: 0.1, batch: 16, momentum: 0}
stimuli:
  lesson: {digits: all, split: lesson}
  exam: {digits: all, split: exam}
steps:
  - caption: Four hidden layers of sigmoids. Watch the first bank of dials, which hardly stirs.
    enlarge: rack
    train: {stimuli: lesson, passes: 30}
  - caption: It has learned next to nothing. A guess scores one in ten.
    test: {stimuli: exam, name: sigmoid}
  - caption: The same layers start again, as ReLU units.
    set: {network.activation: relu}
  - reset
  - caption: Now the gradient reaches every layer.
    train: {stimuli: lesson, passes: 30}
  - caption: With the same depth, lesson and rate, it now reads nearly every digit.
    test: {stimuli: exam, name: relu}

story:
  order: 8
  question: The gradient shrinks about fourfold at each sigmoid layer. What rates would you give to ten layers, and what could go wrong?
  seeds: 5
  variants:
    deep: {label: deep sigmoids, steps: [train: {stimuli: lesson, passes: 30}, test: exam]}
    shallow: {like: deep, label: one hidden layer, set: {network.hidden: [32]}}
    relu: {like: deep, label: ReLU, set: {network.activation: relu}}
    rates: {like: deep, label: a rate for each layer, set: {descent.layer_rates: [100, 30, 10, 3, 1]}}
    autoencoders: {like: deep, machine: {base: autoencoders, photocells: *grid, network: *deep, descent: *descent}}
    boltzmann: {like: deep, label: Boltzmann machines, machine: {base: boltzmann, photocells: *grid, network: *deep, descent: *descent}}
    new_sigmoids: {label: sigmoid, steps: [test: lesson]}
    new_relu: {like: new_sigmoids, label: ReLU, set: {network.activation: relu}}
    high: {like: relu, label: rate 0.1, set: {descent.batch: 3}}
    low: {like: high, label: rate 0.001, set: {descent.rate: 0.001}}
    dropping: {like: high, label: "0.1, dropping tenfold", set: {descent.drop_every: 13500}}   # every ten passes
  claims:
    - {says: One hidden layer of sigmoids learns the digits., variant: shallow, at_least: 0.93}
    - {says: Four do not., variant: deep, at_most: 0.3}
    - {says: At the start the gradient in their first layer is tiny., variant: new_sigmoids, measure: gradients, at: 1, at_most: 0.01, below: {at: 5}, by: 0.2}
    - {says: With ReLU it does not fade., variant: new_relu, measure: gradients, at: 1, near: {at: 5}, relative_tolerance: 0.6}
    - {says: So four layers of ReLU learn., variant: relu, at_least: 0.93}
    - {says: So do sigmoids with a rate for each layer., variant: rates, at_least: 0.85}
    - {says: And sigmoids pretrained as autoencoders., variant: autoencoders, at_least: 0.93}
    - {says: Boltzmann machines help too., variant: boltzmann, above: deep, by: 0.5}
    - {says: A rate that drops ends lower than a high one., variant: dropping, measure: curve.loss, at: last, below: high}
    - {says: And lower than a low one., variant: dropping, measure: curve.loss, at: last, below: low}
  plots:
    - {title: The gradient fades, caption: Before any training., x: layer from the retina, y: length of the gradient, log_y: true, measure: gradients, lines: [new_sigmoids, new_relu]}
    - {title: The cures, y: right answers in the exam, lines: [shallow, deep, relu, rates, autoencoders, boltzmann]}
    - {title: A rate that drops, x: passes, y: loss, log_y: true, measure: curve.loss, lines: [high, low, dropping]}
