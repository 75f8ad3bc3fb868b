"""Every random number, as a hash of what it is for.

There is no stream to keep in step, so block size, watching, saving and resuming change nothing. No library's generator
is used, so a seed means the same on every computer and in every year.
"""

import hashlib
from typing import Any

import numpy as np

from mark1.compute.jit import inline, kernel

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
NEAR_NORMAL_MEAN = 510
NEAR_NORMAL_SD = 147.8005  # of `near_normal`: the square root of 4 (256^2 - 1) / 12


def key(*words: object) -> int:
    """A 63-bit key for a purpose, such as `key(seed, "photocells", "noise")`."""
    return int.from_bytes(hashlib.blake2b("/".join(map(str, words)).encode(), digest_size=8).digest()) >> 1


@inline
def draw(key: Any, index: Any) -> Any:
    """The 63-bit number at `index` under a key, with the constants of Steele, Lea and Flood's SplitMix64."""
    x = np.uint64(key) + (np.uint64(index) + np.uint64(1)) * _GOLDEN
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((x ^ (x >> np.uint64(31))) >> np.uint64(1))


@kernel
def draw_one(key: int, index: int) -> int:
    """As `draw`, from Python."""
    return draw(key, index)


@inline
def integer_below(drawn: Any, count: Any) -> Any:
    """Turn a draw into a whole number from 0 to `count` - 1. `count` is at most 2^31."""
    return ((drawn >> 31) * count) >> 32


@inline
def scramble(x: Any) -> Any:
    """A hash of unsigned 32-bit lanes or arrays, with the constants of Wellons's lowbias32."""
    x = (x ^ (x >> 16)) * 0x7FEB352D
    x = (x ^ (x >> 15)) * 0x846CA68B
    return x ^ (x >> 16)


@inline
def near_normal(event_key: Any, units: Any) -> Any:
    """Noise for unsigned 32-bit unit numbers: the sum of a hash's four bytes, around 510.

    It is close to normal, ends at 3.45 standard deviations, and needs neither a table nor floating point.
    """
    return _sum_of_bytes(scramble(units * 0x9E3779B1 + (event_key & 0xFFFFFFFF)))


@inline
def near_normal_of(drawn: Any) -> Any:
    """As `near_normal`, but from one draw, and around zero."""
    return _sum_of_bytes(drawn) - NEAR_NORMAL_MEAN


@inline
def _sum_of_bytes(x: Any) -> Any:
    pairs = (x & 0x00FF00FF) + ((x >> 8) & 0x00FF00FF)
    return (pairs & 0xFFFF) + (pairs >> 16)


def draws(key: int, count: int) -> np.ndarray:
    return draw(key, np.arange(count, dtype=np.uint64))


def uniform(key: int, count: int) -> np.ndarray:
    """Floats from 0 up to 1."""
    return (draws(key, count) >> 10) / 2.0**53


def normal(key: int, count: int) -> np.ndarray:
    """Floats with mean 0 and standard deviation 1, shaped as `near_normal`."""
    return (near_normal(key, np.arange(count, dtype=np.uint32)) - float(NEAR_NORMAL_MEAN)) / NEAR_NORMAL_SD


def random_mask(key: int, count: int, share: float) -> np.ndarray:
    """A mask of that share of `count` things, to the nearest one. A larger share includes a smaller one."""
    mask = np.zeros(count, bool)
    taken = round(share * count)
    if taken:
        mask[np.argpartition(draws(key, count), taken - 1)[:taken]] = True
    return mask


def shuffles(key: int, count: int, first: int = 0, rounds: int = 1) -> np.ndarray:
    """(rounds, count): the orders numbered from `first` on, each a permutation of 0 .. count - 1."""
    orders = np.empty((rounds, count), np.int32)
    _shuffle(orders, key, first)
    return orders


@kernel
def _shuffle(orders: np.ndarray, key: int, first: int) -> None:
    for turn in range(len(orders)):
        order = orders[turn]
        event_key = draw(key, first + turn)
        for place in range(len(order)):
            other = np.uint64(integer_below(draw(event_key, place), place + 1))
            order[place] = order[other]
            order[other] = place
