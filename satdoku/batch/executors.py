"""Running chunks of work in order: here, in worker processes, or on a Dask cluster."""

from __future__ import annotations

import logging
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from typing import Any, TypeVar

from satdoku.errors import OptionError, SatdokuError, SolverError

T = TypeVar("T")
R = TypeVar("R")

CHUNK_SECONDS = 0.1
MOST_DEATHS = 5  # with no result in between
CONNECT_SECONDS = 8
WATCH_SECONDS = 0.5


def _timed(function: Callable[[list[T]], list[R]], chunk: list[T]) -> tuple[float, list[R]]:
    start = perf_counter()
    results = function(chunk)
    return perf_counter() - start, results


def _result(executor: Executor | None, future: Future[R]) -> R:
    if isinstance(executor, Workers | _OnCluster):
        executor.wait_for(future)
    return future.result()


def in_order(
    function: Callable[[list[T]], list[R]],
    items: Iterable[T],
    executor: Executor | None,
    window: int = 8,
    weight: Callable[[T], int] = lambda item: 1,
) -> Iterator[R]:
    """The results of `function` on chunks of the items, with at most `window` chunks under way.

    Chunks start at one item and grow until each takes about a tenth of a second.
    """
    source, size = iter(items), 1
    pending: deque[tuple[list[T], Future[Any] | None]] = deque()

    def submit(chunk: list[T]) -> Future[Any] | None:
        try:
            return executor.submit(_timed, function, chunk) if executor else None
        except BrokenExecutor as error:
            failed: Future[Any] = Future()
            failed.set_exception(error)
            return failed

    deaths = 0
    try:
        while True:
            while len(pending) < (window if executor else 1):
                chunk, room = [], size
                for item in source:
                    chunk.append(item)
                    if (room := room - weight(item)) <= 0:
                        break
                if not chunk:
                    break
                pending.append((chunk, submit(chunk)))
            if not pending:
                return
            chunk, future = pending[0]
            try:
                seconds, results = _result(executor, future) if future else _timed(function, chunk)
            except BrokenExecutor:
                deaths += 1
                if not isinstance(executor, Workers) or deaths >= MOST_DEATHS:
                    raise SolverError("the worker processes keep dying") from None
                executor.restart()
                pending = deque((chunk, submit(chunk)) for chunk, _ in pending)
                continue
            pending.popleft()
            deaths, done = 0, sum(map(weight, chunk))
            size = max(1, min(4 * done, 4096, int(done * CHUNK_SECONDS / (seconds + 1e-9))))
            yield from results
    finally:
        for _, future in pending:
            if future and not isinstance(executor, Workers):  # those are killed instead
                future.cancel()


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    from multiprocessing import parent_process

    def watch() -> None:
        parent = parent_process()
        while parent and os.getppid() == parent.pid and parent.is_alive():
            parent.join(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Workers(Executor):
    """A process pool that can be started anew after a worker has died."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self.pool: Any = None
        self.restart()

    def restart(self) -> None:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        self.shutdown()
        context = get_context("fork" if sys.platform == "linux" else "spawn")
        self.pool = ProcessPoolExecutor(self.jobs, context, _start_worker)

    def submit(self, fn: Callable[..., R], /, *args: Any, **kwargs: Any) -> Future[R]:
        future: Future[R] = self.pool.submit(fn, *args, **kwargs)
        return future

    def wait_for(self, future: Future[Any]) -> None:
        """The pool does not notice a worker that dies in mid-message, so look at the processes."""
        from multiprocessing import connection

        while not wait([future], WATCH_SECONDS).done:
            if connection.wait([p.sentinel for p in list(self.pool._processes.values())], 0):
                raise BrokenExecutor

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self.pool:
            processes = list((self.pool._processes or {}).values())
            for process in processes:
                process.kill()
            for process in processes:
                process.join()
            # A worker killed in mid-message would leave the pool's thread waiting for the rest.
            self.pool._result_queue._writer.close()
            self.pool.shutdown()
            self.pool = None


class _OnCluster(Executor):
    """It hands out Dask's own futures, whose `result` waits while a lost result is made again.

    Those of `Client.get_executor` fail if a worker dies between finishing and delivering.
    """

    def __init__(self, client: Any) -> None:
        self.client = client

    def submit(self, fn: Callable[..., R], /, *args: Any, **kwargs: Any) -> Future[R]:
        future: Future[R] = self.client.submit(partial(fn, *args, **kwargs), pure=False)
        return future

    def wait_for(self, future: Any) -> None:
        """With no worker left it waits for a new one, and says so."""
        told = False
        while not future.done():
            try:
                future.exception(timeout=4 * WATCH_SECONDS)
            except TimeoutError:
                if not told and (told := not self.client.nthreads()):
                    print("satdoku: the cluster has no workers; waiting for one", file=sys.stderr)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise OptionError(
            '--scheduler needs satdoku[cluster]; in the checkout: pip install ".[cluster]"'
        ) from None
    dask: Any = Client
    try:
        client = dask(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OptionError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise OptionError(f"the scheduler at {address} has no workers") from None
        try:
            yield _OnCluster(client), 4 * sum(client.nthreads().values())
        except (SatdokuError, BrokenPipeError):
            raise
        except (Exception, CancelledError) as error:
            if client.status != "running" or isinstance(error, CancelledError):
                raise SolverError(
                    f"the connection to the scheduler at {address} was lost"
                ) from None
            raise SolverError(f"the run on {address} failed: {error!r:.200}") from None


@contextmanager
def executor_for(jobs: int | None, scheduler: str | None) -> Iterator[tuple[Executor | None, int]]:
    """The executor, if any is needed, and how many chunks to keep under way on it."""
    if scheduler:
        logging.disable(logging.ERROR)  # Dask logs a lost connection with a traceback
        try:
            with _cluster(scheduler) as found:
                yield found
        finally:
            logging.disable(logging.NOTSET)
    elif jobs and jobs > 1:
        with Workers(jobs) as workers:
            yield workers, 4 * jobs
    else:
        yield None, 1
