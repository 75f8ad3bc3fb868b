title: "Lesson 11: Features by hand"
description: >
  The Mark I's A-units were wired at random, in the hope that some would happen to be useful. A person who understands
  the task can do far better with the same few units. Is a row of six lights its own mirror image? It is unless some
  light is on while its mirror partner is off, and there are just six ways for that to happen.

  So six A-units, each wired to notice one of those, are enough, and the perceptron rule finds their weights. Six units
  wired at random almost never are. Choosing such features by hand was most of machine learning, until back-propagation
  learned them too.
machine:
  base: ideal
  photocells: &row {rows: 1, columns: 6}
  association: {units: 6, excitatory: 1, inhibitory: 1, threshold: 1}
  response: {bias: true}
stimuli:
  rows: {symmetry: 6}
steps:
  - caption: Is the row its own mirror image? Six A-units each compare two lights, picked at random.
    train: {stimuli: rows, passes: 30}
  - caption: They miss some of the pairs that matter, so no weights will do. Saying no to everything scores 87.5%.
    test: {stimuli: rows, name: random}
  - caption: Now the same six units are wired by hand, on an empty board.
    enlarge: cords
    machine: {base: ideal, title: A-units wired by hand, photocells: *row, plugboard: {wiring: empty}, association: {units: 6, threshold: 1}, response: {bias: true}}
  - caption: The first fires when the left light is on and the right light is off. The second fires for the reverse.
    enlarge: cords
    wire: {unit: 0, excitatory: 0, inhibitory: 5}
  - wire: {unit: 1, excitatory: 5, inhibitory: 0}
  - caption: The other two pairs get the same. Now some unit fires whenever the row is not symmetric.
    enlarge: cords
    wire: {unit: 2, excitatory: 1, inhibitory: 4}
  - wire: {unit: 3, excitatory: 4, inhibitory: 1}
  - wire: {unit: 4, excitatory: 2, inhibitory: 3}
  - wire: {unit: 5, excitatory: 3, inhibitory: 2}
  - caption: The same rule trains their weights.
    train: {stimuli: rows, passes: 30, until_no_errors: true}
  - caption: All 64 rows are right. Try it yourself, with Empty board under Settings.
    test: {stimuli: rows, name: by hand}

story:
  order: 11
  question: Could fewer than six A-units do it, if each may have more cords and its own threshold?
  seeds: 20
  variants:
    random:
      label: random wiring
      steps: [train: {stimuli: rows, passes: 60}, test: rows]
      over: {association.units: [6, 12, 24, 48, 96]}
  claims:
    - {says: Six hand-wired A-units get every row right., step: by hand, at_least: 1, every_seed: true}
    - {says: Six random ones almost never do., step: random, meets: {min: 1}, at_most: 0.05}
    - {says: "It is not for lack of training: no weights would do.", variant: random, at: 6, measure: solvable, at_most: 0.05}
    - {says: Random wiring needs many times as many units., variant: random, at: 96, meets: {min: 1}, above: {at: 12}, by: 0.5}
  plots:
    - {title: How many random A-units it takes, x: A-units, y: seeds that get every row, log_x: true, meets: {min: 1}, lines: [random]}
