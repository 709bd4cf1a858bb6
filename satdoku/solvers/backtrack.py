"""The `backtrack` backend: a recursion that propagates, and branches where least is left."""

from __future__ import annotations

import math
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from satdoku.deadline import Deadline
from satdoku.errors import OutOfTime
from satdoku.model.cell import digits_of
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.solvers.base import Backend, Search
from satdoku.solvers.bitboard import layout

FIRST_RESTART = 3000  # dead ends in a row
SUSPECTS = 200
_LIMIT_LOCK = threading.Lock()


@dataclass(frozen=True)
class Backtrack(Backend):
    """The hand-written search."""

    name = "backtrack"

    def open(self, puzzle: Puzzle, deadline: Deadline) -> Search:
        return FastSearch(puzzle, deadline)


def allow_depth(frames: int) -> None:
    """Raise Python's recursion limit, if need be, so that so many more frames fit."""
    try:
        sys._getframe(max(0, sys.getrecursionlimit() - frames - 50))
    except ValueError:
        return  # the stack is not that deep
    with _LIMIT_LOCK:
        sys.setrecursionlimit(sys.getrecursionlimit() + frames + 50)


class _Restart(Exception):
    pass


class FastSearch(Search):
    """See `bitboard` for the state. Blocking a grid resumes the recursion past it.

    An early wrong guess on a sparse board can cost hours. So a search that meets many dead ends
    in a row starts again with more patience, and from then on weighs each group's size against
    how often it was the dead end. With `random`, each guess is drawn by lot.
    """

    def __init__(self, puzzle: Puzzle, deadline: Deadline, random: Random | None = None) -> None:
        self.puzzle, self.deadline, self.random = puzzle, deadline, random
        self.layout = layout(puzzle.board, puzzle.rules)
        self.placed: list[int] = []
        self.blocked: set[tuple[int, ...]] = set()
        self.current: Grid | None = None
        self.nodes = self.backtracks = self.restarts = 0
        self.patience = self.restart_at = FIRST_RESTART if puzzle.size <= 9 else 100
        self.troubled = 0  # the guards of the groups that have been a dead end; they win ties
        self.blame: dict[int, int] = {}
        self.suspects: list[int] = []
        self.found = self._from_the_top()

    def solve(self, restarts: float = math.inf) -> Grid | None:
        """Beyond so many restarts it gives up with `OutOfTime`, the same on every machine."""
        allow_depth(self.layout.cells)
        while self.current is None or self.current.digits in self.blocked:
            try:
                self.current = next(self.found)
            except StopIteration:
                return None
            except _Restart:
                self.restarts += 1
                self.patience += self.patience // 2
                self.found = self._from_the_top()
                if self.restarts > restarts:
                    raise OutOfTime from None
            self.restart_at = self.backtracks + self.patience
        return self.current

    def block(self, grid: Grid) -> None:
        self.blocked.add(grid.digits)

    def stats(self) -> Counter[str]:
        return Counter(nodes=self.nodes, backtracks=self.backtracks, restarts=self.restarts)

    def close(self) -> None:
        self.found = iter(())

    def _from_the_top(self) -> Iterator[Grid]:
        layout, puzzle = self.layout, self.puzzle
        width, state = layout.width, layout.start
        if puzzle.candidates:
            for cell, domain in enumerate(puzzle.domains()):
                self.deadline.check()
                for digit in digits_of(puzzle.board.all_digits & ~domain):
                    state &= layout.remove[cell * width + digit]
        self.placed = [cell * width + d for cell, d in enumerate(puzzle.givens.digits) if d]
        for candidate in self.placed:
            if not state >> candidate - 1 & 1:
                return
            state &= layout.place[candidate]
        yield from self._search(state)

    def _search(self, state: int) -> Iterator[Grid]:
        """Yield every solution within `state`, given the candidates in `self.placed`."""
        layout, placed = self.layout, self.placed
        size, guards, place, at = layout.size, layout.guards, layout.place, layout.candidate
        while True:
            self.nodes += 1
            self.deadline.check()
            while True:  # place singles until there are none
                unsolved = state & guards
                if not unsolved:
                    yield Grid(self.puzzle.board, [c % layout.width for c in sorted(placed)])
                    return
                ones = unsolved >> size
                less = state - ones
                if less & unsolved != unsolved:
                    self._dead_end(unsolved & ~less)
                    return
                rest = state & less  # every field without its lowest member
                less = rest - ones
                single = unsolved ^ (less & unsolved)
                if not single:
                    break
                forced = state & (single - (single >> size))
                while forced:
                    candidate = at[forced.bit_length()]
                    placed.append(candidate)
                    mask = place[candidate]
                    state &= mask
                    forced &= mask

            fewest, smallest = 1, 0
            while not smallest:
                fewest += 1
                rest &= less
                less = rest - ones
                smallest = unsolved ^ (less & unsolved)
            smallest = smallest & self.troubled or smallest
            guard = (smallest & -smallest).bit_length()
            if self.restarts:
                guard = self._most_suspect(state, guard, fewest)
            start = guard - size - 1
            members = state >> start & (1 << size) - 1
            if self.random:
                members = 1 << self.random.choice(digits_of(members))
            candidate = at[start + (members & -members).bit_length()]

            depth = len(placed)
            placed.append(candidate)
            yield from self._search(state & place[candidate])
            del placed[depth:]
            state &= layout.remove[candidate]

    def _dead_end(self, emptied: int) -> None:
        self.backtracks += 1
        self.troubled |= emptied
        guard = emptied.bit_length()
        self.blame[guard] = self.blame.get(guard, 1) + 1
        if self.restarts and (self.backtracks % 32 == 0 or not self.suspects):
            self.suspects = sorted(self.blame, key=self.blame.__getitem__, reverse=True)[:SUSPECTS]
        if self.backtracks >= self.restart_at:
            raise _Restart

    def _most_suspect(self, state: int, guard: int, fewest: int) -> int:
        """The open group with the most blame per member."""
        width, blame = self.layout.width, self.blame
        best = blame.get(guard, 1) / fewest
        field = (1 << width) - 1
        for suspect in self.suspects:
            if blame[suspect] <= 2 * best:
                break
            members = (state >> suspect - width & field).bit_count() - 1
            if members > 0 and blame[suspect] > best * members:
                guard, best = suspect, blame[suspect] / members
        return guard
