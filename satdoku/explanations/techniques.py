"""What players know, one function each. A technique yields the steps that it sees in a position."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations, product
from operator import or_

from satdoku.explanations import clue_techniques as clues
from satdoku.explanations.chains import chain, short_chain
from satdoku.explanations.position import Contradiction, Position, Step
from satdoku.explanations.rule_of_45 import leftover_must_contain, rule_of_45
from satdoku.explanations.wording import house_name
from satdoku.model.board import Rectangle
from satdoku.model.cell import digits_of, listed_in_words, mask_of
from satdoku.model.rule import Unit
from satdoku.problem.problem import Distinct

Technique = Callable[[Position], Iterator[Step]]

_SUBSETS = {2: "pair", 3: "triple", 4: "quad"}
_FISH = {2: "x-wing", 3: "swordfish"}
_LINES = ("row", "column")


def naked_single(p: Position) -> Iterator[Step]:
    """Level 0: a cell with one candidate takes it."""
    for cell, mask in enumerate(p.marks):
        if not mask & (mask - 1):
            if mask:
                yield p.placing(
                    "naked single", cell, mask.bit_length() - 1, "it has no other candidate"
                )
            elif p.digits[cell] is None:
                raise Contradiction(f"{p.name([cell])} has no candidate left")


def elimination(p: Position) -> Iterator[Step]:
    """Level 1: a placed digit leaves its neighbours' candidates."""
    while p.fresh:
        cell, digit = p.fresh.popleft()
        peers = p.network.peers[cell]
        if twins := [peer for peer in peers if p.digits[peer] == digit]:
            raise Contradiction(f"{p.name([cell, twins[0]])} would both be {p.say(digit)}")
        if targets := [peer for peer in peers if p.marks[peer] >> digit & 1]:
            yield p.removing(
                "elimination", targets, 1 << digit, f"{p.name([cell])} is {p.say(digit)}", [cell]
            )


def hidden_single(p: Position) -> Iterator[Step]:
    """A digit with one place in a house goes there."""
    for cells, rule, _ in reversed(p.network.houses):  # players look at boxes first
        once = twice = 0
        for cell in cells:
            twice |= once & p.marks[cell]
            once |= p.marks[cell]
        for digit in digits_of(once & ~twice):
            home = next(cell for cell in cells if p.marks[cell] >> digit & 1)
            yield p.placing(
                "hidden single", home, digit, f"{house_name(rule)} has no other place for it", cells
            )


def _is_line(house: Distinct) -> bool:
    return isinstance(house.rule, Unit) and house.rule.kind in _LINES


def _locked(p: Position, technique: str, from_lines: bool, count: int | None) -> Iterator[Step]:
    """Where all of a digit's places in one house lie in another, it leaves the rest of that one."""
    for house, where in p.places:
        if _is_line(house) != from_lines:
            continue
        for digit, cells in where.items():
            if count in (None, len(cells)):
                for other in p.network.houses_of[cells[0]]:
                    if other is house or not all(cell in other.variables for cell in cells):
                        continue
                    if count and (_is_line(other) or not isinstance(other.rule, Unit)):
                        continue
                    rest = [
                        c for c in other.variables if p.marks[c] >> digit & 1 and c not in cells
                    ]
                    if rest:
                        reason = p.fits_only(house, [digit], cells)
                        reason += f", all within {house_name(other.rule)}"
                        yield p.removing(technique, rest, 1 << digit, reason, cells)


def pointing(p: Position) -> Iterator[Step]:
    """A digit confined to one line within a box leaves the rest of the line."""
    return _locked(p, "pointing", from_lines=False, count=None)


def claiming(p: Position, count: int | None = None) -> Iterator[Step]:
    """Levels 2 and 3: a digit confined to one box within a line leaves the rest of the box."""
    return _locked(p, "claiming", from_lines=True, count=count)


def naked_subset(p: Position, n: int) -> Iterator[Step]:
    """n cells of a group with n digits among them use those digits up."""
    for house, rule, _ in p.network.groups:
        small = [cell for cell in house if 0 < p.marks[cell].bit_count() <= n]
        for cells in combinations(small, n):
            mask = reduce(or_, (p.marks[cell] for cell in cells))
            if mask.bit_count() == n:
                if rest := [c for c in house if p.marks[c] & mask and c not in cells]:
                    reason = f"In {house_name(rule)}, {p.name(cells)} hold {p.say(*digits_of(mask))} among them"
                    yield p.removing(f"naked {_SUBSETS[n]}", rest, mask, reason, cells)


