"""A sum as a sorting network (Batcher, 1968; in clauses by Eén and Sörensson, 2006).

Each term is written in unary, as wires with the true ones first. The network sorts all the wires,
so that the k-th output says "the sum is at least k".
"""

from __future__ import annotations

import math
from itertools import pairwise
from typing import TYPE_CHECKING

from satdoku.encodings.cnf.totalizer import Number, ends, open_terms
from satdoku.problem.problem import Total

if TYPE_CHECKING:
    from satdoku.encodings.cnf.constraints import Writer

MOST_WIRES = 2000  # which take about as many clauses as the largest totalizer


def sorter(w: Writer, total: Total) -> bool:
    """Write the sum, unless that takes too many wires. Say whether it is written."""
    terms, low, high = open_terms(w, total)
    least, most = ends(terms)
    unit = math.gcd(*total.weights) or 1  # what a wire is worth
    if (most - least) // unit > MOST_WIRES:
        return False
    outputs = _sorted(w, [_wires(term, unit) for term in terms])
    count = Number(list(range(least, most + 1, unit)), outputs)
    w.add_either(count.above(low - 1))
    w.add_either(count.below(high + 1))
    return True


def _wires(term: Number, unit: int) -> list[int]:
    """Each step of the term's ladder, once for each unit that it adds."""
    wires = []
    for step, (lower, higher) in zip(term.steps, pairwise(term.values), strict=True):
        wires += [step] * ((higher - lower) // unit)
    return wires


def _sorted(w: Writer, runs: list[list[int]]) -> list[int]:
    """Merge sort, on runs of wires that are each in order already."""
    if len(runs) == 1:
        return runs[0]
    half = len(runs) // 2
    return _merged(w, _sorted(w, runs[:half]), _sorted(w, runs[half:]))


def _merged(w: Writer, a: list[int], b: list[int]) -> list[int]:
    """Merge the 1st, 3rd, 5th... wires, and the others. Then only neighbours can be out of order."""
    if not a or not b:
        return a + b
    if len(a) == len(b) == 1:
        return _comparator(w, a[0], b[0])
    w.deadline.check()
    first, *odd = _merged(w, a[::2], b[::2])
    even = _merged(w, a[1::2], b[1::2])
    wires = [first]
    for x, y in zip(odd, even, strict=False):
        wires += _comparator(w, x, y)
    return wires + odd[len(even) :] + even[len(odd) :]


def _comparator(w: Writer, x: int, y: int) -> list[int]:
    """The two wires in order: "x or y", and then "x and y"."""
    either, both = w.variable(), w.variable()
    w.add_many([[-x, either], [-y, either], [x, y, -either]], [x, y])
    w.add_many([[x, -both], [y, -both], [-x, -y, both]], [x, y])
    return [either, both]
