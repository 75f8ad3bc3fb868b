"""The names by which a YAML file can ask for a learner, a device, a source of stimuli or a measure.

Only Python code can add a name: a module that the user imports, or an installed package that lists a module under the
entry point `mark1.plugins`. A YAML file never names code to run.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pkgutil import resolve_name
from typing import Any

from mark1.errors import InputError, nearest, quoted
from mark1.settings.document import plain_name

PLUGIN_GROUP = "mark1.plugins"


class Registry:
    """`bundled` gives each of the package's own entries as `module:name`, so that it is imported only when used."""

    def __init__(self, noun: str, bundled: Mapping[str, str] | None = None) -> None:
        self.noun = noun
        self.bundled = dict(bundled or {})
        self.reserved = set(map(plain_name, self.bundled))  # the names that the package itself uses
        self.added: dict[str, Any] = {}

    def add(self, name: str, value: Any) -> None:
        """A name that was added before is replaced, so that a notebook's cell can be run again."""
        if plain_name(name) in self.reserved:
            raise InputError(f"mark1 has a {self.noun} called {quoted(name)} already; choose another name")
        self.added[plain_name(name)] = value

    def __iter__(self) -> Iterator[str]:
        return iter([*self.bundled, *self.added])

    def __contains__(self, name: object) -> bool:
        if plain_name(name) not in map(plain_name, self):
            _load_plugins()
        return plain_name(name) in map(plain_name, self)

    def known_name(self, name: object) -> str:
        """The name as it is registered, however it was typed."""
        if name not in self:
            raise InputError(f"{quoted(name)} is not a {self.noun}{nearest(name, self)}")
        return next(known for known in self if plain_name(known) == plain_name(name))

    def __getitem__(self, name: object) -> Any:
        known = self.known_name(name)
        return self.added[known] if known in self.added else _imported(self.bundled[known])


_imported = cache(resolve_name)

LEARNERS = Registry(
    "kind of machine",
    {
        "mark1": "mark1.hardware.machine:Machine",
        "mlp": "mark1.successors.network:Network",
        "search": "mark1.successors.scipy_optimisers:Searcher",
        "pretrained": "mark1.successors.pretraining:Pretrained",
        "recurrent": "mark1.successors.recurrent:Recurrent",
        "hierarchy": "mark1.successors.hierarchy:Hierarchy",
        "motorised": "mark1.successors.motorised:Motorised",
        "crossbar": "mark1.successors.crossbar:Crossbar",
        "adaline": "mark1.successors.adaline:Adaline",
    },
)
DEVICES = Registry(
    "device",
    {
        "potentiometer": "mark1.hardware.devices.potentiometer:Potentiometers",
        "cell": "mark1.hardware.devices.cell:Cells",
    },
)
SOURCES = Registry("source of stimuli")
"""Beside those that are keys of `StimulusSet`."""
MEASURES = Registry("measure")
"""Beside those of `replays/measures/`."""

_REGISTRIES = LEARNERS, DEVICES, SOURCES, MEASURES

Additions = list[dict[str, Any]]


def additions(is_wanted: Callable[[str], bool]) -> Additions:
    """What has been added in this process under the wanted names, for `restore_additions` in a worker."""
    return [{name: part for name, part in registry.added.items() if is_wanted(name)} for registry in _REGISTRIES]


def restore_additions(added: Additions) -> None:
    for registry, entries in zip(_REGISTRIES, added, strict=True):
        registry.added |= entries


@cache
def _load_plugins() -> None:
    """This waits until a name is not found, because listing the installed packages would slow every start."""
    from importlib.metadata import entry_points

    for plugin in entry_points(group=PLUGIN_GROUP):
        plugin.load()
