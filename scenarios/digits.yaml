title: Handwritten 3 against 8
description: Real handwriting, from the digits of E. Alpaydin and C. Kaynak (1998) that scikit-learn ships.
machine: mark1
seed: 1
stimuli:
  lesson: {digits: [3, 8], split: lesson}
  exam: {digits: [3, 8], split: exam}           # a quarter of each class, which the lesson never shows
steps:  # the French and Spanish are model-translated, and no speaker has checked them
  - caption:
      en: Every card is a digit that somebody wrote by hand.
      fr: Chaque carte est un chiffre écrit à la main.
      es: Cada tarjeta es una cifra escrita a mano.
    train: {stimuli: lesson, passes: 20}
  - caption:
      en: The exam has digits that were kept out of the lesson.
      fr: Le test contient des chiffres absents de la leçon.
      es: El examen tiene cifras que no estaban en la lección.
    test: {stimuli: exam, expect: {accuracy: {min: 0.9}}}
