"""The step `machine`."""

from contextlib import suppress
from typing import Any

from pydantic import GetJsonSchemaHandler, InstanceOf, model_serializer

from mark1.core.config import LearnerConfig
from mark1.core.loading import learner_type, read_config
from mark1.errors import InputError
from mark1.experiments.results import EditResult
from mark1.experiments.steps.action import Action, Progress, RunState
from mark1.settings.document import Document
from mark1.settings.layers import layered

ORIGINAL = "original"


class NewMachine(Action):
    """Go on with a new, untrained machine, on the same seed and with the same classes if it can serve them.

    It is written as a scenario's `machine` is. `original` is the scenario's own, with any --set options.
    """

    kind = "machine"
    settings: InstanceOf[LearnerConfig] | None

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        if isinstance(data, NewMachine):
            return data
        return {"settings": None if data == ORIGINAL else read_config(layered(Document(data)))}

    @model_serializer
    def _as_written(self) -> Any:
        return self.settings.model_dump(mode="json", exclude_none=True) if self.settings else ORIGINAL

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"type": ["object", "string"], "description": cls.__doc__}

    def do(self, run: RunState, progress: Progress | None = None) -> EditResult:
        settings = self.settings or run.first_config
        learner = learner_type(settings.learner)(settings, run.learner.seed)
        with suppress(InputError):  # then a later `reset` or `train` names its classes
            learner.name_classes(run.learner.classes)
        run.learner = learner
        run.lessons = ()
        for probe in run.probes.values():
            probe.close()
        return EditResult(keys={"now": settings.title or settings.learner})
