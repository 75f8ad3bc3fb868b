"""Working with cards: drawing them, moving them, teaching them, and training on the deck that they make."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from mark1.console.control.console_state import Console
from mark1.console.control.new_classes import serve_the_deck
from mark1.console.language import _, class_name, n_
from mark1.console.model.card import MAX_CARDS, PLACEHOLDER_CLASS, Card, Taught, as_set, label_in, with_card
from mark1.console.model.drawing import OWN_FIGURES, Drawing, Point
from mark1.console.model.player import Task
from mark1.errors import InputError
from mark1.experiments.classifying import light_of_file
from mark1.experiments.steps import Step, Teach, Train

Drag = Callable[[Point], object]

MAX_NAME = 16  # characters
_PASSES = 10


def in_hand(console: Console) -> Card | Drawing:
    """The card under the camera, whoever put it there."""
    return console.player.card or Card.of(console.snapshot.light)


def hold(console: Console, card: Card | Drawing) -> None:
    with console.undoable():
        console.player.hold(card)
    console.spent = False
    console.tour = None


def blank(console: Console) -> Drawing:
    session = console.session
    return Drawing(session.learner.config.photocells.shape, session.aid() if console.centring else None)


def switch_centring(console: Console) -> None:
    console.centring = not console.centring
    _reframe(console)
    if console.centring:
        console.say(_("The camera now centres each drawing. This is our aid: the 1960 machine had nothing like it."))
    else:
        console.say(_("The camera now sees the whole card, as in 1960. Size and place matter."))


def _reframe(console: Console) -> None:
    if isinstance(console.player.card, Drawing):
        console.player.hold(replace(console.player.card, aid=blank(console).aid, held_view=None))


def letter(console: Console, character: str) -> None:
    hold(console, Card.lettered(character, blank(console).shape))


def pick(console: Console, light: np.ndarray) -> None:
    hold(console, Card.of(light if light.ndim == 2 else light[-1]))
    if light.ndim == 3:  # a sequence, which cannot be held and drawn on
        console.player.card = None
        console.player.picture = light
        console.player.look()
    console.spent = True
    console.open(None)


def drop_picture(console: Console, path: Path) -> None:
    pick(console, light_of_file(path, console.session.run.reading(), blank(console).shape)[0])


def nudge(console: Console, x: float = 0, y: float = 0, degrees: float = 0) -> None:
    console.player.hold(in_hand(console).moved(x, y, degrees))


def touch_card(console: Console, start: Point) -> Drag:
    """Use the present tool, from this point to wherever the pointer goes."""
    tool = console.tool
    player = console.player
    last = start
    is_stale = console.fresh_card_s is not None and console.unstroked_s > console.fresh_card_s
    is_fresh = console.spent or not player.card or (is_stale and console.session.has_own_figures)
    first = blank(console) if tool == "draw" and is_fresh else in_hand(console)
    hold(console, first)
    rows, columns = first.shape

    def bearing(point: Point) -> float:
        return math.atan2(point[1] - 0.5, point[0] - 0.5)

    def drag(point: Point) -> None:
        nonlocal last
        if tool == "move":
            player.hold_for_now(first.moved((point[0] - start[0]) * columns, (point[1] - start[1]) * rows))
        elif tool == "turn":
            player.hold_for_now(first.moved(degrees=math.degrees(bearing(point) - bearing(start))))
        else:
            player.hold_for_now(in_hand(console).stroked(last, point, erase=tool == "erase"))
        last = point
        console.unstroked_s = 0

    drag(start)
    player.catch_up()
    return drag


def touch_plane(console: Console, start: Point) -> Drag:
    """With two inputs, a point of the plane is a card."""

    def card_at(point: Point) -> Card:
        levels = np.rint(255 * np.clip([point[0], 1 - point[1]], 0, 1)).astype(np.uint8)
        return Card.of(levels.reshape(blank(console).shape))

    hold(console, card_at(start))
    return lambda point: console.player.hold(card_at(point))


def teachable(console: Console, label: str) -> Taught:
    if console.player.is_out_of_frame:
        raise InputError(_("The figure is outside the frame."))
    light = in_hand(console).light
    if not light.any() and light.size >= 16:
        raise InputError(_("The card is blank. Draw something on it first."))
    if len(console.session.pile) >= MAX_CARDS:
        raise InputError(_("The deck is full. Prune it first."))
    return Taught(light, label)


def add_to_deck(console: Console, card: Taught) -> None:
    if isinstance(console.player.card, Drawing):
        console.session.is_centred = console.player.card.aid is not None
    console.session.pile = with_card(console.session.pile, card)
    console.spent = True


def teach(console: Console, label: str) -> None:
    """Press the right answer, as the operator did. With figures of one's own, the whole deck is then practised."""
    card = teachable(console, label)
    old_label = label_in(console.session.pile, card.light) or label
    sentence = ""
    with console.undoable():
        add_to_deck(console, card)
        _drop_class_if_empty(console, old_label)
        playback = console.player.present(Step.of(Teach(card=as_set((card,)))))
        if console.session.has_own_figures:
            _practise(console)
            sentence = _practised(console)
        if old_label != label:
            sentence = _relabelled(old_label, label)
        console.start(_then_look(console, playback, sentence) if sentence else playback)


