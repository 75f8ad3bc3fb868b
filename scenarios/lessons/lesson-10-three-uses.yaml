title: "Lesson 10: Sums, reading and speech"
description: >
  Anything that can be made into a picture can be taught. Sums shown as pictures are learned well, but as a table and
  not as arithmetic: a digit that was never in the lesson cannot be added. A line of text is read letter by letter, in
  the typefaces that were taught, and less well in another.

  A sound becomes a picture as a spectrogram, with time across and pitch upward. The letters here are spoken by a
  synthesiser, and nobody was recorded. Its voices are much alike, so real speech is harder.
machine: mlp
stimuli:
  sums: {sums: 4, count: 1000, shift: 1}
  more_sums: {sums: 4, count: 250, shift: 1}
  alphabet: {letters: ABCDEFGHIJKLMNOPQRSTUVWXYZ, typeface: &taught [block, roman, bold], count: 2600, shift: 1}
  line: {text: &line The quick brown fox jumps over the lazy dog, typeface: *taught, shift: 1}
  italics: {text: *line, typeface: italic, shift: 1}
  spoken: {synthetic_speech: all, split: lesson}
  unheard: {synthetic_speech: all, split: exam}
steps:
  - caption: Sums from 0+0 to 4+4, as pictures that wander a little. The class is the total.
    train: {stimuli: sums, passes: 15}
  - caption: The same sums again. It has met nearly all of these pictures, so this tests its memory.
    test: more_sums
  - caption: Now it starts afresh, on the alphabet in three typefaces.
    reset: {classes: [A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z]}
  - caption: Each letter is shown a thousand times.
    train: {stimuli: alphabet, passes: 10}
  - caption: It reads a line of English, one letter at a time, in the typefaces and places that it was taught.
    test: line
  - caption: The same line in italics, which it was never taught.
    test: italics
  - caption: Afresh once more, on spectrograms of nine letters. The speech is synthetic.
    reset: {classes: [A, C, E, I, O, R, S, U, Y]}
  - caption: Time runs across, and pitch upward.
    train: {stimuli: spoken, passes: 30}
  - caption: Utterances that it has not heard.
    test: unheard

story:
  order: 10
  question: The network gets nearly every sum that it was taught. What test would convince you that it can add?
  seeds: 5
  variants:
    new_digit:
      label: half with an untaught 5
      stimuli: {more_sums: {sums: 5, classes: [5, 6, 7, 8], count: 250, shift: 1}}
      steps: [train: {stimuli: sums, passes: 15}, test: more_sums]
    mark1: {label: speech on the Mark I, machine: mark1, steps: [train: {stimuli: spoken, passes: 30}, test: unheard]}
  claims:
    - {says: It learns the sums., step: more_sums, at_least: 0.95}
    - {says: "It cannot add: when half the sums hold an untaught 5, it gets about half.", variant: new_digit, at_most: 0.7}
    - {says: It reads the line., step: line, at_least: 0.97}
    - {says: It reads italics less well., step: italics, below: {step: line}, by: 0.1}
    - {says: It tells the nine spoken letters apart., step: unheard, at_least: 0.95}
    - {says: "The Mark I, which sees no grey, does worse but far better than a guess.", variant: mark1, above: 0.5, below: main}
  plots:
    - title: Three uses
      y: right answers
      lines: [{step: more_sums, label: sums}, new_digit, {step: line, label: a line of text}, {step: italics, label: in italics}, {step: unheard, label: speech}, mark1]
