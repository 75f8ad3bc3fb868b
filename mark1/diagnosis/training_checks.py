"""What can go wrong from the dials on: in the motors, the trainer and the lesson itself."""

from difflib import get_close_matches

import numpy as np

from mark1 import wording
from mark1.diagnosis.case import GAP, LEARNED, Case, Remedy, Suspicion
from mark1.diagnosis.input_checks import fault
from mark1.diagnosis.remarks import failing_classes
from mark1.errors import quoted
from mark1.experiments.steps import Damage
from mark1.hardware.capabilities import dials_at_stops, write_costs

_MAX_RARE = 2  # examples of a class

FAULTS = (
    fault("stuck dials", "potentiometers.stuck", 0.1, "{:.0%} of the dials cannot move."),
    fault("a coarse winding", "potentiometers.resolution_v", 0.05, "A dial is read in steps of {:g} V."),
    fault("decay", "potentiometers.decay", 0, "Every value loses {:.3g} of itself in each cycle."),
    fault("lopsided motors", "motors.asymmetry", 0.1, "The motors run {:.0%} faster up, and as much slower down."),
    fault("scattered starting values", "potentiometers.start_spread_v", 0.1, "The dials start {:g} V apart."),
    fault("an offset at the start", "potentiometers.start_v", 0.1, "Every dial starts at {:g} V."),
    fault("a wide dead zone", "response.dead_zone_v", 0, "A sum within {:g} V of the threshold gives no answer."),
    fault("a distant threshold", "response.threshold_v", 0, "Each R-unit's threshold is {:g} V."),
    fault("wrong instructions", "trainer.wrong", 0, "The trainer names a wrong class {:.0%} of the time."),
)


CELL_FAULTS = (
    fault("noisy pulses", "device.pulse_noise", 0.01, "Each pulse is off by {:.1%} of a cell's whole range."),
    fault("stuck cells", "device.stuck", 0.1, "{:.0%} of the cells never change."),
    fault("uneven cells", "device.spread", 0.5, "The nonlinearity differs by {:g} from cell to cell."),
    fault(
        "drift",
        "device.drift",
        0,
        "Each conductance falls as time to the power -{:g}, but never below the cell's lowest. A long drift brings "
        "the cells down to that, which erases the weights.",
    ),
    fault("noise on the sums", "readout.noise", 0, "Each sum is off by {:g} times the largest weight."),
    fault("a coarse converter", "readout.bits", 0, "Each sum is rounded to {:g} bits."),
)


def _with_states(states: int) -> Remedy:
    return {f"device.{way}.states": states for way in ("up", "down")}


def cell_ramps(case: Case) -> Suspicion | None:
    if case.setting("device.kind") != "cell":
        return None
    device = case.setting("device")
    evidence = (
        f"A cell has {device.up.states:,} states up and {device.down.states:,} down, and takes only whole pulses."
    )
    straight: Remedy = {f"device.{way}.nonlinearity": 0 for way in ("up", "down")}
    if device.up.curve or device.down.curve:
        straight |= {f"device.{way}.curve": "null" for way in ("up", "down")}
    finer = _with_states(1024)
    if write_costs(case.learner).get("pulses_written") == 0:
        evidence += " Every update was less than half a pulse, so no cell was ever written."
        finest = _with_states(8192)
        remedies = [finer, finest, finest | {"device.pulse_noise": 0}]
        return Suspicion("updates too small for a pulse", evidence, remedies, sure=True)
    return Suspicion("ramps that are too bent or too coarse", evidence, [straight, finer, straight | finer])


def stalled_motors(case: Case) -> Suspicion | None:
    config = case.learner.config
    if config.pulse_v:
        return None
    motors = config.motors
    reinforce_s = config.clock.reinforce_s
    evidence = (
        f"A pulse moves a dial 0 V: a motor takes {motors.delay_s:g} s of the {reinforce_s:g} s to start, and runs at "
        f"{motors.speed_v_s:g} V/s times a rate of {config.trainer.rate:g}."
    )
    running = {
        "motors.speed_v_s": motors.speed_v_s or 0.5,
        "trainer.rate": config.trainer.rate or 1,
        "motors.delay_s": motors.delay_s if motors.delay_s < reinforce_s else 0,
    }
    return Suspicion("motors that never turn", evidence, [case.machine(running)], sure=True)


