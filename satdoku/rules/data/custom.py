"""Primitives as plain data: a user's rule, with its hidden variables and layers, or a model."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from satdoku.deadline import NEVER
from satdoku.errors import PuzzleError, blamed
from satdoku.model.board import Board
from satdoku.model.cell import digits_of, identifier, mask_of, to_cell, to_values
from satdoku.model.model import Model, model_puzzle
from satdoku.model.primitives import (
    AllDifferent,
    AnyOf,
    Automaton,
    Connected,
    Count,
    Hidden,
    Linear,
    Primitive,
    Table,
    Variable,
)
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.model.stored import Stored, can_hold
from satdoku.problem.graph import Unroller
from satdoku.rules.data.boards import layer_data, layers_from, values_data
from satdoku.rules.data.plain import plain, written_fields

KEYS = ("name", "parts", "hidden", "layers", "meaning")
DEEPEST = 32


@dataclasses.dataclass(frozen=True)
class _Moves:
    """An automaton's `step` as data, so that it compares and pickles."""

    moves: frozenset[tuple[int, ...]]
    branching: bool = False

    @cached_property
    def _table(self) -> dict[tuple[Any, int], Any]:
        found: dict[tuple[Any, int], list[tuple[int, int]]] = {}
        for layer, a, digit, b in sorted(self.moves):
            found.setdefault(((layer, a), digit), []).append((layer + 1, b))
        return found if self.branching else {key: after[0] for key, after in found.items()}

    def __call__(self, state: Any, digit: int) -> Any:
        return self._table.get((state, digit))


class _Writer:
    def __init__(self, rule: Rule, board: Board) -> None:
        self.rule, self.board, self.hidden = rule, board, dict[Hidden, str]()

    def name(self, cell: Variable) -> str:
        if isinstance(cell, Hidden):
            return self.hidden.setdefault(cell, f"h{len(self.hidden) + 1}")
        return identifier(cell)

    def moves(self, part: Automaton) -> list[list[int]]:
        if isinstance(part.step, _Moves) and part.branching:
            return sorted(map(list, part.step.moves))
        known = (c.values if isinstance(c, Hidden) else self.board.values_of(c) for c in part.cells)
        masks = list(map(mask_of, known))
        graph = Unroller(masks, NEVER).graph(range(len(masks)), self.rule, part)
        edges = [(i, *edge) for i, layer in enumerate(graph) for edge in layer]
        edges.sort(key=lambda edge: (edge[:2], digits_of(edge[3])))  # as fingerprints have them
        moves = [[i, a, d, b] for i, a, b, mask in edges for d in digits_of(mask)]
        return sorted(moves) if part.branching else moves

    def fields(self, part: Primitive) -> dict[str, Any]:
        if isinstance(part, AnyOf):
            return {"branches": [list(self.parts(branch)) for branch in part.branches]}
        cells = " ".join(map(self.name, part.cells))
        if isinstance(part, Automaton):
            branching = {"branching": True} if part.branching else {}
            return {"cells": cells, "moves": self.moves(part), **branching}
        return {key: plain(value) for key, value in written_fields(part)} | {"cells": cells}

    def parts(self, parts: Iterable[Primitive]) -> Iterator[dict[str, Any]]:
        for part in parts:
            if not isinstance(part, Primitive):
                raise PuzzleError(f"{self.rule}: lower() gave {part!r:.40}, which is no primitive")
            if part.cells:
                yield {"kind": type(part).__name__, **self.fields(part)}
            elif not can_hold([part], {}):
                yield {"kind": "Table", "cells": self.name(self.board.cells[0]), "allowed": []}


def custom_data(rule: Rule, board: Board) -> dict[str, Any]:
    writer = _Writer(rule, board)
    parts = list(writer.parts(rule.lower(board)))
    more = {
        "layers": {layer.name: layer_data(layer) for layer in rule.layers(board)},
        "hidden": {name: values_data(cell.values) for cell, name in writer.hidden.items()},
    }
    return {"name": str(rule), **{key: more[key] for key in more if more[key]}, "parts": parts}


