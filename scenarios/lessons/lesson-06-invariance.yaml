title: "Lesson 6: Scale, rotation and shift"
description: >
  A perceptron is often said to cope with changes of size and angle, but not of place. To compare fairly, each change
  here moves the edge of a letter by the same number of cells. The claim does not hold: taught only upright, centred
  letters, the machine is undone by all three, though soonest by a shift. Taught with any one of them, it masters it.

  All three at once are too much for 512 A-units. A hierarchy does better: nine machines each watch a window, and a
  tenth reads their lamps. But one flat machine with as many A-units does better still, and the hierarchy is no more
  able to follow a shift that it was never taught.
machine: ideal
stimuli:
  lesson: {letters: &letters AEOX, count: 400, speckle: 0.01}
  exam: {letters: *letters, count: 100, speckle: 0.01}
  moved: {letters: *letters, count: 100, shift: 3}
  turned: {letters: *letters, count: 100, rotation: 25}
  resized: {letters: *letters, count: 100, scale: 0.43}
  moving: {letters: *letters, count: 1000, shift: 3}
steps:
  - caption: Four letters, always upright and in the middle.
    train: {stimuli: lesson, passes: 10}
  - caption: Move them by up to three cells, and little of the lesson is left.
    test: moved
  - caption: Put them back, and all is well.
    test: exam
  - caption: A turn of up to 25 degrees, which it was never taught, also does harm.
    test: turned
  - caption: So does a change of size.
    test: resized
  - caption: Now it is taught with letters that move.
    train: {stimuli: moving, passes: 10}
  - caption: It masters what it is shown. Shifted letters are no trouble now.
    test: {stimuli: moved, name: after teaching}

story:
  order: 6
  question: A shift moves every cell of a letter, and a turn leaves its middle alone. How does that explain the first plot?
  seeds: 10
  steps: [train: {stimuli: lesson, passes: 10}, test: moved, test: exam]
  variants:
    shift:      # a letter's edge is 7 cells from its middle
      x: &cells [0, 1, 2, 3]
      over: {stimuli.exam.views: [[{}], [x: 1, x: -1, y: 1, y: -1], [x: 2, x: -2, y: 2, y: -2], [x: 3, x: -3, y: 3, y: -3]]}
    rotation:
      x: *cells
      over: {stimuli.exam.views: [[{}], [rotation: 8, rotation: -8], [rotation: 16, rotation: -16], [rotation: 25, rotation: -25]]}
    scale:
      x: *cells
      over: {stimuli.exam.views: [[{}], [scale: 1.14, scale: 0.86], [scale: 1.29, scale: 0.71], [scale: 1.43, scale: 0.57]]}
    hierarchy_shift: {like: shift, label: "shift, on a hierarchy", machine: hierarchy}
    taught_shift: {label: shift, stimuli: {lesson: &a {letters: *letters, count: 1000, shift: 3}, exam: *a}}
    taught_rotation: {label: rotation, stimuli: {lesson: &b {letters: *letters, count: 1000, rotation: 25}, exam: *b}}
    taught_scale: {label: scale, stimuli: {lesson: &c {letters: *letters, count: 1000, scale: 0.43}, exam: *c}}
    all: {label: all three, stimuli: {lesson: &d {letters: *letters, count: 1000, shift: 3, rotation: 15, scale: 0.2}, exam: *d}}
    hierarchy: {like: all, label: "all three, hierarchy", machine: hierarchy}
    flat: {like: all, label: "all three, 4,608 A-units", set: {association.units: 4608}}
  claims:
    - {says: It knows the letters as they were taught., at_least: 0.99}
    - {says: An untaught shift of three cells undoes it., variant: shift, at: 3, at_most: 0.4}
    - {says: "An untaught turn of 25 degrees does too, though less.", variant: rotation, at: 3, at_most: 0.65, above: shift}
    - {says: So does an untaught change of size., variant: scale, at: 3, at_most: 0.65, above: shift}
    - {says: "Taught with shifts, it masters them.", variant: taught_shift, at_least: 0.97}
    - {says: And so with turns., variant: taught_rotation, at_least: 0.97}
    - {says: And with sizes., variant: taught_scale, at_least: 0.97}
    - {says: All three at once are too much., variant: all, at_most: 0.75}
    - {says: A hierarchy does better., variant: hierarchy, above: all, by: 0.1}
    - {says: A flat machine with as many A-units does better still., variant: flat, above: hierarchy, by: 0.05}
    - {says: The hierarchy cannot follow an untaught shift either., variant: hierarchy_shift, at: 3, at_most: 0.4}
  plots:
    - {title: Changes that were never taught, x: cells that a letter's edge moves, y: right answers, lines: [rotation, scale, shift, hierarchy_shift]}
    - {title: Changes that were in the lesson, y: right answers, lines: [taught_shift, taught_rotation, taught_scale, all, hierarchy, flat]}
