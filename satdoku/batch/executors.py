"""Running chunks of work in order, here or on an executor."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

from satdoku.errors import SolverError
from satdoku.model.deferred import frozen_dataclass

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
R = TypeVar("R")

CHUNK_SECONDS = 0.1
MOST_DEATHS = 5  # with no result in between


def _timed(function: Callable[[list[T]], list[R]], chunk: list[T]) -> tuple[float, list[R]]:
    start = perf_counter()
    results = function(chunk)
    return perf_counter() - start, results


def _take(source: Iterator[T], room: int, weight: Callable[[T], int]) -> list[T]:
    chunk = []
    for item in source:
        chunk.append(item)
        room -= weight(item)
        if room <= 0:
            break
    return chunk


def _next_size(size: int, seconds: float) -> int:
    """Chunks start at one item and grow until each takes about `CHUNK_SECONDS`."""
    return max(1, min(4 * size, 4096, int(size * CHUNK_SECONDS / (seconds + 1e-9))))


def in_order(
    function: Callable[[list[T]], list[R]],
    items: Iterable[T],
    executor: "Executor | None",
    window: int = 8,
    weight: Callable[[T], int] = lambda item: 1,
    restart: Callable[[], None] | None = None,
) -> Iterator[R]:
    """The results of `function` on chunks of the items, with at most `window` chunks under way.

    `restart` mends a broken executor, after which those chunks are done again.
    """
    source, size, deaths = iter(items), 1, 0
    if executor is None:
        while chunk := _take(source, size, weight):
            seconds, results = _timed(function, chunk)
            size = _next_size(sum(map(weight, chunk)), seconds)
            yield from results
        return
    from concurrent.futures import BrokenExecutor

    timed: Any = partial(_timed, function)
    pending: deque[tuple[list[T], Future[Any]]] = deque()
    try:
        while True:
            while len(pending) < window and (chunk := _take(source, size, weight)):
                pending.append((chunk, executor.submit(timed, chunk)))
            if not pending:
                return
            try:
                seconds, results = pending[0][1].result()
            except BrokenExecutor:
                deaths += 1
                if not restart or deaths >= MOST_DEATHS:
                    raise
                restart()
                pending = deque((chunk, executor.submit(timed, chunk)) for chunk, _ in pending)
                continue
            chunk, _ = pending.popleft()
            size, deaths = _next_size(sum(map(weight, chunk)), seconds), 0
            yield from results
    except BrokenExecutor:
        raise SolverError("the worker processes keep dying") from None
    finally:
        for _, future in pending:
            future.cancel()


def _each(function: Callable[[T], R], chunk: list[T]) -> list[R]:
    return list(map(function, chunk))


@frozen_dataclass
class Parallelism:
    """Where work runs: on `jobs` processes, on the cluster at `scheduler`, or in this process."""

    jobs: int | None = None
    scheduler: str | None = None

    def map(
        self,
        function: Callable[[list[T]], list[R]],
        items: Iterable[T],
        weight: Callable[[T], int] = lambda item: 1,
    ) -> Generator[R, None, None]:
        """As `in_order`. Closing the generator stops the workers."""
        if self.scheduler:
            from satdoku.batch.workers import cluster_at

            with cluster_at(self.scheduler) as (cluster, window):
                yield from in_order(function, items, cluster, window, weight)
        elif self.jobs and self.jobs > 1:
            from satdoku.batch.workers import Workers

            with Workers(self.jobs) as workers:
                yield from in_order(
                    function, items, workers, 4 * self.jobs, weight, workers.restart
                )
        else:
            yield from in_order(function, items, None, 1, weight)

    def each(self, function: Callable[[T], R], items: Iterable[T]) -> Generator[R, None, None]:
        """The same for a function of one item."""
        if self.scheduler or (self.jobs or 1) > 1:
            yield from self.map(partial(_each, function), items)
        else:  # one at a time, so that a pipe's answer does not wait for its next puzzle
            yield from map(function, items)
