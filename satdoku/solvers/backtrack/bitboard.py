"""The whole state of a search as one Python integer.

A *group* is a set of candidates of which exactly one is true: the digits of a cell, or the places
of a digit in a unit. Each group is a field of `size` bits, one per member, under a guard bit.
A candidate thus appears in several fields. Placing it is one AND, which clears its rivals
everywhere and erases its own fields, guards included. Adding a full field to every field at once
takes 1 from each, and carries into the guard unless it is empty. That finds dead ends and singles.
"""

from collections.abc import Callable, Iterable
from itertools import product

from satdoku.model.cell import digits_of
from satdoku.problem.network import Network
from satdoku.problem.problem import Problem

TABLE_BYTES = 24 << 20


class Masks:
    """Masks made on first use, and kept while there is room: on 36x36 they would fill a gigabyte.

    `kept` has 0 for the others. Inner loops look there first, which spares them a call.
    """

    def __init__(self, make: Callable[[int], int], count: int, bits: int) -> None:
        self.kept = [0] * count
        self._make = make
        self._room = TABLE_BYTES * 8 // bits

    def __getitem__(self, key: int) -> int:
        if not (mask := self.kept[key]):
            mask = self._make(key)
            if self._room > 0:
                self.kept[key], self._room = mask, self._room - 1
        return mask


class Bitboard:
    """Where each candidate's bits lie, for one set of constraints.

    A *position* is a bit's index plus one, as `int.bit_length` gives it. The cells' fields come
    first, so the candidate (cell, digit) is known by its position `cell * width + digit + shift`,
    where `shift` makes room for a value 0. A "cell" here is any variable.
    """

    def __init__(self, problem: Problem) -> None:
        shift = self.shift = int(any(mask & 1 for mask in problem.ranges))
        width = self.width = max(problem.ranges).bit_length() + shift
        self.size, self.cells = width - 1, len(problem.names)
        groups = [[cell * width + digit for digit in range(1, width)] for cell in range(self.cells)]
        net = self.network = problem.derived(Network)
        self._peers = net.peers
        for cells, _, needs in net.houses:
            groups += ([cell * width + d + shift for cell in cells] for d in digits_of(needs))

        self.bits = len(groups) * width
        self.candidate = [0] * (self.bits + 1)
        self._positions: list[list[int]] = [[] for _ in range(self.cells * width)]
        for index, members in enumerate(groups):
            for position, candidate in enumerate(members, index * width + 1):
                self.candidate[position] = candidate
                self._positions[candidate].append(position)
        self._all = (1 << self.bits) - 1
        self.cell_fields = (1 << self.cells * width) - 1
        self.guards = self._mask(range(width, self.bits + 1, width))
        self.full = self._all ^ self.guards
        known = [mask << shift for mask in problem.ranges]
        every = enumerate(self.candidate)
        self.start = self.guards | self._mask(
            p for p, c in every if known[c // width] >> c % width & 1
        )
        #: The guards of the groups that speak only of the answer, and not of hidden variables.
        end = problem.answers * width
        self.seen = {i * width for i, group in enumerate(groups, 1) if max(group) < end}
        self.visible, self.has_hidden = self._mask(self.seen), problem.answers < self.cells
        #: `state & place[candidate]` places a candidate, and `state & remove[candidate]` removes it.
        self.place = Masks(self._placing, self.cells * width, self.bits)
        self.remove = Masks(self._removing, self.cells * width, self.bits)
        self.cell_and_digit = list(product(range(self.cells), range(-shift, width - shift)))

    def singles_place(self, state: int, candidates: Iterable[int]) -> bool:
        """Whether naked and hidden singles alone place these candidates, in a solvable state."""
        wanted, full = set(candidates), self.full
        while wanted:
            members = state & full
            several = (members & members + full) + full & self.guards
            if not (forced := members & (several >> self.size) + full):
                return False
            if all(forced & ~self.remove[candidate] for candidate in wanted):
                break
            while forced:
                candidate = self.candidate[forced.bit_length()]
                wanted.discard(candidate)
                state &= self.place[candidate]
                forced &= self.place[candidate]
        return True

    def _mask(self, positions: Iterable[int]) -> int:
        octets = bytearray(self.bits // 8 + 1)
        for position in positions:
            octets[position - 1 >> 3] |= 1 << (position - 1 & 7)
        return int.from_bytes(octets, "little")

    def _removing(self, candidate: int) -> int:
        return self._all ^ self._mask(self._positions[candidate])

    def _placing(self, candidate: int) -> int:
        width = self.width
        cell, digit = divmod(candidate, width)
        rivals = [peer * width + digit for peer in self._peers[cell]]
        rivals += range(cell * width + 1, (cell + 1) * width)
        gone = [position for rival in rivals for position in self._positions[rival]]
        gone += (-(-position // width) * width for position in self._positions[candidate])
        return self._all ^ self._mask(gone)
