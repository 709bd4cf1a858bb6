"""What `check_encoding` tries: a user's clauses, or each kind of method at each size."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, combinations, compress, count, islice, product
from numbers import Integral
from random import Random
from typing import Any

from satdoku.deadline import Deadline
from satdoku.encodings.cnf.builder import Builder
from satdoku.encodings.cnf.constraints import Target, Writer
from satdoku.encodings.cnf.formula import Clause
from satdoku.encodings.cnf.options import CnfOptions
from satdoku.errors import OptionError, OutOfTime
from satdoku.model.board import Board
from satdoku.model.cell import Cell, mask_of
from satdoku.model.puzzle import Puzzle
from satdoku.problem.graph import components
from satdoku.problem.implied import IMPLIED
from satdoku.problem.problem import Constraint, Distinct, Partners, Piece, Problem, Total
from satdoku.rules import Cage
from satdoku.solvers.solving import solutions
from satdoku.study.checking.specification import Case, Input, Row, boolean, exactly_one
from satdoku.user_code import Raised

MOST_ROWS = 2**18  # ways to fill the inputs
MOST_VARIABLES = 1_000_000
MOST_PAIRS = 5_000_000  # of literals that share a clause, which the proof of a level spells out
FIRST = 101  # a method that numbers variables itself starts lower, and so is found out

Cases = Iterator[tuple[str, Callable[[str], Case | None]]]  # each name, and how to make its case


def called(who: str, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except (OptionError, OutOfTime):
        raise
    except Exception as error:
        raise Raised(f"{who} raises {error!r:.200}") from error


def _is_literal(x: Any) -> bool:
    return isinstance(x, Integral) and not isinstance(x, bool) and 0 < abs(int(x)) <= MOST_VARIABLES


def _is_list(items: Any) -> bool:
    return isinstance(items, Iterable) and not isinstance(items, str | bytes)


class _Clauses(Target):
    """It takes clauses from a user, and refuses what is no clause, and too many."""

    def __init__(self, cells: Sequence[Input] = (), top: int = FIRST - 1) -> None:
        self.cells, self.clauses, self.pairs = cells, list[Clause](), 0
        self.own = {abs(x) for cell in cells for x in cell.values()}
        self._numbers = count(max([top, *self.own]) + 1)

    def literal(self, variable: int, value: int, /) -> int:
        return self.cells[variable][value]

    def variable(self) -> int:
        new = next(self._numbers)
        self.own.add(new)
        return new

    def add(self, clause: Any, /) -> None:
        literals = list(islice(clause, MOST_VARIABLES)) if _is_list(clause) else [0]
        if not all(map(_is_literal, literals)):
            raise OptionError(
                f"a clause is a list of literals, from 1 to {MOST_VARIABLES:,} or minus that, "
                f"not {literals if _is_list(clause) else clause!r:.40}"
            )
        self.pairs += len(literals) ** 2 or 1
        if self.pairs > MOST_PAIRS:
            raise OptionError(
                f"the clauses are too many or too long: their squared lengths pass {MOST_PAIRS:,}"
            )
        self.clauses.append(list(map(int, literals)))

    def add_all(self, clauses: Any) -> None:
        if not _is_list(clauses):
            raise OptionError(f"expected clauses, not {clauses!r:.40}")
        for clause in clauses:
            self.add(clause)

    def of_method(self) -> list[Clause]:
        for clause in self.clauses:
            if strange := [abs(x) for x in clause if abs(x) not in self.own]:
                raise OptionError(
                    f"the clause {clause!r:.60} has the variable {strange[0]}, "
                    "which was neither given nor made by new()"
                )
        return [*self.clauses, *exactly_one(self.cells)]


def _all_rows(cells: Sequence[Iterable[Any]]) -> Iterator[Row]:
    values = list(map(list, cells))
    if math.prod(map(len, values)) > MOST_ROWS:
        raise OptionError(
            f"{len(cells)} inputs have over {MOST_ROWS:,} assignments, which is the limit "
            "(18 Booleans, or 5 cells of 9 digits)"
        )
    return product(*values)


def given_case(clauses: Any, inputs: Any, holds: Any, deadline: Deadline) -> Case:
    if not _is_list(inputs) or isinstance(inputs, Mapping):
        raise OptionError(f"inputs is a list of variables, not {inputs!r:.40}")
    if not callable(holds):
        raise OptionError(f"holds is a function of a tuple of the inputs, not {holds!r:.40}")
    cells, names, seen = list[Input](), list[str](), set[int]()
    for item in inputs:
        is_cell = isinstance(item, Mapping)
        for x in item.values() if is_cell else [item]:
            if not _is_literal(x):
                raise OptionError(
                    f"an input is a literal, or a dict from values to literals, not {item!r:.40}"
                )
            if abs(x) in seen:
                raise OptionError(f"the variable {abs(x)} is among the inputs twice")
            seen.add(abs(x))
        cells.append({v: int(x) for v, x in item.items()} if is_cell else boolean(int(item)))
        names.append(f"cell {len(cells)}" if is_cell else f"x{item}".replace("x-", "-x"))
    rows, tried, target = [], _all_rows(cells), _Clauses()
    target.add_all(getattr(clauses, "clauses", clauses))
    for row in deadline.watching(tried):
        answer = called(f"on {row}, holds", holds, row)
        if _is_list(answer) or answer not in (False, True):
            raise OptionError(f"on {row}, holds gives {answer!r:.40}, and not True or False")
        if answer:
            rows.append(row)
    width = 1 if len(seen) > len(cells) else 9
    return Case("", [*target.clauses, *exactly_one(cells)], cells, rows, names, width)


def at_most_case(name: str, clauses: list[Clause], literals: Sequence[int], most: int) -> Case:
    """Its rows are listed outright, so it may have many more than 18 literals."""
    chosen = chain(*(combinations(literals, k) for k in range(most + 1)))
    rows = [tuple(x in true for x in literals) for true in chosen]
    names = [f"x{x}".replace("x-", "-x") for x in literals]
    return Case(name, clauses, list(map(boolean, literals)), rows, names, 9)


def _many(size: int, noun: str) -> str:
    return f"{size} {noun}" if size == 1 else f"{size} {noun}s"


def amo_cases(size: int, options: CnfOptions, deadline: Deadline) -> Cases:
    def make(literals: list[int], name: str) -> Case:
        target = _Clauses(list(map(boolean, literals)), top=0)
        target.add_all(options.at_most_one()(list(literals), target.variable))
        return at_most_case(name, target.of_method(), literals, 1)

    yield _many(size, "literal"), partial(make, list(range(1, size + 1)))
    if size:
        mixed = [(-1) ** (i + 1) * 3 * (size - i) for i in range(size)]
        yield f"{_many(size, 'literal')}, with gaps and signs", partial(make, mixed)


def _written(
    values: Sequence[Sequence[int]],
    constraints: Sequence[Constraint],
    holds: Callable[[Row], bool],
    options: CnfOptions,
    deadline: Deadline,
    name: str,
) -> Case | None:
    """The constraints as any formula gets them; None if the method leaves them to another."""
    new = count(FIRST).__next__
    cells = [boolean(new()) if own == (0, 1) else {v: new() for v in own} for own in values]
    everything = list(_all_rows(cells))
    last, target, masks = constraints[-1], _Clauses(cells), tuple(map(mask_of, values))
    places = tuple(Cell(0, i) for i in range(len(cells)))
    problem = Problem(places, masks, masks, tuple(constraints), len(cells), len(cells))
    writer = Writer(target, problem, masks, deadline, options)
    for constraint in constraints:
        writer.write(constraint)
    if writer.notes:
        return None
    names = [f"cell {i + 1}" for i in range(len(cells))]
    case = Case(name, target.of_method(), cells, list(filter(holds, everything)), names)
    if isinstance(last, Total):
        totals = {row: _total(last, row) for row in everything}
        case.bounds = (
            [row for row, total in totals.items() if total >= last.low],
            [row for row, total in totals.items() if total <= last.high],
        )
    if isinstance(last, Piece):
        case.width = _side(len(cells))
    for cuts in writer.later:
        shapes = (set(compress(cuts.members.values(), row)) for row in everything)
        case.later = [clause for true in shapes for clause in cuts.broken_by(true, target.variable)]
    return case


def _total(total: Total, row: Row) -> int:
    return sum(total.worth(place, value) for place, value in enumerate(row))


def sum_cases(size: int, options: CnfOptions, deadline: Deadline) -> Cases:
    cells, digits = tuple(range(size)), range(1, 10)
    plain = Total(cells, IMPLIED, (1,) * size, 0, 0)

    def make(values: range, total: Total, name: str) -> Case | None:
        def holds(row: Row) -> bool:
            has_repeat = total.distinct and len(set(row)) < size
            return total.low <= _total(total, row) <= total.high and not has_repeat

        differ = [Distinct(cells, IMPLIED, 0)] if total.distinct else []
        return _written([values] * size, [*differ, total], holds, options, deadline, name)

    weights = (2, -3, 1, 5, -1)[:size]
    sums = [("", plain._replace(low=x, high=x)) for x in range(size, 3 * size + 2)]
    sums += [
        ("", plain._replace(low=0, high=2 * size)),
        ("", plain._replace(low=2 * size, high=4 * size)),
        (f" with weights {list(weights)}", plain._replace(weights=weights, low=-1, high=2 * size)),
        (", counting the 2s", plain._replace(counted=1 << 2, low=size // 2, high=size // 2)),
    ]
    for how, total in sums:
        span = total.low if total.low == total.high else f"{total.low} to {total.high}"
        yield f"{_many(size, 'cell')} of 1-3{how}, total {span}", partial(make, digits[:3], total)
    if size:
        cage = plain._replace(low=5 * size, high=5 * size, distinct=True)
        yield f"a cage of {_many(size, 'cell')}, total {5 * size}", partial(make, digits, cage)


def table_cases(size: int, options: CnfOptions, deadline: Deadline) -> Cases:
    values, random = range(1, size + 1), Random(size)
    pairs, far = list(product(values, repeat=2)), size // 2 + 1
    tables: dict[str, list[tuple[int, ...]]] = {
        "no pair": [],
        "every pair": pairs,
        "equal": [(a, b) for a, b in pairs if a == b],
        "different": [(a, b) for a, b in pairs if a != b],
        "rising": [(a, b) for a, b in pairs if a < b],
        f"at least {far} apart": [(a, b) for a, b in pairs if abs(a - b) >= far],
        "pairs at random": random.sample(pairs, len(pairs) // 2),
    }
    for words, allowed in tables.items():
        supports = tuple(mask_of(b for a, b in allowed if a == v) for v in range(size + 1))
        pair, holds = Partners((0, 1), IMPLIED, supports), set(allowed).__contains__
        make = partial(_written, [values] * 2, [pair], holds, options, deadline)
        yield f"two cells of {_many(size, 'value')}, {words}", make


def _side(size: int) -> int:
    return math.ceil(math.sqrt(size)) or 1


def shape_cases(size: int, options: CnfOptions, deadline: Deadline) -> Cases:
    cells = tuple(range(size))
    at = [divmod(cell, _side(size)) for cell in cells]
    near = tuple(tuple(b for b in cells if math.dist(at[a], at[b]) == 1) for a in cells)

    def holds(row: Row) -> bool:
        return len(components(near, compress(cells, row))) < 2

    piece = Piece(cells, IMPLIED, 1 << 1, near, 0, size)
    make = partial(_written, [(0, 1)] * size, [piece], holds, options, deadline)
    yield f"a shape on {_many(size, 'cell')}, in rows of {_side(size)}", make


def board_cases(size: int, options: CnfOptions, deadline: Deadline) -> Cases:
    def make(puzzle: Puzzle, name: str) -> Case:
        builder = Builder(puzzle, options, deadline)
        options.encoder()(builder)
        formula = builder.finish()
        builder.family("channel")
        cells = [builder.literals(cell) for cell in builder.cells]
        target = _Clauses(top=0)
        target.own.update(range(1, formula.top + 1))
        target.add_all(formula.clauses)
        grids = solutions(puzzle, "backtrack") if size == 4 else ()
        rows, names = [tuple(grid.digits) for grid in grids], [*map(str, puzzle.board.cells)]
        return Case(name, target.of_method(), cells, rows, names, size, formula=formula)

    yield f"the empty {size}x{size}", partial(make, Puzzle(Board(size)))
    if size == 4:
        caged = Puzzle(Board(4), [Cage((Cell(1, 1), Cell(2, 2)))])
        yield "a 4x4 in which r2c2 and r3c3 differ", partial(make, caged)
