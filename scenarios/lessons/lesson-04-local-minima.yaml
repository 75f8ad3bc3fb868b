title: "Lesson 4: Local minima"
description: >
  Two hidden units are just enough for XOR, and from large starting weights gradient descent often comes to rest with
  a card still wrong. A few of these resting places are short plateaus. Most outlast twenty times the training, and are
  local minima or plateaus that are longer still.

  Momentum and L-BFGS are often offered as cures for local minima. Here they are not: they go downhill sooner, and end
  up stuck about as often. What helps is to look elsewhere, by restarts from new weights or by annealing's random jumps.
machine:
  base: mlp
  photocells: &two {rows: 1, columns: 2}
  network: &net {hidden: [2], activation: sigmoid, output: sigmoid, start_within: 4}
  descent: {rate: 4, batch: 0, momentum: 0}
stimuli:
  xor: {truth_table: xor}
steps:
  - caption: Two hidden units, from large random weights. We picked this start because it gets stuck, as many do.
    set: {seeds.tolerances: 23}
  - reset
  - train: {stimuli: xor, passes: 500}
  - caption: It is stuck with a card wrong, and twenty times the training does not free it. From here, a local minimum and a long plateau look alike.
    test: xor
  - caption: Restarts look elsewhere. Each of ten rounds begins from new weights, and the best is kept.
    machine: {base: lbfgs, photocells: *two, network: *net, descent: {penalty: 0}, search: {method: restarts}}
  - train: {stimuli: xor, passes: 10}
  - caption: One good start in ten is enough, so restarts nearly always get all four cards.
    test: {stimuli: xor, name: restarts}

story:
  order: 4
  question: With the same effort, would you rather have ten restarts of two hidden units, or one run of twenty? Try it.
  seeds: 30
  steps: [train: {stimuli: xor, passes: 500}, test: xor]
  variants:
    main: {label: descent}
    longer: {label: 20 times as long, set: {steps.0.train.passes: 10000}}
    momentum: {label: momentum, set: {descent.momentum: 0.9}}
    lbfgs:
      label: L-BFGS
      machine: {base: lbfgs, photocells: *two, network: *net, descent: {penalty: 0}}
      set: {steps.0.train.passes: 10}
    restarts: {like: lbfgs, label: restarts, set: {search.method: restarts}}
    annealing: {like: lbfgs, label: annealing, set: {search.method: annealing, search.evaluations: 1500, steps.0.train.passes: 2}}
    gentle: {label: descent, set: {network.start_within: 1, steps.0.train.passes: 2000}}
    gentle_momentum: {like: gentle, label: momentum, set: {descent.momentum: 0.9}}
  claims:
    - {says: Plain descent solves it from fewer than two starts in three., meets: &solved {min: 1}, at_most: 0.66}
    - {says: Training twenty times as long still leaves many stuck., variant: longer, meets: *solved, at_most: 0.8}
    - says: From small starting weights, momentum gets there in half the passes or fewer.
      variant: gentle_momentum
      measure: curve.loss
      average: median
      at: 250
      below: {variant: gentle, at: 500}
    - {says: But momentum is no cure., variant: momentum, meets: *solved, at_most: 0.8}
    - {says: Nor is L-BFGS., variant: lbfgs, meets: *solved, at_most: 0.8}
    - {says: Ten restarts nearly always succeed., variant: restarts, meets: *solved, at_least: 0.9, above: lbfgs}
    - {says: Annealing succeeds more often than descent., variant: annealing, meets: *solved, above: main, by: 0.15}
  plots:
    - {title: Who gets out, y: seeds that get all four cards, meets: *solved, lines: [main, longer, momentum, lbfgs, restarts, annealing]}
    - {title: What momentum is good for, caption: The median run from small starting weights., x: passes, y: loss, log_x: true, log_y: true, measure: curve.loss, average: median, lines: [gentle, gentle_momentum]}
