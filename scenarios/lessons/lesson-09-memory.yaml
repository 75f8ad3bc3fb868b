title: "Lesson 9: Memory"
description: >
  A letter flashes, then come frames of nothing but speckle, and only then is the network asked what it saw. Jordan's
  network remembers through its own outputs, and Elman's through its hidden units. Both rewrite their whole memory at
  every frame, so the cue, and the gradient that would teach them to keep it, fade with the delay.

  An LSTM's cells hold their value unless a gate opens, and it keeps the cue long after the others have lost it. It is
  not magic: the gates must start out holding, and at forty frames it too begins to fail.
machine:
  base: lstm
  photocells: &grid {rows: 5, columns: 5}
stimuli:
  lesson: {letters: HLTX, size: 1, count: 400, delay: 20, speckle: 0.03}
  exam: {letters: HLTX, size: 1, count: 200, delay: 20, speckle: 0.03}
steps:
  - caption: One of four letters, then twenty frames of speckle. The LSTM answers only at the end.
    train: {stimuli: lesson, passes: 8}
  - caption: On new sequences the LSTM still knows the letter. Guessing scores one quarter.
    test: exam
  - caption: Elman's network gets the same lesson. It has no gates, and rewrites its whole memory at every frame.
    machine: {base: elman, photocells: *grid}
  - train: {stimuli: lesson, passes: 8}
  - caption: By the twentieth frame, it has mostly lost the letter.
    test: {stimuli: exam, name: Elman}

story:
  order: 9
  question: Each frame multiplies the gradient by about 0.7. What is left after twenty? What does a forget gate make that factor?
  seeds: 6
  steps: [train: {stimuli: lesson, passes: 8}, test: exam]
  variants:
    lstm: {label: LSTM, over: {stimuli.lesson.delay: &delays [1, 3, 10, 20, 40], stimuli.exam.delay: *delays}}
    elman: {like: lstm, label: Elman, machine: {base: elman, photocells: *grid}}
    jordan: {like: lstm, label: Jordan, machine: {base: jordan, photocells: *grid}}
    half_open: {label: LSTM with half-open gates, set: {recurrence.gate_bias: 0}}
  claims:
    - {says: Jordan's network keeps the cue for one frame., variant: jordan, at: 1, at_least: 0.85}
    - {says: It has lost it after ten., variant: jordan, at: 10, at_most: 0.4}
    - {says: Elman's keeps it for three., variant: elman, at: 3, at_least: 0.95}
    - {says: It has mostly lost it after twenty., variant: elman, at: 20, at_most: 0.6}
    - {says: The LSTM keeps it for twenty., variant: lstm, at: [1, 10, 20], at_least: 0.9}
    - {says: At forty it is fading but still ahead., variant: lstm, at: 40, below: {at: 20}, above: elman}
    - {says: With gates that start half open it does not learn to keep it for twenty., variant: half_open, at_most: 0.6}
  plots:
    - {title: How long a cue is kept, caption: "All three get the same lesson, and their gradient goes back through every frame.", x: frames of delay, y: right answers, log_x: true, lines: [lstm, elman, jordan]}