def end_stops(case: Case) -> Suspicion | None:
    if case.setting("device.kind") == "cell":
        return None
    config = case.learner.config
    dials = case.learner.values.size
    settings = config.potentiometers
    stopped = dials_at_stops(case.learner) or 0
    pulses = settings.range_v / (config.pulse_v or 1)
    floor_harms = settings.stop_at_zero and config.code(len(case.learner.classes)) != "strongest"
    if not floor_harms and (not settings.range_v or (stopped < 0.05 * dials and pulses > 2)):
        return None
    evidence = f"{stopped:,} of {dials:,} dials stand at an end stop. "
    if floor_harms:
        evidence += "The lower stop is at zero, so no sum can be negative and no lamp can go out."
    else:
        evidence += f"The stops are at {settings.range_v:g} V, which is {pulses:.3g} pulses from zero."
    remedies = [case.machine({"potentiometers.stop_at_zero": False})] if floor_harms else []
    if settings.range_v:
        wider = min(1000, float(f"{max(200 * config.pulse_v, 10 * settings.range_v):.2g}"))
        remedies += [case.machine({"potentiometers.range_v": volts}) for volts in (wider, 0)]
    sure = floor_harms or (not settings.stop_at_zero and stopped > 0.5 * dials)
    return Suspicion("dials at their end stops", evidence, remedies, sure)


def backlash(case: Case) -> Suspicion | None:
    if case.setting("device.kind") == "cell":
        return None
    config = case.learner.config
    if not 0 < config.pulse_v <= 2 * config.motors.backlash_v:
        return None
    pulses = config.motors.backlash_v / config.pulse_v
    still = np.mean(case.learner.values == config.potentiometers.start_v)
    evidence = (
        f"Each reversal loses {config.motors.backlash_v:g} V in the gears, which is {pulses:.3g} pulses of "
        f"{config.pulse_v:.3g} V. After {sum(point['pulses'] for point in case.curve):,} pulses, {still:.0%} of the "
        "dials stand where they started."
    )
    return Suspicion("steps lost in backlash", evidence, [case.machine({"motors.backlash_v": 0})], sure=pulses >= 10)


def procedure(case: Case) -> Suspicion | None:
    kind = case.setting("trainer.procedure")
    if kind == "corrective":
        return None
    evidence = f"Training is {kind}, so it takes no notice of whether an answer was right."
    return Suspicion(
        "training that does not correct errors", evidence, [case.machine({"trainer.procedure": "corrective"})]
    )


def learning_rate(case: Case) -> Suspicion | None:
    rate = case.setting("descent.rate")
    if not rate or case.accuracy >= LEARNED or not case.curve:
        return None
    losses = [row["loss"] for row in case.curve]
    evidence = f"At a rate of {rate:g}, the loss began at {losses[0]:.3g}, peaked at {max(losses):.3g}"
    evidence += f" and ended at {losses[-1]:.3g}. The largest weight is {abs(case.learner.values).max():.3g}."
    lower = sorted({float(f"{each:.2g}") for each in (rate / 5, rate / 50, min(rate / 500, 0.02))}, reverse=True)
    remedies = [case.machine({"descent.rate": each}) for each in lower]
    return Suspicion("a learning rate that is too high", evidence, remedies, sure=case.diverged)


def slow_learning(case: Case) -> Suspicion | None:
    rate = case.setting("descent.rate")
    if not rate or case.accuracy >= LEARNED or not case.curve or case.diverged:
        return None
    first_loss = case.curve[0]["loss"]
    last_loss = case.curve[-1]["loss"]
    evidence = f"At a rate of {rate:g}, the loss began at {first_loss:.3g} and ended at {last_loss:.3g}."
    higher = sorted({float(f"{each:.2g}") for each in (rate * 10, max(rate * 10, 0.02))})
    remedies = [case.machine({"descent.rate": each}) for each in higher]
    return Suspicion("a learning rate that is too low", evidence, remedies)


def rare_class(case: Case) -> Suspicion | None:
    """A class of one or two examples comes first, since a remedy could only make the machine memorise them."""
    rare = [name for name in _failing_names(case) if _examples_of(case, name) <= _MAX_RARE]
    suspicion = _too_few_examples(case, rare[0]) if rare else None
    if not (suspicion and case.exam):
        return None
    evidence = suspicion.evidence
    others = [name for name in case.exam.by_class if name not in rare]
    for usual in get_close_matches(rare[0], others, n=1):
        evidence += f" If it is {quoted(usual)} misspelt, correct it."
    scores = [case.exam.by_class[name] for name in others]
    rest_is_learned = sum(each.right for each in scores) >= LEARNED * sum(each.pictures for each in scores)
    return suspicion._replace(evidence=evidence, ends_search=rest_is_learned)


def failing_class(case: Case) -> Suspicion | None:
    failing = [name for name in _failing_names(case) if _examples_of(case, name) > _MAX_RARE]
    return _too_few_examples(case, failing[0]) if failing else None


