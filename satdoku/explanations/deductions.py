"""What follows from one clue: the digits that it leaves or needs, the few ways to fill it, and
the facts on the board that this rests on."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import combinations
from operator import or_

from satdoku.explanations.clues import MOST_OPEN, Clue, Masks, within
from satdoku.explanations.fewest import needed
from satdoku.explanations.position import Position
from satdoku.explanations.wording import house_name, limit, statements
from satdoku.model.cell import digits_of, listed_in_words, mask_of
from satdoku.problem.problem import Distinct, Total

MOST_FACTS = 6  # about cells, in a sentence
MOST_TRIED = 500  # sets of digits

Sets = list[tuple[int, ...]]
Pairs = frozenset[tuple[int, ...]]


@dataclass
class Deduction:
    """The clue must be filled within one of the `cases`. If there is none, it cannot hold.

    Otherwise it leaves some cells only the masks in `left`, or `needs` some digits in its `homes`.
    `demands` are limits that the cells around set it, of which one holds.
    """

    p: Position
    clue: Clue
    cases: Sequence[Masks]
    demands: Sequence[Masks] = ()
    left: dict[int, int] = field(default_factory=dict)
    needs: Sequence[int] = ()
    homes: Sequence[int] = ()

    @cached_property
    def open(self) -> list[int]:
        return [cell for cell in self.clue.cells if self.p.marks[cell]]

    @cached_property
    def placed(self) -> dict[int, int]:
        """The masks of the other cells."""
        return {c: self.p.masks[c] for c in self.clue.cells if self.p.digits[c] is not None}

    @cached_property
    def lost(self) -> dict[int, int]:
        return {cell: self.p.marks[cell] & ~mask for cell, mask in self.left.items()}

    @cached_property
    def refuted(self) -> list[Masks]:
        """The suppositions under which it says that the clue cannot be filled."""
        limits, free = self.clue.limits, [self.clue.limits((), -1)]
        opposites = [limits([cell], lost) for cell, lost in self.lost.items()]
        opposites += (limits(self.homes, ~(1 << digit)) for digit in self.needs)
        return [within(one, demand) for one in opposites or free for demand in self.demands or free]

    @cached_property
    def total(self) -> int | None:
        """What the open cells add up to, if the clue is a sum and they are all on one side of it."""
        p, cells = self.p, self.clue.cells
        match self.clue.constraints:
            case [Total(counted=0) as c] if c.low == c.high and len(c.variables) == len(cells):
                terms = list(zip(c.variables, c.weights, strict=True))
                if {weight for cell, weight in terms if p.marks[cell]} <= {1}:
                    return c.low - sum(weight * (p.digits[cell] or 0) for cell, weight in terms)
        return None

    def allows(self, cells: Sequence[int], mask: int, elsewhere: int = -1) -> bool:
        """Whether some case can be filled with digits of the mask in these cells."""
        limits = self.clue.limits(cells, mask, elsewhere)
        return any(self.clue.can_hold(within(case, limits), self.p.deadline) for case in self.cases)

    def _sets(self, *cases: Masks) -> Sets | None:
        places = [self.clue.cells.index(cell) for cell in self.open]
        digits = digits_of(reduce(or_, (case[place] for case in cases for place in places), 0))
        if not self.p.clues.differ(self.open) or math.comb(len(digits), len(places)) > MOST_TRIED:
            return None
        return [
            some for some in combinations(digits, len(places)) if self.total in (None, sum(some))
        ]

    @cached_property
    def every_set(self) -> Sets | None:
        """The sets that make a sum's total, whatever the candidates; None if that is not known."""
        return None if self.total is None else self._sets(self.clue.of(self.p.board.ranges))

    def sets_left(self) -> Sets:
        """The sets of digits that the open cells can hold in any of the cases, if the cells differ."""
        sets = self._sets(*self.cases) or []
        return [some for some in sets if self.allows(self.open, mask_of(some))]

    def ways(self, cells: Sequence[int], most: int) -> set[tuple[int, ...]]:
        """The digits with which the clue can fill these cells. None at all, if there are over `most`."""
        places = [self.clue.cells.index(cell) for cell in cells]
        found: set[tuple[int, ...]] = set()
        stack = [(0, case) for case in self.cases]
        while stack and len(found) <= most:
            done, masks = stack.pop()
            if not self.clue.can_hold(masks, self.p.deadline):
                continue
            if done == len(places):
                found.add(tuple(masks[place].bit_length() - 1 for place in places))
            else:
                at = places[done]
                options = digits_of(masks[at])
                stack += ((done + 1, (*masks[:at], 1 << d, *masks[at + 1 :])) for d in options)
        return found if len(found) <= most else set()

    def _follows(self, masks: Sequence[int], clue: Clue) -> bool:
        cases = (within(masks, supposition) for supposition in self.refuted)
        return not any(all(case) and clue.can_hold(case, self.p.deadline) for case in cases)

    def _widest(self, ranges: Sequence[int]) -> list[int]:
        """The clue's masks, with as much of the ranges put back as leaves the deduction true."""
        own = list(within(self.clue.of(self.p.masks), ranges))
        supposed = [any(case[i] != -1 for case in self.refuted) for i in range(len(own))]
        for place in sorted(range(len(own)), key=lambda i: (not supposed[i], -own[i].bit_count())):
            gone = ranges[place] & ~own[place]
            singly = [
                1 << digit for digit in digits_of(gone) if self.clue.cells[place] in self.open
            ]
            for back in gone, *singly:
                wider = [*own[:place], own[place] | back, *own[place + 1 :]]
                if wider != own and self._follows(wider, self.clue):
                    own = wider
        return own

    def premises(self, known: Mapping[int, int], with_repeats: bool = True) -> list[str]:
        """What must be known to see that it is true, once the sentence has said that some cells
        are within the `known` masks. Unless `with_repeats`, it has said that the cells differ."""
        p, clue = self.p, self.clue
        if len(clue.cells) > 2 * MOST_OPEN:
            return ["its cells must keep to their candidates"]
        ranges = [p.board.ranges[cell] & known.get(cell, -1) for cell in clue.cells]
        own = self._widest(ranges)
        limits = {
            cell: limit(p.puzzle, p.masks[cell], enough, every)
            for cell, enough, every in zip(clue.cells, own, ranges, strict=True)
            if every & ~enough
        }
        facts = statements(p.puzzle, limits)
        if len(facts) > MOST_FACTS:
            facts = [f"{p.name(limits)} must keep to their candidates"]
        if with_repeats and any(clue.apart) and not self._follows(own, clue.with_repeats):
            facts += _no_repeat(p, clue, lambda by: self._follows(own, by))
        return facts


