"""The console's fixed controls, each declared once with its label, tooltip, action, kiosk group and keys."""

from functools import partial
from typing import get_args

from mark1.console.control import dials_and_playback, menus, teaching, tour
from mark1.console.control.console_state import Console, Control, Menu, Row
from mark1.console.language import N_, _, class_name
from mark1.console.model.card import PLACEHOLDER_CLASS
from mark1.experiments.steps.step import Panel

PANELS: tuple[str, ...] = get_args(Panel)


def _tool(name: str, label: str, icon: str, tip: str, key: str) -> Control:
    return Control(label, tip, lambda c: setattr(c, "tool", name), "draw", (key,), icon, lambda c: c.tool == name)


def _step(unit: str, label: str, icon: str, tip: str, key: str) -> Control:
    return Control(label, tip, lambda c: c.start(c.player.step(unit)), "run", (key,), icon)


def _nudge(label: str, key: str, **by: float) -> Control:
    return Control(label, label, lambda c: teaching.nudge(c, **by), "draw", (key,))


def _back(console: Console) -> None:
    """Close whatever is uppermost."""
    if console.covered:
        console.open(None)
    elif console.tour is not None or console.offer_tour:
        tour.end(console)
    elif console.pinned:
        console.pinned = None
    else:
        console.enlarged = None


def _keys(console: Console) -> Menu:
    def listed_key(label: str, keys: str) -> Control:
        return Control(label, "", lambda console: None, keys=(keys,))

    listed = [control for control in KEYBOARD_CONTROLS if control not in ENLARGE.values() and control not in _NUDGES]
    if not console.has_window:
        listed.remove(_QUIT)
    more = [
        listed_key(_("Show that letter or digit"), "A–Z,0–9"),
        listed_key(_("Teach the first nine classes"), "alt+1–9"),
        listed_key(_("Slide the card"), "shift+arrows"),
        listed_key(_("Turn the card"), "[,]"),
        listed_key(_("Enlarge a panel"), "f1–f10"),
        listed_key(_("Pick any button, and press it"), "tab,return"),
    ]
    return Menu(_("Keys"), [], [Row("", more + listed)], "keys")


def answers(console: Console) -> list[Control]:
    """A button for each class. One's own classes keep the order in which they were named."""
    session = console.session
    names = session.classes
    if session.has_own_figures:
        names = [name for name in session.named_in_order() if name != PLACEHOLDER_CLASS]
    return [
        Control(
            class_name(name),
            _("Teach the machine that this card is {name}.", name=class_name(name)),
            partial(teaching.teach, label=name),
            "teach",
            (f"alt+{number}",) if number < 10 else (),
        )
        for number, name in enumerate(names, 1)
    ]


def switches(console: Console) -> list[Control]:
    return [
        Control(each.label, each.meaning(console), each.flip, "settings", is_active=each.is_on)
        for each in dials_and_playback.SWITCHES
        if each.value(console) is not None and console.permits("settings")
    ]


TOOLS = (
    _tool("draw", N_("Draw"), "pen", N_("Draw on the card."), "ctrl+1"),
    _tool("erase", N_("Erase"), "eraser", N_("Rub out part of the card."), "ctrl+2"),
    _tool("move", N_("Move"), "move", N_("Drag the card about, and watch the answer."), "ctrl+3"),
    _tool("turn", N_("Turn"), "turn", N_("Drag round the card to turn it. The wheel turns it too."), "ctrl+4"),
    Control(
        N_("Clear"),
        N_("Start a blank card."),
        lambda c: teaching.hold(c, teaching.blank(c)),
        "draw",
        ("backspace", "delete"),
        "cross",
    ),
)
CENTRING = Control(
    N_("Centre"),
    N_("Centre each drawing and zoom in on it. The 1960 machine had nothing like this aid."),
    teaching.switch_centring,
    "draw",
    ("ctrl+5",),
    "frame",
    lambda c: c.centring,
)
NEW_CLASS = Control(
    N_("New class"),
    N_("Give this card a name of your own, and teach it."),
    menus.ask_for_a_name,
    "teach",
    ("ctrl+n",),
    "plus",
)
CARDS = Control(
    N_("Cards"),
    N_("Review your deck, or pick one of the scenario’s cards."),
    lambda c: c.open(menus.deck),
    "draw",
    ("ctrl+d",),
)

RUN = Control(
    N_("Run"),
    N_("Run or pause."),
    dials_and_playback.run_or_pause,
    "run",
    ("space",),
    "play",
    lambda c: c.player.running,
)
STEPS = (
    _step("tick", N_("Tick"), "tick", N_("Go on by one tick of the clock."), "."),
    _step("phase", N_("Phase"), "phase", N_("Go on to the end of the next phase of the cycle."), "down"),
    _step("card", N_("Card"), "card", N_("Present one card."), "right"),
)
MISTAKE = Control(
    N_("Mistake"),
    N_("Run to the next mistake, and show the rule with its numbers."),
    dials_and_playback.to_mistake,
    "run",
    ("end", "ctrl+m"),
    "flag",
)
EXAM = Control(
    N_("Test"),
    N_("Take the scenario’s test again, on the machine as it is now."),
    dials_and_playback.retake_exam,
    "run",
    ("ctrl+x",),
    "right",
    enabled=lambda c: c.session.exam(),
)
SLOWER = Control(
    N_("Slower"), N_("Run more slowly."), partial(dials_and_playback.change_speed, by=-1), "run", ("-",), "minus"
)
FASTER = Control(
    N_("Faster"),
    N_("Run faster, up to flat out."),
    partial(dials_and_playback.change_speed, by=1),
    "run",
    ("+", "="),
    "plus",
)