def _failing_names(case: Case) -> list[str]:
    return list(failing_classes(case.exam)) if case.exam else []


def _examples_of(case: Case, name: str) -> int:
    """How many different examples of a class the lesson has."""
    return len(np.unique(case.deck.groups[case.deck.label_names == name]))


def _too_few_examples(case: Case, name: str) -> Suspicion | None:
    assert case.exam
    if case.spec.truth_table:  # it has every example that there is
        return None
    score = case.exam.by_class[name]
    own = _examples_of(case, name)
    others = len(np.unique(case.deck.groups)) - own
    if own > others / (len(case.learner.classes) - 1) / 3:
        return None
    evidence = (
        f"In the exam, it gets {score.right:,} of {wording.counted(score.pictures, case.noun)} of {quoted(name)} "
        f"right. The lesson has {wording.counted(own, f'different {case.noun}')} of it, against {others:,} of the "
        f"rest. Add more {case.noun}s of it."
    )
    return Suspicion("a class with too few examples", evidence, [], sure=True)


def passes(case: Case) -> Suspicion | None:
    if case.accuracy == 1 or (case.curve and not case.curve[-1]["errors"]):
        return None
    made = case.curve[-1]["passes"] if case.curve else 0
    key = f"steps.{case.number}.train"
    evidence = f"Training stopped after {wording.counted(made, 'pass', 'passes')}"
    if case.curve:
        evidence += f", with {1 - case.curve[-1]['accuracy']:.1%} of the latest answers still wrong"
    if len(case.curve) > 1:
        evidence += f", against {1 - case.curve[0]['accuracy']:.1%} at first"
    if case.train.presentations is None:
        remedies = [{f"{key}.passes": max(1, case.train.passes) * times} for times in (10, 50)]
    else:
        remedies = [
            {f"{key}.presentations": max(len(case.deck), case.train.presentations) * times} for times in (10, 50)
        ]
    if made * len(case.deck) >= 20_000:  # the longer trial would take too long
        remedies = remedies[:1]
    return Suspicion("too few passes", f"{evidence}.", remedies)


def forgotten(case: Case) -> Suspicion | None:
    if case.final_accuracy > case.accuracy - GAP / 2:
        return None
    later = list(enumerate(case.plan.scenario.steps))[case.number :]
    remedies = [
        {f"steps.{n}.damage.share": 0} for n, step in later if isinstance(step.action, Damage) and step.action.share
    ]
    remedies += [{f"steps.{n}.wait.seconds": 0} for n, step in later if step.kind == "wait"]
    before = wording.percent(case.accuracy)
    after = wording.percent(case.final_accuracy)
    evidence = f"The lesson was {before} right after training, and {after} by the last test."
    return Suspicion("later steps undo the learning", evidence, remedies, sure=True)


def narrow_lesson(case: Case) -> Suspicion | None:
    if not case.exam or case.exam_accuracy >= min(case.final_accuracy - GAP / 4, LEARNED):
        return None
    lesson = case.spec
    exam = case.plan.scenario.stimuli[case.exam.stimuli]
    key = f"stimuli.{case.lesson}"
    spans = "shift", "rotation", "scale", "skew", "blur", "speckle"
    wider = {f"{key}.{name}": getattr(exam, name) for name in spans if getattr(exam, name) > getattr(lesson, name)}
    unlike = [name.rpartition(".")[2] for name in wider]
    if exam.invert != lesson.invert:
        wider[f"{key}.invert"] = exam.invert
        unlike.append("invert")
    more = {f"{key}.count": max(200, 5 * len(case.deck))} if lesson.count or not lesson.source.recorded else {}
    nudged = {} if lesson.views or case.is_table else {f"{key}.views": "[{}, {x: 1}, {x: -1}, {y: 1}, {y: -1}]"}
    evidence = f"It gets {wording.percent(case.final_accuracy)} of its {len(case.deck):,} lesson {case.noun}s right, "
    evidence += f"and {wording.percent(case.exam_accuracy)} of the exam."
    if unlike:
        evidence += f" The exam differs in {', '.join(unlike)}."
    if lesson.folder:
        evidence += " The retina sees no colour, so classes that differ only in that cannot be learned."
    if lesson.source.recorded and not lesson.count:
        evidence += " More examples of each class usually help."
    both = wider | more if wider and more else {}
    remedies = [wider, more, both, wider | nudged]
    sure = case.exam_accuracy < case.final_accuracy - GAP
    return Suspicion("a lesson too small or too unlike the exam", evidence, remedies, sure)
