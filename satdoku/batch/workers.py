"""Workers as an executor: processes on this machine, or a Dask cluster."""

import gc
import logging
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context, parent_process
from queue import SimpleQueue
from typing import Any, TypeVar, cast

from satdoku.deadline import Deadline
from satdoku.errors import OptionError, SatdokuError, SolverError, missing_extra
from satdoku.solvers.programs import kill_running

R = TypeVar("R")

GRACE_SECONDS = 0.2  # for a worker to stop the programs that it started
CONNECT_SECONDS = 8
WATCH_SECONDS = 2


def _serve(pipe: Any, folder: str, gc_threshold: tuple[int, int, int]) -> None:
    """A worker. It leaves Ctrl-C to the parent, and neither it, a program nor a file outlives that."""

    def leave(*signalled: object) -> None:
        kill_running()
        os._exit(1)

    def watch() -> None:
        parent = parent_process()
        while parent and os.getppid() == parent.pid and parent.is_alive():
            parent.join(0.2)
        shutil.rmtree(folder, ignore_errors=True)
        leave()

    tempfile.tempdir = folder
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, leave)
    threading.Thread(target=watch).start()
    gc.set_threshold(*gc_threshold)
    with suppress(EOFError, OSError):  # the parent is gone, and `watch` ends this process
        while True:
            work = pipe.recv()
            try:
                pipe.send((work(), None))
            except Exception as error:
                pipe.send((None, error))


class Workers(Executor):
    """A process pool that can be started anew after a worker has died.

    Each worker has a pipe of its own, so its death ends that pipe. `ProcessPoolExecutor` and pebble
    share one among all, and wait for ever if a worker dies in the middle of a message.
    """

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._start()

    def _start(self) -> None:
        context: Any = get_context("fork" if sys.platform == "linux" else "spawn")
        self.folder, self.processes = tempfile.mkdtemp(prefix="satdoku-"), []
        self.threads, self.idle = ThreadPoolExecutor(self.jobs), SimpleQueue[Any]()
        for _ in range(self.jobs):
            ours, theirs = context.Pipe()
            arguments = theirs, self.folder, gc.get_threshold()
            self.processes.append(context.Process(target=_serve, args=arguments, daemon=True))
            self.processes[-1].start()
            theirs.close()
            self.idle.put(ours)

    def restart(self) -> None:
        self.shutdown()
        self._start()

    def _call(self, work: Callable[[], R]) -> R:
        pipe = self.idle.get()
        try:
            pipe.send(work)
            result, error = pipe.recv()
        except (EOFError, OSError):
            raise BrokenExecutor from None
        finally:
            self.idle.put(pipe)
        if error:
            raise error
        return cast(R, result)

    def submit(self, fn: Callable[..., R], /, *args: Any, **kwargs: Any) -> Future[R]:
        return self.threads.submit(self._call, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for process in self.processes:
            process.terminate()
        grace = Deadline(GRACE_SECONDS)
        for process in self.processes:
            process.join(grace.left)
            process.kill()
            process.join()
        self.threads.shutdown(cancel_futures=True)
        shutil.rmtree(self.folder, ignore_errors=True)


@dataclass(frozen=True)
class _Watched:
    """Dask's own future, whose `result` waits while a lost result is made again.

    Those of `Client.get_executor` fail if a worker dies between finishing and delivering.
    """

    future: Any

    def cancel(self) -> None:
        self.future.cancel()

    def result(self) -> Any:
        """With no worker left it waits for a new one, and says so."""
        told = False
        while not self.future.done():
            try:
                self.future.exception(timeout=WATCH_SECONDS)
            except TimeoutError:
                if not told and not self.future.client.nthreads():
                    print("satdoku: the cluster has no workers; waiting for one", file=sys.stderr)
                    told = True
        return self.future.result()


class Cluster(Executor):
    def __init__(self, client: Any) -> None:
        self.client = client

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return _Watched(self.client.submit(partial(fn, *args, **kwargs), pure=False))


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise OptionError(f"--scheduler needs {missing_extra('cluster')}") from None
    dask: Any = Client
    try:
        return dask(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OptionError(f"no Dask scheduler answers at {address}: {error}") from None


@contextmanager
def cluster_at(address: str) -> Iterator[tuple[Executor, int]]:
    """The cluster, and how many chunks to keep under way on it."""
    with ExitStack() as resources:
        logging.disable(logging.ERROR)  # Dask logs a lost connection with a traceback
        resources.callback(logging.disable, logging.NOTSET)
        client = resources.enter_context(_connect(address))
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise OptionError(f"the scheduler at {address} has no workers") from None
        try:
            yield Cluster(client), 4 * sum(client.nthreads().values())
        except (SatdokuError, BrokenPipeError):
            raise
        except (Exception, CancelledError) as error:
            if client.status != "running" or isinstance(error, CancelledError):
                lost = f"the connection to the scheduler at {address} was lost"
                raise SolverError(lost) from None
            raise SolverError(f"the run on {address} failed: {error!r:.200}") from None
