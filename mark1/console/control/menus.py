"""The menus, each made afresh from the state of the console."""

from collections.abc import Iterable
from functools import cache, partial
from itertools import islice
from pathlib import Path

from mark1.console.control import dials_and_playback, files, new_classes, teaching, wiring
from mark1.console.control.console_state import Console, Control, Menu, Row
from mark1.console.language import N_, _, class_name, localised, translated
from mark1.console.model.card import Taught
from mark1.console.model.exported import is_deck_set, is_exported
from mark1.experiments.catalogue import Entry, catalogue
from mark1.experiments.scenario import load_plan
from mark1.experiments.steps import Damage
from mark1.settings.document import Document
from mark1.settings.layers import layered

_MAX_LISTED = 26  # cards of one of the scenario's sets, or files of one folder


_PROVENANCE = N_(
    "This is a simulation. Its layout follows accounts and photographs of the Mark I of 1960; its colours, thresholds, "
    "speeds and imperfections are assumed."
)

_OWN_FIGURES = N_(
    "The machine is learning the cards that you teach it. Each class has its own lamp, and the greatest sum wins. "
    "It practises every card in many poses, until the right lamp leads by a margin."
)
_OWN_FIGURES_ON_ANY_MACHINE = N_("The machine is learning the cards that you teach it, each in many poses.")
_AID = N_("The camera can centre a drawing and zoom in on it. That is our aid: the 1960 machine had nothing like it.")

_STATUSES = {"original": N_("original"), "second-hand": N_("second-hand"), "assumed": N_("assumed")}

cached_catalogue = cache(catalogue)


@cache
def _is_mark1(config: str) -> bool:
    return bool(layered(Document(config)).get("learner", "mark1") == "mark1")


def configs(console: Console) -> list[Entry]:
    """The later networks need a scenario that suits them, so a kiosk offers them only in their lessons."""
    return [each for each in cached_catalogue("config") if console.permits("keyboard") or _is_mark1(each.name)]


def scenarios(console: Console) -> Menu:
    def entry(each: Entry) -> Control:
        return Control(
            f"{each.date[:4]} · {each.title}" if each.date else each.title or each.name,
            _("Play this from its start. In a terminal it is called {name}.", name=each.name),
            lambda console: console.play(load_plan(each.name)),
            "scenarios",
            is_active=lambda console: console.session.plan.name == each.name,
        )

    kinds = {"scenario": _("Scenarios"), "replay": _("Replays, by date"), "lesson": _("Lessons, in order")}
    rows = [Row(heading, [entry(each) for each in cached_catalogue(kind)]) for kind, heading in kinds.items()]
    return Menu(_("What shall it learn?"), [], rows, "list")


def about(console: Console) -> Menu:
    if console.session.has_own_figures:
        machine = console.snapshot.machine
        has_a_lamp_each = machine and machine.config.code(len(machine.classes)) == "strongest"
        learning = _OWN_FIGURES if has_a_lamp_each else _OWN_FIGURES_ON_ANY_MACHINE
        return Menu(console.title, [learning, _AID, _PROVENANCE], [])
    scenario = console.session.plan.scenario
    story = scenario.story
    notes = [*scenario.description.splitlines()] or [_("This scenario has no description.")]
    if story:
        notes += [
            _("Source ({status}): {cite}", status=translated(_STATUSES[source.status]), cite=source.cite)
            for source in story.sources.values()
        ]
        notes += [_("Assumed: {text}", text=each) for each in story.assumed]
        notes += [_("Chosen with hindsight: {text}", text=each) for each in story.hindsight]
        if story.question:
            notes.append(_("To think about: {text}", text=story.question))
    title = console.title if console.session.is_export else console.session.plan.title
    return Menu(title, [*notes, _AID, _PROVENANCE], [])


