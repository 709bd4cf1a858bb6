"""The layered graph that a table, a sum or an automaton unrolls to.

There is a layer of edges per cell. Only edges on an accepting path are kept, and nodes with the
same future are merged.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

from satdoku.deadline import Deadline
from satdoku.errors import PuzzleError
from satdoku.model.cell import digits_of, mask_of, pieces_of
from satdoku.model.primitives import Automaton, Table
from satdoku.model.rule import Rule
from satdoku.problem.problem import Edge, Graph, Partners, Total

Ways = dict[Any, int]  # the next states, each with a mask of the values that lead to it
Step = Callable[[int, Any], Ways]  # from a layer and a state

MOST_STATES = 200_000
MOST_STATES_WITH_USED_DIGITS = 1500


def _unroll(
    length: int,
    start: Any,
    step: Step,
    accept: Callable[[Any], bool],
    most: int,
    deadline: Deadline,
) -> Graph | None:
    states: Ways = {start: 0}  # only the keys count
    moves: list[dict[Any, Ways]] = []
    for layer in range(length):
        following: Ways = {}
        own: dict[Any, Ways] = {}
        moves.append(own)
        for state in states:
            deadline.check()
            own[state] = ways = step(layer, state)
            following.update(ways)
            if len(following) > most:
                return None
        states, most = following, most - len(following)
    merged = {state: 0 for state in states if accept(state)}
    graph: list[tuple[Edge, ...]] = []
    for own in reversed(moves):
        futures: dict[tuple[tuple[int, int], ...], int] = {}
        before, node_of = {}, merged.get
        for state, ways in own.items():
            masks: dict[int, int] = {}
            for after, mask in ways.items():
                if (node := node_of(after)) is not None:
                    masks[node] = masks[node] | mask if node in masks else mask
            if masks:
                before[state] = futures.setdefault(tuple(sorted(masks.items())), len(futures))
        edges = [(node, to, mask) for future, node in futures.items() for to, mask in future]
        graph.append(tuple(edges))
        merged = before
    return tuple(reversed(graph))


def _sum(linear: Total, domains: Sequence[int], distinct: bool, deadline: Deadline) -> Graph | None:
    """Where the cells differ, the state also holds the digits used, which prunes fully."""
    worth = [{1 << d: linear.worth(i, d) for d in digits_of(m)} for i, m in enumerate(domains)]
    terms = [list(row.values()) or [0] for row in worth]
    least, most = (list(accumulate(map(f, reversed(terms)), initial=0))[::-1] for f in (min, max))

    def step(layer: int, state: tuple[int, int]) -> Ways:
        total, used = state
        low, high = linear.low - most[layer + 1] - total, linear.high - least[layer + 1] - total
        ways: Ways = {}
        for bit, more in worth[layer].items():
            if low <= more <= high and not used & bit:
                after = total + more, used | bit if distinct else 0
                ways[after] = ways.get(after, 0) | bit
        return ways

    room = MOST_STATES_WITH_USED_DIGITS if distinct else MOST_STATES
    return _unroll(len(domains), (0, 0), step, lambda state: True, room, deadline)


class Unroller:
    """Unrolls automata on some domains. Those with one `step` function share the work."""

    def __init__(self, domains: Sequence[int], deadline: Deadline) -> None:
        self.domains, self.deadline = domains, deadline
        self._graphs: dict[Any, Graph] = {}
        self._ways: dict[Any, dict[int, dict[Any, Ways]]] = {}  # by step, domain and state
        self._seen: list[Automaton] = []  # kept alive, since the ids of their parts are keys

    def graph(self, variables: Sequence[int], rule: Rule, fold: Automaton) -> Graph:
        own = tuple([self.domains[variable] for variable in variables])
        key = id(fold.step), id(fold.accept), id(fold.start), fold.branching, own
        if key not in self._graphs:
            self._seen.append(fold)
            step = self._step(fold, own)
            graph = _unroll(len(own), None, step, fold.accept, MOST_STATES, self.deadline)
            if graph is None:
                raise PuzzleError(f"{rule}: it needs over {MOST_STATES:,} states")
            self._graphs[key] = graph
        return self._graphs[key]

    def _step(self, fold: Automaton, domains: Sequence[int]) -> Step:
        move, branching = fold.step, fold.branching
        if (shared := (id(move), branching)) not in self._ways:
            self._ways = {shared: {}}  # only the latest, to bound the memory
        known = [self._ways[shared].setdefault(domain, {}) for domain in domains]
        values = [digits_of(domain) for domain in domains]

        def step(layer: int, state: Any) -> Ways:
            if layer and (found := known[layer].get(state)) is not None:
                return found
            ways: Ways = {}
            if branching or not layer:
                sources = (state,) if layer else fold.starts
                for value in values[layer]:
                    for source in sources:
                        for after in fold.following(source, value):
                            ways[after] = ways.get(after, 0) | 1 << value
            else:
                for value in values[layer]:
                    if (after := move(state, value)) is not None:
                        ways[after] = ways.get(after, 0) | 1 << value
            if layer:
                known[layer][state] = ways
            return ways

        return step


def distinct_sum_graph(total: Total, domains: Sequence[int], deadline: Deadline) -> Graph | None:
    """The graph of a sum whose variables differ, if it is small. `domains` has all variables'."""
    if not total.distinct:
        return None
    return _sum(total, [domains[variable] for variable in total.variables], True, deadline)


