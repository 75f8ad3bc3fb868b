"""A figure drawn by hand, and the aid that centres it and zooms in on it. The 1960 machine had no such aid."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mark1.compute.resampling import Shape, fit
from mark1.core.input_reading import Framing
from mark1.experiments import own_data_defaults

Point = tuple[float, float]  # across and down, each from 0 to 1

_GRID = 256  # the pen's points are rounded to this many along the card's longer side
_SAMPLES = 4  # along the side of a cell, as the retina's picture is worked out
_PEN = 0.045  # radii, as shares of the card's longer side
_FINE_PEN = 0.022  # with the aid, which gives every figure the same stroke anyway
_ERASER = 0.07
_MIN_EXTENT = 0.1  # of the card; the camera zooms in no further, so a dot stays a dot


class Aid(NamedTuple):
    """How a drawing should look on the retina."""

    page: Framing
    stroke: float  # its width, as a share of the retina's shorter side
    stretch: float = 0  # from 0, which keeps a narrow figure's shape, to 1, which makes it as wide as it is high


OWN_FIGURES = Aid(
    Framing(fill=own_data_defaults.DRAWING_FILL, centre="mass"),
    own_data_defaults.DRAWING_STROKE,
    own_data_defaults.DRAWING_STRETCH,
)


class View(NamedTuple):
    """The part of the card that fills the retina. Both are (across, down), in units of the card's longer side."""

    centre: np.ndarray
    size: np.ndarray


@dataclass(frozen=True, eq=False)
class Drawing:
    """The path of the pen. Every change gives a new drawing."""

    shape: Shape
    aid: Aid | None = None
    points: np.ndarray = field(default_factory=lambda: np.zeros((0, 2)))  # in units of the card's longer side
    held_view: View | None = None  # the camera does not follow a card that is moved by hand

    @property
    def _card(self) -> View:
        size = np.array(self.shape[::-1]) / max(self.shape)
        return View(size / 2, size)

    @cached_property
    def view(self) -> View:
        if not (self.aid and len(self.points)):
            return self._card
        if self.held_view:
            return self.held_view
        page = self.aid.page
        low = self.points.min(axis=0)
        high = self.points.max(axis=0)
        longest = max(float((high - low).max()), _MIN_EXTENT)
        narrowness = np.maximum((high - low) / longest, 0.25)
        size = longest * narrowness**self.aid.stretch / max(page.fill - self.aid.stroke, 0.1)
        size = size * self._card.size / self._card.size.min()
        centre = self.points.mean(axis=0) if page.centre == "mass" else (low + high) / 2
        return View(centre - np.array(page.offset[::-1]) * size, size)

    @property
    def frame(self) -> tuple[float, ...] | None:
        """What the camera sees, if it has zoomed: left, top, width and height, as shares of the card."""
        if not (self.aid and len(self.points)):
            return None
        corner = self.view.centre - self.view.size / 2
        return (*(corner / self._card.size), *(self.view.size / self._card.size))

    @cached_property
    def light(self) -> np.ndarray:
        """What the retina gets."""
        radius = self.aid.stroke / 2 * min(self.shape) if self.aid else _PEN * max(self.shape)
        return fit(self._inked(self.view, _SAMPLES, radius)[None], *self.shape)[0]

    @cached_property
    def face(self) -> np.ndarray:
        """The ink as it lies on the card."""
        radius = (_FINE_PEN if self.aid else _PEN) * max(self.shape)
        return self._inked(self._card, max(1, _GRID // max(self.shape)), radius)

    @property
    def is_out_of_frame(self) -> bool:
        return len(self.points) > 0 and not self.light.any()

    def _inked(self, view: View, samples: int, radius: float) -> np.ndarray:
        """A view of the card with this many samples along each cell. The pen's radius is in cells."""
        from scipy.ndimage import distance_transform_edt

        size = np.array(self.shape[::-1]) * samples
        margin = int(radius * samples) + 2
        places = np.floor(((self.points - view.centre) / view.size + 0.5) * size).astype(int) + margin
        places = places[((places >= 0) & (places < size + 2 * margin)).all(axis=1)]
        if not len(places):
            return np.zeros(size[::-1], np.uint8)
        is_bare = np.ones(size[::-1] + 2 * margin, bool)
        is_bare[places[:, 1], places[:, 0]] = False
        distances = distance_transform_edt(is_bare)[margin:-margin, margin:-margin]
        return (255 * (radius * samples + 0.5 - distances).clip(0, 1)).astype(np.uint8)

    def moved(self, x: float = 0, y: float = 0, degrees: float = 0) -> "Drawing":
        """Slid by some cells, though never out of reach, and turned clockwise about the middle of the camera's view."""
        if not len(self.points):
            return self
        angle = np.radians(degrees)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        points = (self.points - self.view.centre) @ turn + self.view.centre
        middle = points.mean(axis=0)
        shift = (middle + np.array([x, y]) / max(self.shape)).clip(-0.25, 1.25) - middle
        return replace(self, points=points + shift, held_view=self.view)

    def stroked(self, start: Point, end: Point, erase: bool = False) -> "Drawing":
        ends = np.clip([start, end], 0, 1) * self._card.size
        path = np.linspace(ends[0], ends[1], int(abs(ends[1] - ends[0]).max() * _GRID) + 2)
        if erase:
            points = self.points
            for place in [*path[::4], path[-1]]:
                points = points[np.hypot(*(points - place).T) > _ERASER]
        else:
            rounded = np.rint(np.vstack([self.points, path]) * _GRID)
            distinct = np.unique(rounded[:, 0] + 1j * rounded[:, 1])
            points = np.stack([distinct.real, distinct.imag], axis=1) / _GRID
        return replace(self, points=points, held_view=None)


def stroke_of(light: np.ndarray) -> float:
    """The usual width of the strokes in some pictures, as a share of their shorter side: twice area over outline."""
    ink = np.pad(light / 255, [(0, 0), (1, 1), (1, 1)])
    outline = np.hypot(*np.gradient(ink, axis=(1, 2))).sum()
    return float(2 * ink.sum() / max(outline, 1) / min(light.shape[1:]))
