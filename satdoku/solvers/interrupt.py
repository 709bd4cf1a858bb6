"""Running a native solver so that Ctrl-C still reaches Python."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def run_interruptibly(solve: Callable[[], T], stop: Callable[[], object]) -> T:
    """Run `solve` in a thread. On Ctrl-C call `stop` until it has ended, then raise."""
    if threading.current_thread() is not threading.main_thread():
        return solve()
    results: list[T] = []
    errors: list[BaseException] = []
    done = threading.Event()

    def work() -> None:
        try:
            results.append(solve())
        except BaseException as error:
            errors.append(error)
        finally:
            done.set()

    thread = threading.Thread(target=work, daemon=True)
    try:
        thread.start()
        while not done.wait(0.1):
            pass
    except BaseException:
        # A request that comes before the solver has started is lost, so repeat it.
        while thread.is_alive() and not done.wait(0.005):
            stop()
        raise
    if errors:
        raise errors[0]
    return results[0]
