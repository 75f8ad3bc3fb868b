title: The convergence theorem, and how much a perceptron can store
description: >
  Two theorems say what a perceptron can be trusted to do. Novikoff proved in 1962 that if any setting of the dials gets a
  lesson right, correcting mistakes will find one, within a number of corrections that can be worked out beforehand.

  Cover showed in 1965 how often there is such a setting. With answers given at random, there nearly always is for fewer
  than two pictures to a dial, and nearly never for more.
machine: ideal
stimuli:
  lesson: {letters: EX, count: 100, shift: 3}
steps:
  - caption: Some setting of the dials gets all of these cards right. So, by Novikoff's theorem, the corrections must end.
    train: {stimuli: lesson, passes: 200, until_no_errors: true}
  - caption: They have ended, and every card of the lesson is read rightly.
    test: lesson

story:
  date: 1962 and 1965
  sources:
    novikoff: {cite: 'Novikoff, "On convergence proofs on perceptrons", 1962', status: second-hand}
    cover: {cite: "Cover, IEEE Transactions on Electronic Computers EC-14(3), 1965", status: second-hand}
  assumed:
    - Novikoff's bound is tried on E against X. It is worked out afresh for each lesson and wiring.
    - Cover's curve is tried on 40 A-units and random dots. Whether a setting exists is settled by a linear programme, a
      calculation that either finds one or proves that there is none.
    - The tolerance on Cover's curve is twice the standard error of 64 tosses of a coin.
  seeds: 10
  variants:
    sizes: {label: corrections made, over: {stimuli.lesson.count: [10, 30, 100, 200]}}
    capacity:
      label: a setting exists
      stimuli: {lesson: {dots: 0.5, random_labels: true}}
      steps: [train: {stimuli: lesson, passes: 300}, test: lesson]
      set: {association.units: 40}
      over: {stimuli.lesson.count: [40, 60, 70, 80, 90, 100, 120]}
      x: [1, 1.5, 1.75, 2, 2.25, 2.5, 3]
      seeds: 64
  claims:
    - says: The corrections never outnumber Novikoff's bound, whatever the number of cards.
      source: novikoff
      variant: sizes
      measure: corrections
      at_most: {measure: novikoff_bound}
      every_seed: true
    - {says: And they end with every card right., source: novikoff, variant: sizes, at: 200, at_least: 1, every_seed: true}
    - says: At two pictures for each dial, half of all random lessons can be learned.
      variant: capacity
      measure: solvable
      published: {2: 0.5}
      <<: &cover
        source: cover
        tolerance: 0.125
        if_differs: A-units are only on or off, and for such patterns Cover's curve is an upper bound.
    - says: On either side of that, the share follows Cover's curve.
      variant: capacity
      measure: solvable
      at: [1, 1.5, 2.5, 3]
      near: {measure: cover_formula}
      <<: *cover
    - says: The machine learns most random lessons at one picture for each dial.
      variant: capacity
      meets: {min: 1}
      at: 1
      at_least: 0.9
      above: {at: 3}
  plots:
    - title: Corrections against Novikoff's bound
      x: cards in the lesson
      y: corrections
      log_x: true
      measure: corrections
      lines: [sizes, {variant: sizes, measure: novikoff_bound, label: Novikoff's bound, dashed: true}]
    - title: Capacity against Cover's curve
      caption: Near the limit a setting may exist and yet take far more than 300 passes to find.
      x: pictures for each dial
      y: share of random lessons
      variant: capacity
      lines:
        - {measure: solvable}
        - {measure: cover_formula, label: Cover's curve, dashed: true}
        - {meets: {min: 1}, label: learned in 300 passes}
