"""Checks on the numbers that a user passes to a learner's methods."""

from numbers import Integral, Real

from mark1.errors import InputError, quoted


def checked_index(index: int, count: int, key: str) -> int:
    if not (isinstance(index, Integral) and 0 <= index < count):
        raise InputError(f"should be a whole number from 0 to {count - 1:,}, not {quoted(index)}", key=key)
    return index


def checked_number(value: float, key: str) -> float:
    if not isinstance(value, Real):
        raise InputError(f"should be a number, not {quoted(value)}", key=key)
    return value
