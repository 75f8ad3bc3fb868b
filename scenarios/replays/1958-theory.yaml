title: Rosenblatt's formulas for a random plugboard
description: >
  Why should wires plugged at random be of any use? Rosenblatt's answer rests on two numbers. Pa is the share of the
  A-units that a picture fires. Pc is the share of those that a second picture fires too. Pictures that overlap fire many
  of the same units, so what is learned from one carries over to the other.

  His figures are calculated curves, not measurements. Here values read from them are set beside his formulas, and beside a
  count of the units that really fire on a simulated plugboard.
machine: ideal
stimuli:
  dots: {dots: 0.5, count: 100}
  alike: {dots: 0.5, count: 2, overlap: 0.9}
  unlike: {dots: 0.5, count: 2, overlap: 0}
steps:
  - caption: Random dots light half of the retina, and about a quarter of the A-units fire. Rosenblatt called that share Pa.
    show: {stimuli: alike, index: 0}
  - caption: This picture keeps nine tenths of those dots. Most of the same units fire again, and he called that share Pc.
    show: {stimuli: alike, index: 1}
  - caption: A new picture fires a different quarter of the units.
    show: {stimuli: unlike, index: 0}
  - caption: Its negative has no dot in common with it, and fires none of the same units.
    show: {stimuli: unlike, index: 1}