def settings(console: Console) -> Menu:
    def config(each: Entry) -> Control:
        return Control(
            each.name,
            _("{title}. The scenario starts again.", title=each.title),
            partial(dials_and_playback.switch_config, name=each.name),
            "settings",
            is_active=lambda console: console.session.learner.config.title == each.title,
        )

    def choice(setting: dials_and_playback.Setting, value: object) -> Control:
        return Control(
            (value if isinstance(value, str) else localised(f"{value:g}").replace("-", "−")),
            setting.meaning(console),
            partial(setting.choose, value=value),
            "settings",
            is_active=lambda console: setting.value(console) == value,
        )

    def breaking(label: str, part: str) -> Control:
        def action(console: Console) -> None:
            """A larger share includes every smaller one, so each press asks for a tenth more than the last."""
            actions = [step.action for step in console.session.steps_on_this_machine]
            shares = [action.share or 0 for action in actions if isinstance(action, Damage) and action.part == part]
            broken = console.session.learner.faults()[part]
            shares.append(round(float(broken.mean()), 1))  # a machine from a file has its damage, but not its steps
            console.do(damage={"part": part, "share": min(1, round(max(shares) + 0.1, 3))})
            console.open(None)

        return Control(label, _("Each press breaks another tenth of them. Undo mends them."), action, "damage")

    rows = [Row(_("View"), [LIGHT, CABINET, WIRE])]
    if not console.keeps_machine:
        rows.append(Row(_("Machine"), [config(each) for each in configs(console)]))
    for setting in dials_and_playback.SETTINGS:
        if (now := setting.value(console)) is not None:
            values = setting.choices if now in setting.choices else sorted((*setting.choices, now))
            rows.append(Row(setting.label, [choice(setting, value) for value in values]))
    parts = {_("Photocells"): "dead_cells", _("Wires"): "wires", _("A-units"): "units", _("Dials"): "dials"}
    there = console.session.learner.faults()
    rows.append(Row(_("Break a tenth"), [breaking(label, part) for label, part in parts.items() if part in there]))
    return Menu(_("Settings"), [], [*rows, Row(_("Start afresh"), [RESET, REWIRE, EMPTY_BOARD])])


def deck(console: Console) -> Menu:
    def taught(card: Taught) -> Control:
        if console.pruning:
            action = partial(teaching.prune, card=card)
            tip = _("Take this card out of the deck.")
            return Control(class_name(card.label), tip, action, "teach", icon="cross", picture=card.light)
        return shown(card)

    def shown(card: Taught) -> Control:
        action = partial(teaching.pick, light=card.light)
        return Control(class_name(card.label), _("Put this card under the camera."), action, "draw", picture=card.light)

    session = console.session
    rows = [Row(_("Your deck"), [*map(taught, session.pile)]), Row("", [TRAIN, PRUNE] if session.pile else [])]
    headings = {"lesson": _("Lesson"), "exam": _("Exam")}
    for name in session.plan.scenario.stimuli:
        if is_deck_set(name):  # an export's copies of the deck, which has its own row
            continue
        cards = session.run.deck_as_used(name)
        listed = zip(cards.light[:_MAX_LISTED], map(str, cards.label_names), strict=False)
        rows.append(Row(headings.get(name, name), [shown(Taught(*pair)) for pair in listed]))
    note = _("Pick one to show it to the machine. Those that you teach are kept here.")
    return Menu(_("Cards"), [note], rows)


def naming(console: Console) -> Menu:
    names = [
        Control(
            name,
            _("Teach the machine that this card is {name}.", name=name),
            partial(teaching.add_class, name=name),
            "teach",
        )
        for name in map(translated, console.class_names)
    ]
    notes = [new_classes.forecast(console)]
    if console.session.step and not console.session.by_hand and is_exported(console.session.plan.scenario):
        notes.append(_("The steps of this scenario that have not played yet are dropped."))
    return Menu(_("What have you drawn?"), notes, [Row("", names)], "list")


def ask_for_a_name(console: Console) -> None:
    teaching.teachable(console, "")
    console.open(naming)
    console.typed = "" if console.permits("keyboard") else None