def hidden_subset(p: Position, n: int) -> Iterator[Step]:
    """n digits with n places in a house leave those places to no other digit."""
    for house, where in p.places:
        for digits in combinations([d for d, cells in where.items() if len(cells) <= n], n):
            cells = sorted({cell for digit in digits for cell in where[digit]})
            others = house.needs & ~mask_of(digits)
            if len(cells) == n and any(p.marks[cell] & others for cell in cells):
                reason = p.fits_only(house, digits, cells)
                step = p.removing(f"hidden {_SUBSETS[n]}", cells, others, reason, cells)
                yield replace(step, sentence=f"{reason}, so those cells hold nothing else.")


def _full_lines(p: Position, axis: int, grid: Rectangle) -> dict[int, dict[int, list[int]]]:
    """The rows, or columns, that lie in one grid and hold every digit: their places, by number."""
    (top, left, height, width), lines = grid, {}
    for house, where in p.places:
        if isinstance(house.rule, Unit) and house.rule.kind == _LINES[axis]:
            ends = house.rule.cells[0], house.rule.cells[-1]
            if all(0 <= row - top < height and 0 <= column - left < width for row, column in ends):
                lines[ends[0][axis] + 1] = where
    return lines


def fish(p: Position, n: int) -> Iterator[Step]:
    """A digit that n rows keep within n columns leaves the rest of those columns, or vice versa."""
    for grid, axis in product(p.board.grids, (0, 1)):
        base, cover, lines = _LINES[axis], _LINES[1 - axis], _full_lines(p, axis, grid)
        across = [cell[1 - axis] + 1 for cell in p.board.cells]
        for digit in p.board.digits:
            spots = {i: where[digit] for i, where in lines.items() if digit in where}
            for chosen in combinations([i for i in spots if len(spots[i]) <= n], n):
                cells = [cell for i in chosen for cell in spots[i]]
                crossing = sorted({across[cell] for cell in cells})
                if len(crossing) != n:
                    continue
                rest = [
                    c for i in spots if i not in chosen for c in spots[i] if across[c] in crossing
                ]
                if rest:
                    reason = f"In {base}s {listed_in_words(chosen)}, {p.say(digit)} fits only in {cover}s {listed_in_words(crossing)}"
                    yield p.removing(_FISH[n], rest, 1 << digit, reason, cells)


def xy_wing(p: Position) -> Iterator[Step]:
    """A cell with x or y sees one with x or z and one with y or z; one of those two is z."""
    marks, peers = p.marks, p.network.peers
    for pivot, xy in enumerate(marks):
        if xy.bit_count() != 2:
            continue
        wings = [c for c in peers[pivot] if marks[c].bit_count() == 2 and marks[c] != xy]
        for a, b in combinations(wings, 2):
            z = marks[a] & marks[b]
            if marks[a] ^ marks[b] != xy:
                continue
            if rest := [c for c in peers[a] if marks[c] & z and c in peers[b]]:
                reason = f"Whether {p.name([pivot])} is {p.say(*digits_of(xy), word='or')}, one of {p.name([a, b])} is {p.say(*digits_of(z))}"
                yield p.removing("xy-wing", rest, z, reason, [pivot, a, b])


LEVELS: tuple[Technique, ...] = (
    naked_single,
    elimination,
    partial(claiming, count=2),
    partial(claiming, count=3),
)

#: Everything, easiest first, under the rating that it earns a puzzle.
LADDER: dict[str, tuple[Technique, ...]] = {
    "easy": (
        naked_single,
        elimination,
        hidden_single,
        partial(clues.variant_rule, placing=True),
        partial(rule_of_45, cells=1, houses=1),
        clues.variant_rule,
    ),
    "medium": (
        pointing,
        claiming,
        clues.must_contain,
        clues.seen_from_outside,
        partial(rule_of_45, cells=2),
        partial(clues.two_clues, cells=3),
    ),
    "hard": (
        *(partial(kind, n=n) for n in _SUBSETS for kind in (naked_subset, hidden_subset)),
        clues.combinations,
        rule_of_45,
        leftover_must_contain,
        partial(clues.two_clues, cells=7),
    ),
    "expert": (partial(fish, n=2), partial(fish, n=3), xy_wing, short_chain),
    "extreme": (chain,),
}
RATINGS = tuple(LADDER)
