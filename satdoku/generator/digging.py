"""Taking givens and clues from a puzzle for as long as it keeps its one solution."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import accumulate, chain
from operator import and_
from random import Random
from typing import NamedTuple

from satdoku.deadline import Deadline
from satdoku.explanations.steps import is_within
from satdoku.model.checker import is_solution
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.solvers.backtrack.compiled import search_array
from satdoku.solvers.backtrack.search import FastSearch
from satdoku.solvers.sat.backend import Sat
from satdoku.solvers.sat.cores import Switchboard
from satdoku.solvers.solving import decided

# Beyond 16x16 one test can take hours, so each gets a budget, and the given stays if it runs out.
LARGEST_MINIMAL = 16
CONFLICTS_ON_LARGE_BOARDS = 200
MOST_UNDECIDED = 10  # by then nearly every further test would run out too
LARGEST_THINNED = 9  # to the end; a larger board keeps some givens

Orbits = Sequence[Sequence[int]]
Kinds = Sequence[Sequence[Rule]]  # the clues that may go, a list for each kind


class Dug(NamedTuple):
    """`minimal` says that every orbit that is left was shown to be needed."""

    puzzle: Puzzle
    minimal: bool


class _BySearch:
    """Tests on the backtracker, which is the quickest on small boards."""

    def __init__(self, empty: Puzzle, solution: Grid, orbits: Orbits, deadline: Deadline) -> None:
        self.search = FastSearch(empty, deadline)
        layout = self.search.layout
        self.orbits = [[cell * layout.width + solution.digits[cell] for cell in o] for o in orbits]
        self.placed = [reduce(and_, (layout.place[c] for c in orbit)) for orbit in self.orbits]
        self.later = list(accumulate(reversed(self.placed), and_, initial=layout.start))[::-1]
        self.kept = layout.start

    def is_needed(self, index: int) -> bool | None:
        others, remove = self.kept & self.later[index + 1], self.search.layout.remove
        return any(self.search.is_solvable(others & remove[c]) for c in self.orbits[index])

    def follows_by_singles(self, index: int) -> bool:
        others = self.kept & self.later[index + 1]
        return self.search.layout.singles_place(others, self.orbits[index])

    def keep(self, index: int) -> None:
        self.kept &= self.placed[index]


class _BySat:
    def __init__(self, empty: Puzzle, solution: Grid, orbits: Orbits, deadline: Deadline) -> None:
        board = self.board = Switchboard(empty, Sat(), deadline)
        cells = empty.board.cells
        self.orbits = [[board.literal(cells[c], solution.digits[c]) for c in o] for o in orbits]
        self.budget = CONFLICTS_ON_LARGE_BOARDS if empty.size > LARGEST_MINIMAL else 1 << 62
        for switch in board.rules.values():
            board.add([switch])

    def is_needed(self, index: int) -> bool | None:
        differs = self.board.switched([-literal for literal in self.orbits[index]])
        later = [literal for orbit in self.orbits[index + 1 :] for literal in orbit]
        return self.board.attempt([*later, differs], self.budget, self.board.deadline)

    def keep(self, index: int) -> None:
        for literal in self.orbits[index]:
            self.board.add([literal])


def dig(empty: Puzzle, solution: Grid, orbits: Orbits, deadline: Deadline, fewest: int = 0) -> Dug:
    """Try to take out each orbit of cells in turn, but leave at least `fewest` givens.

    An orbit is needed if, given all the rest, some solution differs from ours within it. One pass
    is enough: what is needed stays needed when more goes.
    """
    small = empty.size <= 9 and empty.is_plain
    tests = (_BySearch if small else _BySat)(empty, solution, orbits, deadline)
    digits = list(solution.digits)
    left, minimal, undecided = len(digits), True, 0
    for index, orbit in enumerate(orbits):
        needed = None
        if left - len(orbit) >= fewest and undecided < MOST_UNDECIDED:
            needed = tests.is_needed(index)
            undecided += needed is None
        minimal &= needed is not None
        if needed is False:
            left -= len(orbit)
            digits = _without(digits, orbit)
        else:
            tests.keep(index)
    return Dug(empty.with_givens(digits), minimal)


def dig_together(grids: list[Grid], orbits: Orbits, orders: list[list[int]]) -> list[Grid]:
    """`dig` for many classic 9x9 grids in step, each with its own order of the orbits.

    The list is empty if the compiled search gave up on a test.
    """
    import numpy as np

    digits = np.array([bytearray(grid.digits) for grid in grids])
    outside = np.array([_without([1] * 81, orbit) for orbit in orbits], np.uint8)
    for chosen in np.transpose(orders):
        fewer = digits * outside[chosen]
        counts = search_array(fewer, keep=0).counts
        if counts.min() < 0:
            return []
        digits[counts == 1] = fewer[counts == 1]
    return [Grid(grids[0].board, bytes(row)) for row in digits]


def digs_past_easy(
    empty: Puzzle, solution: Grid, orbits: Orbits, deadline: Deadline, fewest: int = 0
) -> bool:
    """Whether `dig` would end with a puzzle that is not easy, found in a fraction of its time."""
    tests, left = _BySearch(empty, solution, orbits, deadline), len(solution.digits)
    for index, orbit in enumerate(orbits):
        deadline.check()
        may_go = left - len(orbit) >= fewest
        if may_go and tests.follows_by_singles(index):
            left -= len(orbit)
        elif may_go and not tests.is_needed(index):
            return True
        else:
            tests.keep(index)
    return False


def _without(digits: Sequence[int], cells: Iterable[int]) -> list[int]:
    fewer = list(digits)
    for cell in cells:
        fewer[cell] = 0
    return fewer


def _is_minimal(puzzle: Puzzle, orbits: Orbits, deadline: Deadline) -> bool:
    digits = puzzle.givens.digits
    fewer = (puzzle.with_givens(_without(digits, orbit)) for orbit in orbits if digits[orbit[0]])
    return not any(decided(each, Sat(), deadline) for each in fewer)


def dig_within(
    rating: str, empty: Puzzle, solution: Grid, orbits: Orbits, deadline: Deadline, fewest: int = 0
) -> Dug:
    """Like `dig`, but an orbit also stays if the puzzle would be harder than `rating` without it.

    The board has no variant rules.
    """
    tests, digits = _BySearch(empty, solution, orbits, deadline), list(solution.digits)
    for index, orbit in enumerate(orbits):
        deadline.check()
        fewer = _without(digits, orbit)
        if len(fewer) - fewer.count(0) >= fewest and (
            tests.follows_by_singles(index)
            or (rating != "easy" and is_within(rating, empty.with_givens(fewer), deadline))
        ):
            digits = fewer
        else:
            tests.keep(index)
    puzzle = empty.with_givens(digits)
    if fewest or empty.size > LARGEST_MINIMAL:
        return Dug(puzzle, False)
    return Dug(puzzle, _is_minimal(puzzle, orbits[::-1], deadline))  # the last are likeliest spare


def _floor(size: int) -> int:
    """With fewer givens than this, a large board's clues take too long to test."""
    return size * size * min(size, 25) // 50 if size > LARGEST_THINNED else 0


