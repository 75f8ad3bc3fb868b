"""Building or opening a learner of any kind, by the `learner` key of its settings."""

import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from mark1.core.config import LearnerConfig
from mark1.core.learner import Learner
from mark1.core.npz_container import Archive
from mark1.core.registry import LEARNERS
from mark1.errors import InputError
from mark1.settings.document import Document
from mark1.settings.layers import checked_changes, layered, overridden
from mark1.settings.model import validate

L = TypeVar("L", bound=type[Learner[Any]])


def register_learner(kind: L) -> L:
    """A class decorator. Configs name the learner by the default of its settings' `learner`."""
    LEARNERS.add(kind.kind_name(), kind)
    return kind


def saved_bytes(learner: Learner[Any]) -> bytes:
    """What `save` would write to a file."""
    file = io.BytesIO()
    learner.write(file)
    return file.getvalue()


def learner_type(name: object) -> type[Learner[Any]]:
    try:
        return LEARNERS[name]
    except InputError as error:
        raise InputError(error.cause, key="learner") from None


def read_config(settings: Document) -> LearnerConfig:
    with settings.errors_at():
        kind = learner_type(settings.get("learner", "mark1"))
    return validate(kind.config_type, settings)


def build_learner(
    config: str | Path | Mapping[str, Any] = "mark1",
    seed: int = 1,
    overrides: Mapping[str, Any] | None = None,
    classes: Iterable[Any] | None = None,
) -> Learner[Any]:
    """A new machine of whichever kind the config names. The arguments are those of `Machine`."""
    settings = read_config(overridden(layered(Document(config)), checked_changes(overrides)))
    return learner_type(settings.learner)(settings, seed, classes=classes)


def load_learner(path: str | Path) -> Learner[Any]:
    """A saved machine of any kind."""
    saved = Archive(path)
    try:
        kind = learner_type(Document(saved.header.get("config")).get("learner", "mark1"))
    except InputError as error:
        raise InputError(error.cause, path) from None
    return kind.restore(saved)
