title: E against X
description: The machine learns two letters that wander about the retina, and is examined on cards that it has not seen.
machine: mark1               # or a path, or {base: mark1, association: {units: 240}}
seed: 1
stimuli:
  lesson: {letters: EX, count: 200, shift: 3}
  exam: {letters: EX, count: 200, shift: 3}     # its own draw: each named set has its own seed
steps:  # the French and Spanish are model-translated, and no speaker has checked them
  - caption:
      en: Every dial starts at zero. After each mistake, the motors of the active A-units turn toward the right answer.
      fr: Tous les cadrans partent de zéro. Après chaque erreur, les moteurs les tournent vers la bonne réponse.
      es: Todos los diales empiezan en cero. Tras cada error, los motores los giran hacia la respuesta correcta.
    train: {stimuli: lesson, passes: 10}
  - caption:
      en: The motors are switched off, and the machine is examined on another deck of the same letters.
      fr: Les moteurs sont arrêtés, et la machine est testée sur un autre paquet des mêmes lettres.
      es: Los motores se apagan y la máquina se examina con otro mazo de las mismas letras.
    test: {stimuli: exam, expect: {accuracy: {min: 0.9}}}