def files_menu(console: Console) -> Menu:
    """It is made once for each opening, so that no button moves when a file appears."""
    console.open_files_menu = console.open_files_menu or _files_menu(console)
    return console.open_files_menu


def _files_menu(console: Console) -> Menu:
    def listed(paths: Iterable[Path]) -> list[Control]:
        return [
            Control(path.name, str(path.absolute()), partial(files.open_file, path=path), "files")
            for path in islice(paths, _MAX_LISTED)
        ]

    rows = [Row(_("Keep"), [SAVE, EXPORT, WIRING_LIST, PICTURE])]
    if console.keeps_machine:
        return Menu(_("Files"), [], rows, "list")
    rows.append(Row(_("Open from this folder"), listed(filter(files.can_be_opened, files.choices_in(Path())))))
    if not console.has_window:
        return Menu(_("Files"), [], rows, "list")
    rows.append(Row(_("Open work that was left unsaved"), listed(files.unsaved_work())))
    if earlier_copies := files.earlier_copies():
        rows.append(Row(_("Open an earlier copy of unsaved work"), listed(earlier_copies)))
    return Menu(
        _("Files"), [_("You can also drop a picture, a scenario or a saved machine on the window.")], rows, "list"
    )


def _ask_for_a_picture(console: Console) -> None:
    console.open(None)
    console.wants.add("picture")


RESET = Control(
    N_("Reset the dials"), N_("Send every dial back to its start."), lambda c: c.do(reset={}), "settings", ("ctrl+r",)
)
REWIRE = Control(
    N_("Rewire the plugboard"),
    N_("Draw all the wires afresh, and leave the dials as they are."),
    dials_and_playback.rewire,
    "damage",
    enabled=wiring.is_wired_at_random,
)
TRAIN = Control(
    N_("Train on deck"),
    N_("Show the cards that you taught, in many poses, ten times over."),
    teaching.train_on_deck,
    "teach",
    ("ctrl+t",),
    enabled=lambda c: c.session.pile,
)
PRUNE = Control(
    N_("Prune"),
    N_("While this is on, picking one of your cards takes it out of the deck."),
    lambda c: setattr(c, "pruning", not c.pruning),
    "teach",
    is_active=lambda c: c.pruning,
)
WIRE = Control(
    N_("Wire by hand"),
    N_("Plug cords in, move or pull them, and set each A-unit’s threshold."),
    wiring.open_board,
    "wire",
    ("ctrl+w",),
    enabled=wiring.can_be_wired,
)
EMPTY_BOARD = Control(N_("Empty board"), N_("Start from a few A-units with no cords."), wiring.empty_board, "wire")
WIRING_LIST = Control(
    N_("Save the wiring"),
    N_("Write the cords and thresholds as a CSV wiring list."),
    files.save_wiring,
    "files",
    enabled=wiring.can_be_wired,
)
LIGHT = Control(
    N_("Light theme"),
    N_("Dark words on a light ground, for a projector in a bright room."),
    lambda c: setattr(c, "theme", "dark" if c.theme == "light" else "light"),
    "settings",
    ("ctrl+b",),
    is_active=lambda c: c.theme == "light",
)
CABINET = Control(
    N_("Always the cabinet"),
    N_("Show even a small machine as hardware, and not as a diagram."),
    lambda c: setattr(c, "prefers_cabinet", not c.prefers_cabinet),
    "settings",
    ("ctrl+h",),
    is_active=lambda c: c.prefers_cabinet,
)
SAVE = Control(
    N_("Save the machine"), N_("Save the machine with its deck, in this folder."), files.save, "files", ("ctrl+s",)
)
EXPORT = Control(
    N_("Export as a scenario"),
    N_("Write every step so far, so that mark1 run reaches the same dials."),
    files.export,
    "files",
    ("ctrl+e",),
)
PICTURE = Control(
    N_("Take a picture"),
    N_("Save the window as a PNG, in this folder. An enlarged panel is saved alone, with no buttons."),
    _ask_for_a_picture,
    "files",
    ("ctrl+p",),
)
