title: "Lesson 3: XOR"
description: >
  XOR says yes if just one cell is lit. No straight line parts those two cards from the others, so one layer fails. The
  Mark I's A-units can solve it if their random wiring happens to suit, and a hidden layer can learn wiring that does.

  To learn, the hidden units need a slope. A step function is flat everywhere, so no gradient reaches them, and a sigmoid
  is its smooth stand-in. They must also start out different: equal units get equal corrections, and never part.
machine:
  base: mlp
  photocells: &two {rows: 1, columns: 2}
  network: {hidden: [4], activation: sigmoid}
  descent: {rate: 0.3, batch: 1, momentum: 0.9}
stimuli:
  xor: {truth_table: xor}
steps:
  - caption: XOR says 1 if exactly one input is on. One layer can draw only one straight line.
    machine: &one_layer {base: textbook, photocells: *two}
  - caption: Watch the line. Each correction mends one card and spoils another, so it never comes to rest.
    train: {stimuli: xor, passes: 17}
  - caption: One layer has failed, and always will. No straight line puts the two 1s on one side and the two 0s on the other.
    test: {stimuli: xor, name: one layer}
  - caption: The Mark I's cure is a layer of A-units, wired at random. Some happen to fire for just one card.
    machine: &a_units
      base: ideal
      title: Sixteen random A-units
      photocells: *two
      association: {units: 16, excitatory: 1, inhibitory: 1, threshold: 1}
      response: {bias: true}
  - train: {stimuli: xor, passes: 50, until_no_errors: true}
  - caption: The same rule now gets all four cards, though only the last weights were learned.
    test: {stimuli: xor, name: A-units}
  - caption: The later cure is a hidden layer that learns too. Each hidden unit draws its own dashed line.
    machine: original
  - train: {stimuli: xor, passes: 300}
  - caption: The output unit combines their lines into a region, and all four cards are right.
    test: {stimuli: xor, name: hidden layer}
  - caption: One condition. Start the four hidden units with equal weights, and see what happens.
    set: {network.start: 0.5, network.start_within: 0}
  - reset
  - train: {stimuli: xor, passes: 100}
  - caption: Equal units get equal corrections, so they draw one line between them and fail. They must start out different.
    test: {stimuli: xor, name: equal weights}

story:
  order: 3
  question: Draw two lines that put XOR's two yes cards between them. What weights would the output unit need?
  seeds: 20
  variants:
    hidden: {label: hidden sigmoids, steps: [train: {stimuli: xor, passes: 300}, test: xor]}
    one_layer: {like: hidden, label: one layer, set: {network.hidden: []}}
    rule: {like: hidden, label: perceptron rule, machine: *one_layer}
    a_units: {like: hidden, label: A-units, machine: *a_units}
    step: {like: hidden, label: hidden steps, set: {network.activation: step}}
    equal: {like: hidden, label: equal weights, set: {network.start: 0.5, network.start_within: 0}}
    step_untaught: {like: step, steps: [test: xor]}
    untaught: {like: hidden, steps: [test: xor]}
  claims:
    - {says: "One layer never learns XOR, by the perceptron rule.", variant: rule, at_most: 0.75, every_seed: true}
    - {says: Nor by gradient descent., variant: one_layer, at_most: 0.75, every_seed: true}
    - {says: Sixteen A-units learn it., variant: a_units, at_least: 1, every_seed: true}
    - {says: So does a hidden layer of sigmoids., variant: hidden, meets: &solved {min: 1}, at_least: 0.9}
    - {says: No gradient reaches hidden step units., variant: step_untaught, measure: gradients, at: 1, at_most: 0, every_seed: true}
    - {says: It reaches sigmoids., variant: untaught, measure: gradients, at: 1, above: 0, every_seed: true}
    - {says: So step units succeed only if they happen to start well., variant: step, meets: *solved, below: hidden, by: 0.5}
    - {says: Four units that start equal stay one unit., variant: equal, measure: different_units, at_most: 1, every_seed: true}
    - {says: Four that start at random stay four., variant: hidden, measure: different_units, at_least: 4, every_seed: true}
    - {says: "The same network fails from equal weights, and succeeds from random ones.", variant: equal, at_most: 0.75, below: hidden, by: 0.15}
  plots:
    - {title: Who learns XOR, y: seeds that get all four cards, meets: *solved, lines: [rule, one_layer, a_units, hidden, step, equal]}
    - {title: The loss, x: passes, y: loss, log_y: true, measure: curve.loss, average: median, lines: [one_layer, hidden, step, equal]}
