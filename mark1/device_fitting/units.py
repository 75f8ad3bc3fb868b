"""The unit that a heading gives, and readings in siemens."""

import re
from typing import NamedTuple

import numpy as np

from mark1.errors import InputError

MAX_READING = 1e30  # instruments write an overflow as 9.9e37

_PREFIXES = {
    "": 1,
    "p": 1e-12,
    "n": 1e-9,
    "u": 1e-6,
    "µ": 1e-6,
    "μ": 1e-6,
    "m": 1e-3,
    "k": 1e3,
    "K": 1e3,
    "M": 1e6,
    "G": 1e9,
}
_UNIT = re.compile(r"([pnuµμmkKMG]?) ?(S|(?i:siemens)|A|(?i:amps?|amperes?)|Ω|Ω|(?i:ohms?))")
_BRACKETED = re.compile(r"[(\[]([^)\]]*)")
_MULTIPLIER = re.compile(r"(?i)([×*/] ?10\d*|(?<![a-z0-9])(x ?10\d*|10 ?\^.*|x? ?1e[-+]?\d+))(?![a-z0-9])")
_PER_SIZE = re.compile(
    r"(?<![A-Za-z]{2})(S|A|Ω|Ω|(?i:ohms?))( ?[/·*] ?|[ .-])[cmuµμn]?m(?![A-Za-z])"
)  # `mA/cm2`, `ohm cm`
_QUANTITIES = {"conductance": "S", "resistance": "ohm", "current": "A"}
_SYMBOLS = {"G": "S", "R": "ohm", "I": "A"}
_EXAMPLES = {"S": "uS", "ohm": "kohm", "A": "uA or A", None: "uS, kohm or A"}
_SYMBOL = re.compile(r"([GRI])\d*([ _.].*|read)?")


class Unit(NamedTuple):
    base: str  # S, ohm or A
    factor: float


def parse_unit(text: str) -> Unit | None:
    match = _UNIT.fullmatch(text.strip())
    if not match:
        return None
    return Unit({"s": "S", "a": "A"}.get(match[2][0].lower(), "ohm"), _PREFIXES[match[1]])


def unit_in(heading: str) -> Unit | None:
    """From `G (uS)`, `R_kOhm` or `current [nA]`. A bare `conductance`, with no other word, is in siemens."""
    if _MULTIPLIER.search(heading):  # `R x1000` is written both for ohms times 1,000 and for thousands of ohms
        return None
    if is_per_size(heading):
        return None
    bracketed = _BRACKETED.findall(heading)
    words = re.split(r"[\s_/,]+", heading.strip())
    # One last letter is a unit only after the name of a quantity: `I A` is in amperes, and `cell A` is not.
    names_a_quantity = heading.lower().startswith((*_QUANTITIES, "g", "i"))
    later_words = words[1:] if len(words[-1]) > 1 or names_a_quantity else []
    later_words.sort(key=lambda word: len(word) == 1)  # in `G_A_uS`, the A names a cell
    for text in bracketed or later_words:
        unit = parse_unit(text)
        if unit:
            return unit
    named = [base for word, base in _QUANTITIES.items() if word in heading.lower()]
    is_bare = len([word for word in words if not word.isdigit()]) == 1 and not bracketed
    return Unit(named[0], 1) if named and is_bare else None


def is_per_size(heading: str) -> bool:
    """Whether a heading's unit has an area or a length in it, so that it describes the material and not the cell."""
    return bool(_PER_SIZE.search(heading))


def has_unknown_unit(heading: str) -> bool:
    """Whether a heading seems to give a unit that cannot be read, as in `G (G0)` or `G (10^-6 S)`."""
    return bool(_BRACKETED.search(heading) or _MULTIPLIER.search(heading)) and not unit_in(heading)


def without_unit(heading: str) -> str:
    """`G (uS)` and `G_uS` both give `G`."""
    if not unit_in(heading):
        return heading
    bracketed = re.sub(rf"[(\[] *{_UNIT.pattern} *[)\]]", "", heading)
    if bracketed != heading:
        return bracketed.strip()
    return re.sub(rf"(.*)[\s_/,]{_UNIT.pattern}(?![^\s_/,])", r"\1", heading).strip()


def base_in(heading: str) -> str | None:
    """S, ohm or A, if a heading has a unit or names a quantity."""
    unit = unit_in(heading)
    return unit.base if unit else next((base for word, base in _QUANTITIES.items() if word in heading.lower()), None)


def base_of_symbol(heading: str) -> str | None:
    """S, ohm or A, if a heading is the usual letter for a quantity, as in `R`, `G2` or `I_read`."""
    match = _SYMBOL.fullmatch(heading)
    return _SYMBOLS[match[1]] if match else None


def likely_units(heading: str) -> str:
    """Examples for `--unit`, of the quantity that a heading names."""
    if unit_in(heading) == parse_unit("mohm"):  # megohms, in a heading that is all in lower case
        return "Mohm"
    if unit_in(heading) == parse_unit("MS"):  # millisiemens, in a heading that is all in capitals
        return "mS"
    return _EXAMPLES[base_in(heading) or base_of_symbol(heading)]


def in_siemens(readings: np.ndarray, unit: Unit, read_volts: np.ndarray | float | None) -> np.ndarray:
    """`read_volts` is one voltage, or one for each reading."""
    values = readings * unit.factor
    if unit.base == "A":
        if read_volts is None:
            raise InputError("these are currents; add --read-voltage, the volts at which they were read")
        values = values / read_volts
        values = values * np.sign(np.median(values))
    if values.min() <= 0 and (unit.base == "ohm" or np.median(values) <= 0):
        raise InputError("a resistance or a conductance should be above zero")
    return 1 / values if unit.base == "ohm" else values