def _rows(rows: Any, name: str) -> frozenset[tuple[int, ...]]:
    listed = [row if isinstance(row, list) else [row] for row in rows]
    if not all(type(number) is int for row in listed for number in row):
        raise PuzzleError(f"`{name}` takes lists of whole numbers")
    return frozenset(map(tuple, listed))


def _table(cells: Any, allowed: Any) -> Table:
    return Table(cells, _rows(allowed, "allowed"))


def _automaton(cells: Any, moves: Any, branching: Any = False) -> Automaton:
    rows = _rows(moves, "moves")
    if any(len(row) != 4 or not 0 <= row[0] < len(cells) for row in rows):
        raise PuzzleError("a move is a cell's place from 0, a state, a digit and the next state")
    if branching is True:
        return Automaton(cells, [(0, 0)], _Moves(rows, True), branching=True)
    if len({row[:3] for row in rows}) < len(rows):
        raise PuzzleError("two moves leave the same state on the same digit")
    return Automaton(cells, (0, 0), _Moves(rows))


_PARTS: dict[str, tuple[Any, str]] = {
    "AllDifferent": (AllDifferent, "cells"),
    "Table": (_table, "cells, allowed"),
    "Linear": (Linear, "cells, low, high, weights"),
    "Automaton": (_automaton, "cells, moves, branching"),
    "Count": (Count, "cells, values, low, high"),
    "Connected": (Connected, "cells, values"),
    "AnyOf": (AnyOf, "branches"),
}


def parts_from(listed: Any, named: Mapping[str, Variable], depth: int) -> Iterator[Primitive]:
    if depth > DEEPEST:
        raise PuzzleError(f"parts nest over the limit of {DEEPEST} deep")
    if not isinstance(listed, list):
        raise PuzzleError("parts are a list of tables, each with a `kind`")
    for number, data in enumerate(listed, 1):
        fields = dict(data) if isinstance(data, dict) else {}
        kind = str(fields.pop("kind", ""))
        if kind not in _PARTS:
            raise PuzzleError(f"part {number} takes a `kind`, one of {', '.join(_PARTS)}")
        try:
            if kind == "AnyOf":
                each = fields["branches"]
                fields["branches"] = [list(parts_from(own, named, depth + 1)) for own in each]
            else:
                names = fields["cells"]
                names = names.replace(",", " ").split() if isinstance(names, str) else names
                fields["cells"] = [named.get(str(name)) or to_cell(name) for name in names]
            yield _PARTS[kind][0](**fields)
        except PuzzleError:
            raise
        except (TypeError, KeyError, ValueError):
            raise PuzzleError(f"part {number} ({kind}) takes {_PARTS[kind][1]}") from None


def custom_from(
    name: Any, parts: Any, hidden: Any = None, layers: Any = None, meaning: Any = ""
) -> Stored:
    with blamed("in `hidden`"):
        if not isinstance(hidden, dict | None):
            raise PuzzleError("it maps names to values, as in h1 = [0, 1]")
        known = {key: Hidden(key, to_values(values)) for key, values in (hidden or {}).items()}
    own = tuple(layers_from({} if layers is None else layers))
    return Stored(str(name), tuple(parts_from(parts, known, 0)), own, str(meaning))


def model_data(puzzle: Puzzle) -> dict[str, Any]:
    """For the header of an encoded file, and for a program in `crosscheck`."""
    board = puzzle.board
    variables = [
        {"id": identifier(cell), "name": str(cell), "values": list(board.values_of(cell))}
        for cell in board.cells
    ]
    parts = [part for rule in puzzle.rules for part in custom_data(rule, board)["parts"]]
    for cell, domain, whole in zip(board.cells, puzzle.domains(), board.ranges, strict=True):
        if domain != whole:  # as after `with_givens`
            parts.append({"kind": "Table", "cells": identifier(cell), "allowed": digits_of(domain)})
    return {"variables": variables, "parts": parts}


def model_from(data: dict[str, Any]) -> Puzzle:
    model = Model()
    known = {own["id"]: model.variable(own["name"], own["values"]) for own in data["variables"]}
    model.add(*parts_from(data["parts"], known, 0))
    return model_puzzle(model.variables, model.primitives)
