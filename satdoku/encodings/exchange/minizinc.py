"""A puzzle as a MiniZinc model. `formats/minizinc.py` has MiniZinc's data files."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from satdoku.encodings.exchange.modelling import Language, folded
from satdoku.model.cell import digits_of, identifier
from satdoku.problem.problem import Constraint, Partners, Paths, Piece

_ONE_PIECE = """
% How many steps each member is from the first one; n if it has no path there.
function array[int] of var int: steps(
  array[int] of var bool: inside, array[int] of set of int: near
) :: promise_total = let {
  int: n = length(inside);
  array[1..n] of var 0..n: far;
  constraint forall(i in 1..n)(
    far[i] = if not inside[i] then n
      elseif not exists(j in 1..i - 1)(inside[j]) then 0
      else min([n] ++ [far[j] + 1 | j in near[i]]) endif
  );
} in far;

predicate one_piece(array[int] of var bool: inside, array[int] of set of int: near) = let {
  array[int] of var int: far = steps(inside, near);
} in forall(i in index_set(inside))(inside[i] -> far[i] < length(inside));"""


def _set(values: Sequence[int]) -> str:
    if len(values) > 1 and values[-1] - values[0] == len(values) - 1:
        return f"{values[0]}..{values[-1]}"
    return f"{{{', '.join(map(str, values))}}}"


def _list(terms: Iterable[str]) -> str:
    return f"[{', '.join(terms)}]"


def _table(terms: Sequence[str], rows: Iterable[Sequence[int]]) -> str:
    return f"table({_list(terms)}, [| {' | '.join(','.join(map(str, row)) for row in rows)} |])"


def _array(layer: str) -> str:
    """A layer's own name might be one of MiniZinc's words."""
    return f"layer_{layer}" if layer else "grid"


class MiniZinc(Language):
    REQUIRE, DEFINE, GAP = "constraint {};", ("var bool: {} = {};",), "abs({} - {})"
    _has_pieces = False

    @cached_property
    def _shapes(self) -> dict[str, tuple[int, int]]:
        """Rows and columns, for the board and each layer."""
        shapes: dict[str, tuple[int, int]] = {}
        for cell in self.board.variables:
            rows, columns = shapes.get(cell.layer, (0, 0))
            shapes[cell.layer] = max(rows, cell.row + 1), max(columns, cell.column + 1)
        return shapes

    def cell_names(self) -> list[str]:
        if self.board.is_model:
            return list(map(identifier, self.board.cells))
        return [f"{_array(c.layer)}[{c.row + 1},{c.column + 1}]" for c in self.board.variables]

    def legend(self) -> list[str]:
        return [
            f"{_array(c.layer)}[{c.row * self._shapes[c.layer][1] + c.column + 1}]"
            for c in self.board.variables
        ]

    def lines(self) -> list[str]:
        problem = self.problem
        for layer in self._shapes:
            self._declare(layer)
        for variable in range(problem.answers, len(self.names)):
            values, note = digits_of(problem.ranges[variable]), str(problem.names[variable])
            self.body.append(f"var {_set(values)}: {self.names[variable]};  {self.comment(note)}")
        self.write_rules()
        # Not globals.mzn, which fails to load where Gecode's library is older than MiniZinc.
        includes = ['include "all_different.mzn";', 'include "table.mzn";']
        pieces = _ONE_PIECE.split("\n") if self._has_pieces else []
        solve = folded(f"solve {self.goal() or 'satisfy'};")
        return [*includes, *pieces, "", *self.body, "", solve]

    def _declare(self, layer: str) -> None:
        rows, columns = self._shapes[layer]
        name, cells = _array(layer), self.board.cells_of(layer)
        values = sorted(self.board.values_of(cells[0]))
        shape = f"array[1..{rows}, 1..{columns}]"
        if self.board.is_model:  # `grid` lists the variables, for `decode`
            own = self.cell_names()
            for cell, term in zip(cells, own, strict=True):
                self.body.append(
                    f"var {_set(self.board.values_of(cell))}: {term} :: add_to_output;"
                )
            listed = f"[| {', '.join(own)} |]"
            self.body.append(folded(f"{shape} of var int: grid :: add_to_output = {listed};"))
            return
        self.body.append(f"{shape} of var {_set(values)}: {name} :: add_to_output;")
        used = {(cell.row, cell.column) for cell in cells}
        if len(used) < rows * columns:
            self.body.append(self.comment("places that are no cells"))
            spare = ((r, c) for r in range(rows) for c in range(columns) if (r, c) not in used)
            terms = _list(f"{name}[{r + 1},{c + 1}]" for r, c in spare)
            self.require(f"forall(place in {terms})(place = {values[0]})")

    def join(self, word: str, conditions: Sequence[str]) -> str:
        return "(" + {"and": " /\\ ", "or": " \\/ "}[word].join(conditions) + ")"

    def compare(self, left: str, relation: str, right: str | int) -> str:
        return f"{left} {relation} {right}"

    def one_of(self, term: str, values: Sequence[int]) -> str:
        return f"{term} in {_set(values)}"

    def total(self, terms: Sequence[tuple[int, str]]) -> str:
        parts = []
        for weight, term in terms:
            parts.append("-" if weight < 0 else "+")
            parts.append(term if abs(weight) == 1 else f"{abs(weight)}*{term}")
        return " ".join(parts).removeprefix("+ ")

    def ones_if(self, variable: int, mask: int) -> list[str]:
        """A term for each value: with `bool2int(x in {3, 6})`, MiniZinc 2.10 loses solutions."""
        name, values = self.names[variable], digits_of(mask & self.problem.ranges[variable])
        return [f"bool2int({name} = {value})" for value in values] or ["0"]

    def distinct(self, terms: Sequence[str]) -> str:
        return f"all_different({_list(terms)})"

    def piece(self, piece: Piece) -> str:
        self._has_pieces = True
        inside = _list(self.holds(variable, piece.members) for variable in piece.variables)
        near = _list(_set(sorted(n + 1 for n in places)) for places in piece.neighbours)
        return f"one_piece({inside}, {near})"

    def outright(self, constraint: Constraint) -> str:
        """Outside a choice, `table` can be used. Inside one, MiniZinc would list all other rows too."""
        if isinstance(constraint, Partners) and not self.relation(constraint):
            rows = ((a, b) for a, mask in enumerate(constraint.supports) for b in digits_of(mask))
            return _table([self.names[variable] for variable in constraint.variables], rows)
        if isinstance(constraint, Paths) and all(constraint.graph):
            return self._moves(constraint)
        return self.condition(constraint)

    def _moves(self, paths: Paths) -> str:
        """For each variable a table of moves: a state, a value and the next state."""
        most = max(target for edges in paths.graph for _, target, _ in edges)
        tables = []
        for step, (variable, edges) in enumerate(zip(paths.variables, paths.graph, strict=True)):
            terms = f"state[{step}]", self.names[variable], f"state[{step + 1}]"
            tables.append(
                _table(terms, ((a, v, b) for a, b, mask in edges for v in digits_of(mask)))
            )
        return f"let {{ array[0..{len(tables)}] of var 0..{most}: state }} in {self.every(tables)}"
