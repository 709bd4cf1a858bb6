"""New puzzles: with exactly one solution, or with holes at random."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from random import Random
from typing import NamedTuple

from satdoku.deadline import Deadline
from satdoku.errors import OptionError, OutOfTime
from satdoku.explanations.steps import rating_of
from satdoku.generator.cages_and_lines import KINDS, cages, lines_and_dots, thermometers
from satdoku.generator.digging import Dug, Site, dig, dig_and_thin, dig_together, dig_within
from satdoku.generator.random_grids import filled_grid, mixed_grid, random_grid, random_jigsaw
from satdoku.model.board import Board
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.options import require_choice
from satdoku.rules import AntiKing, AntiKnight, Diagonal, DisjointGroups, NonConsecutive
from satdoku.solvers.compiled.loading import LOADER
from satdoku.solvers.loop import verified

# Each maps a row, a column and the last index to the cell's image.
SYMMETRIES: dict[str, Callable[[int, int, int], tuple[int, int]]] = {
    "rotate180": lambda r, c, last: (last - r, last - c),
    "rotate90": lambda r, c, last: (c, last - r),
    "mirror": lambda r, c, last: (r, last - c),
    "diagonal": lambda r, c, last: (c, r),
}
# Rules that the grid must be chosen to keep. The others are drawn onto a finished grid.
_BEFORE: dict[str, list[Rule]] = {
    "diagonal": [Diagonal(), Diagonal(rising=True)],
    "anti-knight": [AntiKnight()],
    "anti-king": [AntiKing()],
    "disjoint-groups": [DisjointGroups()],
    "non-consecutive": [NonConsecutive()],
}
VARIANTS = ("killer", "thermometer", *KINDS, *_BEFORE)
FEWEST_GIVENS = {4: 4, 6: 8, 9: 17}  # proved for these sizes with rectangular boxes
PATIENCE = 60.0  # seconds for each puzzle of an unlikely request that has no time limit
# Grids of 16x16 that are dug to the end in search of a minimal puzzle of some rating.
FULL_DIGS = 700
SECONDS_IN_PYTHON = 0.002  # roughly, for a minimal 9x9 puzzle

Wanted = Callable[[Grid], bool]  # whether a grid may be the answer


class Generated(NamedTuple):
    puzzle: Puzzle
    solution: Grid
    minimal: bool | None  # None if nothing was asked about other solutions


@dataclass(frozen=True)
class Recipe:
    """What kind of puzzle to make. A request that no puzzle can meet is refused at once."""

    board: Board
    symmetry: str | None = None
    difficulty: str | None = None
    givens: int | None = None
    jigsaw: bool = False
    rules: tuple[str | Rule, ...] = ()
    holes: float | None = None

    def __post_init__(self) -> None:
        if self.holes is not None:
            if not (isinstance(self.holes, Real) and 0 <= self.holes <= 1):
                raise OptionError(f"holes is a fraction from 0 to 1, not {self.holes!r:.40}")
            if self.difficulty or self.givens is not None:
                raise OptionError(
                    "holes are made with no regard to uniqueness, so give no difficulty or givens"
                )
        if self.symmetry is not None:
            require_choice("symmetry", self.symmetry, SYMMETRIES)
        size = self.board.size
        classic = not self.jigsaw and not self.rules and 1 not in (self.board.box or (1,))
        if self.difficulty not in (None, "easy"):
            if classic and size == 4:
                raise OptionError("every 4x4 puzzle is easy")
            if not self.rules and (self.givens or 0) > size * size - 4:
                raise OptionError(f"every puzzle with {self.givens} givens is easy")
        if self.givens is not None:
            self._check_givens(self.givens, classic)

    def _check_givens(self, givens: int, classic: bool) -> None:
        size = self.board.size
        if self.thinned and size * size - 4 < givens <= size * size:
            raise OptionError(f"no puzzle with {givens} givens needs {self.thinned[0]} clues")
        if self.thinned and not givens and {"whispers", "renban", *_BEFORE} >= {*self.rules}:
            raise OptionError(
                f"these rules need a given, since they hold with each digit d changed to {size + 1} - d"
            )
        # With fewer than size - 1 givens, two digits are absent and could be swapped.
        fewest = 0 if self.rules else size - 1
        if classic:
            fewest = FEWEST_GIVENS.get(size, fewest)
        if not fewest <= givens <= size * size:
            raise OptionError(
                f"a {size}x{size} puzzle with one solution has from {fewest} to {size * size} givens, not {givens}"
            )
        sums = 1
        for orbit in self.orbits():
            sums |= sums << len(orbit)
        if not sums >> givens & 1:
            raise OptionError(f"no pattern of {givens} givens has {self.symmetry} symmetry")

    def orbits(self) -> list[tuple[int, ...]]:
        """The groups of cells that are given or blank together."""
        size, found = self.board.size, set()
        if self.symmetry is None:
            return [(cell,) for cell in range(size * size)]
        for row, column in self.board.cells:
            orbit = set()
            for _ in range(4):
                row, column = SYMMETRIES[self.symmetry](row, column, size - 1)
                orbit.add(row * size + column)
            found.add(tuple(sorted(orbit)))
        return sorted(found)

    @property
    def thinned(self) -> list[str]:
        """The kinds asked for that make a puzzle keep only the clues that it needs."""
        return [kind for kind in KINDS if kind in self.rules]

    @property
    def stops_early(self) -> bool:
        """Whether digging may stop where the puzzle would get too hard."""
        return self.difficulty not in (None, "extreme") and bool(self.thinned or not self.rules)

    @property
    def _is_plain(self) -> bool:
        """Whether any minimal classic 9x9 puzzle will do."""
        board = self.board
        return board.size == 9 and board.is_standard and self == Recipe(board, self.symmetry)

    def _full_digs(self) -> int:
        """How many grids are dug to the end before that. It never depends on the clock."""
        size = self.board.size
        # On these boards a full dig practically always ends in a puzzle that is too hard.
        largest = 15 if self.jigsaw and self.difficulty == "easy" and not self.symmetry else 20
        if size > largest and self.givens is None:
            return 0
        return FULL_DIGS * 16**6 // size**6  # the time for one grows about so with the size

    def _solution(self, rules: list[Rule], random: Random, deadline: Deadline) -> Grid | None:
        """A grid that keeps the rules. None if the jigsaw that was drawn has none."""
        if self.jigsaw:
            grid = random_jigsaw(self.board.size, random, deadline)
            return random_grid(Puzzle(grid.board, rules), random, deadline) if rules else grid
        if self.holes is not None and not rules:
            return mixed_grid(self.board, random, deadline)
        if self._is_plain:
            return filled_grid(self.board, random)
        if solution := random_grid(Puzzle(self.board, rules), random, deadline):
            return solution
        raise OptionError("no grid of this size keeps these rules")

    def _clues(
        self, solution: Grid, fixed: list[Rule], random: Random, deadline: Deadline
    ) -> list[list[Rule]]:
        """The clues that are drawn onto the solution, a list for each kind."""
        drawn = []
        if "killer" in self.rules:  # small cages hardly ever make a puzzle this hard
            drawn.append(cages(solution, random, self.difficulty in ("expert", "extreme")))
        if "thermometer" in self.rules:
            drawn.append(thermometers(solution, random))
        if self.thinned:
            others, crowded = [*fixed, *chain(*drawn)], self.givens is not None
            drawn += lines_and_dots(solution, self.thinned, others, random, deadline, crowded)
        return [[clue for clue in clues if clue not in fixed] for clues in drawn]

    def _dug(self, site: Site, drawn: list[list[Rule]], random: Random, attempt: int) -> Dug | None:
        rating = self.difficulty if self.stops_early else None
        if self.thinned:
            return dig_and_thin(site, drawn, random, self.givens, rating)
        if rating and attempt >= self._full_digs():
            return dig_within(rating, site)
        return dig_within(rating, site, only_minimal=True) if rating == "easy" else dig(site)

    def _is_met_by(self, puzzle: Puzzle, deadline: Deadline) -> bool:
        if self.givens not in (None, len(puzzle.clues)):
            return False
        return self.difficulty is None or rating_of(puzzle, deadline)[1] == self.difficulty

    @property
    def _fixed(self) -> list[Rule]:
        """The rules that the grid must be chosen to keep."""
        fixed = [rule for rule in self.rules if isinstance(rule, Rule)]
        for name in self.rules:
            if isinstance(name, str):
                fixed += _BEFORE.get(name, ())
        return fixed

    def _random(self, seed: int, index: int) -> Random:
        """Every option that is set goes into the seed, so that other options give other grids."""
        drawn = [name for name in self.rules if isinstance(name, str) and name not in _BEFORE]
        holes = None if self.holes is None else float(self.holes)
        rules = sorted(map(str, [*self._fixed, *drawn]))
        options = self.symmetry, self.difficulty, self.givens, holes, *rules
        return Random("/".join(str(part) for part in (seed, index, *options) if part is not None))

    def make(self, random: Random, deadline: Deadline, wanted: Wanted) -> Generated:
        """Dig random grids until one meets the request."""
        orbits, attempt, fixed = self.orbits(), 0, self._fixed
        while True:
            deadline.check()
            solution = self._solution(fixed, random, deadline)
            if not solution or not wanted(solution):
                continue
            drawn = self._clues(solution, fixed, random, deadline)
            if self.thinned and not all(drawn):
                continue
            random.shuffle(orbits)
            empty = Puzzle(solution.board, [*fixed, *chain(*drawn)])
            if self.holes is not None:
                puzzle = empty.with_givens(_punched(solution, orbits, self.holes))
                return Generated(puzzle, verified(puzzle, solution), None)
            site = Site(empty, solution, orbits, deadline, self.givens or 0)
            dug = self._dug(site, drawn, random, attempt)
            if dug and self._is_met_by(dug.puzzle, deadline):
                return Generated(dug.puzzle, verified(dug.puzzle, solution), dug.minimal)
            attempt += 1

    def _together(self, randoms: list[Random]) -> list[Generated | None]:
        """What `make` gives for a plain recipe, by the compiled search; nothing if that gives up."""
        solutions, orbits = [filled_grid(self.board, random) for random in randoms], self.orbits()
        orders = [list(range(len(orbits))) for _ in randoms]
        for random, order in zip(randoms, orders, strict=True):
            random.shuffle(order)
        dug = (Puzzle(self.board, (), grid) for grid in dig_together(solutions, orbits, orders))
        return [Generated(p, verified(p, s), True) for p, s in zip(dug, solutions, strict=False)]

    def some(
        self, seed: int, deadline: Deadline, indices: list[int], wanted: Wanted = lambda grid: True
    ) -> list[Generated | None]:
        """Each puzzle depends on the seed and its own index only. None is one that ran out of time."""
        unlikely = self.givens is not None or self.difficulty or self.rules
        made: list[Generated | None] = []
        try:
            if self._is_plain and len(indices) > 1:
                deadline.check()
                LOADER.spend(len(indices) * SECONDS_IN_PYTHON)
                if LOADER.is_loaded:
                    made = self._together([self._random(seed, index) for index in indices])
            for index in indices[len(made) :]:
                own = Deadline(PATIENCE) if deadline.left == math.inf and unlikely else deadline
                made.append(self.make(self._random(seed, index), own, wanted))
        except OutOfTime:
            made.append(None)
        return made


def _punched(grid: Grid, orbits: list[tuple[int, ...]], fraction: float) -> Grid:
    """The grid without the first orbits that fit into this share of its cells."""
    digits = list(grid.digits)
    left = round(fraction * len(digits))
    for orbit in orbits:
        if len(orbit) <= left:
            left -= len(orbit)
            for cell in orbit:
                digits[cell] = 0
    return Grid(grid.board, digits)
