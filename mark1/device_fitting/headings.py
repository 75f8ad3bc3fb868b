"""What a column's heading says that it holds."""

import re

from mark1.device_fitting.read_voltage import READ_VOLTAGE_HEADING
from mark1.device_fitting.units import base_in, base_of_symbol, unit_in, without_unit

_LENGTHS = "width|duration|delay|period"  # of time
_TIME = re.compile(
    r"(?i)^(t ?[pwr]?|t[ /][a-zµμ]+|secs?|seconds?)$|time(stamp)?|\bdate|elapsed|epoch"
    rf"|\b({_LENGTHS})$"
)
_SECONDS = re.compile(r"[(\[](s|ms|sec|min|h)[)\]]")
_NOT_READINGS = re.compile(r"(?i)(#|n|no|index|step|v|(pulses?|cycle|ramp|direction|phase|volt(age|s)?|amplitude)\b.*)")
_STATISTICS = re.compile(
    r"(?i)\b(std|sd|st\.? ?dev|std ?dev|deviation|sigma|sem|err|error|var|variance|ci"
    r"|[gri]?(min|max|minimum|maximum)|[gri](std|err)|range|spread|upper|lower|q1|q3|iqr|quartile|percentile)\b"
)
_VOLTS = re.compile(r"(?i)[(\[]m?V[)\]]")
_READ = re.compile(r"(?i)(?<![a-z]{2})read(?!ing)")  # `Iread`, but not `spread`
_WRITE = re.compile(r"(?i)(?<!after )(write|writing|prog|compliance|^i ?[pw]\b)")
_LEAKAGE = re.compile(r"(?i)(?<![a-z]{2})(gate|leak)|^i ?gs?\b")
_BEFORE = re.compile(r"(?i)before|(?<![a-z]{2})pre(?![a-z])")
_CHANGE_OR_LOGARITHM = re.compile(
    r"[Δ∆δ]|\bd[GRI]\b|\b[GRI] ?[-\u2212] ?[GRI] ?(0|o|min|off|init\w*)\b"
    r"|(?i:\bdelta|\b(change|step(?= ?[(\[])|step size|diff|difference|increment|residual|ln|log|log10)\b)"
)
_NORMALISED = re.compile(r"(?i)\bnorm(ali[sz]ed)?\b|\b([gri]) ?/ ?\2 ?(max|min|on|off|0|init\w*)\b|\)/\( ?[gri] ?max")
_AVERAGE = re.compile(r"(?i)\b[gri]?(mean|avg|averaged?|median|fit|fitted|smooth(ed)?|filtered)\b")


def _words(heading: str) -> str:
    return heading.replace("_", " ")


def is_time(heading: str) -> bool:
    """`t (mS)` and `Pulse width (uS)` are times, and `G over time (uS)` is not."""
    name = _words(re.split(r"[(\[]", without_unit(heading))[0]).strip()
    match = _TIME.search(name)
    if base_in(heading):
        return bool(match and match.end() == len(name) and len(name.split()) <= 2)
    return bool(match or (_SECONDS.search(heading) and not base_of_symbol(heading)))


def is_clock(heading: str) -> bool:
    """Whether a column says when each row was measured."""
    return is_time(heading) and not re.search(rf"(?i)puls|{_LENGTHS}", heading)


def is_other(heading: str, headings: list[str]) -> bool:
    """Whether a heading names something other than readings. `ramp 1` and `cycle 2` head readings."""
    words = _words(heading)
    base = base_in(heading)
    if _STATISTICS.search(words) or is_time(heading):
        return True
    if not base and (_VOLTS.search(words) or READ_VOLTAGE_HEADING.fullmatch(heading)):
        return True
    if re.fullmatch(r"V\d+", heading) and f"I{heading[1:]}" in headings:  # an analyser's channel
        return True
    if base in ("A", None) and (_LEAKAGE.search(words) or (_WRITE.search(words) and not says_read(words))):
        return True
    is_numbered = bool(re.search(r"\d$", heading))
    return bool(_NOT_READINGS.fullmatch(words)) and not (is_numbered or unit_in(heading))


def says_read(heading: str) -> bool:
    return bool(_READ.search(heading))


def is_before_pulse(heading: str) -> bool:
    """Such a column repeats the readings after the pulses, one row later."""
    return bool(_BEFORE.search(heading))


def is_change_or_logarithm(heading: str) -> bool:
    """Such a column has a unit, but it does not say how much the cell conducts."""
    return bool(_CHANGE_OR_LOGARITHM.search(_words(heading)))


def is_normalised(heading: str) -> bool:
    """Such a column has been divided by some level, as in `G/Gmax`, so it has no unit."""
    return bool(_NORMALISED.search(_words(heading))) and not unit_in(heading)


def is_average(heading: str) -> bool:
    """Such a column can stand for the readings, but it has less noise than they do."""
    return bool(_AVERAGE.search(_words(heading)))