def _leans(puzzle: Puzzle) -> bool:
    """Whether a rule changes when another goes, as `non-consecutive` does when a dot goes."""
    return any(rule.among(()) != rule for rule in puzzle.rules)


def _thinned(kinds: Kinds, can_go: Callable[[Rule], bool]) -> list[list[Rule]]:
    """Try each clue once. It is always the turn of the kind that has most left."""
    untested, kept = [list(clues) for clues in kinds], [list[Rule]() for _ in kinds]
    while turns := [index for index, clues in enumerate(untested) if clues]:
        index = max(turns, key=lambda i: len(untested[i]) + len(kept[i]))
        if not can_go(clue := untested[index].pop()):
            kept[index].append(clue)
    return kept


def _needed(puzzle: Puzzle, solution: Grid, kinds: Kinds, deadline: Deadline) -> list[list[Rule]]:
    """Those of the clues that are left when all go that the unique puzzle can do without."""
    rules, leans = list(puzzle.rules), _leans(puzzle)

    def can_go(clue: Rule) -> bool:
        rest = [rule for rule in rules if rule != clue]
        gone = not switches.allows(
            [switches.rules[rule] for rule in rest if rule in switches.rules]
        )
        if leans and not gone:  # the other solution may break a rule that the clue had loosened
            erased = puzzle.with_rules(rest)
            if not is_solution(erased, switches.wiring.formula.decode(switches.model)):
                gone = bool(decided(erased, Sat(), deadline))
        if gone:
            rules.remove(clue)
        if clue in switches.rules:
            switches.add([-switches.rules[clue] if gone else switches.rules[clue]])
        return gone

    with Switchboard(puzzle, Sat(), deadline) as switches:
        switches.add([-switches.literal(cell, solution[cell]) for cell in puzzle.board.variables])
        for given in switches.givens.values():
            switches.add([given])
        return _thinned(kinds, can_go)


