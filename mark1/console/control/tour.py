"""The tour, which walks one card through a copy of the machine."""

from typing import NamedTuple

import numpy as np

from mark1.console.control.console_state import Console
from mark1.console.language import N_, _
from mark1.console.model.snapshot import EXPOSE, READ, REINFORCE, CardPlayback
from mark1.errors import InputError


class Stop(NamedTuple):
    panel: str
    phase: int | None  # played to its end on arriving
    title: str
    text: str


STOPS = (
    Stop("camera", None, N_("A card is shown to the camera."),
         N_("The machine knows nothing of shapes. All that it ever gets is a card, and the right answer.")),
    Stop("monitor", EXPOSE, N_("Its picture falls on the photocells."),
         N_("Each lamp shows one cell. The cells are slow, so they brighten by degrees and leave an afterimage.")),
    Stop("plugboard", READ, N_("Wires carry it to the A-units."),
         N_("Each A-unit listens to a few cells, picked at random. Some wires excite it (+) and some hold it back (−). "
         "If excitement wins, it fires.")),
    Stop("rack", READ, N_("Each A-unit that fires votes with its dial."),
         N_("The lit dials are the ones that count for this card. The dials are the whole of the machine’s memory.")),
    Stop("response", READ, N_("The votes are added up."),
         N_("Above the threshold an R-unit’s lamp shows 1, and below it 0. The lamps spell out the answer.")),
    Stop("rack", REINFORCE, N_("After a wrong answer, motors turn."),
         N_("Only the dials that voted move, each a little way toward the right answer. That is all the learning is.")),
    Stop("curve", REINFORCE, N_("Mistake by mistake, it improves."),
         N_("Now try it yourself: draw on the card, and press the right answer.")),
)  # fmt: skip


def begin(console: Console) -> None:
    """Choose a card that the machine gets wrong, so that the motors have something to do."""
    session = console.session
    console.offer_tour = False
    if not (console.snapshot.machine and (lesson := session.lesson())):
        raise InputError(_("The tour needs a Mark I with a lesson. Choose a scenario such as E against X."))
    deck = session.run.deck(lesson)
    before = session.learner.copy()
    wrong = np.flatnonzero(before.predict(deck.light[:500]).astype(str) != deck.label_names[:500])
    console.tour_is_untrained = not len(wrong)
    if console.tour_is_untrained:
        before.reset()
    index = next(iter(wrong), 0)
    after = before.copy()
    label = str(deck.label_names[index])
    after.teach(deck.light[index], label)
    console.open(None)
    console.player.pause()
    console.player.replay(CardPlayback(before, after, deck.light[index], label))
    console.tour = 0
    console.enlarged = None
    console.pinned = None


def go_on(console: Console) -> None:
    assert console.tour is not None
    console.tour += 1
    if console.tour == len(STOPS):
        end(console)
    elif (phase := STOPS[console.tour].phase) is not None:
        console.player.start(console.player.play(phase, 0.15))


def end(console: Console) -> None:
    if console.tour is not None:
        console.player.pause()
        console.player.look()
    console.tour = None
    console.offer_tour = False
