"""Tables and automata as clauses: each value needs a partner, or each forbidden row is ruled out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from satdoku.encodings.cnf.formula import Clauses, NewVariable
from satdoku.model.cell import digits_of
from satdoku.problem.graph import needs
from satdoku.problem.problem import Graph, Partners, Paths

if TYPE_CHECKING:
    from satdoku.encodings.cnf.constraints import Writer

TABLES = "support", "conflict"
MOST_ROWS = 20_000  # to walk through, for the conflict clauses of a table on several cells

#: Each cell maps its values to their literals. Then the pairs of values that are allowed.
TableMethod = Callable[[dict[int, int], dict[int, int], set[tuple[int, int]], NewVariable], Clauses]


def write_pair(w: Writer, pair: Partners) -> None:
    (a, b), method = pair.variables, w.options.tables
    if a == b or method in (None, "support"):
        return _support(w, pair)
    first, second = w.literals_by_value(a), w.literals_by_value(b)
    allowed = {(x, y) for x in first for y in second if pair.supports[x] >> y & 1}
    if callable(method):
        w.add_all(method(first, second, allowed, w.variable))
    else:
        w.add_all([-first[x], -second[y]] for x in first for y in second if (x, y) not in allowed)


def _support(w: Writer, pair: Partners) -> None:
    rows, add = w.rows, w.add
    for one, value, other, partners in needs(pair, w.domains):
        add([-rows[one][value], *map(rows[other].__getitem__, partners)])


def write_paths(w: Writer, table: Paths) -> None:
    """A table on several cells, or an automaton. Its graph is written with support clauses."""
    if w.options.tables == "conflict":
        walked = list(islice(_beginnings(w, table), MOST_ROWS + 1))
        if len(walked) <= MOST_ROWS:
            return w.add_all(clause for clause, is_forbidden in walked if is_forbidden)
        w.substitute("tables", table.rule, f"it has over {MOST_ROWS:,} rows", "support")
    elif callable(w.options.tables):
        w.substitute("tables", table.rule, "it is not on two cells", "support")
    write_graph(w, table.variables, table.graph)


def write_graph(w: Writer, variables: tuple[int, ...], graph: Graph) -> None:
    """Some path through a layered graph must be chosen.

    A variable per node and edge, each needing support on both sides; so propagation is full.
    """
    new = w.variable
    nodes = {0: new()}
    w.add([nodes[0]])
    for variable, edges in zip(variables, graph, strict=True):
        w.deadline.check()
        domain = w.domains[variable]
        literals, clauses = w.literals_by_value(variable), list[list[int]]()
        leaving: dict[int, list[int]] = {node: [-x] for node, x in nodes.items()}
        entering: dict[int, list[int]] = {}
        using: dict[int, list[int]] = {value: [-x] for value, x in literals.items()}
        for source, target, mask in edges:
            edge, values = new(), digits_of(mask & domain)
            clauses += [-edge, nodes[source]], [-edge, *map(literals.__getitem__, values)]
            leaving[source].append(edge)
            entering.setdefault(target, []).append(edge)
            for value in values:
                using[value].append(edge)
        clauses += *leaving.values(), *using.values()
        nodes = {}
        for node, into in entering.items():
            nodes[node] = x = into[0] if len(into) == 1 else new()
            if len(into) > 1:
                clauses += [-x, *into], *[[-edge, x] for edge in into]
        w.add_many(clauses, literals.values())


def _beginnings(w: Writer, table: Paths) -> Iterator[tuple[list[int], bool]]:
    """Each way for a row to begin, as the clause against it, and whether no path goes on from it."""
    pending: list[tuple[list[int], set[int]]] = [([], {0})]
    while pending:
        w.deadline.check()
        clause, nodes = pending.pop()
        edges = [edge for edge in table.graph[len(clause)] if edge[0] in nodes]
        for value, literal in w.literals_by_value(table.variables[len(clause)]).items():
            reached = {target for _, target, mask in edges if mask >> value & 1}
            yield [*clause, -literal], not reached
            if reached and len(clause) + 1 < len(table.graph):
                pending.append(([*clause, -literal], reached))
