title: "Lesson 5: Too few, too many, too long"
description: >
  A network is judged on pictures that it has not seen. With too few units it cannot even fit its lesson, which is
  underfitting. With too few examples it fits them perfectly and fails the exam, which is overfitting.

  Too many units and too long a training are said to overfit too. Here that is only half true: the network grows
  overconfident, so its exam loss rises, but it gets no more answers wrong. A weight penalty or early stopping curbs that.

  What a learner cannot represent differs from what it merely prefers. One layer cannot fit random labels at all. A
  hidden layer can learn them by heart, and yet given true labels it prefers a smooth rule that carries over.
machine:
  base: mlp
  photocells: {rows: 8, columns: 8}
  network: {hidden: [32], activation: tanh}
  descent: {rate: 0.05, batch: 10, momentum: 0.9}
stimuli:
  lesson: {digits: all, split: lesson, count: 200, speckle: 0.1}
  exam: {digits: all, split: exam, speckle: 0.1}
steps:
  - caption: Two hundred handwritten digits, with one cell in ten spoiled.
    train: {stimuli: lesson, passes: 60}
  - caption: It knows its lesson by heart, speckles and all.
    test: lesson
  - caption: Digits that it has never seen go far worse. That gap is overfitting.
    enlarge: curve
    test: exam
  - caption: Now the same lesson, with only two hidden units.
    machine: {base: mlp, photocells: {rows: 8, columns: 8}, network: {hidden: [2], activation: tanh}, descent: {rate: 0.05, batch: 10}}
  - train: {stimuli: lesson, passes: 60}
  - caption: Two units cannot even fit the lesson. That is underfitting.
    test: {stimuli: lesson, name: two units}

story:
  order: 5
  question: The exam loss rises while the exam accuracy holds. What is happening to the wrong answers, and when would it matter?
  seeds: 5
  steps: [train: {stimuli: lesson, passes: 60}, test: lesson, test: exam]
  variants:
    examples: {over: {stimuli.lesson.count: [20, 50, 200, 500, 1300]}}
    units: {over: {network.hidden: [1, 2, 4, 8, 32, 128, 512]}}
    passes: {label: no penalty, over: {steps.0.train.passes: [1, 3, 10, 30, 100, 300, 1000]}}
    penalty: {like: passes, label: with a penalty, set: {descent.penalty: 0.005}}
    early: {label: early stopping, set: {steps.0.train.passes: 1000, stopping.patience: 10}}
    random: {label: random labels, set: {stimuli.lesson: {random_labels: true, count: 400}, steps.0.train.passes: 200}}
    random_one: {like: random, label: random labels on one layer, set: {network.hidden: []}}
  claims:
    - {says: "Too few units: two cannot fit the lesson.", variant: units, step: lesson, at: 2, at_most: 0.8}
    - {says: Thirty-two can., variant: units, step: lesson, at: 32, at_least: 0.99}
    - {says: "Too few examples: twenty are learned perfectly.", variant: examples, step: lesson, at: 20, at_least: 1}
    - {says: But they teach far less than 1300 do., variant: examples, at: 20, below: {at: 1300}, by: 0.2}
    - {says: "Too many units: 512 do no worse in the exam than 32.", variant: units, at: 512, near: {at: 32}, tolerance: 0.04}
    - {says: "Too long: the exam loss rises again.", variant: passes, measure: loss, at: 1000, above: {at: 10}, by: 0.2}
    - {says: But the exam accuracy does not fall., variant: passes, at: 1000, near: {at: 10}, tolerance: 0.04}
    - {says: A penalty keeps the exam loss down., variant: penalty, measure: loss, at: 1000, below: passes, by: 0.3}
    - {says: So does early stopping., variant: early, measure: loss, below: {variant: passes, at: 1000}, by: 0.2}
    - {says: One layer cannot represent 400 random labels., variant: random_one, step: lesson, at_most: 0.7}
    - {says: A hidden layer can., variant: random, step: lesson, at_least: 0.99}
    - {says: "That is no help in the exam, as true labels are.", variant: random, at_most: 0.15, below: main, by: 0.4}
  plots:
    - {title: Examples, x: pictures in the lesson, y: right answers, log_x: true, variant: examples, lines: &both [{step: lesson, label: lesson}, {step: exam, label: exam}]}
    - {title: Units, x: hidden units, y: right answers, log_x: true, variant: units, lines: *both}
    - {title: Training for too long, x: passes, y: exam loss, log_x: true, measure: loss, lines: [passes, penalty]}
