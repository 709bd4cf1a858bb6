"""Defining an exercise, and grading an answer to it."""

import importlib
import pkgutil
import re
import signal
import sys
import textwrap
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from inspect import isfunction
from itertools import islice
from typing import Any, TypeVar

from satdoku.display import Displayable
from satdoku.errors import OptionError, SatdokuError
from satdoku.model.cell import Cell
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle

Check = TypeVar("Check", bound=Callable[[Any], Any])

COURSE = "satdoku.course.exercises"
MOST_ITEMS = 2_000_000  # that an answer may yield
#: Processor time for a check of the course. The worked answers take under a tenth of it.
MOST_SECONDS = 30.0
COUNTING = "Digits count from 1. In a (row, column) pair, both count from 0."
_WRONG = "Your answer is wrong."

Checks = dict[str, Callable[[Any], Any]]
_course: Checks = {}
_own: Checks = {}


class Mistake(Exception):
    """It ends a check. Its arguments are the sentences and boards to show."""


class _Endless(BaseException):
    """It stops an answer. The answer's own `except Exception` lets it through."""


@dataclass(frozen=True)
class Feedback(Displayable):
    """It is true if the answer passed. `story` has the sentences, and the boards that go with them."""

    passed: bool
    story: list[Any]

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return " ".join(part for part in self.story if isinstance(part, str))


def exercise(check: Check) -> Check:
    """Make `check_NAME(answer)` the check for answers that are called NAME.

    It returns nothing if the answer is right. Otherwise it fails an `assert`, or returns a
    sentence, or a list of sentences and things to show, such as a puzzle or `marked(...)`.
    """
    if not isfunction(check):
        raise OptionError("write @exercise above a function check_NAME(answer)")
    name = check.__name__.lower().removeprefix("_").removeprefix("check_")
    (_course if check.__module__.startswith(COURSE) else _own)[name] = check
    return check


def checks() -> Checks:
    """By the exercise's name in lower case. A lecturer's own check replaces the course's."""
    for module in pkgutil.iter_modules(importlib.import_module(COURSE).__path__):
        importlib.import_module(f"{COURSE}.{module.name}")
    return _course | _own


@contextmanager
def only_the_course() -> Iterator[Checks]:
    """Within this, other checks count only if they are defined anew. It gives those."""
    before = _own.copy()
    _own.clear()
    try:
        yield _own
    finally:
        _own.clear()
        _own.update(before)


def _in_words(value: Any) -> str:
    if isinstance(value, Puzzle | Grid):
        return type(value).__name__.lower()
    if isinstance(value, list | tuple) and value and all(isinstance(x, Cell) for x in value):
        value = f"[{', '.join(map(str, value))}]"
    return "..." if callable(value) else textwrap.shorten(str(value), 70, placeholder=" ...")


class _Watch:
    """The last call of a reader's function."""

    def __init__(self) -> None:
        self.arguments: tuple[Any, ...] | None = None
        self.results: list[Any] = []  # empty until that call has returned

    def around(self, answer: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(answer)
        def watched(*arguments: Any, **keywords: Any) -> Any:
            self.arguments, self.results = arguments, []
            result = answer(*arguments, **keywords)
            if isinstance(result, Iterator):
                result = list(islice(result, MOST_ITEMS))
                if len(result) == MOST_ITEMS:
                    raise Mistake("Your function seems to yield without end.")
            self.results = [result]
            return result

        return watched

    def call(self, name: str) -> list[str]:
        """A sentence that tells the call, if it had arguments."""
        words = ", ".join(map(_in_words, self.arguments or ()))
        return [f"The call was {name}({words})."] if words else []


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Only processor time counts, so neither a busy machine nor a debugger uses it up."""

    def stop(*signalled: object) -> None:
        raise _Endless

    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 1)  # again and again, for a bare `except`
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)


def _findings(check: Callable[[Any], Any], answer: Any, name: str) -> Any:
    """What the check returns, or else why it did not get that far."""
    watch = _Watch()
    try:
        with _time_limit(MOST_SECONDS if check in _course.values() else 0):
            found = check(watch.around(answer) if isfunction(answer) else answer)
    except Mistake as mistake:
        return mistake.args
    except _Endless:
        words = f"Your answer was stopped after {MOST_SECONDS:g} seconds. Does a loop never end?"
        return [words, *watch.call(name)]
    except SatdokuError as error:
        words = f"satdoku cannot use your answer: {error}."
        if re.search(r"\br-?\d+c-?\d+", str(error)):  # it names a cell as players count
            words += f" {COUNTING}"
        return [words, *watch.call(name)]
    except AssertionError as error:
        if watch.arguments is not None and not watch.results:  # the reader's own
            raise
        return [*(error.args or [_WRONG]), *watch.call(name)]
    except (TypeError, ValueError, AttributeError, LookupError):
        if not watch.results:
            raise
        result = watch.results[0]
        advice = "Is a `return` missing?" if result is None else "See what the stub gives."
        return f"Your function gave {result!r:.80}, which has the wrong shape. {advice}"
    return [_WRONG, *watch.call(name)] if found is False else found


def grade(answer: Any, name: str | None = None) -> Feedback:
    """Check an exercise, known by the answer's name. A wrong answer gets a counterexample.

    An error in the reader's own code is raised as it is, for them to see where it happened.
    """
    name = name or getattr(answer, "__name__", "")
    if not name:
        raise OptionError("give grade the function itself, as in grade(f), and not grade(f(...))")
    check = checks().get(name.lower())
    if not check:
        raise OptionError(f"there is no exercise named {name!r}; keep the name that it was given")
    found = _findings(check, answer, name)
    if found is None or found is True or found in ("", [], ()):
        return Feedback(True, ["Correct on every case."])
    return Feedback(False, list(found) if type(found) in (list, tuple) else [found])
