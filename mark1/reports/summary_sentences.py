"""What a run or a story found, in a few plain sentences."""

from mark1.diagnosis.remarks import chance_of, example_noun
from mark1.experiments.results import TestResult
from mark1.experiments.runner import Run
from mark1.hardware.capabilities import has_plugboard
from mark1.replays.claims import StoryResult
from mark1.wording import counted, percent

_MAX_TESTS = 8
_VERDICTS = {  # for one claim, and for more
    "holds": ("holds", "hold"),
    "fails": ("fails", "fail"),
    "reproduced": ("matches the published number", "match the published numbers"),
    "qualitative": ("holds with no published number to match", "hold with no published number to match"),
    "fitted": ("agrees on a machine chosen to fit", "agree on a machine chosen to fit"),
    "differs": ("differs from the record", "differ from the record"),
    "skipped": ("was skipped", "were skipped"),
}


def run_outcome(run: Run) -> list[str]:
    """The main result, and then the sentences that put it in context."""
    shown = sum(training.tally.presentations for training in run.trainings)
    errors = sum(training.tally.errors for training in run.trainings)
    noun = example_noun(run.learner.reading)
    sentences = []
    if not run.tests:
        sentences.append("The machine was not tested.")
    elif len(run.tests) == 1:
        test = run.tests[0]
        sentences.append(f"In its test, the machine got {score_in_words(test, noun)}.")
        if len(test.by_class) > 1:
            sentences.append(f"Always giving the commonest answer would get {percent(chance_of(test), 0)}.")
        sentences += _how_fair(test, run, noun)
    else:
        sentences.append(
            f"In the last of {len(run.tests):,} tests, the machine got {score_in_words(run.tests[-1], noun)}."
        )
        if len(run.tests) <= _MAX_TESTS:
            scores = (f"{test.name or test.stimuli} {percent(test.accuracy)}" for test in run.tests)
            sentences.append(f"The scores in order: {', '.join(scores)}.")
    if shown and len(run.tests) < 2:  # several tests are often of several machines
        sentences.append(f"While learning it made {counted(errors, 'mistake')} in {counted(shown, 'showing')}.")
        corrections = sum(training.tally.corrections for training in run.trainings)
        if corrections > errors and _has_margin(run):
            total = counted(corrections, "correction")
            sentences.append(f"A right answer within the margin is corrected too, which makes {total}.")
    if not run.expectations_met:
        sentences.append("This is not what the scenario expected.")
    if run.claims_hold is not None:
        sentences.append("The lesson's claims hold." if run.claims_hold else "Not all of the lesson's claims hold.")
    return sentences


def _has_margin(run: Run) -> bool:
    if not has_plugboard(run.learner):
        return False
    trainer = run.learner.config.trainer
    return bool(trainer.margin_v or trainer.relative_margin)


def score_in_words(test: TestResult, noun: str = "picture") -> str:
    if not test.errors:
        return f"its one {noun} right" if test.count == 1 else f"all {test.count:,} {noun}s right"
    return f"{test.count - test.errors:,} of {counted(test.count, noun)} right ({percent(test.accuracy)})"


def _how_fair(test: TestResult, run: Run, noun: str) -> list[str]:
    if test.stimuli in (training.stimuli for training in run.trainings):
        return [f"It was tested on the set that it learned from, so this says nothing of new {noun}s."]
    if test.seen_in_training:
        return [f"It had met {test.seen_in_training:,} of those {noun}s in its lesson."]
    if test.seen_in_training == 0:
        return [f"It had never seen those {noun}s."]
    return []


def story_outcome(story_result: StoryResult) -> str:
    """Such as `All 10 claims hold.`"""
    total = len(story_result.findings)
    counts = {verdict: _VERDICTS[verdict][count > 1] for verdict, count in story_result.tally.items()}
    if not total:
        return "It makes no claims to check."
    if len(counts) == 1:
        (words,) = counts.values()
        return f"Its one claim {words}." if total == 1 else f"All {total:,} claims {words}."
    parts = [f"{story_result.tally[verdict]:,} {words}" for verdict, words in counts.items()]
    return f"Of {total:,} claims, {', '.join(parts[:-1])} and {parts[-1]}."
