"""A cage, line or dot as a player takes it: all its constraints at once, and no repeat among
those of its cells that see each other."""

from __future__ import annotations

from collections import deque
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property, partial, reduce
from itertools import pairwise
from operator import and_, or_
from typing import TypeVar

from satdoku.deadline import Deadline
from satdoku.model.cell import digits_of, mask_of
from satdoku.model.rule import Rule, own_cells
from satdoku.problem.network import VisibleNetwork
from satdoku.problem.problem import Constraint, Problem, Total
from satdoku.problem.propagators import FixedPoint, Part, Propagator, ends_in_one_pass, propagator

MOST_CELLS = 20  # in a clue that is not a line
MOST_OPEN = 12  # cells; a longer clue is only propagated
MOST_COUPLED = 6  # cells in a clue that is taken together with another
MOST_GUESSES = 60  # in one search for a filling; after that, a filling is taken to exist
MOST_REMEMBERED = 4000  # answers for each clue

K = TypeVar("K")
V = TypeVar("V")
Masks = tuple[int, ...]  # one for each cell of a clue; a *filling* has one digit in each


class Clue:
    """A *place* is an index into `cells`. No answer depends on what was asked before."""

    def __init__(self, book: Clues, parts: Sequence[tuple[Constraint, Propagator | None]]) -> None:
        self._book, self.parts = book, parts
        self.constraints = [constraint for constraint, _ in parts]
        self.rule = self.constraints[0].rule
        self.cells = tuple(dict.fromkeys(v for c in self.constraints for v in c.variables))
        self._loop: FixedPoint | None = None
        self._fillings: deque[tuple[int, Masks]] = deque(maxlen=150)  # packed, and as they are
        self._answers: dict[tuple[Masks, ...], Masks] = {}
        self._propagated: dict[Masks, Masks] = {}
        self._possible: dict[Masks, bool] = {}

    @cached_property
    def is_marked(self) -> bool:
        """Whether its rule has a place of its own, and does not hold all over the board."""
        return self.rule not in self._book.everywhere

    @cached_property
    def apart(self) -> list[list[int]]:
        """For each place, those that cannot have the same digit."""
        sees = self._book.sees
        return [[i for i, b in enumerate(self.cells) if sees[a] >> b & 1] for a in self.cells]

    @cached_property
    def _needs_no_search(self) -> bool:
        first, *more = self.constraints
        if more or not ends_in_one_pass(first):
            return False
        return not any(self.apart) or (isinstance(first, Total) and self._differ(first))

    def _differ(self, total: Total) -> bool:
        places = {self.cells.index(cell) for cell in total.variables}
        are_apart = all(places - {place} <= {*self.apart[place]} for place in places)
        return total.distinct or (any(self.apart) and are_apart)

    def of(self, masks: Sequence[int]) -> Masks:
        """The clue's own masks, among the whole board's."""
        return tuple([masks[cell] for cell in self.cells])

    def limits(self, cells: Container[int], mask: int, elsewhere: int = -1) -> Masks:
        """Masks that keep these cells within the mask. -1 allows any digit."""
        return tuple([mask if cell in cells else elsewhere for cell in self.cells])

    def _settle(self, masks: list[int], changed: Iterable[int], deadline: Deadline) -> bool:
        """Propagate in place, and say whether every cell has a digit left."""
        if self._loop is None:
            parts: list[Part] = []
            for c, narrow in self.parts:
                if isinstance(c, Total) and not c.distinct and self._differ(c):
                    c, narrow = c._replace(distinct=True), None
                places = [self.cells.index(variable) for variable in c.variables]
                narrow = narrow or propagator(c, self._book.ranges, deadline)
                parts.append((places, narrow, ends_in_one_pass(c)))
            self._loop = FixedPoint(parts, self.apart)
        return self._loop.reach(masks, changed, deadline) is None

    def propagated(self, masks: Masks, deadline: Deadline) -> Masks:
        """What is left without trying any digit out. All are empty if the clue cannot hold."""
        if (found := self._propagated.get(masks)) is None:
            left = list(masks)
            holds = self._settle(left, range(len(masks)), deadline)
            found = _remember(self._propagated, masks, tuple(left) if holds else (0,) * len(left))
        return found

    def _is_searched(self, masks: Masks) -> bool:
        return not self._needs_no_search and sum(m & m - 1 > 0 for m in masks) <= MOST_OPEN

    def _search(
        self, masks: Masks, place: int, digits: int, turn: int, deadline: Deadline
    ) -> Masks | None:
        """A filling with one of the digits at the place. Each `turn` guesses in its own order.

        None says that there is none, and an empty tuple that the search gave up.
        """
        stack = [(list(masks), place, digits)]
        for _ in range(MOST_GUESSES):
            own, place, digits = stack.pop()
            own[place] = digits
            if self._settle(own, [place], deadline):
                sizes = [(m.bit_count(), i) for i, m in enumerate(own) if m & m - 1]
                if not sizes:
                    self._fillings.append((_packed(own), tuple(own)))
                    return tuple(own)
                place = min(sizes)[1]
                options = digits_of(own[place])
                guess = 1 << options[turn % len(options)]
                stack += [(own.copy(), place, own[place] ^ guess), (own, place, guess)]
            elif not stack:
                return None
        return ()

    def _known(self, masks: Masks) -> Iterator[Masks]:
        outside = ~_packed(masks)
        return (filling for packed, filling in list(self._fillings) if not packed & outside)

    def can_hold(self, masks: Masks, deadline: Deadline) -> bool:
        """False only if there is surely no filling."""
        if (found := self._possible.get(masks)) is None:
            found = any(self._known(masks))
            if not found:
                left = self.propagated(masks, deadline)
                found = all(left) and (
                    not self._is_searched(left)
                    or self._search(left, 0, left[0], 0, deadline) is not None
                )
            _remember(self._possible, masks, found)
        return found

    def narrowed(self, deadline: Deadline, *cases: Masks) -> Masks:
        """The digits that some filling uses, in any of the cases."""
        if len(cases) == 1 and self._needs_no_search:
            return self.propagated(cases[0], deadline)
        if (found := self._answers.get(cases)) is None:
            used = [0] * len(self.cells)
            for case in cases:
                for filling in self._known(case):
                    used = list(map(or_, used, filling))
            for case in cases:
                if any(mask & ~seen for mask, seen in zip(case, used, strict=True)):
                    used = self._with_case(used, self.propagated(case, deadline), deadline)
            found = _remember(self._answers, cases, tuple(used) if all(used) else (0,) * len(used))
        return found

    def _with_case(self, used: list[int], masks: Masks, deadline: Deadline) -> list[int]:
        if not all(masks) or not self._is_searched(masks):
            return list(map(or_, used, masks))
        for place, mask in enumerate(masks):
            for digit in digits_of(mask):
                if not used[place] >> digit & 1:
                    filling = self._search(masks, place, 1 << digit, digit, deadline)
                    if filling:
                        used = list(map(or_, used, filling))
                    elif filling is not None:
                        used[place] |= 1 << digit
        return used

    @cached_property
    def with_repeats(self) -> Clue:
        """The same clue, if no house kept its cells from repeating a digit."""
        return self.keeping_apart(())

    def keeping_apart(self, pairs: Container[tuple[int, ...]]) -> Clue:
        """The same clue, if only these pairs of cells, each in rising order, had to differ."""
        loose, cells = Clue(self._book, self.parts), self.cells
        loose.apart = [
            [i for i, b in enumerate(cells) if (min(a, b), max(a, b)) in pairs] for a in cells
        ]
        return loose


