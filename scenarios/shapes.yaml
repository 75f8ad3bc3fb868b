title: Square, circle and triangle
description: Three figures that move, turn and change size a little. Two lamps code the three classes.
machine: mark1
seed: 1
stimuli:
  lesson: {shapes: [square, circle, triangle], count: 900, shift: 2, rotation: 10, scale: 0.1}
  exam: {shapes: [square, circle, triangle], count: 300, shift: 2, rotation: 10, scale: 0.1}
steps:  # the French and Spanish are model-translated, and no speaker has checked them
  - caption:
      en: No two cards are alike, so the machine has to find what each kind of figure has in common.
      fr: Toutes les cartes diffèrent. La machine doit trouver ce que chaque forme a en commun.
      es: No hay dos tarjetas iguales, así que la máquina debe hallar qué tiene en común cada figura.
    train: {stimuli: lesson, passes: 20}
  - caption:
      en: The exam has figures that it has never seen.
      fr: Le test contient des formes qu’elle n’a jamais vues.
      es: El examen tiene figuras que nunca ha visto.
    test: {stimuli: exam, expect: {accuracy: {min: 0.8}}}
