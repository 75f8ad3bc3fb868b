"""What every kind of step has in common, and the state of a run that it works on."""

from collections.abc import Callable
from typing import Any, ClassVar, Protocol

from mark1.core.config import LearnerConfig
from mark1.core.learner import Learner
from mark1.core.training import Training
from mark1.experiments.results import EditResult, Result
from mark1.hardware.engine.probes import Probe
from mark1.settings.model import Model, setting
from mark1.stimuli import Deck, StimulusSet

Progress = Callable[[Training], None]


class RunState(Protocol):
    """What a step may read and change. `Run` describes each of these."""

    learner: Learner[Any]
    bare: bool
    saved: dict[str, Learner[Any]]
    probes: dict[str, Probe]
    lessons: tuple[Deck, ...]

    @property
    def first_config(self) -> LearnerConfig: ...
    def deck(self, name: str) -> Deck: ...
    def unnamed_deck(self, spec: StimulusSet) -> Deck: ...
    def own_reading(self, name: str) -> str: ...


def yaml_key(default: Any, meaning: str, unit: str = "", **limits: Any) -> Any:
    """Declare a key of a scenario. Unlike a setting of the machine, it claims nothing about history."""
    return setting(default, meaning, unit, basis="", **limits)


class Action(Model):
    """The keys of one kind of step, and what that step does. This base does nothing, as a caption alone does."""

    kind: ClassVar[str] = "caption"
    """Its key in a scenario."""
    short: ClassVar[str] = ""
    """The key that a bare value stands for, as in `train: lesson`."""

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        if cls.short and not isinstance(data, dict | Model):
            return {cls.short: data}
        return data

    def do(self, run: RunState, progress: Progress | None = None) -> Result:
        return Result()

    def dry_run(self, run: RunState, presentations: int) -> Result:
        """Raise whatever bad input `do` would meet. A training makes only this many presentations."""
        return self.do(run)


class Edit(Action):
    """An action whose result only repeats its keys."""

    def apply(self, run: RunState) -> None:
        raise NotImplementedError

    def do(self, run: RunState, progress: Progress | None = None) -> Result:
        self.apply(run)
        return EditResult(keys=self.model_dump(mode="json", exclude_none=True))
