"""A step: an action with a caption, and how a scenario writes it."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, GetCoreSchemaHandler, GetPydanticSchema, model_validator
from pydantic_core import core_schema

from mark1.errors import InputError, quoted
from mark1.experiments.steps.action import Action, yaml_key
from mark1.experiments.steps.editing import Damage, Reset, Set, Turn, Wait, Wire
from mark1.experiments.steps.files import Load, Probe, Program, Save
from mark1.experiments.steps.new_machine import NewMachine
from mark1.experiments.steps.presenting import Show, Teach, Train
from mark1.experiments.steps.testing import Test
from mark1.settings.document import plain_name
from mark1.settings.model import NOTHING, Model
from mark1.stimuli import StimulusSet

Panel = Literal[
    "camera", "monitor", "plugboard", "rack", "response", "memory", "curve", "story", "meters", "teach", "cords"
]

Text = Annotated[str, Field(max_length=2000)]

_QUOTE_COMMAS = 'put any text with a comma in straight quotation marks (")'


def _checked_languages(wording: Any) -> Any:
    """In `{en: Hello, world}`, YAML ends the text at the comma, and takes `world` for a language with no text."""
    for code, text in wording.items() if isinstance(wording, dict) else ():
        if not text and ":" in str(code):
            raise InputError(f"put a space after the colon in {quoted(code)}")
        if not text:
            raise InputError(f"the language {quoted(code)} has no text; {_QUOTE_COMMAS}")
        if not re.fullmatch(r"[a-zA-Z]{2,3}([-_]\w+)?", str(code)):
            raise InputError(f"{quoted(code)} is not a language's code; {_QUOTE_COMMAS}")
    return wording


LocalisedText = Annotated[Text | Annotated[dict[str, Text], Field(min_length=1)], BeforeValidator(_checked_languages)]
"""Text, or text for each language's code."""


def in_language(wording: LocalisedText, code: str) -> str:
    """In that language if it is given, or else in English, or else in the first that is."""
    if isinstance(wording, str):
        return wording
    by_code = {each.lower(): text for each, text in wording.items()}
    return by_code.get(code) or by_code.get("en") or next(iter(wording.values()))


class WrittenStep(Model):
    """One action, with or without a caption; or a caption alone."""

    caption: LocalisedText = yaml_key("", "What a presenter would say here: text, or text for each language's code")
    enlarge: Panel | None = yaml_key(None, "The console's panel that fills the window while this caption is shown")
    train: Train | None = None
    test: Test | None = None
    show: Show | None = None
    teach: Teach | None = None
    turn: Turn | None = None
    wire: Wire | None = None
    set: Set | None = None
    damage: Damage | None = None
    reset: Reset | None = None
    wait: Wait | None = None
    machine: NewMachine | None = None
    save: Save | None = None
    load: Load | None = None
    program: Program | None = None
    probe: Probe | None = None

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        if isinstance(data, str):
            return {data: {}}
        if not isinstance(data, dict):
            return data
        return {key: {} if value == "" and key != "caption" else value for key, value in data.items()}

    @classmethod
    def before_keys(cls, data: Any) -> None:
        """Two actions are the real fault, whatever keys the second lacks."""
        given = [plain_name(key) for key, value in data.items() if value not in (None, *NOTHING)]
        every_kind = cls.model_fields.keys() - {"caption", "enlarge"}
        kinds = [key for key in dict.fromkeys(given) if key in every_kind]
        if len(kinds) > 1:
            first, second = kinds[:2]
            cause = f"this is a `{first}` step, and a step does one thing"
            advice = f"put a dash before `{second}` to start the next, or give --set the number of a `{second}` step"
            raise InputError(f"{cause}; {advice}", key=second)

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not (self.actions or self.caption):
            raise InputError("this step is empty")
        return self

    @property
    def actions(self) -> list[Action]:
        return [value for _, value in self if isinstance(value, Action)]


class Step(BaseModel, frozen=True):
    action: Action
    wording: LocalisedText = ""
    enlarge: Panel | None = None

    @classmethod
    def of(cls, action: Action | None = None, caption: str = "") -> Self:
        return cls(action=action or Action(), wording=caption)

    @classmethod
    def read(cls, written: WrittenStep) -> Self:
        return cls(action=next(iter(written.actions), Action()), wording=written.caption, enlarge=written.enlarge)

    def written(self) -> WrittenStep:
        keys: dict[str, Any] = {} if self.kind == "caption" else {self.kind: self.action}
        if self.wording:
            keys["caption"] = self.wording
        if self.enlarge:
            keys["enlarge"] = self.enlarge
        return WrittenStep.model_construct(**keys)

    @property
    def caption(self) -> str:
        return self.caption_in("en")

    def caption_in(self, code: str) -> str:
        return in_language(self.wording, code)

    @property
    def kind(self) -> str:
        return self.action.kind

    @property
    def stimuli(self) -> str | None:
        """The name of the set that it uses, if it uses one."""
        return getattr(self.action, "stimuli", None)

    @property
    def card(self) -> StimulusSet | None:
        """The card that is written into it, if there is one."""
        return getattr(self.action, "card", None)

    @property
    def loaded_file(self) -> Path | None:
        """The file of the machine that replaces the run's, if this is such a `load`."""
        return self.action.file if type(self.action) is Load else None


def _as_written(_: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
    written = handler.generate_schema(WrittenStep)
    writer = core_schema.plain_serializer_function_ser_schema(Step.written, return_schema=written)
    return core_schema.no_info_after_validator_function(Step.read, written, serialization=writer)


StepField = Annotated[Step, GetPydanticSchema(_as_written)]
"""A `Step` that is read and written as a `WrittenStep`."""
