"""Working ahead on other threads, which changes no result."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

S = TypeVar("S")
T = TypeVar("T")

_is_alone = ContextVar("is_alone", default=True)


@contextmanager
def one_thread() -> Iterator[None]:
    """For a machine that shares the computer with others, as in a sweep."""
    token = _is_alone.set(False)
    try:
        yield
    finally:
        _is_alone.reset(token)


def _may_use_threads() -> bool:
    return _is_alone.get() and os.environ.get("OMP_NUM_THREADS") != "1" and (os.cpu_count() or 1) > 1


def ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, each made on another thread while the caller uses the one before. No item may be None."""
    if not _may_use_threads():
        yield from items
        return
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def two_at_a_time(function: Callable[[S], T], items: Iterable[S]) -> Iterator[T]:
    """As `map`, with the next two results under way while the caller uses one. `function` must change nothing."""
    if not _may_use_threads():
        yield from map(function, items)
        return
    with ThreadPoolExecutor(2) as pool:
        coming: deque[Future[T]] = deque()
        for item in items:
            coming.append(pool.submit(function, item))
            if len(coming) > 2:
                yield coming.popleft().result()
        for each in coming:
            yield each.result()
