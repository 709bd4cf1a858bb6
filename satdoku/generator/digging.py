"""Taking givens and clues from a puzzle for as long as it keeps its one solution."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import accumulate, chain
from operator import and_
from random import Random
from typing import NamedTuple

from satdoku.deadline import Deadline
from satdoku.explanations.fewest import needed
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


class Site(NamedTuple):
    """A puzzle with no givens, and the orbits of its solution in the order in which they may go."""

    empty: Puzzle
    solution: Grid
    orbits: Orbits
    deadline: Deadline
    fewest: int = 0  # givens that must stay

    def giving(self, orbits: Iterable[Sequence[int]]) -> Puzzle:
        digits, answer = bytearray(len(self.solution.digits)), self.solution.digits
        for cell in chain(*orbits):
            digits[cell] = answer[cell]
        return self.empty.with_givens(Grid(self.solution.board, bytes(digits)))


class _BySearch:
    """Tests on the backtracker, which is the quickest on small boards."""

    def __init__(self, site: Site) -> None:
        empty, solution, orbits, deadline, _ = site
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
    def __init__(self, site: Site) -> None:
        empty, solution, orbits, deadline, _ = site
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


def dig(site: Site) -> Dug:
    """Try to take out each orbit in turn.

    An orbit is needed if, given all the rest, some solution differs from ours within it. One pass
    is enough: what is needed stays needed when more goes.
    """
    tests = _BySearch(site) if site.empty.size <= 9 and site.empty.is_plain else _BySat(site)
    kept, left, minimal, undecided = [], len(site.solution.digits), True, 0
    for index, orbit in enumerate(site.orbits):
        is_needed = None
        if left - len(orbit) >= site.fewest and undecided < MOST_UNDECIDED:
            is_needed = tests.is_needed(index)
            undecided += is_needed is None
        minimal &= is_needed is not None
        if is_needed is False:
            left -= len(orbit)
        else:
            kept.append(orbit)
            tests.keep(index)
    return Dug(site.giving(kept), minimal)


def dig_together(grids: list[Grid], orbits: Orbits, orders: list[list[int]]) -> list[Grid]:
    """`dig` for many classic 9x9 grids in step, each with its own order of the orbits.

    The list is empty if the compiled search gave up on a test.
    """
    import numpy as np

    digits = np.array([bytearray(grid.digits) for grid in grids])
    outside = np.array([[cell not in orbit for cell in range(81)] for orbit in orbits], np.uint8)
    for chosen in np.transpose(orders):
        fewer = digits * outside[chosen]
        counts = search_array(fewer, keep=0).counts
        if counts.min() < 0:
            return []
        digits[counts == 1] = fewer[counts == 1]
    return [Grid(grids[0].board, bytes(row)) for row in digits]


def dig_within(rating: str, site: Site, only_minimal: bool = False) -> Dug | None:
    """Like `dig`, but an orbit also stays if the puzzle would be harder than `rating` without it.

    With `only_minimal` it gives up there. For `easy`, that takes a fraction of the time of `dig`.
    The board has no variant rules.
    """
    tests, kept, minimal = _BySearch(site), list[Sequence[int]](), True
    left = len(site.solution.digits)

    def can_go(index: int) -> bool:
        if tests.follows_by_singles(index):
            return True
        rest = chain(kept, site.orbits[index + 1 :])
        return rating != "easy" and is_within(rating, site.giving(rest), site.deadline)

    for index, orbit in enumerate(site.orbits):
        site.deadline.check()
        if left - len(orbit) < site.fewest:
            minimal = False
        elif can_go(index):
            left -= len(orbit)
            continue
        elif only_minimal and not tests.is_needed(index):
            return None
        kept.append(orbit)
        tests.keep(index)
    puzzle = site.giving(kept)
    if minimal and not only_minimal:
        minimal = puzzle.size <= LARGEST_MINIMAL and _is_minimal(puzzle, site)
    return Dug(puzzle, minimal)


def _is_minimal(puzzle: Puzzle, site: Site) -> bool:
    """The last orbits are the likeliest to be spare."""
    orbits = ([puzzle.board.cells[i] for i in orbit] for orbit in site.orbits[::-1])
    fewer = (puzzle.without(*orbit) for orbit in orbits if orbit[0] in puzzle.clues)
    return not any(decided(each, Sat(), site.deadline) for each in fewer)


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
        clue = untested[index].pop()
        if not can_go(clue):
            kept[index].append(clue)
    return kept


def _needed_clues(
    puzzle: Puzzle, solution: Grid, kinds: Kinds, deadline: Deadline
) -> list[list[Rule]]:
    """Those of the clues that are left when all go that the unique puzzle can do without."""
    rules, leans = list(puzzle.rules), _leans(puzzle)

    def can_go(clue: Rule) -> bool:
        rest = [rule for rule in rules if rule != clue]
        on = [switches.rules[rule] for rule in rest if rule in switches.rules]
        gone = not switches.allows(on)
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


def _dug_in_runs(rating: str, site: Site) -> Puzzle:
    """`dig_within` for a variant. That is slow to rate, so a run of orbits is tried as one."""

    def is_enough(orbits: Orbits) -> bool:
        site.deadline.check()
        has_enough = sum(map(len, orbits)) >= site.fewest
        return has_enough and is_within(rating, site.giving(orbits), site.deadline)

    return site.giving(needed(site.orbits, is_enough, len(site.orbits) // 3))


def _clued_first(orbits: Orbits, solution: Grid, kinds: Kinds) -> Orbits:
    """Givens on a clue take its work away, so they are the first to go."""
    board = solution.board
    clued = {board.index(cell) for clues in kinds for clue in clues for cell in clue.scope(board)}
    return sorted(orbits, key=lambda orbit: -len(clued.intersection(orbit)) / len(orbit))


def dig_and_thin(
    site: Site, kinds: Kinds, random: Random, givens: int | None, rating: str | None
) -> Dug | None:
    """A puzzle that keeps only the clues that it needs. None if it needs none of some kind.

    Givens go first, so that the clues do most of the work. With a `rating`, a given stays if the
    puzzle would be harder without it.
    """
    solution, deadline, empty = site.solution, site.deadline, site.empty
    kinds = [random.sample(clues, len(clues)) for clues in kinds]
    fewest = _floor(empty.size) if givens is None else givens
    # A dot can tighten a rule too: `no-ratio` bans the ratio of each black dot.
    while is_solution(empty, solution):
        now = Site(empty, solution, _clued_first(site.orbits, solution, kinds), deadline, fewest)
        puzzle, minimal = Dug(_dug_in_runs(rating, now), False) if rating else dig(now)
        if givens not in (None, len(puzzle.clues)) and not rating:
            break
        before, kinds = set(chain(*kinds)), _needed_clues(puzzle, solution, kinds, deadline)
        if not all(kinds):
            break
        spare = before.difference(*kinds)
        empty = empty.with_rules(rule for rule in empty.rules if rule not in spare)
        thinner = empty.with_givens(puzzle.givens)
        # With fewer clues it may be too hard, or have a tighter negative rule. Then dig anew.
        settled = not _leans(puzzle) and (not rating or is_within(rating, thinner, deadline))
        if settled or not spare:
            return Dug(thinner, _is_minimal(thinner, site) if rating else minimal)
    return None
