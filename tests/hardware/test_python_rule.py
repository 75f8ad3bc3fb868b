import numpy as np
import pytest

import mark1

DECK = mark1.make_deck(mark1.StimulusSet(letters="EFXO", count=60, shift=2))


def perceptron_rule(seen):
    orders = (seen.lamps != seen.wanted) * (2 * seen.wanted - 1)
    return seen.active * orders[seen.r_unit]


@pytest.mark.parametrize("config", ["ideal", "mark1", "worn"])
@pytest.mark.parametrize(
    "overrides",
    [
        {},
        {"potentiometers.decay": 0.01},
        {"response.source_sets": "shared", "response.code": "one_each"},
        {"readout.noise": 0.02},
        {"trainer.wrong": 0.3},
        *({"device": "linear-6bit", "trainer.rate": rate} for rate in (0.3, 2, 3.4)),
    ],
)
def test_the_perceptron_rule_in_python_gives_the_dials_of_the_built_in_one(config, overrides):
    built_in, by_hand = (mark1.build(config, 3, overrides) for _ in range(2))
    expected = built_in.train(DECK, passes=4)
    found = by_hand.train(DECK, passes=4, rule=perceptron_rule)
    assert expected.tally.corrections > 20
    assert np.array_equal(by_hand.values, built_in.values)
    assert (by_hand.time_s, found.tally.errors) == (built_in.time_s, expected.tally.errors)


@pytest.mark.parametrize(("rate", "pulses"), [(0, 0), (0.1, 2), (1, 2), (5, 10)])
def test_the_rate_multiplies_a_rules_pulses_to_a_cell(rate, pulses):
    machine = mark1.build("ideal", overrides={"device": "linear-6bit", "trainer.rate": rate})
    machine.train(np.ones((2, 20, 20)), ["E", "X"], rule=lambda seen: np.ones(seen.active.shape))
    assert machine.values == pytest.approx(pulses * 22 / 64, abs=1e-4)  # 64 states span 22 V


@pytest.mark.parametrize("count, corrections", [(0.3, 0), (-0.49, 0), (0.5, 2)])
def test_counts_that_round_to_no_pulse_on_a_cell_are_no_correction(count, corrections):
    machine = mark1.build("ideal", overrides={"device": "linear-6bit"})
    training = machine.train(np.ones((2, 20, 20)), ["E", "X"], rule=lambda seen: np.full(seen.active.shape, count))
    assert training.tally.corrections == corrections
    assert machine.values == pytest.approx(corrections * 22 / 64, abs=1e-4)


def test_a_rule_that_returns_nothing_changes_nothing():
    machine = mark1.build("ideal")
    assert machine.train(DECK, rule=lambda seen: None).tally.corrections == 0
    assert not machine.values.any()


@pytest.mark.parametrize("counts", [np.zeros(3), np.full(512, np.nan), "up"])
def test_counts_that_make_no_sense_are_refused(counts):
    with pytest.raises(mark1.InputError):
        mark1.build("ideal").train(DECK, rule=lambda seen: counts)


def test_pulses_on_an_ideal_machine_are_whole_steps():
    machine = mark1.build("ideal", classes=["a", "b"])
    counts = np.random.default_rng(0).integers(-5, 6, 512)
    machine.pulse(counts)
    assert machine.values == pytest.approx(counts * machine.config.pulse_v)


def test_a_rule_that_breaks_the_machine_sees_the_damage_at_once():
    machine = mark1.build("worn")
    firing = []

    def rule(seen):
        firing.append(seen.active.any())
        if len(firing) == 7:
            machine.damage("units", share=1)

    machine.train(DECK, rule=rule)
    assert firing == [True] * 7 + [False] * 53


def test_an_error_in_a_rule_leaves_the_photocells_in_step_with_the_clock():
    stopped, shown = mark1.build("worn"), mark1.build("worn")
    with pytest.raises(ZeroDivisionError):
        stopped.train(DECK, rule=lambda seen: None if stopped.presentations < 9 else 1 / 0)
    shown.train(DECK, presentations=9)
    assert stopped.time_s == shown.time_s and np.array_equal(stopped.photocells.state, shown.photocells.state)


def test_counts_may_be_a_tuple():
    as_array, as_tuple = (mark1.build("mark1") for _ in range(2))
    as_array.train(DECK, rule=perceptron_rule)
    as_tuple.train(DECK, rule=lambda seen: tuple(perceptron_rule(seen)))
    assert as_tuple.values.any() and np.array_equal(as_tuple.values, as_array.values)
    with pytest.raises(mark1.InputError, match="no one shape"):
        as_tuple.train(DECK, rule=lambda seen: (seen.active, 1, 2))