UNDO = Control(N_("Undo"), N_("Take back the last change."), Console.undo, "", ("ctrl+z",), enabled=lambda c: c.undos)
TOUR = Control(N_("Tour"), N_("Follow one card through the machine."), tour.begin, "tour", ("home",))
MENUS = (
    TOUR,
    Control(
        N_("About"), N_("What this scenario shows, and its sources."), lambda c: c.open(menus.about), "", ("ctrl+i",)
    ),
    Control(
        N_("Scenarios"),
        N_("Choose a scenario, a replay of history or a lesson."),
        lambda c: c.open(menus.scenarios),
        "scenarios",
        ("ctrl+l",),
    ),
    Control(
        N_("Settings"),
        N_("Change the machine, its thresholds and its training, or break it."),
        lambda c: c.open(menus.settings),
        "settings",
        ("ctrl+k",),
    ),
    Control(
        N_("Files"),
        N_("Save, open, export or take a picture."),
        lambda c: c.open(menus.files_menu),
        "files",
        ("ctrl+o",),
    ),
    UNDO,
    Control(N_("Keys"), N_("List the keys."), lambda c: c.open(_keys), "keyboard", ("?",)),
)
BACK = Control(N_("Close"), N_("Close this."), _back, "", ("escape",), "cross")
WHOLE_CONSOLE = Control(
    N_("Back"), N_("Show the whole machine again."), lambda c: setattr(c, "enlarged", None), is_active=lambda c: True
)
NEXT = Control(
    N_("Next"), N_("Go on to the next stop."), tour.go_on, "tour", ("right", "down", "space", "return", "page down")
)
ENLARGE = {
    panel: Control(
        N_("Enlarge"),
        N_("Let this panel fill the window, or put it back."),
        lambda c, panel=panel: setattr(c, "enlarged", None if c.enlarged == panel else panel),  # type: ignore[misc]
        "enlarge",
        (f"f{number}",) if number <= 10 else (),
        "enlarge",
    )
    for number, panel in enumerate(PANELS, 1)
}
_NUDGES = (
    _nudge(N_("Slide left"), "shift+left", x=-1),
    _nudge(N_("Slide right"), "shift+right", x=1),
    _nudge(N_("Slide up"), "shift+up", y=-1),
    _nudge(N_("Slide down"), "shift+down", y=1),
    _nudge(N_("Turn left"), "[", degrees=-5),
    _nudge(N_("Turn right"), "]", degrees=5),
)
_QUIT = Control(N_("Quit"), "", lambda c: c.wants.add("quit"), "keyboard", ("ctrl+q",), enabled=lambda c: c.has_window)
KEYBOARD_CONTROLS = (
    RUN,
    *STEPS,
    MISTAKE,
    EXAM,
    SLOWER,
    FASTER,
    Control(N_("Next caption"), "", partial(dials_and_playback.turn_page, by=1), "run", ("page down",)),
    Control(N_("Caption before"), "", partial(dials_and_playback.turn_page, by=-1), "run", ("page up",)),
    *TOOLS,
    CENTRING,
    menus.WIRE,
    menus.LIGHT,
    menus.CABINET,
    NEW_CLASS,
    CARDS,
    menus.TRAIN,
    menus.RESET,
    *MENUS,
    Control(N_("Redo"), "", Console.redo, "", ("ctrl+y", "ctrl+shift+z"), enabled=lambda c: c.redos),
    menus.SAVE,
    menus.EXPORT,
    menus.PICTURE,
    BACK,
    *ENLARGE.values(),
    *_NUDGES,
    Control(N_("Full screen"), "", lambda c: c.wants.add("full screen"), "keyboard", ("f11",)),
    _QUIT,
)


def press_key(console: Console, key: str) -> None:
    """`key` is a name such as `ctrl+z` or `space`, or the character that was typed."""
    if console.typed is not None and (len(key) == 1 or key in ("space", "backspace", "return")):
        if key == "backspace":  # the letters themselves come as text, so that accents and other scripts work
            console.typed = console.typed[:-1]
        elif key == "return" and console.typed.strip():
            console.attempt(teaching.add_class, console, console.typed)
    elif console.tour is not None and key in NEXT.keys:
        console.press(NEXT)
    elif control := next((each for each in (*KEYBOARD_CONTROLS, *answers(console)) if key in each.keys), None):
        console.press(control)
    elif len(key) == 1 and key.isascii() and key.isalnum() and not console.covered:
        console.attempt(teaching.letter, console, key)
