"""New puzzles with exactly one solution."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from satdoku.analysis.digging import dig
from satdoku.analysis.explanation import rating_of
from satdoku.analysis.sampling import random_grid, random_jigsaw
from satdoku.analysis.solving import verified
from satdoku.deadline import Deadline
from satdoku.errors import OptionError
from satdoku.logic.techniques import RATINGS
from satdoku.model.board import Board, boxed_board
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle

# Each maps a row, a column and the last index to the cell's image.
SYMMETRIES: dict[str, Callable[[int, int, int], tuple[int, int]]] = {
    "rotate180": lambda r, c, last: (last - r, last - c),
    "rotate90": lambda r, c, last: (c, last - r),
    "mirror": lambda r, c, last: (r, last - c),
    "diagonal": lambda r, c, last: (c, r),
}
FEWEST_GIVENS = {4: 4, 6: 8, 9: 17}  # proved for these sizes with rectangular boxes
PATIENCE = 60.0  # seconds for each puzzle of an unlikely request that has no time limit


class Generated(NamedTuple):
    puzzle: Puzzle
    solution: Grid
    minimal: bool


@dataclass(frozen=True)
class Recipe:
    """What kind of puzzle to make. A request that no puzzle can meet is refused at once."""

    board: Board
    symmetry: str | None = None
    difficulty: str | None = None
    givens: int | None = None
    jigsaw: bool = False

    def __post_init__(self) -> None:
        size = self.board.size
        for name, value, choices in (
            ("symmetry", self.symmetry, SYMMETRIES),
            ("rating", self.difficulty, RATINGS),
        ):
            if value is not None and value not in choices:
                raise OptionError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")
        classic = not self.jigsaw and 1 not in (self.board.box or (1,))
        if self.difficulty not in (None, "easy"):
            if classic and size == 4:
                raise OptionError("every 4x4 puzzle is easy")
            if (self.givens or 0) > size * size - 4:
                raise OptionError(f"every puzzle with {self.givens} givens is easy")
        if self.givens is None:
            return
        # With fewer than size - 1 givens, two digits are absent and could be swapped.
        fewest = FEWEST_GIVENS.get(size, size - 1) if classic else size - 1
        if not fewest <= self.givens <= size * size:
            raise OptionError(
                f"a {size}x{size} puzzle with one solution has from {fewest} to {size * size} givens, not {self.givens}"
            )
        sums = 1
        for orbit in self.orbits():
            sums |= sums << len(orbit)
        if not sums >> self.givens & 1:
            raise OptionError(f"no pattern of {self.givens} givens has {self.symmetry} symmetry")

    def orbits(self) -> list[tuple[int, ...]]:
        """The groups of cells that are given or blank together."""
        board = self.board
        if self.symmetry is None:
            return [(cell,) for cell in range(board.size**2)]
        found = set()
        for cell in board.cells:
            images = [tuple(cell)]
            for _ in range(3):
                images.append(
                    SYMMETRIES[self.symmetry](images[-1][0], images[-1][1], board.size - 1)
                )
            found.add(tuple(sorted({r * board.size + c for r, c in images})))
        return sorted(found)

    def make(self, random: Random, deadline: Deadline) -> Generated:
        """Dig random grids until one meets the request."""
        orbits = self.orbits()
        while True:
            deadline.check()
            if self.jigsaw:
                solution = random_jigsaw(self.board.size, random, deadline)
            else:
                solution = random_grid(Puzzle(self.board), random, deadline) or self._no_grid()
            random.shuffle(orbits)
            puzzle, minimal = dig(
                Puzzle(solution.board), solution, orbits, deadline, self.givens or 0
            )
            if self.givens is not None and len(puzzle.clues) != self.givens:
                continue
            if self.difficulty is None or rating_of(puzzle, deadline)[1] == self.difficulty:
                return Generated(puzzle, verified(puzzle, solution), minimal)

    def _no_grid(self) -> Grid:
        raise OptionError("no grid keeps these rules")

    def series(self, count: int, seed: int | None, timeout: float | None) -> Iterator[Generated]:
        """Each puzzle depends on the seed and its own place only."""
        seed = Random().getrandbits(64) if seed is None else seed
        deadline, unlikely = Deadline(timeout), self.givens or self.difficulty
        for index in range(count):
            own = Deadline(PATIENCE) if timeout is None and unlikely else deadline
            yield self.make(Random(f"{seed}/{index}"), own)


def generate(
    size: int = 9,
    *,
    seed: int | None = None,
    symmetry: str | None = None,
    difficulty: str | None = None,
    givens: int | None = None,
    jigsaw: bool = False,
    box: tuple[int, int] | None = None,
    timeout: float | None = None,
) -> Puzzle:
    """A puzzle with one solution: minimal within its symmetry, unless `givens` is set."""
    recipe = Recipe(boxed_board(size, box), symmetry, difficulty, givens, jigsaw)
    return next(recipe.series(1, seed, timeout)).puzzle
