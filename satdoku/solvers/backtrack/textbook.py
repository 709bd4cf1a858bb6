"""Backtracking as it is taught: one short recursion, with the order and the inference to choose."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import field

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import NEVER, Deadline
from satdoku.display import Displayable
from satdoku.model.cell import digits_of, mask_of
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.primitives import Hidden, Variable
from satdoku.model.puzzle import Puzzle
from satdoku.options import require_choice
from satdoku.problem.lowering import problem_of
from satdoku.problem.network import Network, Nogoods
from satdoku.solvers.backtrack.search import allow_depth
from satdoku.solvers.base import Walk
from satdoku.solvers.loop import verified
from satdoku.solvers.propagation import Domains


@frozen_dataclass
class SearchStep(Displayable):
    """`kind` is `assign`, `undo` or `solution`. `grid` and `domains` are the state afterwards."""

    kind: str
    cell: Variable | None
    digit: int
    grid: Grid = field(repr=False)
    domains: Domains = field(repr=False)

    def __str__(self) -> str:
        words = {"assign": "Try {} = {}.", "undo": "Take back {} = {}.", "solution": "Solved."}
        return words[self.kind].format(self.cell, self.digit)


def by_rows(blanks: list[int], valid: Callable[[int], list[int]]) -> int:
    return blanks[0]


def fewest_values(blanks: list[int], valid: Callable[[int], list[int]]) -> int:
    return min(blanks, key=lambda cell: len(valid(cell)))


def no_inference(net: Network, domains: list[int], assigned: list[int]) -> int | None:
    return None


ORDERS = {"rows": by_rows, "fewest": fewest_values}
# An inference narrows the domains after an assignment, and returns a cell left empty, if any.
INFERENCES: dict[str, Callable[[Network, list[int], list[int]], int | None]] = {
    "none": no_inference,
    "forward": Network.forward_check,
    "ac3": Network.ac3,
}


class TextbookSearch(Walk):
    def __init__(
        self, puzzle: Puzzle, deadline: Deadline, order: str, inference: str, traced: bool = False
    ):
        super().__init__()
        self.puzzle, self.deadline, self.traced = puzzle, deadline, traced
        self.choose, self.infer = ORDERS[order], INFERENCES[inference]
        self.problem = problem = problem_of(puzzle, deadline)
        self.network = problem.derived(Network)
        self.digits: list[int | None] = [
            domain.bit_length() - 1 if problem.is_given(cell) else None
            for cell, domain in enumerate(problem.domains)
        ]
        self.work = Counter(textbook=1, nodes=0, backtracks=0)
        self.found = 0
        self.steps = self._start()
        self.nogoods = Nogoods()

    def search(self, blanks: list[int], domains: list[int]) -> Iterator[SearchStep]:
        """Every way to fill the blanks, given the digits so far."""
        if not blanks:
            self.found += 1
            yield self._step("solution", None, 0, domains)
            return
        seen = [blank for blank in blanks if blank < self.problem.answers]
        cell = self.choose(seen or blanks, lambda blank: self.valid(blank, domains))
        others = [blank for blank in blanks if blank != cell]
        for digit in self.valid(cell, domains):
            self.deadline.check()
            self.work["nodes"] += 1
            self.digits[cell] = digit
            narrowed = domains.copy()
            narrowed[cell] = 1 << digit
            emptied = self.infer(self.network, narrowed, [cell])
            if self.traced:
                yield self._step("assign", cell, digit, narrowed)
            before = self.found
            if emptied is None and self.nogoods.narrow(narrowed.copy()) is None:
                yield from self.search(others, narrowed)
            self.digits[cell] = None
            if not seen and self.found > before:
                return  # one way to fill in the hidden variables is enough
            self.work["backtracks"] += 1
            if self.traced:
                yield self._step("undo", cell, digit, domains)

    def valid(self, cell: int, domains: list[int]) -> list[int]:
        """The digits of the cell's domain that break no rule with the digits so far, rising."""
        if self.infer is not no_inference:
            return list(digits_of(domains[cell]))  # the inference has removed the others
        return self._fitting(cell, domains)

    def _fitting(self, cell: int, domains: list[int]) -> list[int]:
        taken = set(map(self.digits.__getitem__, self.network.peers[cell]))
        return [
            d
            for d in digits_of(domains[cell])
            if d not in taken and self._completes(cell, d, domains)
        ]

    def _completes(self, cell: int, digit: int, domains: list[int]) -> bool:
        """Whether the digit keeps every variant constraint of which this is the last blank."""
        for index in self.network.others_of[cell]:
            if all(
                self.digits[other] is not None or other == cell
                for other in self.network.others[index].variables
            ):
                if self.network.losses(index, [*domains[:cell], 1 << digit, *domains[cell + 1 :]]):
                    return False
        return True

    def _start(self) -> Iterator[SearchStep]:
        allow_depth(len(self.digits))
        domains = list(self.problem.domains)
        given = [cell for cell, digit in enumerate(self.digits) if digit is not None]
        self.network.unroll(self.deadline)
        if all(domains) and all(self._fitting(cell, domains) for cell in given):
            if self.infer(self.network, domains, given) is None:
                blanks = [cell for cell, digit in enumerate(self.digits) if digit is None]
                yield from self.search(blanks, domains)

    def _step(self, kind: str, cell: int | None, digit: int, domains: list[int]) -> SearchStep:
        board, answers = self.puzzle.board, self.problem.answers
        place = None if cell is None else self.problem.names[cell]
        grid = Grid.of_values(board, self.digits[:answers])
        masks = domains[:answers]
        for blank in range(answers):  # an inference may be absent, or may have stopped early
            if self.digits[blank] is None:
                masks[blank] = mask_of(self._fitting(blank, domains))
        return SearchStep(kind, place, digit, grid, Domains.of_masks(self.puzzle, masks))

    def next_grid(self) -> Grid | None:
        self.deadline.check()
        return next((step.grid for step in self.steps), None)

    def block_parts(self, grid: Grid, parts: Sequence[tuple[int, ...]]) -> None:
        self.block(grid)
        self.nogoods.add(grid, parts)

    def stats(self) -> Counter[str]:
        return self.work.copy()


def trace(
    puzzle: PuzzleLike, order: str = "fewest", inference: str = "ac3"
) -> Iterator[SearchStep]:
    """Each step of the textbook search as it happens, up to the first solution."""
    puzzle = to_puzzle(puzzle)
    order, inference = order or "fewest", inference or "ac3"
    require_choice("order", order, ORDERS)
    require_choice("inference", inference, INFERENCES)

    def steps() -> Iterator[SearchStep]:
        for step in TextbookSearch(puzzle, NEVER, order, inference, traced=True).steps:
            if step.kind == "solution":
                verified(puzzle, step.grid)
                yield step
                return
            if not isinstance(step.cell, Hidden):
                yield step

    return steps()
