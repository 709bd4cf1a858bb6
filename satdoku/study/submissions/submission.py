"""A formula as it is handed in, with all that the caller or the formula itself knows of it."""

import operator
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import Deadline
from satdoku.encodings.cnf.formula import Clause, Formula
from satdoku.encodings.exchange.dimacs import read_dimacs
from satdoku.encodings.exchange.header import read_header
from satdoku.errors import InputError, OptionError
from satdoku.files.reading import lines_of, opened
from satdoku.model.board import Board, check_size, to_box
from satdoku.model.puzzle import Puzzle
from satdoku.problem.numbering import NUMBERINGS, named
from satdoku.study.submissions.readings import (
    CODES,
    Literals,
    Numbering,
    Told,
    code_text,
    codes_for,
    parse_code,
    parse_expression,
)

Source = Formula | Iterable[Iterable[int]] | str | os.PathLike[str]

NOT_AUDITABLE = (
    "an audit takes a square board with the digits 1 to N, no holes and no layers. "
    "Without --puzzle it also needs rectangular boxes"
)


def checked_told(
    size: int | None,
    numbering: Numbering | None,
    box: tuple[int, int] | str | None,
    puzzle: PuzzleLike | None,
) -> Told:
    if size is not None:
        check_size(size)
    if isinstance(numbering, str):
        if numbering not in NUMBERINGS:
            parse_expression(numbering)
    elif numbering is not None and not callable(numbering):
        raise OptionError(f"a numbering is a name, a formula or a function, not {numbering!r:.40}")
    shape = None if box is None else to_box(box)
    if puzzle is None:
        board = Board(size or shape[0] * shape[1], shape) if shape else None
        return Told(board.size if board else size, numbering, board)
    puzzle = to_puzzle(puzzle)
    if not puzzle.board.is_classic:
        raise InputError(NOT_AUDITABLE)
    if size not in (None, puzzle.size) or shape not in (None, puzzle.board.box):
        raise OptionError("the size or the box that was asked for is not the puzzle's")
    return Told(puzzle.size, numbering, puzzle.board, puzzle)


def with_literals(told: Told, encoding: str, literals: Literals | None) -> Told:
    if encoding not in ("direct", *CODES):
        raise OptionError(f"an audit's encoding is direct, log or order, not {encoding!r:.40}")
    if literals is None:
        return told._replace(literals=encoding if encoding in CODES else None)
    if encoding in CODES:
        raise OptionError("give the encoding or the literals, not both")
    if callable(literals):
        if told.numbering:
            raise OptionError("a function for the literals takes the place of a numbering")
        return told._replace(literals=literals)
    size = len(parse_code(str(literals)))
    if told.size not in (None, size):
        raise OptionError(f"the literals are for {size} digits, and the board has {told.size}")
    return told._replace(size=size, literals=str(literals))


class Submission(NamedTuple):
    """If satdoku wrote the formula, `origin` is its puzzle and `numbering` or `literals`
    may be known."""

    clauses: list[Clause]
    lines: Sequence[int] = ()
    warnings: Sequence[str] = ()
    origin: Puzzle | None = None
    numbering: str | None = None
    is_reduced: bool = False
    literals: Literals | None = None

    def completed(self, told: Told) -> Told:
        """What the caller says, with what the formula says where the caller is silent."""
        origin, puzzle = self.origin, told.puzzle
        if origin is None:
            return told
        if not origin.board.is_classic or not (puzzle or origin.board.box):
            raise InputError(NOT_AUDITABLE)
        if told.size not in (None, origin.size):
            return told
        if told.ignore_givens and self.is_reduced and not puzzle:  # its givens are in no clause
            puzzle = Puzzle(origin.board, givens=origin.givens)
        told = told._replace(size=origin.size, board=told.board or origin.board, puzzle=puzzle)
        if told.literals:
            return told
        return told._replace(numbering=told.numbering or self.numbering, literals=self.literals)


def _looked_up(cubes: Sequence[Mapping[int, Sequence[int]]], size: int) -> Literals:
    return lambda row, column, digit: cubes[row * size + column][digit]


def read_submission(source: Iterable[str], deadline: Deadline) -> Submission:
    lines = list(deadline.watching(source))
    header, dimacs = read_header(lines), read_dimacs(lines, deadline)
    if header is None:
        return Submission(*dimacs)
    size, options = header.puzzle.size, header.options
    found = Submission(*dimacs, header.puzzle, options["numbering"], options["reduce"])
    if options["encoding"] in CODES:
        return found._replace(literals=code_text(next(codes_for(options["encoding"], size))[0]))
    if options["encoding"] != "custom":
        return found
    # A user's own encoding may give the cells other variables than the header names.
    rows = (entry for entry in header.legend if not isinstance(entry, str))
    cubes = [{digit: cube for digit, *cube in entry} for entry in rows]
    is_coded = not found.is_reduced and any(len(x) > 1 for cell in cubes for x in cell.values())
    return found._replace(numbering=None, literals=_looked_up(cubes, size) if is_coded else None)


def _integers(clauses: Iterable[Iterable[int]], deadline: Deadline) -> list[Clause]:
    result = []
    try:
        for clause in deadline.watching(clauses):
            result.append(list(map(operator.index, clause)))
            if 0 in result[-1]:
                raise InputError(f"clause {len(result)} holds 0, which is not a literal")
    except TypeError:
        raise InputError(f"clause {len(result) + 1} is not a list of integers") from None
    return result


def _of_formula(formula: Formula, told: Told, deadline: Deadline) -> Submission:
    size, clauses = formula.puzzle.size, _integers(formula.clauses, deadline)
    if told.size not in (None, size):
        raise OptionError(f"this formula has size {size}")
    found = Submission(clauses, origin=formula.puzzle, is_reduced=bool(formula.settled))
    cubes = [cube for row in formula.cubes for cube in row.values()]
    for name, affine in named(size).items():
        if cubes == [(x,) for x in affine.table(size)]:
            if told.numbering in NUMBERINGS and told.numbering != name:
                raise OptionError(f"this formula has size {size} and the {name} numbering")
            return found._replace(numbering=name)
    return found._replace(literals=_looked_up(formula.cubes, size))


def _lines(path: str | os.PathLike[str]) -> Iterator[str]:
    """As a generator, so that `opened` does not take `OutOfTime` for a fault of the file."""
    with opened(path) as stream:
        yield from lines_of(stream)


def to_submission(source: Source, told: Told, deadline: Deadline) -> Submission:
    if isinstance(source, Formula):
        return _of_formula(source, told, deadline)
    if isinstance(source, str) and "\n" in source:
        return read_submission(source.splitlines(), deadline)
    if isinstance(source, str | os.PathLike):
        return read_submission(_lines(source), deadline)
    return Submission(_integers(getattr(source, "clauses", source), deadline))
