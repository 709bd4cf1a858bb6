"""The fast backtracker: a recursion that propagates, and branches where least is left."""

import math
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, islice
from operator import ne
from random import Random

from satdoku.deadline import Deadline
from satdoku.errors import OutOfTime
from satdoku.model.cell import digits_of
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Unit
from satdoku.problem.lowering import problem_of
from satdoku.problem.network import Nogoods
from satdoku.problem.objective import LeastCost
from satdoku.solvers.backtrack.bitboard import Bitboard
from satdoku.solvers.base import Gap, Undecided, Walk

FIRST_RESTART = 3000  # dead ends in a row
SUSPECTS = 200
_LIMIT_LOCK = threading.Lock()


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


class FastSearch(Walk):
    """See `bitboard` for the state.

    An early wrong guess on a sparse board can cost hours. So a search that meets many dead ends
    in a row starts again with more patience, and from then on weighs each group's size against
    how often it was the dead end. With `random`, each guess is drawn by lot.
    """

    def __init__(self, puzzle: Puzzle, deadline: Deadline, random: Random | None = None) -> None:
        super().__init__()
        self.puzzle, self.deadline, self.random = puzzle, deadline, random
        self.problem = problem = problem_of(puzzle, deadline, implied=True, fitted=True)
        self.layout = problem.derived(Bitboard)
        self.narrows = bool(self.layout.network.others)  # whether singles leave anything to do
        self.placed: list[int] = []
        self.nogoods = Nogoods()
        self.nodes = self.backtracks = self.restarts = 0
        self.most_nodes = math.inf  # past these it gives up with `Undecided`
        is_plain = not problem.constraints or isinstance(problem.constraints[-1].rule, Unit)
        self.first_patience = FIRST_RESTART if is_plain and self.layout.cells <= 81 else 100
        self.patience = self.restart_at = self.first_patience
        self.failed = self.failed_twice = 0  # the guards of groups that were dead ends win ties
        self.blame: dict[int, int] = {}
        self.suspects: list[int] = []
        self.found: Iterator[None] | None = None

    def next_grid(self, restarts: int | None = None) -> Grid | None:
        """Beyond so many restarts it gives up with `OutOfTime`, the same on every machine."""
        if not self._advance(self._from_the_top, restarts):
            return None
        values, parts = [0] * self.layout.cells, self.layout.cell_and_digit
        for candidate in self.placed:
            cell, digit = parts[candidate]
            values[cell] = digit
        return Grid.of_values(self.puzzle.board, bytes(values[: self.problem.answers]))

    def is_solvable(self, state: int) -> bool:
        """Whether a state has a solution. It starts a new search."""
        self.found, self.placed, self.restarts, self.patience = None, [], 0, self.first_patience
        return self._advance(lambda: self._search(state), None)

    def _advance(self, start: Callable[[], Iterator[None]], restarts: int | None) -> bool:
        """Run on to the next solution, and say whether there was one."""
        allow_depth(self.layout.cells)
        while restarts is None or self.restarts <= restarts:
            self.found = self.found or start()
            self.restart_at = self.backtracks + self.patience
            try:
                return next(self.found, False) is None
            except _Restart:
                self.found = None
                self.restarts += 1
                self.patience += self.patience // 2
            except BaseException:
                self.found = None  # a generator that has raised would next say "no more"
                raise
        raise OutOfTime

    def block_parts(self, grid: Grid, parts: Sequence[tuple[int, ...]]) -> None:
        self.block(grid)
        self.nogoods.add(grid, parts)
        self.narrows = True

    def close(self) -> None:
        self.found = None  # the recursion refers back to its search

    def stats(self) -> Counter[str]:
        return Counter(
            interpreted=1, nodes=self.nodes, backtracks=self.backtracks, restarts=self.restarts
        )

    def _from_the_top(self) -> Iterator[None]:
        layout, domains, ranges = self.layout, self.problem.domains, self.problem.ranges
        width, shift, kept = layout.width, layout.shift, layout.place.kept
        state, self.placed = layout.start, []
        layout.network.unroll(self.deadline)
        for cell in compress(count(), map(ne, domains, ranges)):
            domain, first = domains[cell], cell * width + shift
            if domain.bit_count() == 1:
                candidate = first + domain.bit_length() - 1
                if not state & 1 << candidate - 1:
                    return
                self.placed.append(candidate)
                state &= kept[candidate] or layout.place[candidate]
                continue
            self.deadline.check()
            for digit in digits_of(ranges[cell] & ~domain):
                state &= layout.remove[first + digit]
        yield from self._search(state)

    def _search(
        self, state: int, known: list[int] | None = None, hidden: bool = False
    ) -> Iterator[None]:
        """Pause at every solution within `state`, with its candidates in `self.placed`.

        Hidden variables are guessed last, and one way to fill them in is enough.
        """
        layout, placed = self.layout, self.placed
        size, guards, place, at = layout.size, layout.guards, layout.place, layout.candidate
        kept, full, may_hide = place.kept, layout.full, layout.has_hidden and not hidden
        self.deadline.check()
        if self.nodes >= self.most_nodes:
            raise Undecided
        while True:
            self.nodes += 1
            while True:  # place singles until there are none
                members = state & full
                less = members + full
                if emptied := (state ^ less) & guards:
                    self._dead_end(emptied)
                    return
                rest = members & less  # every field without its lowest member
                less = rest + full
                several = less & guards
                forced = members & (several >> size) + full
                if not forced:
                    if not self.narrows:
                        break
                    narrowed, known = self._narrow(state, known)
                    if narrowed is None:
                        return
                    if narrowed == state:
                        break
                    state = narrowed
                while forced:
                    candidate = at[forced.bit_length()]
                    placed.append(candidate)
                    mask = kept[candidate] or place[candidate]
                    state &= mask
                    forced &= mask

            if not several:
                yield None
                return
            if may_hide:
                several &= layout.visible
                if not several:
                    yield from islice(self._search(state, known, True), 1)
                    return
            candidate, other = self._guess(state, several, rest, less, hidden)

            depth = len(placed)
            placed.append(candidate)
            yield from self._search(state & (kept[candidate] or place[candidate]), known, hidden)
            del placed[depth:]
            if other:  # placing it now spares a round of looking for singles
                placed.append(other)
                state &= kept[other] or place[other]
            else:
                state &= layout.remove[candidate]

    def _guess(
        self, state: int, several: int, rest: int, less: int, hidden: bool
    ) -> tuple[int, int]:
        """A candidate of the smallest group among `several`, and the other if there are just two.

        The rest is as in `_search`.
        """
        size, full = self.layout.size, self.layout.full
        fewest, smallest = 1, 0
        while not smallest:
            fewest += 1
            rest &= less
            less = rest + full
            smallest = several ^ (less & several)
        smallest = smallest & self.failed_twice or smallest & self.failed or smallest
        guard = (smallest ^ smallest - 1).bit_length()
        if self.restarts and not hidden:
            guard = self._most_suspect(state, guard, fewest)
        start = guard - size - 1
        field = state >> start & (1 << size) - 1
        chosen = 1 << self.random.choice(digits_of(field)) if self.random else field & -field
        at = self.layout.candidate
        other = at[start + (field ^ chosen).bit_length()] if field.bit_count() == 2 else 0
        return at[start + chosen.bit_length()], other

    def _narrow(self, state: int, known: list[int] | None) -> tuple[int | None, list[int]]:
        """Propagate the other constraints from the cells that changed since `known`."""
        layout = self.layout
        width, shift, anything = layout.width, layout.shift, (1 << layout.width) - 2
        fields = (state & layout.cell_fields) << 1
        before = [(fields >> cell * width & anything) >> shift for cell in range(layout.cells)]
        for candidate in self.placed:
            before[candidate // width] = 1 << candidate % width - shift
        domains = before.copy()
        emptied = self.nogoods.narrow(domains)
        changed = [cell for cell, mask in enumerate(domains) if not known or mask != known[cell]]
        if emptied is None:
            emptied = layout.network.fixed_point.reach(domains, changed, self.deadline)
        if emptied is not None:
            self._dead_end(1 << (emptied + 1) * width - 1)
            return None, domains
        for cell, (was, now) in enumerate(zip(before, domains, strict=True)):
            for digit in digits_of(was ^ now):
                state &= layout.remove[cell * width + digit + shift]
        return state, domains

    def _dead_end(self, emptied: int) -> None:
        self.backtracks += 1
        self.failed_twice |= self.failed & emptied
        self.failed |= emptied
        guard = emptied.bit_length()
        if guard in self.layout.seen:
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


class BranchAndBound(FastSearch):
    """It leaves each branch that cannot beat the best solution so far."""

    def __init__(self, gap: Gap) -> None:
        super().__init__(gap.puzzle, gap.deadline)
        self.gap, self.least_cost = gap, LeastCost(self.problem.distinct, gap.objective)
        self.heaviest_first = sorted(gap.objective.costs, key=lambda term: -abs(term[1]))
        self.domains: list[int] = []  # at the node that the search has reached
        self.narrows = True

    def _narrow(self, state: int, known: list[int] | None) -> tuple[int | None, list[int]]:
        narrowed, self.domains = super()._narrow(state, known)
        if narrowed is not None and self.least_cost(self.domains) >= self.gap.cost:
            self.backtracks += 1
            self.restart_at += 1  # no bad guess is to blame
            return None, self.domains
        return narrowed, self.domains

    def _guess(
        self, state: int, several: int, rest: int, less: int, hidden: bool
    ) -> tuple[int, int]:
        """The cheapest value of the heaviest term that is open, while there is one."""
        for variable, weight in self.heaviest_first:
            values = digits_of(self.domains[variable])
            if len(values) > 1:
                cheapest = values[0 if weight > 0 else -1]
                return variable * self.layout.width + cheapest + self.layout.shift, 0
        return super()._guess(state, several, rest, less, hidden)
