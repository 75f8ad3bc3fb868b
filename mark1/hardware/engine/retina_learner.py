"""The base of every learner that looks through the Mark I's photocells."""

from typing import Any, Self, TypeVar

import numpy as np

from mark1.core.camera_frames import Frames
from mark1.core.labels import Label
from mark1.core.learner import Learner
from mark1.core.npz_container import Archive
from mark1.core.seeds import Seeds
from mark1.hardware.config import RetinaConfig
from mark1.hardware.photocells import Photocells, unpack

R = TypeVar("R", bound=RetinaConfig)


class RetinaLearner(Learner[R]):
    """A subclass calls `expose` as it learns and `look` as it is tested, and so has the cells' every imperfection."""

    fixed_settings = (*Learner.fixed_settings, "photocells.grey")

    def _build_retina(self, saved: Archive | None) -> None:
        self.photocells = Photocells(self.config, self.seeds, saved)

    def _reconfigure_retina(self, config: R, seeds: Seeds) -> None:
        self.photocells.reconfigure(config, seeds)

    def saved_arrays(self) -> dict[str, np.ndarray]:
        return self.photocells.arrays() | super().saved_arrays()

    def copy(self) -> Self:
        twin = super().copy()
        twin.photocells = self.photocells.copy()
        return twin

    def _with_classes(self, classes: list[Label]) -> Self:
        """This machine or, if it has no classes yet, a copy that has these. A test must change nothing."""
        if self.classes:
            return self
        twin = self.copy()
        twin.name_classes(classes)
        return twin

    def _rest(self, ticks: int) -> None:
        self.photocells.rest(ticks)

    def faults(self) -> dict[str, np.ndarray]:
        return {"dead_cells": self.photocells.dead, "stuck_cells": self.photocells.stuck_on}

    def _break(self, part: str, mask: np.ndarray) -> None:
        self.photocells.damage(part, mask)

    def responds_to(self, light: int) -> bool:
        return self.photocells.responds_to(light)

    def retina(self, images: Any) -> np.ndarray:
        frames = self.frames(images)
        settings = self.config.photocells
        sensed = self.photocells.look(frames, frames.in_order(), settings.grey)
        cells = sensed.levels[:, : settings.cells] if settings.grey else unpack(sensed.lit, settings.cells)
        return cells.reshape(len(frames), *settings.shape)

    def expose(self, frames: Frames, order: np.ndarray) -> np.ndarray:
        """(n, cells) from 0 to 1: the S-units as these pictures are presented in turn. Their time passes."""
        levels = self._levels(frames, order, self.presentations)
        self._pass_time(len(order))
        return levels[:, : self.config.photocells.cells] / 255

    def look(self, frames: Frames) -> np.ndarray:
        """(n, cells) from 0 to 1: the S-units for each picture alone, on a rested retina. It changes nothing."""
        return self._levels(frames, frames.in_order())[:, : self.config.photocells.cells] / 255

    def _levels(self, frames: Frames, order: np.ndarray, first: int | None = None) -> np.ndarray:
        """A padded row of levels from 0 to 255 for each picture: from presentation `first` on, or else each alone."""
        if self.photocells.are_perfect:  # as is usual; passing through the cells would take a quarter of the time
            levels = frames.light.take(order, axis=0)
            return levels * np.uint8(255) if frames.binary else levels
        grey = self.config.photocells.grey
        if first is None:
            sensed = self.photocells.look(frames, order, grey)
        else:
            sensed = self.photocells.expose(frames, order, first, grey)
        return sensed.levels if grey else unpack(sensed.lit, frames.light.shape[1]) * np.uint8(255)
