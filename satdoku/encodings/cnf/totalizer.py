"""A sum as partial sums, each a ladder of variables "above so much": in a tree, or in a chain."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import pairwise
from operator import neg
from typing import TYPE_CHECKING, NamedTuple

from satdoku.model.cell import digits_of, mask_of
from satdoku.problem.problem import Total

if TYPE_CHECKING:
    from satdoku.encodings.cnf.constraints import Writer


class Number(NamedTuple):
    """A number in the order encoding: `steps[i]` says that it is above `values[i]`."""

    values: list[int]
    steps: list[int]

    def not_at_least(self) -> list[tuple[int, tuple[int, ...]]]:
        """Each value, with the literals of the clause "it is less than this"."""
        return list(zip(self.values, [(), *zip(map(neg, self.steps))], strict=True))

    def not_at_most(self) -> list[tuple[int, tuple[int, ...]]]:
        return list(zip(self.values, [*zip(self.steps), ()], strict=True))

    def negated(self) -> Number:
        return Number([-x for x in reversed(self.values)], [-x for x in reversed(self.steps)])

    def above(self, bound: int) -> list[int] | None:
        """The clause "it is above the bound", or None if it always is."""
        place = bisect_right(self.values, bound)
        return self.steps[place - 1 : place] if place else None

    def below(self, bound: int) -> list[int] | None:
        return self.negated().above(-bound)


ZERO = Number([0], [])


def ladder(worth: dict[int, int]) -> tuple[list[int], list[int]]:
    """What a term can be worth, rising; and for all but the last, the values that are worth more."""
    values = sorted(set(worth.values())) or [0]
    return values, [mask_of(v for v in worth if worth[v] > least) for least in values[:-1]]


@lru_cache(maxsize=1024)
def _ladder(domain: int, weight: int, counted: int) -> tuple[list[int], list[int]]:
    return ladder({v: weight * (counted >> v & 1 if counted else v) for v in digits_of(domain)})


def _term(w: Writer, total: Total, place: int) -> Number:
    variable = total.variables[place]
    values, masks = _ladder(w.domains[variable], total.weights[place], total.counted)
    return Number(values, [w.among(variable, mask) for mask in masks])


def ends(parts: list[Number]) -> tuple[int, int]:
    least = most = 0
    for values, _ in parts:
        least, most = least + values[0], most + values[-1]
    return least, most


def _tree(w: Writer, parts: list[Number], low: int, high: int, is_root: bool) -> Number:
    """The sum of the parts, which must lie from `low` to `high`."""
    if len(parts) == 1 and not is_root:
        return parts[0]
    halves = parts[: len(parts) // 2] or [ZERO], parts[len(parts) // 2 :]
    least, most = ends(halves[1])
    a = _tree(w, halves[0], low - most, high - least, False)
    b = _tree(w, halves[1], low - a.values[-1], high - a.values[0], False)
    return added(w, a, b, low, high, is_root)


def _chain(w: Writer, parts: list[Number], low: int, high: int) -> None:
    so_far, *rest = parts if len(parts) > 1 else [ZERO, *parts]
    least, most = ends(rest)
    for place, part in enumerate(rest, 1):
        least, most = least - part.values[0], most - part.values[-1]
        so_far = added(w, so_far, part, low - most, high - least, is_root=place == len(rest))


def added(w: Writer, a: Number, b: Number, low: int, high: int, is_root: bool) -> Number:
    """`a + b`, which must lie from `low` to `high`. The root needs no variables of its own."""
    sums: set[int] = set()
    if not is_root:
        for x in a.values:
            w.deadline.check()
            sums.update(map(x.__add__, b.values))
    values = sorted([x for x in sums if low <= x <= high]) or [low]
    steps, clauses = [w.variable() for _ in values[1:]], list[list[int]]()
    add = clauses.append
    if not is_root:
        low, high = values[0], values[-1]
        if not low <= max(sums) or not min(sums) <= high:
            add([])
    for lower, higher in pairwise(steps):
        add([lower, -higher])
    rises, falls = b.not_at_least(), b.not_at_most()[::-1]
    for x, first in a.not_at_least():
        w.deadline.check()
        for y, second in rises:
            if x + y > high:
                add([*first, *second])
                break
            if steps and (place := bisect_left(values, x + y)):
                add([*first, *second, steps[place - 1]])
    for x, first in a.not_at_most():
        w.deadline.check()
        for y, second in falls:
            if x + y < low:
                add([*first, *second])
                break
            if steps and (place := bisect_right(values, x + y) - 1) < len(steps):
                add([*first, *second, -steps[place]])
    w.add_many(clauses, a.steps + b.steps)
    return Number(values, steps)


def open_terms(w: Writer, total: Total) -> tuple[list[Number], int, int]:
    """The terms that can vary, and the bounds that are left for them."""
    terms = [_term(w, total, place) for place in range(len(total.variables))]
    fixed = sum(term.values[0] for term in terms if not term.steps)
    return [term for term in terms if term.steps] or [ZERO], total.low - fixed, total.high - fixed


def size(w: Writer, total: Total) -> int:
    """At most how many pairs of partial sums `totalizer` would add. Each takes up to two clauses."""
    both = zip(total.variables, total.weights, strict=True)
    terms = [_ladder(w.domains[variable], weight, total.counted)[0] for variable, weight in both]
    least, most = (sum(term[end] for term in terms) for end in (0, -1))
    room = max(0, min(total.high - least, most - total.low))

    def values(part: list[list[int]]) -> int:
        spread = sum([term[-1] - term[0] for term in part])
        step = math.gcd(*[x - term[0] for term in part for x in term]) or 1
        return min(math.prod(map(len, part)), min(spread, room) // step + 1)

    def pairs(part: list[list[int]]) -> int:
        a, b = part[: len(part) // 2], part[len(part) // 2 :]
        return values(a) * values(b) + pairs(a) + pairs(b) if a else 0

    return pairs([term for term in terms if len(term) > 1])


def totalizer(w: Writer, total: Total) -> None:
    """Bailleux and Boufkhad: a balanced tree of partial sums."""
    _tree(w, *open_terms(w, total), is_root=True)


def sequential(w: Writer, total: Total) -> None:
    """Sinz: a running total, to which one term is added at a time."""
    _chain(w, *open_terms(w, total))
