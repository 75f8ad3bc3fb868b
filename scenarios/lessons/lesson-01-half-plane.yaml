title: "Lesson 1: A perceptron is a half-plane"
description: >
  With two photocells, every card is a point on a plane. The lamp lights when w1 x1 + w2 x2 passes a threshold, so the
  machine can only draw one straight line, and say yes on one side of it. The line meets each axis at the threshold
  over that cell's weight.

  A bias is a threshold that is learned like any other weight. Without one the line is pinned to the dark corner, and
  no such line gives AND.
machine: {base: textbook, photocells: {rows: 1, columns: 2}}
stimuli:
  or: {truth_table: or}
  and: {truth_table: and}
steps:
  - caption: "OR: say yes if either cell is lit. Each mistake tilts or slides the line."
    train: {stimuli: or, passes: 30, until_no_errors: true}
  - caption: The line has cut off the dark corner. It crosses each axis at the threshold divided by that weight.
    test: or
  - caption: "AND: say yes only if both are lit. The same rule slides the line out to the far corner."
    train: {stimuli: and, passes: 60, until_no_errors: true}
  - caption: Neither cell is enough alone now, so the line crosses both axes beyond 1.
    test: and

story:
  order: 1
  question: The weights are 0.2 and 0.1, and the threshold is 0.25. Where does the line meet the axes, and which gate is it?
  seeds: 20
  variants:
    main: {label: with a bias}
    or_alone: {label: OR, steps: [train: {stimuli: or, passes: 30}, test: or]}
    no_bias: {label: with no bias, set: {response.bias: false}}
  claims:
    - {says: With a bias it learns OR., step: or, at_least: 1, every_seed: true}
    - {says: And it learns AND., step: and, at_least: 1, every_seed: true}
    - says: Brighten one cell alone, and the answer to OR changes at the threshold over its weight.
      variant: or_alone
      measure: crossings
      near: {measure: intercepts}
      tolerance: 0.005
      every_seed: true
    - {says: "For AND, both intercepts lie beyond full brightness.", measure: intercepts, above: 1, every_seed: true}
    - {says: "With no bias it never learns AND, and may end with no answer at all.", variant: no_bias, step: and, at_most: 0.75, every_seed: true}
    - {says: No setting of its two dials would do., variant: no_bias, step: and, measure: solvable, at_most: 0}
  plots:
    - title: Learning AND
      caption: With no bias the dark card always sums to zero, and the other three can never all be right.
      x: passes
      y: right answers
      measure: curve.accuracy
      step: and
      lines: [main, no_bias]