def within(masks: Sequence[int], limits: Sequence[int]) -> Masks:
    return tuple(map(and_, masks, limits))


def _packed(masks: Iterable[int]) -> int:
    return reduce(lambda packed, mask: packed << 64 | mask, masks, 0)


def _remember(answers: dict[K, V], question: K, answer: V) -> V:
    if len(answers) >= MOST_REMEMBERED:
        answers.clear()
    answers[question] = answer
    return answer


class Clues:
    """All the clues of a problem. `at[cell]` are those that a cell is in."""

    def __init__(self, problem: Problem) -> None:
        net = problem.derived(VisibleNetwork)
        self.ranges = problem.ranges
        self._peers = net.peers
        by_rule: dict[int, list[int]] = {}
        for index, constraint in enumerate(net.others):
            by_rule.setdefault(id(constraint.rule), []).append(index)
        self.all = [
            Clue(self, [(net.others[i], partial(net.allowed, i)) for i in indices])
            for own in by_rule.values()
            for indices in _as_clues(own, net.others)
        ]
        reach: dict[Rule, set[int]] = {}
        for constraint in net.others:
            if not own_cells(constraint.rule):
                reach.setdefault(constraint.rule, set()).update(constraint.variables)
        #: The rules that name no cells, and bear on most of the board.
        self.everywhere = {
            rule for rule, cells in reach.items() if len(cells) > problem.cells * 0.75
        }
        self.at: list[list[Clue]] = [[] for _ in problem.names]
        for clue in self.all:
            for cell in clue.cells:
                self.at[cell].append(clue)
        self._couples: list[tuple[Clue, Clue, Clue]] | None = None
        self._implied: dict[Total, Clue] = {}

    @cached_property
    def sees(self) -> list[int]:
        """For each cell, a bit for each cell that must differ from it."""
        return [mask_of(peers) for peers in self._peers]

    def differ(self, cells: Sequence[int]) -> bool:
        every = mask_of(cells)
        return all(every & ~self.sees[cell] == 1 << cell for cell in cells)

    def couples(self, deadline: Deadline) -> list[tuple[Clue, Clue, Clue]]:
        """Short clues that share a cell or mostly see each other: the two, and both as one."""
        if self._couples is None:
            order = {clue: i for i, clue in enumerate(self.all) if len(clue.cells) <= MOST_COUPLED}
            found = []
            for one, rank in order.items():
                deadline.check()
                around = {peer for cell in one.cells for peer in (cell, *self._peers[cell])}
                for two in dict.fromkeys(clue for cell in sorted(around) for clue in self.at[cell]):
                    if order.get(two, -1) > rank and self._are_close(one, two):
                        found.append((one, two, Clue(self, [*one.parts, *two.parts])))
            self._couples = sorted(found, key=lambda couple: len(couple[2].cells))
        return self._couples

    def _are_close(self, one: Clue, two: Clue) -> bool:
        if {*one.cells} & {*two.cells}:
            return one.is_marked or two.is_marked
        if not (one.is_marked and two.is_marked):
            return False
        seen = sum((self.sees[cell] & mask_of(two.cells)).bit_count() for cell in one.cells)
        return seen >= max(4, len(one.cells) * len(two.cells) / 2)

    def implied(self, total: Total) -> Clue:
        """A sum that a player has worked out, as a clue."""
        known = self._implied.get(total)
        return known or _remember(self._implied, total, Clue(self, [(total, None)]))


def _as_clues(indices: list[int], constraints: Sequence[Constraint]) -> list[list[int]]:
    """A rule's constraints are one clue, unless they form a net over much of the board."""
    cells = {cell for index in indices for cell in constraints[index].variables}
    is_line = len(indices) <= len(cells) and all(
        set(constraints[a].variables) & set(constraints[b].variables) for a, b in pairwise(indices)
    )
    return [indices] if len(cells) <= MOST_CELLS or is_line else [[index] for index in indices]
