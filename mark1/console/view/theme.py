"""Colours and type. The photographs of the machine are monochrome, so every colour here is our own choice."""

from functools import lru_cache
from typing import NamedTuple

Colour = tuple[int, int, int]

# The machine itself looks the same in every theme. These three are for words in its dark openings.
TEXT = (242, 237, 226)
DIM = (172, 175, 178)
RULE = (58, 64, 73)
ENAMEL = (203, 204, 192)
PAPER = (244, 240, 227)
INK = (33, 36, 38)
PENCIL = (54, 57, 56)
BLACK = (6, 7, 8)
WELL = (17, 19, 22)
STEEL = (132, 138, 143)
BRASS = (196, 160, 92)
AMBER, BLUE, GLOW = (255, 166, 54), (84, 176, 255), (255, 226, 160)  # up and excitatory; down and inhibitory; lit
RIGHT = (132, 220, 156)
WRONG = (255, 116, 98)
CLASSES = (BLUE, AMBER, RIGHT, (214, 144, 255), WRONG, (240, 226, 110))


class Theme(NamedTuple):
    """The colours of the room and of the panels around the machine."""

    wall: Colour
    floor: Colour
    panel: Colour
    button: Colour
    rule: Colour
    text: Colour
    dim: Colour
    faint: Colour
    warm: Colour  # amber and blue, as words or thin lines
    cool: Colour


THEMES = {
    "dark": Theme(
        (33, 38, 45), (13, 15, 18), (27, 31, 37), (48, 54, 63), RULE,
        TEXT, DIM, (150, 156, 164), AMBER, BLUE,
    ),
    "light": Theme(
        (240, 238, 232), (222, 219, 210), (253, 252, 249), (222, 222, 218), (190, 190, 186),
        (24, 26, 29), (66, 70, 75), (88, 92, 98), (150, 72, 0), (12, 88, 170),
    ),
}  # fmt: skip


@lru_cache(1024)
def mix(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue
