"""Every error and warning that satdoku raises on purpose."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


class SatdokuError(Exception):
    """The base of all of satdoku's errors."""


class PuzzleError(SatdokuError, ValueError):
    """A board, rule or grid that is not well formed."""


class OptionError(SatdokuError, ValueError):
    """An unknown option, or a request that cannot be met."""


class InputError(SatdokuError, ValueError):
    """Input that cannot be read. Lines and columns count from 1; 0 means not known."""

    def __init__(self, cause: str, source: str = "", line: int = 0, column: int = 0) -> None:
        super().__init__(cause, source, line, column)
        self.cause = cause
        self.source = source
        self.line = line
        self.column = column

    def at(self, source: str = "", line: int = 0) -> InputError:
        """The same error, with the parts of its place that were missing filled in."""
        return InputError(self.cause, self.source or source, self.line or line, self.column)

    def __str__(self) -> str:
        place = [self.source] if self.source else []
        if self.line:
            place.append(f"line {self.line}")
        if self.column:
            place.append(f"column {self.column}")
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class Unknown(SatdokuError):
    """The answer is `unknown`, and the function has no way to return that."""


class UnreadRules(Unknown):
    """What is unread in the puzzle may change the answer. A count may give a bound, `at_most`."""

    def __init__(self, message: str, at_most: int | None = None) -> None:
        super().__init__(message)
        self.at_most = at_most


class OutOfTime(Unknown, TimeoutError):
    """The time limit ran out. `count` is the number of solutions found until then."""

    def __init__(self, message: str = "out of time", count: int = 0) -> None:
        super().__init__(message)
        self.count = count


class SolverError(SatdokuError):
    """A solver failed, or gave an answer that did not pass the check."""


class SatdokuWarning(UserWarning):
    """Input was read, but with something that its author should know."""


@contextmanager
def blamed(place: str, malformed: str = "") -> Iterator[None]:
    """An error in a puzzle or an input, raised inside, gets this place before its cause.

    Where foreign data is taken apart unchecked, `malformed` is the cause for Python's own errors.
    """
    try:
        yield
    except PuzzleError as error:
        raise PuzzleError(f"{place}: {error}") from None
    except InputError as error:
        raise InputError(f"{place}: {error.cause}") from None
    except (TypeError, ValueError, LookupError, AttributeError, RecursionError):
        if not malformed:
            raise
        raise PuzzleError(f"{place}: {malformed}") from None


def missing_extra(name: str) -> str:
    """An extra, and how to install it, as the end of a sentence such as "a plot needs ..."."""
    return f'satdoku[{name}]; in the checkout, run: pip install ".[{name}]"'
