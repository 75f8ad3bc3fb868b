"""The files that a sweep reads. They are read once and sent to the workers, which need no shared disk."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from mark1.compute.resampling import Shape
from mark1.core.input_reading import Reading
from mark1.core.loading import load_learner
from mark1.core.npz_container import MAX_ARCHIVE_BYTES
from mark1.core.registry import additions
from mark1.errors import InputError
from mark1.experiments.deck_cache import DeckCache, text_key
from mark1.experiments.runner import Run
from mark1.experiments.scenario import Plan, paths_in, with_paths
from mark1.experiments.steps import Load
from mark1.files.size_limits import read_bytes
from mark1.settings.document import plain_name
from mark1.stimuli import StimulusSet
from mark1.stimuli.cards import Cards
from mark1.stimuli.records import Records
from mark1.sweeps.code_digest import code_digest
from mark1.sweeps.own_modules import OwnModules


class SweepInputs:
    """Pictures are sent undistorted, so that each seed still gets its own distortions.

    Other files, such as a wiring list or a saved machine, are sent as bytes.
    """

    def __init__(self, plans: Sequence[Plan]) -> None:
        self._sources: dict[str, Cards | Records] = {}
        self._files: dict[Path, bytes] = {}
        self._sources_read: dict[str, list[str]] = {}  # the keys of the sources, by `_recorded_inputs`
        for plan in plans:
            self._read_files(plan)
            inputs = _recorded_inputs(plan)
            if inputs and inputs not in self._sources_read:
                keys: list[str] = []
                if self._read_sources(plan, keys):
                    self._sources_read[inputs] = keys
        self._file_digests = {path: hashlib.sha256(content).digest() for path, content in self._files.items()}
        self._source_digests = {key: _source_digest(source) for key, source in self._sources.items()}
        self.digest = _joined([*self._file_digests.values(), *self._source_digests.values()])
        self._loaded_settings = {path: _saved_settings(path) for path in set().union(*map(_loaded_files, plans))}
        self.additions = additions(lambda name: any(self._mentions(plan, name) for plan in plans))
        """The user's own learners, devices, sources and measures, which a worker has not imported."""
        self._code_digests = [(name, code_digest(part)) for added in self.additions for name, part in added.items()]
        self.own_modules = OwnModules(part for added in self.additions for part in added.values())

    def code_digests_of(self, plan: Plan) -> list[str]:
        """A digest of each of the user's own parts that a plan may use."""
        return sorted(digest for name, digest in self._code_digests if self._mentions(plan, name))

    def _mentions(self, plan: Plan, name: str) -> bool:
        loaded = [self._loaded_settings[path] for path in _loaded_files(plan)]
        return name in plain_name(text_key([plan.config, plan.scenario.stimuli, plan.scenario.steps, loaded]))

    def digest_of(self, plan: Plan) -> str:
        """A digest of what one plan reads. It is the same whichever other plans are in the sweep."""
        files = [self._file_digests[path] for _, path in _files_in(plan)]
        keys = self._sources_read.get(_recorded_inputs(plan))
        if keys is None and _recorded_inputs(plan):  # its sources are not known, so any of them may matter
            keys = list(self._sources)
        return _joined([*files, *(self._source_digests[key] for key in sorted(keys or ()))])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SweepInputs) or any(self.additions):  # a user's function may have been redefined
            return self is other
        return self.digest == other.digest and list(self._sources) == list(other._sources)

    def __hash__(self) -> int:
        return hash(self.digest)

    def _read_files(self, plan: Plan) -> None:
        for key, path in _files_in(plan):
            if path not in self._files:
                with (plan.document if key.startswith("steps.") else plan.settings).errors_at(key):
                    self._files[path] = read_bytes(path, MAX_ARCHIVE_BYTES)

    def _read_sources(self, plan: Plan, keys: list[str]) -> bool:
        """Walk through the steps, keep each source that they ask for, and add its key to `keys`.

        Says whether they reached the end.
        """
        unreadable: list[InputError] = []

        def load(spec: StimulusSet, shape: Shape, seed: int, lesson: Reading | None) -> Cards | Records:
            try:
                source = self.load(spec, shape, seed, lesson)
            except InputError as error:
                unreadable.append(error)
                raise
            if spec.source.recorded:
                keys.append(_source_key(spec, shape, lesson))
                self._sources[keys[-1]] = source
            return source

        try:
            Run(plan, DeckCache(load), bare=True).check()
        except InputError:
            if unreadable:
                raise
            return False  # the fault may lie in this plan's settings, so it is left for its own runs to report
        return True

    def load(self, spec: StimulusSet, shape: Shape, seed: int, lesson: Reading | None) -> Cards | Records:
        """As `StimulusSet.load`, from what was read before if it can."""
        if spec.source.recorded:
            with suppress(KeyError):
                return self._sources[_source_key(spec, shape, lesson)]
        return spec.load(shape, seed, lesson)

    def unpacked(self, plan: Plan, folder: Path) -> Plan:
        """The plan with its other files written into `folder`, and read from there."""
        moved = {}
        for _, path in _files_in(plan):
            moved[path] = folder / str(list(self._files).index(path)) / path.name
            if not moved[path].exists():
                moved[path].parent.mkdir()
                moved[path].write_bytes(self._files[path])
        if not moved:
            return plan
        steps = with_paths(plan.scenario.steps, moved)
        return replace(
            plan, config=with_paths(plan.config, moved), scenario=plan.scenario.model_copy(update={"steps": steps})
        )


def _source_digest(source: Cards | Records) -> bytes:
    values = source.values if isinstance(source, Records) else source.pictures
    digest = hashlib.sha256(np.ascontiguousarray(values).data)
    digest.update(source.labels.tobytes())
    return digest.digest()


def _joined(digests: list[bytes]) -> str:
    return hashlib.sha256(b"".join(digests)).hexdigest()


def _loaded_files(plan: Plan) -> list[Path]:
    return [step.action.file for step in plan.scenario.steps if isinstance(step.action, Load) and step.action.file]


def _saved_settings(path: Path) -> str:
    with suppress(InputError):  # the runs that load it report the fault
        return text_key(load_learner(path).config)
    return ""


def _source_key(spec: StimulusSet, shape: Shape, lesson: Reading | None) -> str:
    arguments = spec.arguments(shape, 0, lesson)
    if arguments.get("lesson"):  # its unset fields too, which depend on how it was made
        arguments["lesson"] = arguments["lesson"].model_dump(mode="json")
    if arguments.get("lesson_columns"):
        arguments["lesson_columns"] = arguments["lesson_columns"].model_dump(mode="json")
    return text_key([spec.kind, getattr(spec, spec.kind), arguments])


def _recorded_inputs(plan: Plan) -> str:
    """A key for everything that decides which recorded sources a plan reads, and how. Empty if it reads none."""
    steps = plan.scenario.steps
    cards = [step.card for step in steps if step.card]
    if not any(spec.source.recorded for spec in (*plan.scenario.stimuli.values(), *cards)):
        return ""
    order = [(step.kind, step.stimuli, step.action if isinstance(step.action, Load) else None) for step in steps]
    return text_key([plan.scenario.stimuli, cards, order, plan.config.photocells.shape])


def _files_in(plan: Plan) -> Iterator[tuple[str, Path]]:
    """The files that are not sources of stimuli."""
    paths = *paths_in(plan.config), *paths_in(plan.scenario.steps, "steps")
    return ((key, path) for key, path in paths if ".card." not in key)