def sum_graph(total: Total, domains: Sequence[int], deadline: Deadline) -> Graph | None:
    """The graph of any sum, unless it is too large."""
    own = [domains[variable] for variable in total.variables]
    return distinct_sum_graph(total, domains, deadline) or _sum(total, own, False, deadline)


def supported(graph: Graph, domains: Sequence[int]) -> list[int]:
    """Per layer, the digits that lie on a path within the domains: a sweep forward, and one back."""
    reached, usable = 1, []
    for edges, domain in zip(graph, domains, strict=True):
        live = [edge for edge in edges if edge[2] & domain and reached >> edge[0] & 1]
        usable.append(live)
        reached = 0
        for edge in live:
            reached |= 1 << edge[1]
    result = []
    for live, domain in zip(reversed(usable), reversed(domains), strict=True):
        digits = before = 0
        for source, target, mask in live:
            if reached >> target & 1:
                digits |= mask
                before |= 1 << source
        result.append(digits & domain)
        reached = before
    return result[::-1]


Neighbours = Sequence[Sequence[int]]


def distances(neighbours: Neighbours, start: int, through: Container[int]) -> dict[int, int]:
    """The number of steps to each cell that can be reached."""
    found, queue = {start: 0}, [start]
    for cell in queue:
        for near in neighbours[cell]:
            if near not in found and near in through:
                found[near] = found[cell] + 1
                queue.append(near)
    return found


def components(neighbours: Neighbours, cells: Iterable[int]) -> list[set[int]]:
    return [set(piece) for piece in pieces_of(sorted(cells), neighbours.__getitem__)]


Need = tuple[int, tuple[int, ...]]


@lru_cache(maxsize=256)
def supports_of(
    allowed: frozenset[tuple[int, ...]], mine: int, theirs: int, alone: bool
) -> tuple[int, ...]:
    """Per value of the first variable, those of the second. With `alone` the two are one."""
    supports, known = [0] * mine.bit_length(), (digits_of(mine), digits_of(theirs))
    for row in allowed:
        if row[0] in known[0] and row[-1] in known[1] and (row[0] == row[-1] or not alone):
            supports[row[0]] |= 1 << row[-1]
    return tuple(supports)


def table_automaton(table: Table) -> Automaton:
    return Automaton(table.cells, (), _extending(table.allowed))


@lru_cache(maxsize=16)
def _extending(allowed: frozenset[tuple[int, ...]]) -> Callable[[Any, int], Any]:
    starts = {row[:length] for row in allowed for length in range(1, len(row) + 1)}
    return lambda row, value: (*row, value) if (*row, value) in starts else None


@lru_cache(maxsize=1024)
def _needs(supports: tuple[int, ...], mine: int, theirs: int) -> tuple[list[Need], list[Need]]:
    forward = {a: supports[a] & theirs for a in digits_of(mine)}
    back = {b: mask_of(a for a in forward if forward[a] >> b & 1) for b in digits_of(theirs)}
    return (
        [(a, digits_of(mask)) for a, mask in forward.items() if mask != theirs or not mask],
        [(b, digits_of(mask)) for b, mask in back.items() if mask != mine or not mask],
    )


def needs(
    pair: Partners, domains: Sequence[int]
) -> Iterator[tuple[int, int, int, tuple[int, ...]]]:
    """The pair as needs: this variable's value needs one of these values in that variable."""
    a, b = pair.variables
    if a == b:
        for value in digits_of(domains[a]):
            if not pair.supports[value]:
                yield a, value, a, ()
        return
    forward, back = _needs(pair.supports, domains[a], domains[b])
    yield from ((a, value, b, partners) for value, partners in forward)
    yield from ((b, value, a, partners) for value, partners in back)
