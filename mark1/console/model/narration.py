"""One plain sentence on what has just happened, and why."""

import numpy as np

from mark1.console.language import _, class_name, localised, n_, number
from mark1.console.model.session import Session
from mark1.console.model.snapshot import EXPOSE, READ, CardPlayback, ConsoleSnapshot
from mark1.experiments.results import CardResult, Result, TestResult, TrainResult
from mark1.experiments.steps import Damage, Load, NewMachine, Reset, Set, Step, Turn, Wait, Wire
from mark1.settings.document import plain_name
from mark1.wording import clock_time, percent

MAX_PLACES = 6  # decimal places; a dial is counted in microvolts


def places_for(value: float) -> int:
    """Two decimal places below 100, and more where a small value needs them for its first two digits."""
    if not abs(value) < 100:
        return 0
    if abs(value) >= 0.1:
        return 2
    return max(2, len(f"{float(f'{value:.2g}'):.{MAX_PLACES}f}".rstrip("0").partition(".")[2]))


def volts(value: float, unit: str = " V", places: int | None = None) -> str:
    """With a sign unless it rounds to zero."""
    places = places_for(value) if places is None else places
    if not round(value, places):
        return f"0{unit}"
    return localised(f"{value:+,.{places}f}{unit}").replace("-", "−")


def of_still(snapshot: ConsoleSnapshot, is_out_of_frame: bool = False) -> str:
    """For a card that is only being looked at, and not taught."""
    if is_out_of_frame:
        return _("The figure is outside the frame.")
    if not snapshot.answered:
        return _("The card is blank.")
    if snapshot.answer is not None:
        return _("The machine says {answer}.", answer=class_name(snapshot.answer))
    return _("The machine cannot tell.") if (snapshot.lamps < 0).any() else _("The lamps show no class.")


def of_phase(showing: CardPlayback, phase: int | None) -> str:
    """For someone who is stepping through the cycle."""
    if phase == EXPOSE:
        return _("The shutter is open, and light falls on the photocells.")
    if phase == READ and showing.read.machine:
        active = int(showing.read.active.sum())
        fired = n_("The lit cells fire {count} A-unit.", "The lit cells fire {count} A-units.", active)
        return f"{fired} {_answer(showing.read.answer)}"
    return verdict(showing)


def of_card(showing: CardPlayback) -> str:
    if showing.label is None:
        return _("Showing a card…")
    return _("Showing {label}…", label=class_name(showing.label))


def _answer(answer: str | None) -> str:
    return _("It gave no answer.") if answer is None else _("It said {answer}.", answer=class_name(answer))


def verdict(showing: CardPlayback) -> str:
    read = showing.read
    if showing.label is None:
        return " ".join([_answer(read.answer), _("It was taught nothing.")])
    if read.machine and read.machine.config.trainer.procedure == "spontaneous":
        sentences = [_answer(read.answer), _("There is no teacher.")]
    elif showing.wrong:
        sentences = [_answer(read.answer), _("The right answer is {label}.", label=class_name(showing.label))]
    else:
        sentences = [_("It said {answer}, which is right.", answer=class_name(showing.label))]
    return " ".join([*sentences, *_motions(read)])


def _motions(read: ConsoleSnapshot) -> list[str]:
    motions = [bank.motion for bank in read.banks]
    bias_motion = 0
    if read.machine and read.machine.config.response.bias and len(motions) == 1:  # it is drawn as the threshold
        bias_motion = int(motions[0][-1])
        motions = [motions[0][:-1]]
    up = sum(int(np.count_nonzero(motion > 0)) for motion in motions)
    down = sum(int(np.count_nonzero(motion < 0)) for motion in motions)
    sentences = []
    if up:
        sentences.append(n_("It turns {count} weight up.", "It turns {count} weights up.", up))
    if down:
        sentences.append(n_("It turns {count} weight down.", "It turns {count} weights down.", down))
    if bias_motion:
        sentences.append(_("The threshold goes down.") if bias_motion > 0 else _("The threshold goes up."))
    return sentences


def of_fast_training(cards_a_second: float, errors: int) -> str:
    rate = number(round(float(f"{cards_a_second:.2g}")))
    return n_(
        "{rate} cards a second, with {count} mistake so far.",
        "{rate} cards a second, with {count} mistakes so far.",
        errors,
        rate=rate,
    )


def of_step(step: Step, result: Result) -> str:
    """A step that has just been done."""
    match result:
        case TrainResult(diverged=True):
            return _("The training diverged: the weights ran away. Lower the learning rate.")
        case TrainResult(tally=tally):
            return n_(
                "The training is over. It made {count} mistake on the way.",
                "The training is over. It made {count} mistakes on the way.",
                tally.errors,
            )
        case TestResult():
            figures = {"right": number(result.count - result.errors), "cards": number(result.count)}
            return _(
                "The test: {right} right of {cards}, or {share}.",
                share=localised(percent(result.accuracy, 0)),
                **figures,
            )
        case CardResult(answer=answer):
            return _answer(answer)
    return _of_edit(step)


def _of_edit(step: Step) -> str:
    match step.action:
        case Turn() as turn:
            return _("A dial is turned by hand to {value}.", value=volts(turn.volts))
        case Wire(unit=unit, threshold=None):
            return _("The cords of A-unit {number} are changed.", number=unit)
        case Wire(unit=unit, threshold=threshold):
            return _("A-unit {number} is wired, with a threshold of {value}.", number=unit, value=threshold)
        case Set(settings=settings):
            return " ".join(
                _("Now {key} is {value}.", key=key, value=_setting(value)) for key, value in settings.items()
            )
        case Damage(part=part, share=share) if share is not None:
            return _of_damage(plain_name(part), localised(f"{100 * share:g}%"))
        case Damage():
            return _("That part is now broken.")
        case Reset():
            return _("Every dial is back at its start.")
        case Wait(seconds=seconds):
            return _("{time} passes in the dark.", time=localised(clock_time(seconds)))
        case NewMachine():
            return _("This is a new machine, which has learned nothing yet.")
        case Load(file=file, saved=saved):
            return _("These dials come from {name}.", name=file.name if file else saved)
    return _("The machine waits.")


def _setting(value: object) -> str:
    return localised(str(value)) if isinstance(value, float) else str(value)


def _of_damage(part: str, share: str) -> str:
    sentences = {
        "dead_cells": _("{share} of the photocells are now dead.", share=share),
        "stuck_cells": _("{share} of the photocells are now stuck on.", share=share),
        "wires": _("{share} of the wires are now pulled out.", share=share),
        "units": _("{share} of the A-units are now removed.", share=share),
        "dials": _("{share} of the dials are now stuck.", share=share),
    }
    return sentences.get(part, _("That part is now broken."))


def of_last_step(session: Session) -> str:
    return of_step(session.tape[session.place.step - 1], session.run.results[-1])
