"""What the successors share: the retina in grey levels, and a view of their layers."""

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from mark1.core.frames import Frames
from mark1.core.learner import Learner
from mark1.hardware.config import LearnerConfig
from mark1.hardware.photocells import unpack
from mark1.successors.config import SuccessorConfig

S = TypeVar("S", bound=SuccessorConfig)


class Layer(NamedTuple):
    name: str
    values: np.ndarray  # (units, inputs), without the biases
    activity: np.ndarray  # (units,), or (frames, units) for a sequence


class Successor(Learner[S]):
    bundled: ClassVar[str]
    """The config that it has unless given another."""

    def __init__(
        self, config: str | Path | Mapping[str, Any] | LearnerConfig | None = None, *more: Any, **named: Any
    ) -> None:
        super().__init__(self.bundled if config is None else config, *more, **named)

    @abstractmethod
    def layers(self, picture: Any) -> list[Layer]:
        """Each layer from the retina on, as it answers one picture or sequence. It changes nothing."""

    def _levels(self, frames: Frames, order: np.ndarray, first: int | None = None) -> np.ndarray:
        """A row of levels from 0 to 255 for each picture: from presentation `first` on, or else each seen alone."""
        cells, grey = self.photocells, self.config.photocells.grey
        if self._flawless():  # as is usual; passing through the cells would take a quarter of the time
            levels = frames.light.take(order, axis=0)
            return levels * np.uint8(255) if frames.binary else levels
        seen = cells.look(frames, order, grey) if first is None else cells.expose(frames, order, first, grey)
        return seen.levels if grey else unpack(seen.lit, frames.light.shape[1]) * np.uint8(255)

    def _flawless(self) -> bool:
        cells, given = self.photocells, self.config.photocells
        linear = given.grey and given.gamma == 1 and not (given.spread or given.rise_s)
        return linear and cells.steady and not (cells.dead.any() or cells.stuck_on.any())
