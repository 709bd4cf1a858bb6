"""The comment that lets a solver's answer be decoded without any options.

Its legend says which variables mean that a cell holds a value.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from satdoku.encodings.cnf.formula import Formula, model_grid
from satdoku.encodings.cnf.options import CnfOptions
from satdoku.encodings.cnf.presets import preset
from satdoku.encodings.cpsat import CpSatModel
from satdoku.encodings.exchange.linear import columns_of
from satdoku.encodings.ilp import IntegerProgram
from satdoku.errors import InputError, OptionError, PuzzleError, SolverError
from satdoku.model.board import Board
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.problem.objective import objective_if_any
from satdoku.problem.problem import Objective
from satdoku.rules.data.puzzles import from_data, to_data

#: For each of `board.variables`, a row per value that is open: the value, then the literals that
#: together mean it. A value with no literals is certain. In place of the rows there may be the name
#: of an integer variable that holds the value.
Legend = Sequence[list[list[int]] | str]


def legend_of_formula(formula: Formula) -> Legend:
    return [[[value, *cube] for value, cube in cubes.items()] for cubes in formula.open_cubes()]


def _of_choices(choices: Iterable[dict[int, int]], board: Board, first: int) -> Legend:
    """From a variable per value, where 0 is the constant true. Answers call variable 0 `first`."""
    own = zip(choices, board.variables, strict=False)
    return [[[value, x + first] if x else [value] for value, x in row.items()] for row, _ in own]


def legend_of_cpsat(model: CpSatModel) -> Legend:
    if not model.integers:
        return _of_choices(model.choices, model.puzzle.board, 1)
    return [f"x{x + 1}" for x in model.integers]


def legend_of_program(program: IntegerProgram) -> Legend:
    if not program.integers:
        return _of_choices(program.choices, program.puzzle.board, 0)
    cells = zip(program.integers, program.puzzle.domains(), strict=True)
    return [f"x{x}" if x else [[given.bit_length() - 1]] for x, given in cells]


def _legend_of_version_1(puzzle: Puzzle, options: Mapping[str, Any]) -> Legend:
    """Such a header has none, but its options say how the variables are numbered."""
    reduce, numbering = options["reduce"], options["numbering"]
    if options["format"] == "cpsat":
        return legend_of_cpsat(CpSatModel(puzzle))
    if options["format"] != "dimacs":
        return legend_of_program(IntegerProgram(puzzle, reduce, numbering))
    encoding = preset("minimal" if options["encoding"] == "custom" else options["encoding"])
    variables_only = CnfOptions(
        encoding=encoding, amo=lambda literals, new: (), reduce=reduce, numbering=numbering
    )
    return legend_of_formula(variables_only.build(puzzle))


def _is_legend(legend: Any, board: Board) -> bool:
    return len(legend) == len(board.variables) and all(
        row and all(type(number) is int for number in row) and row[0] in board.values_of(cell)
        for cell, rows in zip(board.variables, legend, strict=True)
        if not isinstance(rows, str)
        for row in rows
    )


_WIDTH = 72  # LP and MPS readers have short line buffers, even for comments
_START = re.compile(r"[c*\\#;%] satdoku-formula (\S+)\s*")
_FIRST = dict(puzzle=dict, format=str, encoding=str, amo=str, reduce=bool, numbering=str)
_LATER = dict(sums=str, tables=str, connectivity=str, model=str, legend=list)
_TYPES = {"1": _FIRST, "2": {**_FIRST, **_LATER}}  # of each version's fields


class Header(NamedTuple):
    """`options` has all its fields. `columns` is read from the rest of an LP or MPS file."""

    puzzle: Puzzle
    legend: Legend
    options: Mapping[str, Any] = {}
    objective: Objective | None = None
    columns: tuple[str, ...] = ()

    def _by_name(self, values: dict[str, int]) -> dict[str, int]:
        """GLPK may give numbers for names, and CBC leaves out the zeros."""
        if "column 1" not in values:
            return dict.fromkeys(self.columns, 0) | values
        if len(values) != len(self.columns):
            raise InputError(
                f"the answer has {len(values)} columns and the formula {len(self.columns)}, "
                "so it answers another file"
            )
        return dict(zip(self.columns, values.values(), strict=True))

    def grid(self, values: dict[str, int]) -> Grid:
        """What a solution of a `SolverAnswer` stands for. It is not yet checked."""
        board, values, held = self.puzzle.board, self._by_name(values), []
        legend = self.legend or _legend_of_version_1(self.puzzle, self.options)

        def is_true(literal: int) -> bool:
            return (values.get(f"x{abs(literal)}") == 1) == (literal > 0)

        for cell, entry in zip(board.variables, legend, strict=True):
            if not isinstance(entry, str):
                held.append([value for value, *cube in entry if all(map(is_true, cube))])
            elif entry not in values:
                raise SolverError(f"the answer has no value for {cell}")
            elif values[entry] not in board.values_of(cell):
                raise SolverError(f"the model breaks the rules: it gives {cell} {values[entry]}")
            else:
                held.append([values[entry]])
        return model_grid(board, held)


def header_lines(puzzle: Puzzle, options: dict[str, object], legend: Legend) -> Iterator[str]:
    data = {"puzzle": to_data(puzzle), **options, "legend": legend}
    text = json.dumps(data, separators=(",", ":")).replace(" ", r"\u0020")
    yield "satdoku-formula 2"
    yield from (f"| {text[i : i + _WIDTH]}" for i in range(0, len(text), _WIDTH))


def read_header(lines: Iterable[str]) -> Header | None:
    """The header at the top of a file, if it has one."""
    rest = iter(lines)
    start = next(filter(None, map(_START.fullmatch, islice(rest, 50))), None)
    if start is None:
        return None
    if start[1] not in _TYPES:
        raise InputError(f"the header has version {start[1]:.20}; this satdoku reads 1 and 2")
    parts = []
    for line in filter(str.strip, rest):
        if line[1:4] != " | ":
            break
        parts.append(line[4:].strip())
    try:
        data = json.loads("".join(parts))
        stated = data.pop("maximize", None), data.pop("minimize", None)
        puzzle, legend = from_data(data["puzzle"]), data.get("legend", ())
        if {name: type(value) for name, value in data.items()} != _TYPES[start[1]]:
            raise TypeError
        if "legend" in data and not _is_legend(legend, puzzle.board):
            raise TypeError
        objective = objective_if_any(puzzle.board, *stated)
    except (InputError, OptionError, PuzzleError) as error:
        raise InputError(f"in the header's puzzle: {error}") from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InputError(
            f"the satdoku header is damaged, or is not of version {start[1]}"
        ) from None
    columns = columns_of(rest) if data["format"] in ("lp", "mps") else ()
    return Header(puzzle, legend, data, objective, columns)
