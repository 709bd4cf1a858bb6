"""A sum as a circuit of binary adders (Warners, 1998): the fewest clauses, and the least propagation."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import product

from satdoku.encodings.cnf.formula import Clause, NewVariable


def adder(terms: list[dict[int, int]], low: int, high: int, new: NewVariable) -> Iterator[Clause]:
    """Write each term in binary, add up each column of bits, and compare the result with the bounds."""
    columns = defaultdict[int, deque[int]](deque)  # by power of two, the bits still to be added
    most = 0
    for term in terms:
        least = min(term.values(), default=0)
        spread = max(term.values(), default=0) - least
        low, high, most = low - least, high - least, most + spread
        for power in range(spread.bit_length()):
            ones = [x for x, worth in term.items() if (worth - least) >> power & 1]
            if len(ones) > 1:
                bit = new()
                columns[power].append(bit)
                yield [-bit, *ones]
                yield from ([-x, bit] if x in ones else [-x, -bit] for x in term)
            else:
                columns[power].extend(ones)
    if low > most or high < max(low, 0):
        yield []
        return
    power = 0
    while power <= max(columns, default=-1):
        column = columns[power]
        while len(column) > 1:
            inputs = [column.popleft() for _ in range(min(len(column), 3))]
            total, carry = new(), new()
            column.append(total)
            columns[power + 1].append(carry)
            yield from _add_bits(inputs, total, carry)
        power += 1
    bits = [columns[power][0] if columns[power] else 0 for power in range(power)]
    if high < most:
        yield from _at_most(bits, high)
    if low > 0:
        yield from _at_least(bits, low)


def _add_bits(inputs: list[int], total: int, carry: int) -> Iterator[Clause]:
    """A half adder on two bits, or a full adder on three."""
    for signs in product((1, -1), repeat=len(inputs)):
        unless = [-sign * x for sign, x in zip(signs, inputs, strict=True)]
        yield [*unless, total if signs.count(1) % 2 else -total]
    for place in range(len(inputs)):
        others = inputs[:place] + inputs[place + 1 :]
        yield [-carry, *others]
        if len(inputs) == 3:
            yield [carry, *(-x for x in others)]
    if len(inputs) == 2:
        yield [carry, *(-x for x in inputs)]


def _at_most(bits: list[int], bound: int) -> Iterator[Clause]:
    """Where the bound has a 0, so has the number, unless it is lower further up. A bit 0 is false."""
    for power, bit in enumerate(bits):
        above = [x for p, x in enumerate(bits) if p > power and bound >> p & 1]
        if bit and not bound >> power & 1 and all(above):
            yield [-bit, *(-x for x in above)]


def _at_least(bits: list[int], bound: int) -> Iterator[Clause]:
    """Where the bound has a 1, so has the number, unless it is higher further up."""
    for power, bit in enumerate(bits):
        above = [x for p, x in enumerate(bits) if p > power and not bound >> p & 1]
        if bound >> power & 1:
            yield [x for x in (bit, *above) if x]
