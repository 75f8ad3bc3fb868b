import pytest

from mark1.wording import clock_time


@pytest.mark.parametrize(
    ("seconds", "shown"),
    [(59.94, "0:00:59.9"), (60 - 1e-9, "0:01:00.0"), (3600 - 1e-9, "1:00:00.0"), (86_400 - 1e-9, "1 d 0:00")],
)
def test_the_clock_carries_when_its_seconds_round_up(seconds, shown):
    assert clock_time(seconds) == shown
