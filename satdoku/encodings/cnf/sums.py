"""Sums and counts as clauses: which method each gets, and the methods `graph` and `combinations`."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial, reduce
from itertools import combinations
from operator import or_
from typing import TYPE_CHECKING

from satdoku.encodings.cnf.adder import adder
from satdoku.encodings.cnf.formula import Clauses, NewVariable
from satdoku.encodings.cnf.modulo import modulo
from satdoku.encodings.cnf.sorter import MOST_WIRES, sorter
from satdoku.encodings.cnf.tables import write_graph
from satdoku.encodings.cnf.totalizer import sequential, size, totalizer
from satdoku.model.cell import digits_of
from satdoku.problem.graph import MOST_STATES, sum_graph
from satdoku.problem.problem import Distinct, Problem, Total

if TYPE_CHECKING:
    from satdoku.encodings.cnf.constraints import Writer

#: Each term maps its literals, of which exactly one is true, to what they add. Then low and high.
SumMethod = Callable[[list[dict[int, int]], int, int, NewVariable], Clauses]

MOST_COMBINATIONS = 2000  # to look through, for a sum of distinct digits
LONGEST_GRAPH = 3  # variables
LONG_COUNT = 16  # variables; beyond, at-most-one is much smaller than a totalizer
LARGEST_TOTALIZER = 250_000  # pairs of partial sums


def write(w: Writer, total: Total) -> None:
    chosen = w.options.sums
    if total.low > total.high:
        w.add([])
    elif callable(chosen):
        _by_function(chosen, w, total)
    elif chosen == "combinations" and (reason := _why_no_combinations(w, total)):
        _substitute(w, total, reason)
    else:
        (SUMS[chosen] if chosen else _quickest(w, total))(w, total)


def _quickest(w: Writer, total: Total) -> Callable[[Writer, Total], None]:
    length = len(total.variables)
    if length > 2 and not _why_no_combinations(w, total):
        return by_combinations
    if length <= LONGEST_GRAPH and not total.counted:
        return by_graph
    if total.counted and total.high == 1 and length > LONG_COUNT and set(total.weights) == {1}:
        if not (w.guard or w.options.amo):  # then it might be written pair by pair
            return _at_most_once
    return SUMS[_by_size(w, total)]


def _at_most_once(w: Writer, count: Total) -> None:
    literals = [w.among(v, count.counted) for v in count.variables if w.domains[v] & count.counted]
    w.at_most_one(literals)
    if count.low == 1:
        w.add(literals)


def _by_size(w: Writer, total: Total) -> str:
    """A totalizer propagates better, but grows with the weights, and an adder with their digits."""
    if total.counted and sum(map(abs, total.weights)) ** 2 <= LARGEST_TOTALIZER // 3:
        return "totalizer"  # each two terms meet once, so it is not worth measuring
    return "totalizer" if size(w, total) <= LARGEST_TOTALIZER else "adder"


def _substitute(w: Writer, total: Total, reason: str) -> None:
    used = _by_size(w, total)
    w.substitute("sums", total.rule, reason, used)
    SUMS[used](w, total)


def _why_no_combinations(w: Writer, total: Total) -> str:
    if total.counted or set(total.weights) != {1}:
        return "it is not a plain sum of digits"
    if not total.distinct:
        return "its digits may repeat"
    if math.comb(len(_values(w, total)), len(total.variables)) > MOST_COMBINATIONS:
        return f"it has over {MOST_COMBINATIONS:,} sets of digits to look through"
    return ""


def _by_function(method: SumMethod, w: Writer, total: Total) -> None:
    terms = [
        {x: total.worth(place, value) for value, x in w.literals_by_value(variable).items()}
        for place, variable in enumerate(total.variables)
    ]
    if not all(terms):
        return w.add([])
    low = max(total.low, sum(min(term.values()) for term in terms))
    high = min(total.high, sum(max(term.values()) for term in terms))
    w.add_all(method(terms, low, high, w.variable) if low <= high else [[]])


def _values(w: Writer, total: Total) -> tuple[int, ...]:
    return digits_of(reduce(or_, (w.problem.ranges[v] for v in total.variables)))


def by_graph(w: Writer, total: Total) -> None:
    if graph := sum_graph(total, w.domains, w.deadline):
        return write_graph(w, total.variables, graph)
    _substitute(w, total, f"it needs over {MOST_STATES:,} nodes")


def by_sorter(w: Writer, total: Total) -> None:
    if not sorter(w, total):
        _substitute(w, total, f"it needs over {MOST_WIRES:,} wires")


def _houses(problem: Problem) -> list[Distinct]:
    return [group for group in problem.distinct if group.needs]


def by_combinations(w: Writer, total: Total) -> None:
    """Distinct digits with a sum, as players see them: one of a few sets, in some order.

    A variable per digit says that it occurs. Unlike a graph, that finds where a digit must go,
    and lets the solver learn about a cage's digits apart from their order.
    """
    cells, values, add = total.variables, _values(w, total), w.add
    fitting = (ds for ds in combinations(values, len(cells)) if total.low <= sum(ds) <= total.high)
    sets = {w.variable(): digits for digits in fitting}
    add(list(sets))
    houses = [
        ([cell for cell in house if cell not in cells], needs)
        for house, _, needs in (w.problem.derived(_houses) if w.options.implied else ())
        if cells[0] in house and set(cells).issubset(house)
    ]
    for digit in values:
        occurs = w.variable()
        homes = w.places(cells, digit)
        having, lacking = [-occurs], [occurs]
        clauses = [[-occurs, *homes], *[[-home, occurs] for home in homes]]
        for chosen, digits in sets.items():
            (having if digit in digits else lacking).append(chosen)
            clauses.append([-chosen, occurs if digit in digits else -occurs])
        w.add_many([*clauses, having, lacking], homes)
        for others, needs in houses:
            rest = w.places(others, digit)
            if needs >> digit & 1:
                add([occurs, *rest])
            w.add_many([[-occurs, -literal] for literal in rest], rest)


SUMS: dict[str, Callable[[Writer, Total], None]] = {
    "graph": by_graph,
    "combinations": by_combinations,
    "totalizer": totalizer,
    "sequential": sequential,
    "adder": partial(_by_function, adder),
    "sorter": by_sorter,
    "modulo": modulo,
}
