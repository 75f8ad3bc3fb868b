title: Left from right in fifty trials
description: >
  The perceptron's first public appearance. Reporters watched a computer being fed cards marked on the left or on the
  right, and after fifty trials it told them apart, though nobody had written a rule for it.

  It was a program on an IBM 704 computer. The Mark I itself was not shown for another two years.
machine: ideal
stimuli:
  lesson: {sides: [left, right], count: 100}
  exam: {sides: [left, right], count: 200}
steps:
  - caption: July 1958. This ran on an IBM 704, not on the Mark I. Every dial is at zero, so the first card gets no answer.
    show: exam
  - caption: Fifty cards, each with a mark on the left or the right. After each mistake the dials of the firing units turn.
    train: {stimuli: lesson, presentations: 50}
  - caption: Learning is switched off, and a fresh deck is dealt.
    test: exam

story:
  date: 1958-07-07
  place: Washington, D.C.
  ran_on: an IBM 704 computer, not the Mark I
  sources:
    times: {cite: "New York Times, 8 July 1958", status: second-hand}
  assumed:
    - No wiring or size is known, so the machine is the Mark I's layout with perfect parts, corrected after each mistake.
    - The mark is a square of 6 x 6 cells, anywhere in its half of the card.
    - The report gives no score. "Told apart" is taken to mean 90% right on a fresh deck.
  seeds: 20
  variants:
    trials: {label: with perfect parts, over: {steps.1.train.presentations: [1, 2, 5, 10, 20, 30, 50, 70, 100]}}
    hardware: {like: trials, label: "on the Mark I's hardware", machine: mark1}
  claims:
    - says: After fifty trials the machine tells left from right.
      source: times
      at_least: 0.9
      if_differs: Fifty cards cannot show the mark in every place that it can take. The real cards may have varied less.
  plots:
    - title: Learning left from right
      caption: Guessing would score 50%. A card that gets no answer counts as wrong.
      x: trials
      y: right answers
      lines: [trials, hardware]
