"""The menus, each made afresh from the state of the console."""

from functools import cache, partial
from pathlib import Path

from mark1.console.control import actions, files, teaching, wiring
from mark1.console.control.console import Console, Control, Menu, Row
from mark1.console.model.card import Taught
from mark1.experiments.catalogue import Entry, catalogue
from mark1.experiments.scenario import load_plan
from mark1.experiments.steps import Damage
from mark1.settings.document import Document
from mark1.settings.layers import layered

_MAX_LISTED = 26  # cards of one of the scenario's sets, or files of one folder


_PROVENANCE = (
    "This is a simulation. Its layout follows accounts and photographs of the Mark I of 1960; its colours, thresholds, "
    "speeds and imperfections are assumed."
)

_OWN_FIGURES = (
    "The machine is learning the cards that you teach it. Each class has its own lamp, and the greatest sum wins. "
    "It practises every card in many poses, until the right lamp leads by a margin."
)
_AID = "The camera can centre a drawing and zoom in on it. That is our aid: the 1960 machine had nothing like it."

shelf = cache(catalogue)


@cache
def _is_mark1(config: str) -> bool:
    return bool(layered(Document(config)).get("learner", "mark1") == "mark1")


def configs(console: Console) -> list[Entry]:
    """The later networks need a scenario that suits them, so a kiosk offers them only in their lessons."""
    return [each for each in shelf("config") if console.permits("keyboard") or _is_mark1(each.name)]


def scenarios(console: Console) -> Menu:
    def entry(each: Entry) -> Control:
        return Control(
            f"{each.date[:4]} · {each.title}" if each.date else each.title or each.name,
            f"Play this from its start. In a terminal it is called {each.name}.",
            lambda console: console.play(load_plan(each.name)),
            "scenarios",
            on=lambda console: console.session.plan.name == each.name,
        )

    kinds = {"scenario": "Scenarios", "replay": "Replays, by date", "lesson": "Lessons, in order"}
    rows = [Row(heading, [entry(each) for each in shelf(kind)]) for kind, heading in kinds.items()]
    return Menu("What shall it learn?", [], rows, "list")


def about(console: Console) -> Menu:
    if console.session.has_own_figures:
        return Menu(console.session.title, [_OWN_FIGURES, _AID, _PROVENANCE], [])
    scenario = console.session.plan.scenario
    story = scenario.story
    notes = [*scenario.description.splitlines()] or ["This scenario has no description."]
    if story:
        notes += [f"Source ({source.status}): {source.cite}" for source in story.sources.values()]
        notes += [f"Assumed: {each}" for each in story.assumed]
        notes += [f"Chosen with hindsight: {each}" for each in story.hindsight]
        notes += [f"To think about: {story.question}"] * bool(story.question)
    return Menu(console.session.plan.title, [*notes, _AID, _PROVENANCE], [])


def settings(console: Console) -> Menu:
    def config(each: Entry) -> Control:
        return Control(
            each.name,
            f"{each.title}. The scenario starts again.",
            partial(actions.switch_config, name=each.name),
            "settings",
            on=lambda console: console.session.learner.config.title == each.title,
        )

    def choice(setting: actions.Setting, value: object) -> Control:
        return Control(
            (value if isinstance(value, str) else f"{value:g}".replace("-", "−")),
            setting.meaning(console),
            partial(setting.choose, value=value),
            "settings",
            on=lambda console: setting.value(console) == value,
        )

    def breaking(label: str, part: str) -> Control:
        def action(console: Console) -> None:
            """A larger share includes every smaller one, so each press asks for a tenth more than the last."""
            actions = [step.action for step in console.session.past]
            shares = [action.share or 0 for action in actions if isinstance(action, Damage) and action.part == part]
            console.do(damage={"part": part, "share": min(1, round(max(shares, default=0) + 0.1, 3))})
            console.open(None)

        return Control(label, "Each press breaks another tenth of them. Undo mends them.", action, "damage")

    rows = [Row("View", [LIGHT, CABINET]), Row("Machine", [config(each) for each in configs(console)])]
    for setting in actions.SETTINGS:
        if (now := setting.value(console)) is not None:
            values = setting.choices if now in setting.choices else sorted((*setting.choices, now))
            rows.append(Row(setting.label, [choice(setting, value) for value in values]))
    parts = {"Photocells": "dead_cells", "Wires": "wires", "A-units": "units", "Dials": "dials"}
    there = console.session.learner.faults()
    rows.append(Row("Break a tenth", [breaking(label, part) for label, part in parts.items() if part in there]))
    return Menu("Settings", [], [*rows, Row("By hand", [WIRE, EMPTY_BOARD]), Row("Start afresh", [RESET, REWIRE])])


