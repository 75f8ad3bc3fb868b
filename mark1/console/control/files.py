"""Files: saving and opening machines, exporting a session as a scenario, and keeping what was not saved."""

import re
import time
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from platformdirs import user_state_path

from mark1.console.control import teaching
from mark1.console.control.console_state import Console
from mark1.console.control.kiosk_settings import Exhibit
from mark1.console.language import _
from mark1.console.model import exported
from mark1.console.model.card import attach, attached, attached_own_classes
from mark1.console.model.condition import note_rewiring
from mark1.console.model.session import Session
from mark1.core.loading import load_learner, saved_bytes
from mark1.errors import InputError
from mark1.experiments.scenario import Scenario, load_plan
from mark1.experiments.steps import Step
from mark1.files.atomic import write_files
from mark1.files.size_limits import read_bytes
from mark1.hardware.capabilities import with_plugboard
from mark1.hardware.config import MachineConfig
from mark1.hardware.wiring_list import wiring_text
from mark1.settings.document import Document, plain_name
from mark1.settings.yaml_text import MAX_YAML_BYTES, dump_yaml, read_yaml

MAX_AUTOSAVES = 20  # sittings, each with all of its copies
_SCENARIOS = (".yaml", ".yml")
_MACHINES = (".npz",)
_CENTRING_NOTE = "centred_drawings"


def state_folder() -> Path:
    return user_state_path("mark1", appauthor=False)


def fresh_stem(folder: Path, word: str) -> str:
    """A name that no file in the folder has, whatever its suffix, so that nothing is ever overwritten."""
    stem = f"{word}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in names if not any(folder.glob(f"{name}.*")))


def machine_files(session: Session, stem: str) -> dict[str, str | bytes]:
    learner = session.learner.copy()
    attach(learner, session.pile, session.own_classes)
    note_rewiring(learner, session)
    learner.notes.pop(_CENTRING_NOTE, None)
    if session.is_centred is not None:
        learner.notes[_CENTRING_NOTE] = session.is_centred
    return {f"{stem}.npz": saved_bytes(learner)}


def scenario_files(session: Session, stem: str) -> dict[str, str | bytes]:
    """The steps so far as a scenario, with the deck, and a copy of any machine that they opened."""
    files: dict[str, str | bytes] = {}
    steps = []
    for step in session.past or (Step.of(caption="Nothing has been done yet."),):
        data = step.written().model_dump(mode="json", exclude_unset=True, exclude={"test": {"expect"}})
        if step.loaded_file:
            name = f"{stem}.start{len(files) or ''}.npz"
            data["load"] = name
            files[name] = saved_bytes(session.loaded[step.loaded_file])
        steps.append(data)
    resolved = session.plan.resolved()
    named = {step.stimuli for step in session.past}
    named |= {name for name in session.plan.scenario.stimuli if not exported.is_deck_set(name)}
    sets = {name: spec for name, spec in session.run.sets.items() if name in named}
    if session.pile:
        sets[exported.DECK_SET] = exported.deck_set(session.pile, session.is_centred)
    scenario = {
        "title": session.title,
        "description": exported.DESCRIPTION,
        **{key: resolved[key] for key in ("machine", "seed")},
        **({"classes": session.first_classes} if session.first_classes else {}),
        "stimuli": {name: spec.model_dump(mode="json", exclude_unset=True) for name, spec in sets.items()},
        "steps": steps,
    }
    return files | {f"{stem}.yaml": dump_yaml(scenario)}


def save(console: Console) -> None:
    _write(console, machine_files(console.session, fresh_stem(Path(), "machine")))
    console.note_saved()


def export(console: Console) -> None:
    _write(console, scenario_files(console.session, fresh_stem(Path(), "scenario")))


def save_wiring(console: Console) -> None:
    machine = with_plugboard(console.session.learner)
    text = wiring_text(machine.plugboard.cells, machine.plugboard.live, machine.pipeline.association.thresholds)
    _write(console, {f"{fresh_stem(Path(), 'wiring')}.csv": text})


def save_picture(console: Console, png: bytes) -> None:
    _write(console, {f"{fresh_stem(Path(), 'console')}.png": png})


def _write(console: Console, files: dict[str, str | bytes]) -> None:
    write_files(Path(), files)
    console.open(None)
    console.say(_("Saved as {path}", path=Path(list(files)[-1]).absolute()))


