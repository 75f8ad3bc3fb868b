title: The perceptron vindicated
description: >
  Forty years on, Kussul, Baidyk, Kasatkina and Lukovich asked whether Rosenblatt's machine had simply been too small. They
  kept its random wiring and its learning from mistakes, gave it hundreds of thousands of A-units, and tried it on MNIST, the standard test of
  10,000 handwritten digits. Their largest machine misread 79 of them.

  MNIST is not bundled. The console and the single run use a smaller set of handwritten digits, and the claims need --data.
machine:  # the wires, the threshold and the rule are the paper's, as are ten passes and three wirings
  base: ideal
  association: {units: 4000, excitatory: 3, inhibitory: 3, threshold: 3}
  potentiometers: {stop_at_zero: true}
  response: {units: 10, source_sets: shared, code: strongest}
  trainer: {relative_margin: 0.1}
stimuli:
  lesson: {digits: all, split: lesson}
  exam: {digits: all, split: exam}
steps:
  - caption: Rosenblatt's machine with 4,000 A-units, and a lamp for each digit. These are small digits, standing in for MNIST.
    train: {stimuli: lesson, passes: 10}
  - caption: Learning is switched off, and it reads handwriting that it has never seen.
    test: exam

story:
  date: "2001"
  place: International Joint Conference on Neural Networks
  sources:
    paper: {cite: "Kussul, Baidyk, Kasatkina and Lukovich, IJCNN 2001, pages 1516-1520", status: original}
  get_data: Download the four IDX files of MNIST (LeCun, Cortes and Burges), gzipped or not, into one folder. They are
    train-images-idx3-ubyte, train-labels-idx1-ubyte, t10k-images-idx3-ubyte and t10k-labels-idx1-ubyte.
  assumed:
    - The digits are shuffled for each pass. The largest machine also makes ten passes, on one wiring and on the
      central 20 x 20.
  hindsight:
    - The paper gives no threshold for ink, and taken literally, with wires anywhere in the 28 x 28 picture, its table does not
      reproduce. Wiring only the central 20 x 20, and taking any pixel above zero as ink, was found by trial against that
      table. The literal reading is shown too.
  seeds: 3
  variants:
    mnist:
      stimuli:
        lesson: {threshold: 0, crop: 20}
        exam: {threshold: 0, crop: 20}
      data:
        stimuli.lesson.idx: train-images-idx3-ubyte
        stimuli.lesson.labels: train-labels-idx1-ubyte
        stimuli.exam.idx: t10k-images-idx3-ubyte
        stimuli.exam.labels: t10k-labels-idx1-ubyte
    random:
      label: random wiring
      like: mnist
      over: {association.units: [1000, 2000, 4000, 8000, 16000, 32000, 64000, 128000]}
    local: {label: local wiring, like: random, set: {plugboard: {wiring: local, window: 0.4}}}
    literal:
      label: random, on all 28 x 28
      like: random
      set: {photocells: {rows: 28, columns: 28}, stimuli.lesson.crop: none, stimuli.exam.crop: none}
    largest:
      like: mnist
      long: true
      seeds: 1
      set:
        association: {units: 512000, inhibitory: 7}
        plugboard: {wiring: local, window: 0.5}
        trainer.relative_margin: 0.15
        stimuli.lesson.views:
          [{}, {x: 2}, {x: -2}, {y: 2}, {y: -2}, {x: 1, y: 1}, {x: 1, y: -1}, {x: -1, y: 1}, {x: -1, y: -1},
           {skew: 13}, {skew: -13}, {skew: 26}, {skew: -26}]
  claims:
    - says: With random wiring, the errors in 10,000 digits fall as A-units are added.
      variant: random
      published: &random {1000: 1864, 2000: 1027, 4000: 622, 8000: 451, 16000: 337, 32000: 270, 64000: 217, 128000: 195}
      <<: &table
        source: paper
        measure: errors
        relative_tolerance: 0.25
        if_differs: The paper does not say which part of the picture is wired, or what counts as ink.
    - says: With each unit's wires kept within a small window, there are fewer still.
      variant: local
      published: {1000: 1333, 2000: 772, 4000: 452, 8000: 338, 16000: 249, 32000: 205, 64000: 186, 128000: 170}
      <<: *table
    - says: Read literally, with wires anywhere in 28 x 28, random wiring gives the same table.
      variant: literal
      published: *random
      <<: *table
      if_differs: Most wires then go to the blank margin, and a unit with one excitatory wire there hardly ever fires.
    - says: With 512,000 A-units, and twelve distortions of each digit in the lesson, it makes 79 errors.
      variant: largest
      published: 79
      <<: *table
      if_differs: The cause is not known, and our 20 x 20 crop is only a part of it. On all 28 x 28 cells, one run with the
        paper's settings made 117 errors, and one with 128,000 units of 3 + 3 wires made 97.
  plots:
    - title: Errors against size
      caption: Lines are measured, and diamonds are the paper's table.
      x: A-units
      y: errors in 10,000 digits
      log_x: true
      log_y: true
      measure: errors
      lines: [literal, random, local]
