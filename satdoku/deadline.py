"""A time limit that long loops look at."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from numbers import Real
from time import monotonic, time
from typing import TypeVar

from satdoku.errors import OptionError, OutOfTime

T = TypeVar("T")


class Deadline:
    """The moment `seconds` from now, or never."""

    __slots__ = ("end",)

    def __init__(self, seconds: float | None = None) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and seconds >= 0):
            raise OptionError(f"a time limit is a number of seconds from 0 up, not {seconds!r}")
        self.end = math.inf if seconds is None else monotonic() + seconds

    @property
    def left(self) -> float:
        """Seconds to go: never negative, and infinite without a limit."""
        return max(0.0, self.end - monotonic())

    def __reduce__(self) -> tuple[object, ...]:
        """Another machine has another monotonic clock, so a deadline travels as wall-clock time."""
        return _until, (time() + self.left,)

    def check(self) -> None:
        if monotonic() >= self.end:
            raise OutOfTime

    def watching(self, items: Iterable[T]) -> Iterator[T]:
        """The items, with a `check` before every thousand."""
        return chain.from_iterable(self._thousands(iter(items)))

    def _thousands(self, items: Iterator[T]) -> Iterator[Iterable[T]]:
        for first in items:
            self.check()
            yield from ([first], islice(items, 999))


def _until(moment: float) -> Deadline:
    return Deadline(max(0.0, moment - time()))


NEVER = Deadline()
