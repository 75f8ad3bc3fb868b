title: "Lesson 7: Mirror symmetry"
description: >
  Is a 4 x 4 pattern its own mirror image? No single cell gives any hint, so one layer is helpless. Pairs of cells do, so
  both the Mark I's A-units and a hidden layer can learn the 64 pictures of the lesson perfectly.

  The exam shows whether they learned the idea or only the pictures. After 64 they have caught part of it, and it takes
  a few hundred to catch nearly all. Symmetry is often listed among the things that no perceptron can learn, but that
  holds only with no association layer.
machine:
  base: mlp
  photocells: &grid {rows: 4, columns: 4}
  network: {hidden: [16], activation: relu}
  descent: {rate: 0.05, batch: 8, momentum: 0.9, penalty: 0.001}
stimuli:
  lesson: {symmetry: 4x4, split: lesson, count: 64}
  exam: {symmetry: 4x4, split: exam}
steps:
  - caption: Sixty-four patterns, of which half are their own mirror image.
    train: {stimuli: lesson, passes: 200}
  - caption: The lesson is learned.
    test: lesson
  - caption: The exam has only patterns that it has never seen. Guessing scores one half.
    test: exam
  - caption: Now the same lesson with no hidden layer, and one weight for each cell.
    machine: {base: textbook, photocells: *grid}
  - train: {stimuli: lesson, passes: 200}
  - caption: One layer cannot even learn the lesson, because no single cell says anything about symmetry.
    test: {stimuli: lesson, name: one layer}
  - caption: The Mark I's A-units each compare two cells, chosen at random.
    machine: {base: ideal, title: Random A-units, photocells: *grid, association: {excitatory: 1, inhibitory: 1, threshold: 1}, response: {bias: true}}
  - train: {stimuli: lesson, passes: 200}
  - caption: With those, the plain perceptron rule learns the lesson too.
    test: {stimuli: lesson, name: A-units}

story:
  order: 7
  question: Design A-units with one excitatory and one inhibitory wire that decide symmetry exactly. How many do you need?
  seeds: 10
  steps: [train: {stimuli: lesson, passes: 200}, test: lesson, test: exam]
  variants:
    hidden: {label: hidden layer, over: {stimuli.lesson.count: [16, 32, 64, 128, 256, 384]}}
    one_layer: {like: hidden, label: one layer, machine: {base: textbook, photocells: *grid}}
    a_units:
      like: hidden
      label: A-units
      machine: {base: ideal, title: Random A-units, photocells: *grid, association: {excitatory: 1, inhibitory: 1, threshold: 1}, response: {bias: true}}
  claims:
    - {says: One layer cannot even learn the 64 pictures., variant: one_layer, step: lesson, at: 64, at_most: 0.8}
    - {says: A hidden layer learns them., step: lesson, at_least: 0.99}
    - {says: So do A-units., variant: a_units, step: lesson, at: 64, at_least: 0.99}
    - {says: In the exam the hidden layer beats chance but is far from perfect., above: 0.6, at_most: 0.9}
    - {says: One layer is no better than a guess., variant: one_layer, at: [64, 384], at_most: 0.55}
    - {says: With 384 pictures the hidden layer has the idea., variant: hidden, at: 384, at_least: 0.93}
    - {says: So have the A-units., variant: a_units, at: 384, at_least: 0.9, above: {at: 64}, by: 0.15}
  plots:
    - {title: The exam, x: pictures in the lesson, y: right answers on unseen patterns, log_x: true, lines: [hidden, a_units, one_layer]}
