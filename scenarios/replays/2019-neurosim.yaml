title: Can today's analog memories learn?
description: >
  The Mark I's question is alive again: can a network learn on imperfect analog weights? Today's are memristors and their
  kin. The usual benchmark, NeuroSim, even has the Mark I's retina of 20 x 20. It trains one small network on MNIST with
  each of several devices, and the scores run from 20% to 94%.

  Its scores are simulated from fitted devices, and were not measured on an array. MNIST is not bundled, so the console
  and the single run use a smaller set of digits, and the claims need --data.
machine: {base: crossbar, device: epiram}
stimuli:
  lesson: {digits: all, split: lesson}
  exam: {digits: all, split: exam}
steps:
  - caption: Every weight is one EpiRAM cell with 64 states. A change too small for a whole pulse is lost.
    train: {stimuli: lesson, passes: 20}
  - caption: It reads handwriting that it has never seen. These are small digits, standing in for MNIST.
    test: exam

story:
  date: "2019"
  ran_on: NeuroSim's MLP simulator, V3.0
  sources:
    manual: {cite: "Chen, Peng, Luo and Yu, the manual of NeuroSim's MLP simulator V3.0 (2019), Table II", status: original}
  get_data: Download the four IDX files of MNIST (LeCun, Cortes and Burges), gzipped or not, into one folder.
  assumed:
    - The digits come in shuffled passes, where NeuroSim draws each at random.
    - A score is the mean of the last ten of 125 epochs of 8,000 digits. Poor devices swing by several points between epochs.
    - Where the table gives a range or a bound, the device's file says which figure is taken.
  hindsight:
    - The tolerance of 6 points was set after a rough trial of the same network against the table.
  seeds: 2
  variants:
    mnist:
      stimuli:
        lesson: {threshold: 127, crop: 20}
        exam: {threshold: 127, crop: 20}
      data:
        stimuli.lesson.idx: train-images-idx3-ubyte
        stimuli.lesson.labels: train-labels-idx1-ubyte
        stimuli.exam.idx: t10k-images-idx3-ubyte
        stimuli.exam.labels: t10k-labels-idx1-ubyte
      steps:
        - train: {stimuli: lesson, presentations: 920000}
        - &epoch {train: {stimuli: lesson, presentations: 8000}}
        - &exam {test: exam}
        - *epoch
        - *exam
        - *epoch
        - *exam
        - *epoch
        - *exam
        - *epoch
        - *exam
        - *epoch
        - *exam
        - *epoch
        - *exam
        - *epoch
        - *exam
        - *epoch
        - *exam
        - *epoch
        - *exam
    ag_a_si: {like: mnist, label: "Ag:a-Si", set: {device: ag-a-si}}
    taox_hfox: {like: mnist, label: "TaOx/HfOx", set: {device: taox-hfox}}
    pcmo: {like: mnist, label: "PCMO", set: {device: pcmo}}
    alox_hfo2: {like: mnist, label: "AlOx/HfO2", set: {device: alox-hfo2}}
    gst_pcm: {like: mnist, label: "GST PCM", set: {device: gst-pcm}}
    epiram: {like: mnist, label: "EpiRAM", set: {device: epiram}}
    hzo_fefet: {like: mnist, label: "HZO FeFET", set: {device: hzo-fefet}}
    linear_6bit: {like: mnist, label: "A perfect 6-bit weight", set: {device: linear-6bit}}
  claims:
    - says: "Ag:a-Si reaches 72%."
      variant: ag_a_si
      published: 0.72
      <<: &table
        source: manual
        measure: mean_of_tests
        tolerance: 0.06
        if_differs: No cause has been shown. The table does not say from which epoch its figure comes, and this model leaves out the circuits.
    - says: "TaOx/HfOx reaches 80%."
      variant: taox_hfox
      published: 0.8
      <<: *table
    - says: "PCMO reaches 33%."
      variant: pcmo
      published: 0.33
      <<: *table
    - says: "AlOx/HfO2 reaches 20%."
      variant: alox_hfo2
      published: 0.2
      <<: *table
    - says: "GST PCM reaches 89%."
      variant: gst_pcm
      published: 0.89
      <<: *table
    - says: "EpiRAM reaches 92%."
      variant: epiram
      published: 0.92
      <<: *table
    - says: "HZO FeFET reaches 88%."
      variant: hzo_fefet
      published: 0.88
      <<: *table
    - says: "A perfect 6-bit weight reaches 94%."
      variant: linear_6bit
      published: 0.94
      <<: *table
  plots:
    - {title: Eight devices, y: right answers, measure: mean_of_tests, lines: [ag_a_si, taox_hfox, pcmo, alox_hfo2, gst_pcm, epiram, hzo_fefet, linear_6bit]}
