"""The one recipe for people's own data: which machine to use, and how long to train it.

Every machine here trains with a margin, and has an R-unit for each class when there are more than two.
The figures were chosen on Omniglot's Greek alphabet, on digits, and on scikit-learn's tables.
"""

from math import ceil
from typing import Any, NamedTuple

from mark1.core.input_reading import ColumnScale, PictureReading, Reading, TableReading
from mark1.stimuli.scaling.measurements import DEVIATIONS

MARK1_LAMPS = 8
MAX_CLASSES = 256  # an R-unit for each
DISTORTIONS = {"shift": 1.2, "rotation": 12, "scale": 0.12, "skew": 12}
"""For each view of a centred figure."""

DRAWING_FILL = 0.9  # of the retina, that a centred drawing spans
DRAWING_STROKE = 0.15  # of the retina's side
DRAWING_STRETCH = 0.5  # a narrow drawing is widened halfway, so that 1 and 0 still differ

_MAX_SIDE = 128  # of the retina
_TEXTBOOK_PULSE_V = 0.1
_CORRECTIONS_TO_MARGIN = 10
_MIN_PASSES = 10
_MIN_PRESENTATIONS = 5_000  # a margin needs this many to be reached, however small the lesson
_WANTED_PICTURES = 16_000  # with their views
_MAX_VIEWS = 40


class Recipe(NamedTuple):
    machine: dict[str, Any]  # settings, with a `base`
    reasons: tuple[str, ...]  # a sentence or two on why


def recipe_for(reading: Reading, classes: int, with_a_units: bool = False) -> Recipe:
    """`with_a_units` asks for an association layer, even where the recipe would leave it out."""
    if isinstance(reading, TableReading) and not with_a_units:
        columns = len(reading.scales)
        squared_length = max(sum(map(_mean_square, reading.scales)), 1 / DEVIATIONS**2)
        reason = "A table needs no A-units: each column has one photocell and one weight, and mid grey counts as zero."
        return _without_a_units(_retina_for(columns), squared_length, classes, reason)
    if isinstance(reading, PictureReading) and reading.page.ink == "as_is" and not with_a_units:
        reason = "These pictures are not figures on a plain ground, so their grey levels are kept, with no A-units."
        return _without_a_units((20, 20), 400 / DEVIATIONS**2, classes, reason)
    if classes == 2:
        machine = {"base": "mark1", "response": {"bias": True}, "trainer": {"margin_v": 4}}
        return Recipe(
            machine, ("The 1960 machine is enough for two classes. A margin makes it surer of new pictures.",)
        )
    machine = {"base": "large", "response": {"units": classes, "bias": True}, "trainer": {"relative_margin": 0.4}}
    reasons = (
        "The 1960 machine's 512 dials and binary code are too weak for several classes of real pictures.",
        "This one has 32,000 A-units and an R-unit for each class, and trains until the right class leads by 40%.",
    )
    return Recipe(machine, reasons)


def _mean_square(scale: ColumnScale) -> float:
    """Of a column's signed input. It is less than usual where nearly every row has one value, as with word counts.

    The rare values are then clipped at full light. Their share follows from how near the common one lies to mid grey.
    """
    common = min(abs(2 * scale.levels[0] - 1), abs(2 * scale.levels[-1] - 1))
    odds = (DEVIATIONS * common) ** 2
    rare_share = odds / (1 + odds)
    return min(1 / DEVIATIONS**2, rare_share + (1 - rare_share) * common**2)


def machine_for_drawings(classes: int) -> dict[str, Any]:
    """The real 512 dials for as many classes as the Mark I has lamps, and beyond that a larger machine."""
    if classes <= MARK1_LAMPS:
        return {"base": "mark1", "response": {"code": "strongest"}, "trainer": {"margin_v": 4}}
    return recipe_for(PictureReading(), classes).machine


def _without_a_units(retina: tuple[int, int], squared_length: float, classes: int, reason: str) -> Recipe:
    """One correction moves a picture's sum by the pulse times `squared_length`, that of a usual input."""
    margin_v = float(f"{_CORRECTIONS_TO_MARGIN * _TEXTBOOK_PULSE_V * squared_length:.2g}")
    machine = {
        "base": "textbook",
        "photocells": {"rows": retina[0], "columns": retina[1]},
        "association": {"signed": True},
        "response": {"units": classes},
        "trainer": {"margin_v": margin_v},
    }
    return Recipe(machine, (reason, "It trains until the right class leads by the worth of ten corrections."))


def _retina_for(columns: int) -> tuple[int, int]:
    """The squarest of the retinas that have the fewest cells to spare."""
    shapes = [(rows, ceil(columns / rows)) for rows in range(ceil(columns / _MAX_SIDE), _MAX_SIDE + 1)]
    return min(shapes, key=lambda shape: (shape[0] * shape[1], abs(shape[0] - shape[1])))


def passes_for(examples: int) -> int:
    return max(_MIN_PASSES, ceil(_MIN_PRESENTATIONS / examples))


def views_for(pictures: int) -> int:
    """How many distorted views of each figure make a large enough lesson."""
    return min(_MAX_VIEWS, ceil(_WANTED_PICTURES / pictures))
