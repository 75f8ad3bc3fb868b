"""The settings that every learner has: the size of its retina, its clock and its seeds."""

from functools import lru_cache
from typing import Any, NamedTuple, Self

from pydantic import Field, model_validator

from mark1.errors import InputError, nearest, quoted
from mark1.settings.document import Document, plain_name
from mark1.settings.model import Model, setting

MAX_TICKS = 10_000
MAX_SEED = 2**63 - 1
MICRO = 1_000_000  # the machine counts in microvolts and microseconds

_PARTS_OF_A_MARK_ONE = "plugboard", "association", "response", "trainer", "motors", "potentiometers", "device"
_BISHOP = "second-hand: Bishop, Pattern Recognition and Machine Learning, Figure 4.8"


class RetinaSize(Model):
    rows: int = setting(20, "Rows of cells", "cells", _BISHOP, ge=1, le=128)
    columns: int = setting(20, "Columns of cells", "cells", _BISHOP, ge=1, le=128)

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def cells(self) -> int:
        return self.rows * self.columns


class Phases(NamedTuple):
    """A number of ticks for each phase of a cycle."""

    expose: int
    read: int
    reinforce: int
    rest: int


@lru_cache(64)
def _phases(tick_s: float, *seconds: float) -> Phases:
    return Phases(*(round(each / tick_s) for each in seconds))


class ClockSettings(Model):
    """One presentation is a cycle of four phases, each a whole number of ticks."""

    tick_s: float = setting(0.01, "One step of the clock", "s", ge=1e-6, le=10)
    expose_s: float = setting(0.2, "The shutter is open", "s", gt=0, le=100)
    read_s: float = setting(0.05, "The S-units have latched and the lamps show the answer", "s", gt=0, le=100)
    reinforce_s: float = setting(0.15, "The motors may run", "s", gt=0, le=100)
    rest_s: float = setting(0.1, "The photocells go on recovering", "s", ge=0, le=100)

    @model_validator(mode="after")
    def _whole_ticks(self) -> Self:
        for phase in "expose_s", "read_s", "reinforce_s", "rest_s":
            ticks = getattr(self, phase) / self.tick_s
            if abs(ticks - round(ticks)) > 1e-6 * ticks or ticks > MAX_TICKS:
                raise InputError(f"should be a whole number of {self.tick_s} s ticks, up to {MAX_TICKS:,}", key=phase)
        return self

    @property
    def ticks(self) -> Phases:
        """The length of each phase."""
        return _phases(self.tick_s, self.expose_s, self.read_s, self.reinforce_s, self.rest_s)

    @property
    def cycle_us(self) -> int:
        return sum(self.ticks) * self.tick_us

    @property
    def tick_us(self) -> int:
        return round(self.tick_s * MICRO)


class SeedSettings(Model):
    """Each is derived from `seed` unless it is set."""

    wiring: int | None = setting(None, "The plugboard", basis="", ge=0, le=MAX_SEED)
    tolerances: int | None = setting(None, "Spreads, faults and starting values", basis="", ge=0, le=MAX_SEED)
    stimuli: int | None = setting(None, "Generated pictures, and their order", basis="", ge=0, le=MAX_SEED)
    noise: int | None = setting(None, "Read noise, jitter, coins and wrong instructions", basis="", ge=0, le=MAX_SEED)


class LearnerConfig(Model):
    """The base of every learner's settings."""

    title: str = setting("", "One line for lists and reports", basis="", max_length=200)
    learner: str = setting("mark1", "The kind of machine", basis="")
    photocells: RetinaSize = Field(default_factory=RetinaSize)
    clock: ClockSettings = Field(default_factory=ClockSettings)
    seeds: SeedSettings = Field(default_factory=SeedSettings)

    @classmethod
    def before_keys(cls, data: Any) -> None:
        """Another kind's settings are refused as such, before their keys are found to be unknown."""
        kind = cls.model_fields["learner"].default
        given = Document(data).get("learner", kind)
        if plain_name(given) != kind:
            cause = f"these settings are for {quoted(given)}, and this machine is {kind!r}; see docs/successors.md"
            raise InputError(cause, key="learner")
        for key in map(plain_name, data):
            if key in _PARTS_OF_A_MARK_ONE and key not in cls.model_fields:
                cause = f"unknown key, since this machine is {kind!r} and lacks that part of a Mark I"
                raise InputError(f"{cause}{nearest(key, cls.model_fields)}", key=key)

    def why_unused(self, key: str) -> str:
        """Why this machine makes no use of the setting with this dotted key. Empty if it may use it."""
        return ""

    def check_classes(self, count: int) -> None:
        if count < 2:
            raise InputError(f"a machine needs at least two classes to tell apart, and has {count}", key="classes")
