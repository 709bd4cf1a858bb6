"""A sum as a mixed-radix totalizer (Ogawa and others, 2013; Zha, Koshimura and Fujita, 2019).

It is the totalizer's tree, but each partial sum has several digits, as a time has hours, minutes
and seconds. Each digit is a short ladder, so large sums stay small. Carries weaken propagation.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from satdoku.encodings.cnf.totalizer import ZERO, Number, added, ladder
from satdoku.model.cell import digits_of
from satdoku.problem.problem import Total

if TYPE_CHECKING:
    from satdoku.encodings.cnf.constraints import Writer

LARGEST_RADIX = 10  # so that no column takes more than a few hundred clauses, whatever the weights

Digits = list[Number]  # the lowest first; the last has no radix, and takes all that is left


def modulo(w: Writer, total: Total) -> None:
    """Each term is counted from its least value, so that none is negative."""
    low, high, most = total.low, total.high, 0
    terms = []
    for place, variable in enumerate(total.variables):
        worth = {value: total.worth(place, value) for value in digits_of(w.domains[variable])}
        least = min(worth.values(), default=0)
        low, high = low - least, high - least
        most += max(worth.values(), default=0) - least
        terms.append((variable, {value: x - least for value, x in worth.items()}))
    low, high = max(low, 0), min(high, most)
    if low > high:
        w.add([])
    elif most:
        radices = _radices(total.weights, high)
        lowest, highest = _in_digits(low, radices), _in_digits(high, radices)
        leaves = [_leaf(w, variable, worth, radices) for variable, worth in terms]
        digits = _tree(w, leaves, radices, highest[-1])
        _at_most(w, digits, highest)
        _at_most(w, [digit.negated() for digit in digits], [-x for x in lowest])


def _radices(weights: tuple[int, ...], high: int) -> list[int]:
    """Each divides as many weights as it can, since their digits are then 0 and need no clauses.
    Otherwise the square root of the bound is best, which makes two ladders of the same length."""
    radices, left = [], list(map(abs, weights))
    while high > 4:
        choices = range(min(math.isqrt(high), LARGEST_RADIX), 1, -1)
        radix = max(choices, key=lambda r: sum(weight % r == 0 for weight in left))
        radices.append(radix)
        high, left = high // radix, [weight // radix for weight in left]
    return radices


def _in_digits(number: int, radices: list[int]) -> list[int]:
    digits = []
    for radix in radices:
        number, digit = divmod(number, radix)
        digits.append(digit)
    return [*digits, number]


def _leaf(w: Writer, variable: int, worth: dict[int, int], radices: list[int]) -> Digits:
    digits = []
    for place in range(len(radices) + 1):
        values, masks = ladder({v: _in_digits(x, radices)[place] for v, x in worth.items()})
        digits.append(Number(values, [w.among(variable, mask) for mask in masks]))
    return digits


def _tree(w: Writer, parts: list[Digits], radices: list[int], top: int) -> Digits:
    """The sum of the parts, by long addition. Its last digit may not pass `top`."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    a, b = _tree(w, parts[:half], radices, top), _tree(w, parts[half:], radices, top)
    digits, carry = [], ZERO
    for x, y, radix in zip(a, b, radices, strict=False):
        carry, digit = _divided(w, _column(w, x, y, carry, 2 * radix - 1), radix)
        digits.append(digit)
    return [*digits, _column(w, a[-1], b[-1], carry, top)]


def _column(w: Writer, x: Number, y: Number, carry: Number, high: int) -> Number:
    total, *others = [part for part in (carry, x, y) if part != ZERO] or [ZERO]
    for part in others:
        total = added(w, total, part, 0, high, is_root=False)
    return total


def _divided(w: Writer, column: Number, radix: int) -> tuple[Number, Number]:
    """The carry and the digit of a column's total, which is less than twice the radix."""
    reaches_radix = column.above(radix - 1)
    if reaches_radix is None:
        return Number([1], []), Number([x - radix for x in column.values], column.steps)
    if not reaches_radix:
        return ZERO, column
    values = sorted({x % radix for x in column.values})
    digit = Number(values, [w.variable() for _ in values[1:]])
    for value, step in zip(values, digit.steps, strict=False):
        for start in 0, radix:  # without the carry, and with it
            w.add_either(column.below(start), column.above(start + value), [-step])
            w.add_either(column.below(start + value + 1), column.above(start + radix - 1), [step])
    return Number([0, 1], reaches_radix), digit


def _at_most(w: Writer, digits: Digits, bound: list[int]) -> None:
    """No digit is above the bound's, unless a higher digit is below the bound's."""
    for place, digit in enumerate(digits):
        higher = map(Number.below, digits[place + 1 :], bound[place + 1 :])
        w.add_either(digit.below(bound[place] + 1), *higher)