def autosave(session: Session, stem: str = "") -> Path:
    """Keep the machine, its deck and its steps in the state folder, which holds only the latest few sittings."""
    folder = state_folder()
    stem = stem or fresh_stem(folder, "unsaved")
    write_files(folder, machine_files(session, stem) | scenario_files(session, stem))
    sittings = dict.fromkeys(_sitting_of(path) for path in openable(folder) if path.match("unsaved-*.yaml"))
    for old in list(sittings)[MAX_AUTOSAVES:]:
        for path in folder.glob(f"{old}.*"):
            with suppress(OSError):
                path.unlink()
    return folder / f"{stem}.npz"


def _sitting_of(path: Path) -> str:
    """A sitting lasts from opening the window to closing it. Its copies' names are the same up to the first dot."""
    return path.name.partition(".")[0]


def openable(folder: Path) -> list[Path]:
    """The machines and scenarios in a folder, newest first."""
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() in _SCENARIOS + _MACHINES]
        return sorted(paths, key=lambda path: -path.lstat().st_mtime_ns)
    except OSError:
        return []


def choices_in(folder: Path) -> list[Path]:
    """What is worth opening. The machine that an export starts from is only a part of that export."""
    paths = openable(folder)
    scenarios = {path.stem for path in paths if path.suffix.lower() in _SCENARIOS}
    starts = {path: re.fullmatch(r"(.+)\.start\d*\.npz", path.name) for path in paths}
    return [path for path, start in starts.items() if not (start and start[1] in scenarios)]


def unsaved_work() -> list[Path]:
    """The last copy of each sitting, newest first."""
    latest: dict[str, Path] = {}
    for path in _autosaved_copies():
        latest.setdefault(_sitting_of(path), path)
    return list(latest.values())


def earlier_copies() -> list[Path]:
    """The copies that are not the last of their sitting, newest first."""
    latest = unsaved_work()
    return [path for path in _autosaved_copies() if path not in latest]


def _autosaved_copies() -> list[Path]:
    """One file for each copy: the machine, which opens at once as it was left, or else its scenario."""
    paths = choices_in(state_folder())
    return [path for path in paths if path.suffix.lower() in _MACHINES or path.with_suffix(".npz") not in paths]


def opened_machine(path: Path) -> Session:
    learner = load_learner(path)
    try:
        attached(learner)
    except InputError as error:
        raise InputError(error.cause, path) from None
    session = Session(load_plan({"title": path.name[:200], "steps": [{"load": str(path)}]}))
    session.hurry()
    session.checkpoints = session.checkpoints[-1:]  # there is no going back to before it was opened
    if _CENTRING_NOTE in learner.notes:
        session.is_centred = bool(learner.notes[_CENTRING_NOTE])
    if own_classes := attached_own_classes(learner):
        session.resume_own_figures(own_classes)
    return session


def open_file(console: Console, path: Path) -> None:
    """A scenario, a saved machine or a picture. If it is bad, nothing changes."""
    if path.suffix.lower() in _MACHINES:
        console.take(opened_machine(path))
    elif path.suffix.lower() in _SCENARIOS:
        document = read_yaml(path)
        reason = _why_not_a_scenario(document, path.name)
        if reason:
            raise InputError(reason)
        console.play(load_plan(document))
    else:
        teaching.drop_picture(console, path)


def can_be_opened(path: Path) -> bool:
    """False for an exhibit or a config. A faulty file counts, since opening it shows the fault."""
    if path.suffix.lower() in _MACHINES:
        return True
    try:
        has_steps = re.search(rb"^steps:", read_bytes(path, MAX_YAML_BYTES), re.MULTILINE)  # far quicker than parsing
        return bool(has_steps) or not _why_not_a_scenario(read_yaml(path), path.name)
    except InputError:
        return True


def _why_not_a_scenario(document: Document, name: str) -> str:
    """Exhibits and configs are YAML files too. Read as scenarios, they would be called faulty."""
    keys = {plain_name(key).split(".")[0] for key in document.data} - {"title"}
    if keys & Scenario.model_fields.keys():
        return ""
    if keys & Exhibit.model_fields.keys():
        return _("{name} sets up a kiosk. Start it with mark1 console --exhibit.", name=name)
    if keys & {"base", *MachineConfig.model_fields}:
        return _("{name} is a config, not a scenario. Use it with mark1 console --config.", name=name)
    return ""