def deck(console: Console) -> Menu:
    def taught(card: Taught) -> Control:
        if console.pruning:
            action, tip = partial(teaching.prune, card=card), "Take this card out of the deck."
            return Control(card.label, tip, action, "teach", icon="cross", picture=card.light)
        return shown(card)

    def shown(card: Taught) -> Control:
        action = partial(teaching.pick, light=card.light)
        return Control(card.label, "Put this card under the camera.", action, "draw", picture=card.light)

    session = console.session
    rows = [Row("Your deck", [*map(taught, session.pile)]), Row("", [TRAIN, PRUNE] if session.pile else [])]
    for name in session.plan.scenario.stimuli:
        cards = session.run.deck_as_used(name)
        rows.append(
            Row(
                name,
                [shown(Taught(*pair)) for pair in zip(cards.light[:_MAX_LISTED], map(str, cards.labels), strict=False)],
            )
        )
    note = "Pick one to show it to the machine." + " Those that you teach will be kept here." * (not session.pile)
    return Menu("Cards", [note], rows)


def naming(console: Console) -> Menu:
    names = [
        Control(name, f"Teach this card as {name}.", partial(teaching.add_class, name=name), "teach")
        for name in console.class_names
    ]
    note = "The dials go back to their start, and the machine learns the cards that you have taught it."
    return Menu("What have you drawn?", [note], [Row("", names)], "list")


def ask_for_a_name(console: Console) -> None:
    teaching.teachable(console, "")
    console.open(naming)
    console.typed = "" if console.permits("keyboard") else None


def files_menu(console: Console) -> Menu:
    def listed(folder: Path) -> list[Control]:
        return [
            Control(path.name, f"Open {path.absolute()}", partial(files.open_file, path=path), "files")
            for path in files.openable(folder)[:_MAX_LISTED]
        ]

    rows = [
        Row("Keep", [SAVE, EXPORT, WIRING_LIST, PICTURE]),
        Row("Open from this folder", listed(Path())),
        Row("Open work that was left unsaved", listed(files.state_folder())),
    ]
    return Menu("Files", ["You can also drop a picture, a scenario or a saved machine on the window."], rows, "list")


def _ask_for_a_picture(console: Console) -> None:
    console.open(None)
    console.wants.add("picture")


RESET = Control(
    "Reset the dials", "Send every dial back to its start.", lambda c: c.do(reset={}), "settings", ("ctrl+r",)
)
REWIRE = Control(
    "Rewire the plugboard", "Draw all the wires afresh, and leave the dials as they are.", actions.rewire, "damage",
    able=lambda c: c.snapshot.machine,
)  # fmt: skip
TRAIN = Control(
    "Train on deck", "Show the cards that you taught, in many poses, ten times over.",
    teaching.train_on_deck, "teach", ("ctrl+t",), able=lambda c: c.session.pile,
)  # fmt: skip
PRUNE = Control(
    "Prune", "While this is on, picking one of your cards takes it out of the deck.",
    lambda c: setattr(c, "pruning", not c.pruning), "teach", on=lambda c: c.pruning,
)  # fmt: skip
WIRE = Control(
    "Wire by hand", "Plug cords in, move or pull them, and set each A-unit’s threshold.", wiring.open_board, "wire",
    ("ctrl+w",), able=wiring.can_be_wired,
)  # fmt: skip
EMPTY_BOARD = Control("Empty board", "Start from a few A-units with no cords.", wiring.empty_board, "wire")
WIRING_LIST = Control(
    "Save the wiring", "Write the cords and thresholds as a CSV wiring list.", files.save_wiring, "files",
    able=wiring.can_be_wired,
)  # fmt: skip
LIGHT = Control(
    "Light theme", "Dark words on a light ground, for a projector in a bright room.",
    lambda c: setattr(c, "theme", "dark" if c.theme == "light" else "light"), "settings", ("ctrl+b",),
    on=lambda c: c.theme == "light",
)  # fmt: skip
CABINET = Control(
    "Always the cabinet", "Show even a small machine as hardware, and not as a diagram.",
    lambda c: setattr(c, "prefers_cabinet", not c.prefers_cabinet), "settings", ("ctrl+h",),
    on=lambda c: c.prefers_cabinet,
)  # fmt: skip
SAVE = Control("Save the machine", "Save the machine with its deck, in this folder.", files.save, "files", ("ctrl+s",))
EXPORT = Control(
    "Export as a scenario", "Write every step so far, so that mark1 run reaches the same dials.",
    files.export, "files", ("ctrl+e",),
)  # fmt: skip
PICTURE = Control(
    "Take a picture", "Save the window as a PNG, in this folder. An enlarged panel is saved alone, with no buttons.",
    _ask_for_a_picture, "files", ("ctrl+p",),
)  # fmt: skip
