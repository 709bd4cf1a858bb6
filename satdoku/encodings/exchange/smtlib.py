"""A puzzle as an SMT-LIB 2 script, in linear integer arithmetic."""

from collections.abc import Sequence

from satdoku.encodings.exchange.modelling import Language, folded
from satdoku.model.cell import digits_of, identifier
from satdoku.problem.problem import Constraint, Distinct, Piece

# The logic QF_LIA has no `abs`.
_GAP = "(define-fun gap ((a Int) (b Int)) Int (ite (< a b) (- b a) (- a b)))"


def _number(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def _call(*words: str) -> str:
    return f"({' '.join(words)})"


def _times(weight: int, term: str) -> str:
    if weight == 1:
        return term
    return _call("-", term) if weight == -1 else _call("*", _number(weight), term)


class SmtLib(Language):
    REQUIRE, GAP = "(assert {})", "(gap {} {})"
    DEFINE = "(declare-const {} Bool)", "(assert (= {} {}))"

    def cell_names(self) -> list[str]:
        return [identifier(cell).replace(":", ".") for cell in self.board.variables]

    def lines(self) -> list[str]:
        problem = self.problem
        self.body = ["(set-option :produce-models true)", "(set-logic QF_LIA)", _GAP, ""]
        self.body.append(self.comment("the values; their bounds are implied, but help the solver"))
        ranges = {mask: self.fresh("values") for mask in dict.fromkeys(problem.ranges)}
        for mask, name in ranges.items():
            values = digits_of(mask)
            both = f"(and (<= {values[0]} x {values[-1]}) {self.one_of('x', values)})"
            self.body.append(folded(f"(define-fun {name} ((x Int)) Bool {both})"))
        for variable, name in enumerate(self.names):
            if variable >= problem.answers:
                self.body.append(self.comment(str(problem.names[variable])))
            within = _call(ranges[problem.ranges[variable]], name)
            self.body.append(f"(declare-const {name} Int) (assert {within})")
        self.write_rules()
        if goal := self.goal():
            self.body += ["", folded(f"({goal})")]  # z3's own command
        return [*self.body, "", "(check-sat)", folded(f"(get-value {_call(*self.legend())})")]

    def outright(self, constraint: Constraint) -> str:
        """A full house also says that each digit has a place, which a solver is slow to find out."""
        if not isinstance(constraint, Distinct) or not constraint.needs:
            return self.condition(constraint)
        self.require(self.condition(constraint))
        for digit in digits_of(constraint.needs):
            self.require(self.some([self.holds(cell, 1 << digit) for cell in constraint.variables]))
        return "true"

    def join(self, word: str, conditions: Sequence[str]) -> str:
        return _call(word, *conditions)

    def compare(self, left: str, relation: str, right: str | int) -> str:
        word = "distinct" if relation == "!=" else relation
        return _call(word, left, right if isinstance(right, str) else _number(right))

    def one_of(self, term: str, values: Sequence[int]) -> str:
        return self.some([self.compare(term, "=", value) for value in values])

    def total(self, terms: Sequence[tuple[int, str]]) -> str:
        parts = [_times(weight, term) for weight, term in terms]
        return _call("+", *parts) if len(parts) > 1 else parts[0]

    def ones_if(self, variable: int, mask: int) -> list[str]:
        return [f"(ite {self.holds(variable, mask)} 1 0)"]

    def distinct(self, terms: Sequence[str]) -> str:
        return _call("distinct", *terms)

    def piece(self, piece: Piece) -> str:
        """Each member but the root has a neighbour of less depth, so it has a path to the root."""
        name, places = self.fresh("piece"), range(len(piece.variables))
        inside = [self.holds(variable, piece.members) for variable in piece.variables]
        root, depth = f"{name}_root", [f"{name}_depth{place}" for place in places]
        self.body += (f"(declare-const {own} Int)" for own in (root, *depth))

        def is_joined(place: int) -> str:
            near = piece.neighbours[place]
            steps = (self.every([inside[n], f"(< {depth[n]} {depth[place]})"]) for n in near)
            return f"(=> {inside[place]} {self.some([f'(= {root} {place})', *steps])})"

        return self.every([is_joined(place) for place in places])
