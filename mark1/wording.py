"""Numbers in words, written one way for the terminal, the reports and the window."""

from collections.abc import Sequence

_SECONDS_IN = {"days": 86_400, "hours": 3_600, "minutes": 60}


def percent(share: float, places: int = 1) -> str:
    """To this many decimal places, or to more where it would otherwise be rounded up to 100%."""
    for shown in range(places, places + 3):
        text = f"{share:.{shown}%}"
        if share >= 1 or not text.startswith("100"):
            return text
    return f"99.{'9' * (places + 2)}%"


def counted(count: float, noun: str, plural: str = "") -> str:
    """Such as `1 motor`, `2,000 motors` or `1.5 passes`."""
    number = f"{count:,.0f}" if count == int(count) else f"{count:,.7g}"
    return f"{number} {noun if count == 1 else plural or noun + 's'}"


def first_few(names: Sequence[str], limit: int) -> str:
    """Such as `a, b, c and 12 more`."""
    shown = ", ".join(names[:limit])
    return f"{shown} and {len(names) - limit:,} more" if len(names) > limit else shown


def duration(seconds: float) -> str:
    """In the largest unit of which there are two or more."""
    for unit, length in _SECONDS_IN.items():
        if seconds >= 2 * length:
            return f"{seconds / length:,.1f} {unit}"
    return f"{seconds:.3g} s"


def clock_time(seconds: float) -> str:
    """As a clock shows it."""
    tenths = round(seconds * 1000) // 100  # rounded first, since sums of ticks fall just short of whole seconds
    days, rest = divmod(tenths // 10, _SECONDS_IN["days"])
    if days > 999:
        return f"{days / 365.25:,.0f} years"
    hours = f"{rest // 3600}:{rest // 60 % 60:02}"
    return f"{days} d {hours}" if days else f"{hours}:{tenths % 600 / 10:04.1f}"
