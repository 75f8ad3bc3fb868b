title: The Mark I learns the alphabet
description: >
  The Mark I was first shown on 23 June 1960: a camera with 400 photocells, 512 A-units wired to them at random, and a rack
  of dials turned by electric motors. It learned all 26 letters, spelling each answer as a pattern on five lamps.

  It was also tried with a second typeface, and on pictures spoiled by noise. This replay runs on the whole simulated
  machine, with its slow photocells, uneven motors and slack gears.
machine: mark1
stimuli:
  alphabet: {letters: &letters ABCDEFGHIJKLMNOPQRSTUVWXYZ}
  both: {letters: *letters, typeface: [block, roman]}
steps:
  - caption: June 1960. Each letter is shown forty times. Five lamps spell the answer, and each is corrected on its own.
    train: {stimuli: alphabet, passes: 40}
  - caption: The motors are switched off. The real machine made no errors.
    test: alphabet
  - caption: A second typeface is added, so each letter now has two shapes.
    train: {stimuli: both, passes: 40}
  - caption: Both typefaces are tested. The Navy reported 85%.
    test: both

story:
  date: 1960-06-23
  place: Cornell Aeronautical Laboratory, Buffalo
  ran_on: the Mark I
  sources:
    newsletter: {cite: "ONR Digital Computer Newsletter 12(3), 1960", status: second-hand}
    caption: {cite: "US Navy photo caption 330-PSA-80-60, June 1960, as transcribed", status: original}
    summary: {cite: "A summary of Rosenblatt's Principles of Neurodynamics", status: second-hand}
  assumed:
    - No wiring, typeface or noise level is known. The letters are 14 cells high and do not move.
    - The second typeface is a roman one. The caption does not say whether it was taught or only shown, so both are tried.
    - Noise turns one cell in ten to its opposite, in the lesson and in the test.
    - The summary does not say how its two perceptrons differed. The guess here is that one was corrected after its
      mistakes, and the other rewarded on every card.
    - The eight letters are 10 cells high and move 4 cells each way. "Learned" is taken to mean 80% right on a fresh deck.
  hindsight:
    - The config mark1-fitted, and the size and misplacement of its letters, were fitted to these very observations.
    - The default wiring (10 + 10 wires, threshold 2) and the default read noise were chosen after trials on the alphabet,
      among other tasks. So the first claim shows that such a machine can do it, and is no independent confirmation.
  seeds: 20
  variants:
    main: {label: second typeface taught}
    shown_only: {label: second typeface only shown, set: {steps.2.train.passes: 0}}
    fitted:
      label: taught, on mark1-fitted
      machine: mark1-fitted
      stimuli:
        alphabet: {letters: *letters, count: 1040, size: 0.8, shift: 0.1}
        both: {letters: *letters, typeface: [block, roman], count: 2080, size: 0.8, shift: 0.1}
        one_exam: {letters: *letters, size: 0.8, shift: 0.1}
        both_exam: {letters: *letters, typeface: [block, roman], size: 0.8, shift: 0.1}
      steps: [train: alphabet, test: one_exam, train: both, test: both_exam]
    eight:
      stimuli:
        lesson: {letters: A-H, count: 2000, size: 0.5, shift: 4}
        exam: {letters: A-H, count: 200, size: 0.5, shift: 4}
      steps: [train: {stimuli: lesson, passes: 8}, test: exam]
    corrective:
      stimuli:
        lesson: {letters: EX, count: 40}
        exam: {letters: EX, count: 200}
      steps: [train: {stimuli: lesson, passes: 2}, test: exam]
      set: {association.units: 240}
      over: {stimuli.lesson.speckle: &noise [0, 0.1, 0.2, 0.3, 0.4], stimuli.exam.speckle: *noise}
    forced: {like: corrective, set: {trainer.procedure: forced}}
  claims:
    - says: After 40 exposures of each of the 26 letters, it makes no errors.
      source: newsletter
      step: alphabet
      measure: errors
      published: 0
      tolerance: 0.5
    - says: With a second typeface added and taught, it scores 85%.
      <<: &second
        source: caption
        published: 0.85
        tolerance: 0.05
        if_differs: The assumed wiring makes our machine stronger than the real one was said to be. The typefaces are unknown too.
    - says: Or, on the other reading, it scores 85% on both typefaces having been taught only the first.
      variant: shown_only
      <<: *second
    - says: Two typefaces at once are too much for it, so most wirings never become perfect.
      source: summary
      meets: {min: 1}
      below: 0.5
      if_differs: With the assumed wiring, 52 letters that never move are few enough to learn by heart.
    - says: On E against X, one perceptron of 240 A-units is perfect, and stays so with noise.
      variant: corrective
      published: {0: 1, 0.1: 1}
      <<: &noisy
        source: summary
        tolerance: 0.05
        if_differs: Neither the level of the noise nor the difference between the two perceptrons is known.
    - says: The other is perfect too, but falls to about 75% with noise.
      variant: forced
      published: {0: 1, 0.1: 0.75}
      <<: *noisy
    - says: Eight block letters are learned at random places over much of the retina.
      variant: eight
      source: summary
      at_least: 0.8
      if_differs: The summary gives no score, size or length of lesson. A random A-unit does not know a letter that has moved.
    - says: On mark1-fitted, most wirings learn one alphabet without error.
      variant: fitted
      step: one_exam
      meets: {min: 1}
      above: 0.5
      <<: &fitted
        source: summary
        fitted: true
        if_differs: The middle of the settings that agree with the record need not agree with all of it.
    - says: On mark1-fitted, few wirings learn two typefaces without error.
      variant: fitted
      meets: {min: 1}
      below: 0.5
      <<: *fitted
    - says: On mark1-fitted, it scores 85% with a second typeface added and taught.
      variant: fitted
      source: caption
      published: 0.85
      tolerance: 0.05
      <<: *fitted
  plots:
    - title: Learning the alphabet
      caption: A letter counts only if all five lamps are right.
      x: exposures of each letter
      y: right answers
      lines: [{step: alphabet, label: 26 letters}, {step: both, label: then two typefaces}]
      measure: curve.accuracy
    - title: A second typeface
      y: right answers, on both typefaces
      lines: [main, shown_only, fitted]
    - title: E against X, with noise
      caption: The diamonds are the published scores, placed at the level of noise that is assumed here.
      x: share of the cells turned to their opposite
      y: right answers
      lines: [corrective, forced]