def _dug_in_runs(
    rating: str, empty: Puzzle, solution: Grid, orbits: Orbits, deadline: Deadline, fewest: int
) -> Puzzle:
    """`dig_within` for a variant. That is slow to rate, so a run of orbits is tried as one."""
    digits, start, run = list(solution.digits), 0, len(orbits) // 3
    while start < len(orbits):
        deadline.check()
        fewer = _without(digits, chain(*orbits[start : start + run]))
        enough = len(fewer) - fewer.count(0) >= fewest
        if enough and is_within(rating, empty.with_givens(fewer), deadline):
            digits, start = fewer, start + run
        elif run > 1:
            run //= 2
        else:
            start += 1
    return empty.with_givens(digits)


def _clued_first(orbits: Orbits, solution: Grid, kinds: Kinds) -> Orbits:
    """Givens on a clue take its work away, so they are the first to go."""
    board = solution.board
    clued = {board.index(cell) for clues in kinds for clue in clues for cell in clue.scope(board)}
    return sorted(orbits, key=lambda orbit: -len(clued.intersection(orbit)) / len(orbit))


def dig_and_thin(
    fixed: Sequence[Rule],
    kinds: Kinds,
    solution: Grid,
    orbits: Orbits,
    random: Random,
    deadline: Deadline,
    givens: int | None = None,
    rating: str | None = None,
) -> Dug | None:
    """A puzzle with the `fixed` rules, and clues of each kind. None if it needs none of some kind.

    Givens go first, so that the clues do most of the work. With a `rating`, a given stays if the
    puzzle would be harder without it.
    """
    board = solution.board
    drawn = [clue for clues in kinds for clue in clues]
    kinds = [random.sample(clues, len(clues)) for clues in kinds]
    floor = _floor(board.size) if givens is None else givens

    def blank() -> Puzzle:
        left = {clue for clues in kinds for clue in clues}
        return Puzzle(board, [*fixed, *(clue for clue in drawn if clue in left)])

    # A dot can tighten a rule too: `no-ratio` bans the ratio of each black dot.
    while all(kinds) and is_solution(blank(), solution):
        site = blank(), solution, _clued_first(orbits, solution, kinds), deadline, floor
        if rating:
            puzzle, minimal = _dug_in_runs(rating, *site), False
        else:
            puzzle, minimal = dig(*site)
        if givens not in (None, len(puzzle.clues)) and not rating:
            return None
        kinds = _needed(puzzle, solution, kinds, deadline)
        thinner = blank().with_givens(puzzle.givens)
        # With fewer clues it may be too hard, or have a tighter negative rule. Then dig anew.
        settled = not _leans(puzzle) and (not rating or is_within(rating, thinner, deadline))
        if all(kinds) and (thinner == puzzle or settled):
            return Dug(thinner, _is_minimal(thinner, orbits, deadline) if rating else minimal)
    return None
