"""Constraints that follow from the rules together. They speed up every backend.

They mix rules, so diagnosis, explanations and proofs run without them.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import combinations
from operator import and_, or_
from typing import TypeGuard

from satdoku.deadline import Deadline
from satdoku.model.board import Board
from satdoku.model.cell import Cell, digits_of, mask_of
from satdoku.model.grid import Grid
from satdoku.model.primitives import Automaton
from satdoku.model.rule import Rule
from satdoku.problem.graph import Unroller
from satdoku.problem.problem import (
    Choice,
    Constraint,
    Distinct,
    Partners,
    Paths,
    Piece,
    Problem,
    Total,
)

MOST_CELLS = 5  # in an implied sum, unless they all differ
SMALL_PIECE = 16  # cells; smaller pieces are many, and their size keeps them apart

Terms = dict[int, int]  # a weight for each variable
Groups = tuple[tuple[tuple[int, ...], int], ...]  # variables, and a mask of the values they need
Block = tuple[int, int, int]  # a bit per cell, the size of one of its houses, and its total


class Implied(Rule):
    """Only a label: what carries it follows from the other rules."""

    def holds(self, grid: Grid) -> bool:
        return True

    def lower(self, board: Board) -> tuple[()]:
        return ()

    def __reduce__(self) -> str:
        return "IMPLIED"


IMPLIED = Implied()


def _minus(terms: Terms, other: Terms, times: int) -> Terms:
    result = terms | {v: terms.get(v, 0) - times * weight for v, weight in other.items()}
    return {v: weight for v, weight in result.items() if weight}


def _shortened(known: Total, houses: list[tuple[Terms, int]]) -> Total:
    """Take whole houses, whose total is known, out of a long sum while that shortens it."""
    if not houses or len(known.variables) <= len(houses[0][0]):
        return known
    terms, taken = dict(zip(known.variables, known.weights, strict=True)), 0

    def saving(option: tuple[Terms, int, int]) -> int:
        """The terms that cancel, less those that come in."""
        weights = [*map(terms.get, option[0])]
        return weights.count(option[1]) - weights.count(None)

    while len(terms) > len(houses[0][0]):
        best = max([(house, w, total) for house, total in houses for w in (1, -1)], key=saving)
        if not 0 < saving(best) < len(terms):
            break
        terms, taken = _minus(terms, *best[:2]), taken + best[1] * best[2]
    return Total(
        tuple(terms), known.rule, (*terms.values(),), known.low - taken, known.high - taken
    )


def _bits(board: Board, cells: Collection[Cell]) -> int:
    return mask_of(board.indices(cells))


@lru_cache(maxsize=32)
def blocks_of(board: Board) -> list[list[int]]:
    """Runs of rows, runs of columns, and up to three boxes that touch; each as a bit per cell."""
    blocks = []
    for lines in board.rows, board.columns:
        masks = [_bits(board, line) for line in lines if line]
        blocks += [masks[a:b] for a, b in combinations(range(len(masks) + 1), 2)]
    boxes = [_bits(board, box) for box in board.boxes]
    box_of = {cell: box for box, cells in zip(boxes, board.boxes, strict=True) for cell in cells}
    touching = set()
    for (row, column), box in box_of.items():
        for near in Cell(row + 1, column), Cell(row, column + 1):
            touching |= {(box, box_of.get(near)), (box_of.get(near), box)}
    for count in range(1, 4 if len(boxes) <= 9 else 2):
        for some in combinations(boxes, count):
            if len(touching.intersection(combinations(some, 2))) >= count - 1:
                blocks.append(list(some))
    return blocks


@lru_cache(maxsize=32)
def _houses(groups: Groups) -> list[tuple[Terms, int]]:
    """Each with its total."""
    return [
        (dict.fromkeys(cells, 1), sum(digits_of(needs))) for cells, needs in dict(groups).items()
    ]


@lru_cache(maxsize=32)
def _blocks(board: Board, groups: Groups) -> list[Block]:
    """Those of `blocks_of` whose total is known."""
    totals = {mask_of(house): total for house, total in _houses(groups)}
    return [
        (sum(houses), houses[0].bit_count(), sum(map(totals.__getitem__, houses)))
        for houses in filter(set(totals).issuperset, blocks_of(board))
    ]


def _innies_and_outies(
    blocks: list[Block], sums: list[Total], apart: Sequence[int], deadline: Deadline
) -> Iterator[Total]:
    """A block's total, less the sums that lie in it wholly, mostly, or at all.

    Each set of variables comes once, and none that a sum already has.
    """
    masks = [(mask_of(known.variables), len(known.variables), known.low) for known in sums]
    seen, covered = {mask for mask, _, _ in masks}, reduce(or_, [mask for mask, _, _ in masks])
    for block, most, whole in blocks:
        if (block & ~covered).bit_count() >= most:
            continue
        deadline.check()
        wholly = mostly = at_all = 0  # the cells of the sums taken, which must not overlap
        rest_wholly = rest_mostly = rest_at_all = whole
        for mask, size, low in masks:
            if inside := block & mask:
                if not at_all & mask:
                    at_all, rest_at_all = at_all | mask, rest_at_all - low
                if not mostly & mask and 2 * inside.bit_count() >= size:
                    mostly, rest_mostly = mostly | mask, rest_mostly - low
                if inside == mask and not wholly & mask:
                    wholly, rest_wholly = wholly | mask, rest_wholly - low
        for used, total in (wholly, rest_wholly), (mostly, rest_mostly), (at_all, rest_at_all):
            left = block ^ used
            if used and 0 < left.bit_count() < most and left not in seen:
                seen.add(left)
                variables = digits_of(left)
                differ = _all_differ(variables, apart)
                if differ or len(variables) <= MOST_CELLS:
                    sign = 1 if block >> variables[0] & 1 else -1
                    weights = tuple([sign if block >> v & 1 else -sign for v in variables])
                    yield Total(variables, IMPLIED, weights, sign * total, sign * total, differ)


def differing(problem: Problem) -> Sequence[int]:
    """For each variable, a mask of itself and of those that cannot have its value."""
    groups = [
        c.variables
        for c in problem.constraints
        if type(c) is Distinct or (type(c) is Partners and _never_equal(c.supports))
    ]
    return _apart(tuple(groups), len(problem.names))


@lru_cache(maxsize=4)  # the compiled search asks again, after sums have been added
def _apart(groups: tuple[tuple[int, ...], ...], count: int) -> tuple[int, ...]:
    apart = [1 << variable for variable in range(count)]
    for group in groups:
        members = mask_of(group)
        for variable in group:
            apart[variable] |= members
    return tuple(apart)


@lru_cache(maxsize=256)
def _never_equal(supports: tuple[int, ...]) -> bool:
    return not any(mask >> value & 1 for value, mask in enumerate(supports))


def _outline(cells: list[Cell]) -> list[Cell]:
    """The rim in order, if the cells fill a rectangle of at least 2x2."""
    first, last = min(cells), max(cells)
    down, across = last.row - first.row, last.column - first.column
    box = {first.moved(r, c) for r in range(down + 1) for c in range(across + 1)}
    if box != set(cells) or not down or not across:
        return []
    upper = [first.moved(0, c) for c in range(across)]
    upper += [first.moved(r, across) for r in range(down)]
    return upper + [last.moved(first.row - cell.row, first.column - cell.column) for cell in upper]


def _no_turns(a: int, b: int) -> Automaton:
    """No A B A B and no B A B A. The state is the last piece seen, and how many turns there were."""

    def step(state: tuple[int, int], value: int) -> tuple[int, int] | None:
        last, turns = state
        for piece in a, b:
            if piece >> value & 1 and piece != last:
                return (piece, turns + 1) if turns < 3 else None
        return state

    return Automaton((), (0, 0), step)


def crossings(problem: Problem, deadline: Deadline) -> Iterator[Paths]:
    """Two connected pieces cannot cross: around each 2x2 square, and the rim, they take no turns."""
    pieces = [c for c in problem.constraints if isinstance(c, Piece) and c.most > SMALL_PIECE]
    unroller = Unroller(problem.ranges, deadline)
    for a, b in combinations(pieces, 2):
        if a.variables != b.variables or a.members & b.members:
            continue
        named = ((problem.names[variable], variable) for variable in a.variables)
        at = {name: variable for name, variable in named if isinstance(name, Cell)}
        squares = [[c, c.moved(0, 1), c.moved(1, 1), c.moved(1, 0)] for c in at]
        fold = _no_turns(a.members, b.members)
        for ring in filter(None, [*squares, _outline(list(at))]):
            if all(cell in at for cell in ring):
                variables = tuple(map(at.__getitem__, ring))
                yield Paths(variables, IMPLIED, unroller.graph(variables, IMPLIED, fold))


def strengthened(problem: Problem, board: Board, deadline: Deadline) -> Problem:
    """A problem with the same solutions, and stronger propagation."""
    if more := list(crossings(problem, deadline)):
        problem = problem.with_constraints([*problem.constraints, *more])
    sums = [c for c in problem.constraints if type(c) is Total and not c.counted]
    if not sums and Choice not in map(type, problem.constraints):
        return problem
    full = tuple([(g.variables, g.needs) for g in problem.distinct if g.needs])
    houses = _houses(full)
    apart, result = differing(problem), list(problem.constraints)
    for place, c in enumerate(result):
        if isinstance(c, (Total, Choice)):
            deadline.check()
            result[place] = _marked(_shortened(c, houses) if _is_sum(c) else c, apart)
    if plain := [known for known in sums if known.low == known.high and set(known.weights) == {1}]:
        result += _innies_and_outies(_blocks(board, full), plain, apart, deadline)
    return problem.with_constraints(result)


def _is_sum(c: Constraint) -> TypeGuard[Total]:
    return isinstance(c, Total) and not c.counted


def _all_differ(variables: Sequence[int], apart: Sequence[int]) -> bool:
    return not mask_of(variables) & ~reduce(and_, map(apart.__getitem__, variables), -1)


def _marked(c: Constraint, apart: Sequence[int]) -> Constraint:
    """A sum says whether its variables differ, inside a choice too."""
    if isinstance(c, Choice):
        branches = (tuple(_marked(part, apart) for part in branch) for branch in c.branches)
        return c._replace(branches=tuple(branches))
    if _is_sum(c) and not c.distinct and _all_differ(c.variables, apart):
        return c._replace(distinct=True)
    return c


def with_full_groups(problem: Problem) -> Problem:
    """Where candidates leave a group no value to spare, it needs them all."""
    result = list(problem.constraints)
    for place, c in enumerate(result):
        if isinstance(c, Distinct) and not c.needs and len(c.variables) > 2:
            values = reduce(or_, [problem.domains[variable] for variable in c.variables])
            if values.bit_count() == len(c.variables):
                result[place] = c._replace(needs=values)
    return problem.with_constraints(result)
