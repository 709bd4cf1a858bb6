"""The `backtrack` backend: the fast recursion, or the textbook one with a chosen strategy."""

from __future__ import annotations

from dataclasses import dataclass

from satdoku.deadline import Deadline
from satdoku.model.puzzle import Puzzle
from satdoku.solvers.base import Backend, Search
from satdoku.solvers.propagating import FastSearch
from satdoku.solvers.textbook import TextbookSearch, check_strategy


@dataclass(frozen=True)
class Backtrack(Backend):
    """The hand-written search. Naming an `order` (`rows`, `fewest`) or an `inference` (`none`,
    `forward`, `ac3`) selects the textbook recursion; the other then defaults to the last listed."""

    order: str | None = None
    inference: str | None = None

    name = "backtrack"

    def __post_init__(self) -> None:
        check_strategy(self.order, self.inference)

    def open(self, puzzle: Puzzle, deadline: Deadline) -> Search:
        if self.order or self.inference:
            return TextbookSearch(puzzle, deadline, self.order or "fewest", self.inference or "ac3")
        return FastSearch(puzzle, deadline)
