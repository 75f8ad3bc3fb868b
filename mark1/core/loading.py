"""The kinds of machine that a config's `learner` can name."""

from importlib import import_module
from pathlib import Path
from typing import Any

from mark1.core.archive import Archive
from mark1.core.learner import Learner
from mark1.errors import InputError, nearest, quoted
from mark1.hardware.config import LearnerConfig
from mark1.settings.document import Document, plain_name
from mark1.settings.model import validate

KINDS = {
    "mark1": "mark1.hardware.machine:Machine",
    "mlp": "mark1.successors.network:Network",
    "search": "mark1.successors.searching:Searcher",
    "pretrained": "mark1.successors.pretraining:Pretrained",
    "recurrent": "mark1.successors.recurrent:Recurrent",
    "hierarchy": "mark1.successors.hierarchy:Hierarchy",
    "motorised": "mark1.successors.motorised:Motorised",
}


def learner_type(kind: object) -> type[Learner[Any]]:
    if plain_name(kind) not in KINDS:
        raise InputError(f"{quoted(kind)} is not a kind of machine{nearest(kind, KINDS)}", key="learner")
    module, name = KINDS[plain_name(kind)].split(":")
    return getattr(import_module(module), name)


def read_config(settings: Document) -> LearnerConfig:
    with settings.errors_at():
        kind = learner_type(settings.get("learner", "mark1"))
    return validate(kind.config_type, settings)


def load_learner(path: str | Path) -> Learner[Any]:
    """A saved machine of any kind."""
    saved = Archive(path)
    try:
        kind = learner_type(Document(saved.header.get("config")).get("learner", "mark1"))
    except InputError as error:
        raise InputError(error.cause, path) from None
    return kind.restore(saved)
