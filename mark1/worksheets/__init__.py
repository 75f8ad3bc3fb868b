"""Notebooks to hand out as homework.

answers/       each worksheet with its answers, from which `copies.py` makes the student's copy
checks.py      how a check tells a student whether an answer is right
sketchbook.py  how worksheet 2 keeps a student's drawings
The other modules each hold the checks of one worksheet.
"""