story:
  date: 1958-11
  order: 1
  place: Cornell Aeronautical Laboratory, Buffalo
  sources:
    paper: {cite: "Rosenblatt, Psychological Review 65(6), 1958, Figures 4 to 6", status: original}
  assumed:
    - The published values were read off the graphs, to about 1 point, or 2 where a curve is steep.
    - The formulas take the retina to be infinitely fine. The plugboard has 400 cells, 512 A-units and no limit on sockets.
  hindsight:
    - The paper prints other limits for the sum over inhibitory wires. The limits used here are those that give its figures.
  seeds: 5
  variants:
    count: {steps: [test: dots]}
    areas: {like: count, over: {stimuli.dots.dots: [0.05, 0.1, 0.2, 0.3, 0.4, 0.5]}}
    apart: {like: areas, set: {stimuli.dots.overlap: 0}}
    overlaps: {like: count, over: {stimuli.dots.overlap: [0, 0.25, 0.5, 0.75, 0.9, 1]}}
    pa_10_0_1:
      label: 10 + 0, threshold 1
      like: areas
      set: {association: {excitatory: 10, inhibitory: 0, threshold: 1}}
    pa_7_3_1:
      label: 7 + 3, threshold 1
      like: areas
      set: {association: {excitatory: 7, inhibitory: 3, threshold: 1}}
    pa_5_5_1:
      label: 5 + 5, threshold 1
      like: areas
      set: {association: {excitatory: 5, inhibitory: 5, threshold: 1}}
    pa_5_5_2:
      label: 5 + 5, threshold 2
      like: areas
      set: {association: {excitatory: 5, inhibitory: 5, threshold: 2}}
    pa_5_5_3:
      label: 5 + 5, threshold 3
      like: areas
      set: {association: {excitatory: 5, inhibitory: 5, threshold: 3}}
    pa_3_7_1:
      label: 3 + 7, threshold 1
      like: areas
      set: {association: {excitatory: 3, inhibitory: 7, threshold: 1}}
    thresholds:
      label: 10 + 0, half lit
      like: count
      set: {association: {excitatory: 10, inhibitory: 0}}
      over: {association.threshold: [2, 3, 4, 5, 6, 7, 8, 9]}
    pc_10_0_1:
      label: 10 + 0, threshold 1
      like: apart
      set: {association: {excitatory: 10, inhibitory: 0, threshold: 1}}
    pc_7_3_1:
      label: 7 + 3, threshold 1
      like: apart
      set: {association: {excitatory: 7, inhibitory: 3, threshold: 1}}
    pc_5_5_1:
      label: 5 + 5, threshold 1
      like: apart
      set: {association: {excitatory: 5, inhibitory: 5, threshold: 1}}
    pc_10_0_5:
      label: 10 + 0, threshold 5, half lit
      like: overlaps
      set: {association: {excitatory: 10, inhibitory: 0, threshold: 5}}
    pc_10_0_7:
      label: 10 + 0, threshold 7, half lit
      like: overlaps
      set: {association: {excitatory: 10, inhibitory: 0, threshold: 7}}
    pc_10_0_3:
      label: 10 + 0, threshold 3, a fifth lit
      like: overlaps
      set: {association: {excitatory: 10, inhibitory: 0, threshold: 3}, stimuli.dots.dots: 0.2}
  claims:
    - says: "Figure 4, formula: Pa against the lit share, for 10 + 0, threshold 1."
      <<: &read {source: paper, tolerance: 0.03}
      variant: pa_10_0_1
      measure: pa_formula
      published: {0.2: 0.90}
    - says: "Figure 4, plugboard: Pa against the lit share, for 10 + 0, threshold 1."
      <<: *read
      variant: pa_10_0_1
      measure: pa
      published: {0.2: 0.90}
    - says: "Figure 4, formula: Pa against the lit share, for 7 + 3, threshold 1."
      <<: *read
      variant: pa_7_3_1
      measure: pa_formula
      published: {0.5: 0.82}
    - says: "Figure 4, plugboard: Pa against the lit share, for 7 + 3, threshold 1."
      <<: *read
      variant: pa_7_3_1
      measure: pa
      published: {0.5: 0.82}
    - says: "Figure 4, formula: Pa against the lit share, for 5 + 5, threshold 1."
      <<: *read
      variant: pa_5_5_1
      measure: pa_formula
      published: {0.5: 0.375}
    - says: "Figure 4, plugboard: Pa against the lit share, for 5 + 5, threshold 1."
      <<: *read
      variant: pa_5_5_1
      measure: pa
      published: {0.5: 0.375}
    - says: "Figure 4, formula: Pa against the lit share, for 5 + 5, threshold 2."
      <<: *read
      variant: pa_5_5_2
      measure: pa_formula
      published: {0.5: 0.16}
    - says: "Figure 4, plugboard: Pa against the lit share, for 5 + 5, threshold 2."
      <<: *read
      variant: pa_5_5_2
      measure: pa
      published: {0.5: 0.16}
    - says: "Figure 4, formula: Pa against the lit share, for 5 + 5, threshold 3."
      <<: *read
      variant: pa_5_5_3
      measure: pa_formula
      published: {0.5: 0.05}
    - says: "Figure 4, plugboard: Pa against the lit share, for 5 + 5, threshold 3."
      <<: *read
      variant: pa_5_5_3
      measure: pa
      published: {0.5: 0.05}
    - says: "Figure 4, formula: Pa against the lit share, for 3 + 7, threshold 1."
      <<: *read
      variant: pa_3_7_1
      measure: pa_formula
      published: {0.2: 0.145}
    - says: "Figure 4, plugboard: Pa against the lit share, for 3 + 7, threshold 1."
      <<: *read
      variant: pa_3_7_1
      measure: pa
      published: {0.2: 0.145}
    - says: "Figure 4, formula: Pa against the threshold, for 10 + 0, half lit."
      <<: *read
      variant: thresholds
      measure: pa_formula
      published: {2: 0.99, 3: 0.95, 4: 0.83, 5: 0.63, 6: 0.39, 7: 0.17, 8: 0.055, 9: 0.01}
    - says: "Figure 4, plugboard: Pa against the threshold, for 10 + 0, half lit."
      <<: *read
      variant: thresholds
      measure: pa
      published: {2: 0.99, 3: 0.95, 4: 0.83, 5: 0.63, 6: 0.39, 7: 0.17, 8: 0.055, 9: 0.01}
    - says: "Figure 5, formula: Pc against the lit share, for 10 + 0, threshold 1."
      <<: *read
      variant: pc_10_0_1
      measure: pc_formula
      published: {0.2: 0.89}
    - says: "Figure 5, plugboard: Pc against the lit share, for 10 + 0, threshold 1."
      <<: *read
      variant: pc_10_0_1
      measure: pc
      published: {0.2: 0.89}
    - says: "Figure 5, formula: Pc against the lit share, for 7 + 3, threshold 1."
      <<: *read
      variant: pc_7_3_1
      measure: pc_formula
      published: {0.2: 0.51, 0.5: 0.80}
    - says: "Figure 5, plugboard: Pc against the lit share, for 7 + 3, threshold 1."
      <<: *read
      variant: pc_7_3_1
      measure: pc
      published: {0.2: 0.51, 0.5: 0.80}
    - says: "Figure 5, formula: Pc against the lit share, for 5 + 5, threshold 1."
      <<: *read
      variant: pc_5_5_1
      measure: pc_formula
      published: {0.2: 0.24, 0.5: 0}
    - says: "Figure 5, plugboard: Pc against the lit share, for 5 + 5, threshold 1."
      <<: *read
      variant: pc_5_5_1
      measure: pc
      published: {0.2: 0.24, 0.5: 0}
    - says: "Figure 6, formula: Pc against the overlap, for 10 + 0, threshold 5, half lit."
      <<: *read
      variant: pc_10_0_5
      measure: pc_formula
      published: {0: 0.40, 0.5: 0.62}
    - says: "Figure 6, plugboard: Pc against the overlap, for 10 + 0, threshold 5, half lit."
      <<: *read
      variant: pc_10_0_5
      measure: pc
      published: {0: 0.40, 0.5: 0.62}
    - says: "Figure 6, formula: Pc against the overlap, for 10 + 0, threshold 7, half lit."
      <<: *read
      variant: pc_10_0_7
      measure: pc_formula
      published: {0.5: 0.18}
    - says: "Figure 6, plugboard: Pc against the overlap, for 10 + 0, threshold 7, half lit."
      <<: *read
      variant: pc_10_0_7
      measure: pc
      published: {0.5: 0.18}
    - says: "Figure 6, formula: Pc against the overlap, for 10 + 0, threshold 3, a fifth lit."
      <<: *read
      variant: pc_10_0_3
      measure: pc_formula
      published: {0: 0.22}
    - says: "Figure 6, plugboard: Pc against the overlap, for 10 + 0, threshold 3, a fifth lit."
      <<: *read
      variant: pc_10_0_3
      measure: pc
      published: {0: 0.22}
  plots:
    - title: "Figure 4: how many units fire"
      caption: Solid lines are counted on the plugboard, dashed ones are the formula, and diamonds are read from the paper.
        "7 + 3, threshold 1" is a unit with 7 wires that excite it and 3 that inhibit it. It fires when the lit ones of the first
        kind outnumber those of the second by at least 1.
      x: lit share of the retina
      y: Pa
      measure: pa
      lines:
        - pa_10_0_1
        - {variant: pa_10_0_1, measure: pa_formula, label: formula, dashed: true}
        - pa_7_3_1
        - {variant: pa_7_3_1, measure: pa_formula, label: formula, dashed: true}
        - pa_5_5_1
        - {variant: pa_5_5_1, measure: pa_formula, label: formula, dashed: true}
        - pa_5_5_2
        - {variant: pa_5_5_2, measure: pa_formula, label: formula, dashed: true}
        - pa_5_5_3
        - {variant: pa_5_5_3, measure: pa_formula, label: formula, dashed: true}
        - pa_3_7_1
        - {variant: pa_3_7_1, measure: pa_formula, label: formula, dashed: true}
    - title: "Figure 4: a higher threshold fires fewer"
      x: threshold
      y: Pa
      measure: pa
      lines:
        - thresholds
        - {variant: thresholds, measure: pa_formula, label: formula, dashed: true}
    - title: "Figure 5: units shared by two pictures that do not overlap"
      caption: Inhibitory wires keep unlike pictures from firing the same units.
      x: lit share of the retina
      y: Pc
      measure: pc
      lines:
        - pc_10_0_1
        - {variant: pc_10_0_1, measure: pc_formula, label: formula, dashed: true}
        - pc_7_3_1
        - {variant: pc_7_3_1, measure: pc_formula, label: formula, dashed: true}
        - pc_5_5_1
        - {variant: pc_5_5_1, measure: pc_formula, label: formula, dashed: true}
    - title: "Figure 6: the more two pictures overlap, the more units they share"
      x: overlap
      y: Pc
      measure: pc
      lines:
        - pc_10_0_5
        - {variant: pc_10_0_5, measure: pc_formula, label: formula, dashed: true}
        - pc_10_0_7
        - {variant: pc_10_0_7, measure: pc_formula, label: formula, dashed: true}
        - pc_10_0_3
        - {variant: pc_10_0_3, measure: pc_formula, label: formula, dashed: true}
