"""What one constraint allows, and the loop that runs many until nothing changes.

A *propagator* takes the masks of a constraint's variables, none of them empty, and gives them back
narrowed. It keeps every value that some solution of the constraint has. Where each mask is one
value, it empties a mask unless the constraint holds.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial, reduce
from itertools import combinations
from math import comb
from operator import or_
from typing import assert_never

from satdoku.deadline import Deadline
from satdoku.model.cell import digits_of, mask_of
from satdoku.problem.graph import distances, distinct_sum_graph, supported
from satdoku.problem.problem import Choice, Constraint, Distinct, Partners, Paths, Piece, Total

MOST_COMBINATIONS = 500  # to look through, for a sum of distinct digits
MOST_TOTALS = 1 << 20  # to keep as bits; a wider sum is narrowed by its bounds

Propagator = Callable[[tuple[int, ...]], list[int]]
Part = tuple[Sequence[int], Propagator, bool]  # its variables, and whether it `ends_in_one_pass`


def propagator(constraint: Constraint, ranges: Sequence[int], deadline: Deadline) -> Propagator:
    """For a pair, a graph, or a sum within `MOST_TOTALS`, it leaves only values that some solution has."""
    match constraint:
        case Distinct():
            return partial(_distinct, constraint.needs)
        case Partners():
            return pair_propagator(constraint.supports)
        case Total():
            deadline.check()
            if graph := distinct_sum_graph(constraint, ranges, deadline):
                return partial(supported, graph)
            return partial(_sum, constraint)
        case Paths():
            return partial(supported, constraint.graph)
        case Piece():
            return partial(_piece, constraint)
        case Choice():
            place = {variable: i for i, variable in enumerate(constraint.variables)}
            branches = [
                [([place[v] for v in c.variables], propagator(c, ranges, deadline)) for c in branch]
                for branch in constraint.branches
            ]
            return partial(_choice, branches)
        case _:
            assert_never(constraint)


def ends_in_one_pass(c: Constraint) -> bool:
    """Whether its `propagator` finds nothing more in what it has just left."""
    return isinstance(c, Partners | Paths | Total) and len(set(c.variables)) == len(c.variables)


class FixedPoint:
    """The parts take turns, but the first `cheap` of them run whenever they have news.

    A variable with one value takes it from its `peers`.
    """

    def __init__(
        self, parts: Sequence[Part], peers: Sequence[Sequence[int]], cheap: int = 0
    ) -> None:
        self._parts, self._peers, self._cheap = parts, peers, cheap
        self._parts_at: list[list[int]] = [[] for _ in peers]
        for number, (variables, _, _) in enumerate(parts):
            for variable in variables:
                self._parts_at[variable].append(number)

    def reach(self, domains: list[int], changed: Iterable[int], deadline: Deadline) -> int | None:
        """Narrow the domains in place. Returns a variable left empty, if any."""
        cheap: deque[int] = deque()
        costly: deque[int] = deque()
        waiting: set[int] = set()
        news = [(variable, -1) for variable in changed]  # each with a part that it need not wake
        while True:
            for variable, finished in news:  # the list grows
                mask = domains[variable]
                if not mask:
                    return variable
                for number in self._parts_at[variable]:
                    if number not in waiting and number != finished:
                        waiting.add(number)
                        (cheap if number < self._cheap else costly).append(number)
                if not mask & mask - 1:
                    for peer in self._peers[variable]:
                        if domains[peer] & mask:
                            domains[peer] ^= mask
                            news.append((peer, -1))
            if not waiting:
                return None
            if not cheap:
                deadline.check()
            number, news = (cheap or costly).popleft(), []
            waiting.remove(number)
            variables, narrow, is_final = self._parts[number]
            masks = [domains[variable] for variable in variables]
            left = narrow(tuple(masks))
            if left != masks:
                for variable, mask in zip(variables, left, strict=True):
                    if domains[variable] & ~mask:
                        domains[variable] &= mask
                        news.append((variable, number if is_final else -1))


def _distinct(needs: int, masks: Sequence[int]) -> list[int]:
    """Naked singles, and hidden singles among the values that are needed."""
    placed = once = twice = 0
    for mask in masks:
        if not mask & mask - 1:
            if placed & mask:
                return [0] * len(masks)
            placed |= mask
        twice |= once & mask
        once |= mask
    if needs & ~once:
        return [0] * len(masks)
    alone = needs & ~twice & ~placed
    if not alone and not placed & twice:
        return list(masks)
    return [mask & alone or mask & ~placed if mask & mask - 1 else mask for mask in masks]


@lru_cache(maxsize=256)
def pair_propagator(supports: tuple[int, ...]) -> Propagator:
    """A line has the same pair many times, so they share one, which remembers its answers."""

    @lru_cache(maxsize=256)
    def narrow(masks: tuple[int, ...]) -> list[int]:
        mine, theirs = masks
        first = second = 0
        for value in digits_of(mine):
            if partners := supports[value] & theirs:
                first, second = first | 1 << value, second | partners
        return [first, second]

    return narrow


def _sum(total: Total, masks: Sequence[int]) -> list[int]:
    """The totals that can be reached are the bits of one integer, forward and then back."""
    if not all(masks):
        return [0] * len(masks)
    terms = [{v: total.worth(i, v) for v in digits_of(mask)} for i, mask in enumerate(masks)]
    floors = [min(term.values()) for term in terms]
    low, high = total.low - sum(floors), total.high - sum(floors)
    if low <= 0 and not total.counted and all(total.weights):  # bounds say it all, at any weight
        return _bounds(total, masks)
    if sum(max(term.values()) for term in terms) - sum(floors) > MOST_TOTALS and not total.counted:
        left = _bounds(total, masks)
        while all(left) and (again := _bounds(total, left)) != left:
            left = again
        return left
    reached = [1]
    for term, floor in zip(terms, floors, strict=True):
        reached.append(reduce(or_, {reached[-1] << worth - floor for worth in term.values()}))
    low, high = max(low, 0), min(high, reached[-1].bit_length())
    wanted, result = (2 << high) - (1 << low) if low <= high else 0, []
    for term, floor, before in zip(terms[::-1], floors[::-1], reached[-2::-1], strict=True):
        ways = {value: wanted >> worth - floor & before for value, worth in term.items()}
        result.append(sum(1 << value for value, way in ways.items() if way))
        wanted = reduce(or_, ways.values())
    return result[::-1]


def rough_sum(total: Total, masks: Sequence[int]) -> list[int]:
    """A weaker propagator for a sum, for one use: it needs no graph, and any weight is cheap."""
    if total.counted:
        return _count(total, masks)
    if total.distinct and set(total.weights) == {1}:
        masks = _cage(total, masks)
    return _bounds(total, masks) if all(masks) else list(masks)


def _cage(total: Total, masks: Sequence[int]) -> Sequence[int]:
    """A digit stays if it is in a combination that has something for every cell."""
    values = reduce(or_, masks)
    if comb(values.bit_count(), len(masks)) > MOST_COMBINATIONS:
        return masks
    possible, needs = 0, -1
    placed = reduce(or_, [mask for mask in masks if not mask & mask - 1], 0)
    for digits in _combinations(values, len(masks), total.low, total.high):
        if not placed & ~digits and all(map(digits.__and__, masks)):
            possible |= digits
            needs &= digits
    return _distinct(needs, [mask & possible for mask in masks])


@lru_cache(maxsize=4096)
def _combinations(values: int, length: int, low: int, high: int) -> list[int]:
    chosen = combinations(digits_of(values), length)
    return [mask_of(digits) for digits in chosen if low <= sum(digits) <= high]


def _bounds(total: Total, masks: Sequence[int]) -> list[int]:
    weights = total.weights
    ends = [((mask & -mask).bit_length() - 1, mask.bit_length() - 1) for mask in masks]
    up, down = total.high, -total.low  # how far the sum may rise from its least, fall from its most
    for weight, (low, high) in zip(weights, ends, strict=True):
        up -= weight * (low if weight > 0 else high)
        down += weight * (high if weight > 0 else low)
    if up < 0 or down < 0:
        return [0] * len(masks)
    result = []
    for weight, (low, high), mask in zip(weights, ends, masks, strict=True):
        rise, fall = (
            (up // weight, down // weight) if weight > 0 else (down // -weight, up // -weight)
        )
        if rise < high - low:
            mask &= (2 << low + rise) - 1
        if fall < high - low:
            mask &= -1 << high - fall
        result.append(mask)
    return result


def _count(total: Total, masks: Sequence[int]) -> list[int]:
    counted, least, most = total.counted, 0, 0
    for weight, mask in zip(total.weights, masks, strict=True):
        if mask & counted:
            most += weight
            least += 0 if mask & ~counted else weight
    if least > total.high or most < total.low:
        return [0] * len(masks)
    if least == total.high:
        return [mask & ~counted or mask for mask in masks]
    return [mask & counted or mask for mask in masks] if most == total.low else list(masks)


def _piece(piece: Piece, masks: Sequence[int]) -> list[int]:
    """A cell can be a member only if it is within reach of every cell that must be one."""
    possible = {cell for cell, mask in enumerate(masks) if mask & piece.members}
    certain = [cell for cell in possible if not masks[cell] & ~piece.members]
    for start in certain[: 1 if piece.most >= len(masks) else None]:
        if start in possible:
            steps = distances(piece.neighbours, start, possible)
            possible = {cell for cell in steps if steps[cell] < piece.most}
    if not possible.issuperset(certain):
        return [0] * len(masks)
    return [mask if cell in possible else mask & ~piece.members for cell, mask in enumerate(masks)]


def _choice(branches: list[list[tuple[list[int], Propagator]]], masks: Sequence[int]) -> list[int]:
    """A value stays if some branch leaves it."""
    result = [0] * len(masks)
    for branch in branches:
        own = list(masks)
        for places, narrow in branch:
            left = narrow(tuple([own[place] for place in places]))
            for place, mask in zip(places, left, strict=True):
                own[place] &= mask
            if not all(own[place] for place in places):
                break
        else:
            result = list(map(or_, result, own))
    return result