def _no_repeat(p: Position, clue: Clue, follows: Callable[[Clue], bool]) -> list[str]:
    """Names the groups that must keep the clue's cells apart for the conclusion to follow."""
    cells, groups = set(clue.cells), dict[Pairs, Distinct]()
    for group in p.network.distinct:
        pairs: Pairs = frozenset(combinations(sorted(cells.intersection(group.variables)), 2))
        if pairs and (pairs not in groups or group.rule is clue.rule):
            groups[pairs] = group
    widest = sorted((own for own in groups if not any(own < other for other in groups)), key=len)
    kept = needed(widest, lambda some: follows(clue.keeping_apart(frozenset().union(*some))))
    houses, facts = [], []
    for pairs, group in groups.items():
        if pairs in kept and group.rule is not clue.rule:
            if group in p.network.groups:
                houses.append(house_name(group.rule))
            else:
                some = p.name(sorted(cells.intersection(group.variables)))
                facts.append(f"{some} differ, by {p.called(group.rule)}")
    if houses:
        facts.insert(0, f"no digit repeats in {listed_in_words(houses, 'or')}")
    return facts


def narrowing(p: Position, clue: Clue, demands: Sequence[Masks] = ()) -> Deduction | None:
    """What the clue rules out, if anything, given that one of the demands holds."""
    p.deadline.check()
    own = clue.of(p.masks)
    cases = [within(own, demand) for demand in demands] if demands else [own]
    after = clue.narrowed(p.deadline, *cases)
    if after == own:
        return None
    if not all(after):
        return Deduction(p, clue, [], demands)
    left = {cell: new for cell, old, new in zip(clue.cells, own, after, strict=True) if new != old}
    return Deduction(p, clue, cases, demands, left)


def needing(p: Position, clue: Clue, digits: Sequence[int], homes: Sequence[int]) -> Deduction:
    return Deduction(p, clue, [clue.of(p.masks)], needs=digits, homes=homes)
