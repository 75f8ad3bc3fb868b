"""A source of stimuli: the function behind a key such as `letters`, or behind a name that a user has registered."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from mark1.compute.resampling import Shape
from mark1.core.camera_frames import as_frames
from mark1.core.registry import SOURCES
from mark1.errors import InputError
from mark1.stimuli.cards import Cards
from mark1.stimuli.readers.array_files import label_names
from mark1.stimuli.records import Records
from mark1.stimuli.scaling.fitting import Hints

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Source:
    """Marks a key as a kind of stimulus.

    The first argument of `make` is the key's value. The others are filled in by parameter name: any other key of the
    set, the retina's `shape`, a `seed`, the reading of the `lesson`, or its `lesson_columns`.
    A key such as `typeface` is allowed only with the sources whose `make` has that parameter.
    """

    make: Callable[..., Cards | Records]
    recorded: bool = False  # the pictures are a fixed data set, so `count` never repeats one
    whole: bool = False  # the whole frame matters, so a new picture is not cropped and centred to match
    numbers: bool = False  # it returns `Records`, which a reading turns into light

    @cached_property
    def asks(self) -> list[str]:
        """The names of the parameters of `make`, after the first."""
        return list(inspect.signature(self.make).parameters)[1:]

    @property
    def keys(self) -> list[str]:
        """The keys of a set that apply to this source, and not to every one."""
        return [*self.asks, *Hints._fields] if self.numbers else self.asks


def register_source(make: F) -> F:
    """A decorator that makes a function's name a key of every set of stimuli.

    The function gets that key's value, the retina's (rows, columns) and a NumPy random generator. It returns images,
    as a `Machine` takes them, and a label for each.
    """
    SOURCES.add(make.__name__, make)
    return make


def registered_cards(keys: dict[str, Any], shape: Shape, seed: int) -> Cards:
    """The cards of a user's source. `keys` holds its name, with the value that the set gives it."""
    [(name, value)] = keys.items()
    images, labels = SOURCES[name](value, shape, np.random.default_rng(seed % 2**64))
    images = np.asarray(images)
    height, width = images.shape[1:] if images.ndim == 3 else shape
    frames = as_frames(images, (height, width))
    if len(frames) != len(labels):
        raise InputError(f"{name} gave {len(frames):,} pictures and {len(labels):,} labels")
    light = frames.light[:, : height * width] * np.uint8(255 if frames.binary else 1)
    return Cards(light.reshape(-1, height, width), label_names(np.asarray(labels)))
