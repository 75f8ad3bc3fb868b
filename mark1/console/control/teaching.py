"""Working with cards: drawing them, moving them, teaching them, and training on the deck that they make."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

from mark1.console.control.console import Console
from mark1.console.model.card import MAX_CARDS, Card, Point, Taught, as_set
from mark1.core.labels import sorted_classes
from mark1.errors import InputError
from mark1.experiments.classifying import light_of_file
from mark1.experiments.steps import Step, Teach, Train
from mark1.wording import counted

Drag = Callable[[Point], object]

MAX_NAME = 16  # characters
_STAND_IN = "other"  # a machine needs two classes, and a visitor names them one at a time
_PASSES = 20


def in_hand(console: Console) -> Card:
    """The card under the camera, whoever put it there."""
    return console.player.card or Card.of(console.snapshot.light)


def hold(console: Console, card: Card) -> None:
    with console.undoable():
        console.player.hold(card)
    console.spent, console.tour = False, None


def blank(console: Console) -> Card:
    return Card.blank(console.session.learner.config.photocells.shape)


def letter(console: Console, character: str) -> None:
    hold(console, Card.lettered(character, blank(console).shape))


def pick(console: Console, light: np.ndarray) -> None:
    hold(console, Card.of(light if light.ndim == 2 else light[-1]))
    if light.ndim == 3:  # a sequence, which cannot be held and drawn on
        console.player.card, console.player.picture = None, light
        console.player.look()
    console.spent = True
    console.open(None)


def drop_picture(console: Console, path: Path) -> None:
    pick(console, light_of_file(path, console.session.run.reading(), blank(console).shape)[0])


def nudge(console: Console, x: float = 0, y: float = 0, degrees: float = 0) -> None:
    console.player.hold(in_hand(console).moved(x, y, degrees))


def touch_card(console: Console, start: Point) -> Drag:
    """Use the present tool, from this point to wherever the pointer goes."""
    tool, player, last = console.tool, console.player, start
    fresh = tool == "draw" and (console.spent or not player.card)
    hold(console, first := blank(console) if fresh else in_hand(console))
    (rows, columns), bearing = first.shape, lambda point: math.atan2(point[1] - 0.5, point[0] - 0.5)

    def drag(point: Point) -> None:
        nonlocal last
        if tool == "move":
            player.hold(first.moved((point[0] - start[0]) * columns, (point[1] - start[1]) * rows))
        elif tool == "turn":
            player.hold(first.moved(degrees=math.degrees(bearing(point) - bearing(start))))
        else:
            player.hold(in_hand(console).stroked(last, point, erase=tool == "erase"))
        last = point

    drag(start)
    return drag


def touch_plane(console: Console, start: Point) -> Drag:
    """With two inputs, a point of the plane is a card."""

    def card_at(point: Point) -> Card:
        levels = np.rint(255 * np.clip([point[0], 1 - point[1]], 0, 1)).astype(np.uint8)
        return Card.of(levels.reshape(blank(console).shape))

    hold(console, card_at(start))
    return lambda point: console.player.hold(card_at(point))


def teachable(console: Console, label: str) -> Taught:
    light = in_hand(console).light
    if not light.any() and light.size >= 16:
        raise InputError("The card is blank. Draw something on it first.")
    if len(console.session.pile) >= MAX_CARDS:
        raise InputError(f"The deck is full at {MAX_CARDS} cards. Prune it first.")
    return Taught(light, label)


def _add_to_deck(console: Console, card: Taught) -> None:
    others = (old for old in console.session.pile if not np.array_equal(old.light, card.light))
    console.session.pile, console.spent = (*others, card), True


def teach(console: Console, label: str) -> None:
    """Press the right answer, as the operator did."""
    card = teachable(console, label)
    with console.undoable():
        _add_to_deck(console, card)
        console.start(console.player.present(Step.of(Teach(card=as_set((card,))))))


def type_name(console: Console, text: str) -> None:
    if console.typed is not None and text.isprintable():
        console.typed = (console.typed + text)[:MAX_NAME]


def add_class(console: Console, name: str) -> None:
    """Teach the card as a new class. The classes become those of the deck, which is learned again from the start."""
    name, session = " ".join(name.split()), console.session
    if known := [each for each in session.classes if each.casefold() == name.casefold()]:
        return teach(console, known[0])
    card = teachable(console, name)
    with console.undoable():
        _add_to_deck(console, card)
        _serve_the_deck(console)
        session.do(train=Train(stimuli=session.name_pile(), passes=_PASSES, until_no_errors=True))
    console.open(None)
    console.player.pause()
    return console.player.look(f"The dials were reset, and have learned your {counted(len(session.pile), 'card')}.")


def _serve_the_deck(console: Console) -> None:
    labels = {card.label for card in console.session.pile}
    if len(labels) < 2:
        labels.add("else" if _STAND_IN in labels else _STAND_IN)
    console.session.abandon()
    console.session.do(reset={"classes": sorted_classes(labels)})


def train_on_deck(console: Console) -> None:
    session = console.session
    with console.undoable():
        if not {card.label for card in session.pile} <= set(session.classes):
            _serve_the_deck(console)
        session.insert(Step.of(Train(stimuli=session.name_pile(), passes=_PASSES, until_no_errors=True)))
    console.start(console.player.run(until=session.place.step + 1), running=True)


def prune(console: Console, card: Taught) -> None:
    with console.undoable():
        console.session.pile = tuple(each for each in console.session.pile if each is not card)
        console.session.by_hand = True


def hint(console: Console) -> str:
    """What a newcomer with a card in hand should try next."""
    session, snapshot = console.session, console.snapshot
    taught = {card.label for card in session.pile}
    if not snapshot.answered:
        return "Draw a big, simple figure on the black card." + " Or type a letter." * console.permits("keyboard")
    if not console.permits("teach"):
        return "Move or turn the card, and see how long the answer holds."
    if len(taught) == 1 and _STAND_IN in session.classes:
        return "It knows only one figure so far. Draw a different one, and press New class again."
    if not console.spent:
        more = "If that is wrong, press the right answer." if taught else "Press the right answer to teach it."
        return f"{more} For a figure that it has never met, press New class."
    return "Draw a fresh figure, and see what the machine makes of it."