def _then_look(console: Console, playback: Task, sentence: str) -> Task:
    yield from playback
    console.player.look(sentence)


def _relabelled(old_label: str, label: str) -> str:
    return _("Your deck had this card as {old}. It is now {new}.", old=class_name(old_label), new=class_name(label))


def _drop_class_if_empty(console: Console, label: str) -> bool:
    """One's own class goes with its last card, unless the deck is then empty. Gives whether it went."""
    session = console.session
    labels = {card.label for card in session.pile}
    if label in labels or not labels or label not in session.own_classes:
        return False
    console.say(_("{name} has no card left, so that class is gone. Undo brings it back.", name=class_name(label)))
    serve_the_deck(console)
    return True


def _practise(console: Console) -> None:
    console.session.do(train=Train(stimuli=console.session.name_pile(), passes=_PASSES))


def _practised(console: Console) -> str:
    return n_(
        "It has practised your {count} card, moved and bent a little.",
        "It has practised your {count} cards, moved and bent a little.",
        len(console.session.pile),
    )


def type_name(console: Console, text: str) -> None:
    if console.typed is not None and text.isprintable():
        console.typed = (console.typed + text)[:MAX_NAME]


def add_class(console: Console, name: str) -> None:
    """Teach the card as a new class. The classes become those of the deck, which is learned again from the start."""
    name = " ".join(name.split())
    session = console.session
    known = [each for each in session.classes if class_name(each).casefold() == class_name(name).casefold()]
    if known:
        teach(console, known[0])
        return
    teachable(console, name)
    with console.undoable():
        if isinstance(console.player.card, Drawing) and console.centring:
            console.player.hold(replace(console.player.card, aid=OWN_FIGURES))
        card = teachable(console, name)
        old_label = label_in(session.pile, card.light)
        add_to_deck(console, card)
        serve_the_deck(console)
        _practise(console)
    console.open(None)
    console.player.pause()
    console.player.look(_relabelled(old_label, name) if old_label and old_label != name else _practised(console))


def train_on_deck(console: Console) -> None:
    session = console.session
    with console.undoable():
        is_new = not {card.label for card in session.pile} <= set(session.classes)
        if is_new or (console.visit and not session.has_own_figures):
            serve_the_deck(console)
        session.insert(Step.of(Train(stimuli=session.name_pile(), passes=_PASSES)))
    console.start(console.player.run(until=session.place.step + 1), running=True)


def rename_classes(console: Console, names: Mapping[str, str]) -> bool:
    """Rename what was taught by hand, in all that Undo can bring back too. Gives whether a class changed."""
    for moment in *console.undos, *console.redos:
        moment.session.rename_own_classes(names)
    return console.session.rename_own_classes(names) and console.session.has_own_figures


def prune(console: Console, card: Taught) -> None:
    with console.undoable():
        console.session.pile = tuple(each for each in console.session.pile if each is not card)
        console.session.by_hand = True
        if _drop_class_if_empty(console, card.label):
            _practise(console)
            sentence = _practised(console)
        else:
            sentence = _how_to_forget(console)
    console.player.pause()
    console.player.look(sentence)


def _how_to_forget(console: Console) -> str:
    sentences = [_("The dials keep what that card taught them.")]
    if console.permits("settings"):
        sentences.append(_("To clear them, press Reset the dials under Settings."))
        if console.session.pile:
            sentences.append(_("Then press Train on deck."))
    return " ".join(sentences)


def hint(console: Console) -> str:
    """What a newcomer with a card in hand should try next."""
    session = console.session
    taught = {card.label for card in session.pile}
    if console.player.is_out_of_frame:
        return _("Move it back into the frame, or press Clear.")
    if not console.snapshot.answered:
        return _("Draw a simple figure on the black card.")
    if not console.permits("teach"):
        return _("Move or turn the card, and see how long the answer holds.")
    if len(taught) == 1 and PLACEHOLDER_CLASS in session.classes:
        return _("It knows only one figure so far. Draw a different one, and press New class again.")
    if console.spent:
        return _("Draw a fresh figure, and see what the machine makes of it.")
    if taught:
        return _("If that is wrong, press the right answer. For a figure that it has never met, press New class.")
    return _("Press the right answer to teach it. For a figure that it has never met, press New class.")
