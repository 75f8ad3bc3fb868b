"""Whether headings plainly name cells or ramps, so that no other column could be meant."""

import re

from mark1.device_fitting.units import without_unit

_DIRECTION = re.compile(
    r"\b([gri]??)(up(ward)?s?|down(ward)?s?|dn|ltp|ltd|set|reset|pot|dep|potentiat[a-z]+|depress[a-z]+"
    r"|inc|dec|increas[a-z]+|decreas[a-z]+|rising|falling|forward|backward|reverse|pos(itive)?|neg(ative)?)\b"
)
_NUMBER = re.compile(r"[-+−]?\d+([.,p]\d+)?")
_SYMBOL = re.compile(r"(?P<quantity>[gri]?) ?(?P<letter>[a-z])")  # such as `G`, `Id` or `R_L`
_DIRECTION_LETTERS = {"p", "d"}, {"u", "d"}
_PLAIN_WORD = re.compile(
    r"[gri]?(cell|dev|device|dut|read|reading|meas|measured|raw|mean|avg|average|median|after|post)"
    r"|[gri]|ids?|r?ds|conductance|resistance|current|drain|channel|abs|pulse|at|m?v|\*"
    r"|cycle|cyc|ramp|rmp|run|trial|sweep|sample|col|[gri]?ch"
)


def _name(heading: str) -> str:
    """In lower case, with no unit and no numbers, and with `*` for a direction. `G_up 2 (uS)` gives `g *`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", without_unit(heading))
    words = re.findall(r"[^\W\d_]+|[-+−](?!\w)", _NUMBER.sub(" ", spaced).lower())
    return " ".join(_DIRECTION.sub(r"\1 *", " ".join(words)).split())


def are_series(headings: list[str]) -> bool:
    """Whether headings differ only by a number, a single letter or a direction."""
    names = {_name(heading) for heading in headings}
    if len(names) <= 1:
        return True
    symbols = [match for heading in headings if (match := _SYMBOL.fullmatch(_name(heading)))]
    if len(symbols) == len(headings) and not all(map(_NUMBER.search, headings)):
        return _are_lettered(symbols)
    return len({re.sub(r"\b[a-z]\b", "?", name) for name in names}) == 1


def _are_lettered(symbols: list[re.Match[str]]) -> bool:
    """A symbol's letter often has a meaning, as in `Id` and `Is`. So these must be in sequence, or be directions."""
    if len({symbol["quantity"] for symbol in symbols}) > 1:
        return False
    letters = {symbol["letter"] for symbol in symbols}
    are_consecutive = ord(max(letters)) - ord(min(letters)) == len(letters) - 1
    return are_consecutive or letters in _DIRECTION_LETTERS


def is_plain(heading: str, is_in_series: bool) -> bool:
    """Whether a heading says no more than that it is the cell's reading. `G_cell` is plain, and `G_ref` is not."""
    words = _name(heading).split()
    return all(_PLAIN_WORD.fullmatch(word) or (is_in_series and len(word) == 1) for word in words)
