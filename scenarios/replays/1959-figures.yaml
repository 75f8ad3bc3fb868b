title: Squares, diamonds and letters
description: >
  Before the Mark I was ready, perceptrons were tried on pairs of figures: a square against a diamond, X against E, and the
  harder E against F. Their scores have come down to us, but not their wiring, nor how far the figures moved about.

  Two questions of teaching are tried too. Is it better to reward every answer, or only to correct mistakes? And can the
  machine learn from a trainer who is sometimes wrong?
machine: {base: ideal, association: {units: 1000}}
stimuli:
  lesson: {shapes: [square, diamond], count: 60, shift: 2}
  exam: {shapes: [square, diamond], count: 200, shift: 2}
steps:
  - caption: Sixty squares and diamonds, in random places, are shown again and again until none is mistaken.
    train: {stimuli: lesson, passes: 50, until_no_errors: true}
  - caption: Learning is switched off, and a fresh deck is dealt. The published score is 100%.
    test: exam

story:
  date: 1959 to 1960
  place: Cornell Aeronautical Laboratory, Buffalo
  ran_on: an IBM 704 computer, probably
  sources:
    wikipedia: {cite: 'Wikipedia, "Perceptron"', status: second-hand}
  assumed:
    - Every figure is 14 cells high and moves up to 2 cells each way. X and E also turn by up to 10 degrees.
    - The number of pictures counts both kinds. They are shown until none is mistaken, 50 times at the most.
    - The score is on a fresh deck. The sources do not say whether theirs was.
    - No size is known for X against E, so it has the Mark I's 512 A-units.
  seeds: 20
  variants:
    shapes: {label: square against diamond, over: {stimuli.lesson.shift: &shifts [0, 1, 2, 3], stimuli.exam.shift: *shifts}}
    x_e:
      label: X against E
      like: shapes
      stimuli:
        lesson: {letters: XE, count: 20, rotation: 10}
        exam: {letters: XE, count: 200, rotation: 10}
      set: {association.units: 512}
    corrective:
      stimuli:
        lesson: {letters: EF, count: 60, shift: 2}
        exam: {letters: EF, count: 200, shift: 2}
    e_f: {label: E against F, like: corrective, over: {stimuli.lesson.shift: *shifts, stimuli.exam.shift: *shifts}}
    shapes_hardware: {label: square against diamond, like: shapes, machine: mark1}
    x_e_hardware: {label: X against E, like: x_e, machine: mark1}
    e_f_hardware: {label: E against F, like: e_f, machine: mark1}
    forced: {like: corrective, set: {trainer.procedure: forced}}
    misled:
      label: corrective
      steps: [train: {stimuli: lesson, passes: 10}, test: exam]
      over: {trainer.wrong: [0, 0.1, 0.2, 0.3, 0.4, 0.5]}
    misled_forced: {label: forced, like: misled, set: {trainer.procedure: forced}}
  claims:
    - says: Square against diamond is learned perfectly from 60 pictures, by 1,000 A-units. (The figures move by 2 cells.)
      variant: shapes
      published: {2: 1}
      <<: &perfect
        source: wikipedia
        tolerance: 0.02
        if_differs: So few pictures do not show every place that a figure can take. How far the real ones moved is not
          known, and the first plot shows how much that decides.
    - says: X against E, with small shifts and turns, is learned perfectly from 20 pictures.
      variant: x_e
      published: {2: 1}
      <<: *perfect
    - says: E against F scores above 80% from 60 pictures, with 1,000 A-units.
      variant: e_f
      published: {2: 0.8}
      published_as: at_least
      <<: *perfect
    - says: On E against F, correcting mistakes does better than rewarding every answer.
      variant: corrective
      above: forced
    - says: A trainer who is wrong one time in five still teaches, though less well.
      variant: misled
      at: 0.2
      above: 0.6
      below: {at: 0}
  plots:
    - title: Three pairs of figures
      caption: The diamonds are the published scores, placed at the movement that is assumed here. That for E against F is
        only a lower limit.
      x: how far the figures move, in cells each way
      y: right answers on a fresh deck
      lines: [shapes, x_e, e_f]
    - title: What the hardware would have made of them
      caption: The same cards on the Mark I, with its 512 A-units and imperfect parts. Nothing like this was published.
      x: how far the figures move, in cells each way
      y: right answers on a fresh deck
      lines: [shapes_hardware, x_e_hardware, e_f_hardware]
    - title: Correcting mistakes, or rewarding every answer
      caption: E against F. A corrective trainer turns the dials only after a mistake, and a forced one on every card.
      y: right answers on a fresh deck
      lines: [corrective, forced]
    - title: A trainer who is sometimes wrong
      caption: Square against diamond, after ten passes. A trainer who is wrong half the time says nothing at all.
      x: share of wrong instructions
      y: right answers on a fresh deck
      lines: [misled, misled_forced]
