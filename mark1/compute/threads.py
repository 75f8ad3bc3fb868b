"""Working ahead on a second thread, which changes no result."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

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


def ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, each made on another thread while the caller uses the one before. No item may be None."""
    if not _is_alone.get() or os.environ.get("OMP_NUM_THREADS") == "1" or (os.cpu_count() or 1) < 2:
        yield from items
        return
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
