"""Running a sweep's batches on a Dask cluster, whose computers may have other systems and no disk in common."""

import io
import logging
import pickle
import pkgutil
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

import cloudpickle

from mark1.errors import InputError
from mark1.sweeps.inputs import SweepInputs
from mark1.sweeps.run_batch import BatchResult, RunGroup, run_batch
from mark1.version import __version__

log = logging.getLogger("mark1.sweep")

_CONNECT_S = 5
_POLL_S = 0.5  # between checks of the list of workers
_VERSION = "mark1:__version__"


def on_dask(
    batches_for: Callable[[int], Iterator[list[RunGroup]]], inputs: SweepInputs, address: str
) -> Generator[BatchResult, None, None]:
    """Yield each batch's results. It ends early if a batch has lost all its workers; the caller then starts again."""
    try:
        import distributed
    except ImportError:
        raise InputError("this needs Dask; install mark1 with its `cluster` extra", "--scheduler") from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it would add tracebacks to our messages
    try:
        client = distributed.Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}", "--scheduler") from None
    try:
        _require_version("the scheduler", _version_on_scheduler(client))
        yield from _run(client, batches_for, inputs)
    except distributed.KilledWorker as error:
        raise BrokenExecutor from error
    except ImportError as error:
        cause = f"a worker lacks the module {error.name!r}, which has a part that you registered; install it there"
        raise InputError(cause, "--scheduler") from None
    except (CancelledError, OSError):
        raise InputError("the Dask scheduler has gone; finished runs are kept", "--scheduler") from None
    finally:
        with suppress(OSError):
            client.close(timeout=0.5)


def _run(
    client: Any, batches_for: Callable[[int], Iterator[list[RunGroup]]], inputs: SweepInputs
) -> Iterator[BatchResult]:
    """Tasks go only to workers whose version has been checked, since Dask shuts down one that cannot unpickle them."""
    some_are_done = threading.Event()
    workers = _Workers(client)
    if not workers.refresh():
        log.warning("The scheduler has no worker. Waiting for one to join; finished runs are kept.")
        while not workers.refresh():
            time.sleep(_POLL_S)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about the size of the inputs
        # As a task, since scattered data would be lost with the worker that held it.
        packed_inputs = client.submit(bytes, pack(inputs), pure=False)
    batches = batches_for(sum(workers.threads.values()))
    running: dict[Any, set[str]] = {}  # each future, and the workers that may run it
    while True:
        free_slots = 2 * sum(workers.threads.values()) - len(running)
        for batch in islice(batches, max(0, free_slots)):
            future = client.submit(run_packed, pack(batch), packed_inputs, pure=False, workers=[*workers.threads])
            future.add_done_callback(lambda _: some_are_done.set())
            running[future] = set(workers.threads)
        if not running:
            return
        some_are_done.wait(_POLL_S)
        some_are_done.clear()
        for future in [future for future in running if future.done()]:
            del running[future]
            yield future.result()
        alive = workers.refresh()
        if not alive or any(allowed.isdisjoint(alive) for allowed in running.values()):
            return


class _Workers:
    """The cluster's current workers. Each is checked for the same version of mark1 as this computer's."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self.threads: dict[str, int] = {}

    def refresh(self) -> dict[str, int]:
        threads = self._client.nthreads()
        new = [address for address in threads if address not in self.threads]
        if new:
            versions = self._client.run(pkgutil.resolve_name, _VERSION, workers=new, on_error="return")
            for address in new:
                if isinstance(versions.get(address), str | ImportError | AttributeError):
                    _require_version(f"the worker at {address}", versions[address])
                else:  # it left before it could answer
                    del threads[address]
        self.threads = threads
        return self.threads


def _version_on_scheduler(client: Any) -> object:
    try:
        return client.run_on_scheduler(pkgutil.resolve_name, _VERSION)
    except (ImportError, AttributeError) as error:
        return error


def _require_version(who: str, version: object) -> None:
    if version != __version__:
        has = f"mark1 {version}" if isinstance(version, str) else "no mark1"
        raise InputError(f"{who} has {has}; install mark1 {__version__} there", "--scheduler")


class _PortablePickler(cloudpickle.Pickler):
    """A `WindowsPath` cannot be unpickled on Linux, nor a `PosixPath` on Windows."""

    def reducer_override(self, value: Any) -> Any:
        return (Path, (value.as_posix(),)) if isinstance(value, PurePath) else super().reducer_override(value)


def pack(value: object) -> bytes:
    file = io.BytesIO()
    _PortablePickler(file).dump(value)
    return file.getvalue()


def run_packed(batch: bytes, inputs: bytes) -> BatchResult:
    return run_batch(pickle.loads(batch), _unpacked(inputs))


@lru_cache(1)
def _unpacked(inputs: bytes) -> SweepInputs:
    return pickle.loads(inputs)
