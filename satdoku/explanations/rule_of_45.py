"""Innies and outies: what the known sums leave over from the total of some rows, columns or boxes."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from satdoku.explanations.clue_techniques import needed_digits
from satdoku.explanations.clues import Clue
from satdoku.explanations.deductions import narrowing, needing
from satdoku.explanations.position import Contradiction, Position, Step
from satdoku.explanations.reasons import reason
from satdoku.explanations.wording import (
    Name,
    agreeing,
    capital,
    counted,
    house_name,
    together,
    without_total,
)
from satdoku.model.cell import digits_of, listed_in_words, mask_of
from satdoku.model.rule import Rule, Unit
from satdoku.problem.implied import IMPLIED, blocks_of
from satdoku.problem.problem import Constraint, Distinct, Partners, Total
from satdoku.rules import Arrow

MOST_HOUSES = 4
MOST_CELLS = 4  # that are left over, unless they all see each other


class Known(NamedTuple):
    """Cells, a bit for each, with a known total."""

    cells: int
    total: int
    rule: Rule


class Leftover(NamedTuple):
    """The houses less the known sums: the innies less the outies, as bits, placed ones included."""

    houses: list[Distinct]
    taken: list[Known]
    innies: int
    outies: int


@lru_cache(maxsize=256)
def _pair_total(supports: tuple[int, ...]) -> int | None:
    totals = {a + b for a, mask in enumerate(supports) for b in digits_of(mask)}
    return totals.pop() if len(totals) == 1 else None


def _known(p: Position, c: Constraint) -> Known | None:
    """A cage, an X or a V; or one side of a sum, such as an arrow's line, once the rest is placed."""
    if isinstance(c, Partners) and len(set(c.variables)) == 2:
        total = _pair_total(c.supports)
        return None if total is None else Known(mask_of(c.variables), total, c.rule)
    if not isinstance(c, Total) or c.counted or c.low != c.high:
        return None
    terms = list(zip(c.variables, c.weights, strict=True))
    for sign in 1, -1:
        rest = [(cell, weight) for cell, weight in terms if weight != sign]
        if len(rest) < len(terms) and not any(p.marks[cell] for cell, _ in rest):
            total = c.low - sum(weight * (p.digits[cell] or 0) for cell, weight in rest)
            return Known(mask_of(cell for cell, w in terms if w == sign), sign * total, c.rule)
    return None


def _blocks(p: Position) -> Iterator[list[Distinct]]:
    """Each house, and then houses that lie side by side."""
    yield from ([house] for house in p.network.houses)
    houses = {mask_of(house.variables): house for house in p.network.houses}
    for block in sorted(blocks_of(p.board), key=len):
        if 1 < len(block) <= MOST_HOUSES and all(cells in houses for cells in block):
            if not any(a & b for a, b in combinations(block, 2)):
                yield [houses[cells] for cells in block]


def _ways_to_take(houses: list[Distinct], sums: list[Known], unfilled: int) -> Iterator[Leftover]:
    """The houses less the sums that lie in them wholly, at all, or mostly."""
    block, shares = mask_of(cell for house in houses for cell in house.variables), []
    for known in sums:
        own = known.cells & unfilled
        if own & block:
            shares.append(((own & block).bit_count() / own.bit_count(), known))
    shares.sort(key=lambda share: -share[0])
    for least in 1, 0, 0.5, 0.51:
        taken, used = [], 0
        for share, known in shares:
            if share >= least and not known.cells & used:
                taken.append(known)
                used |= known.cells
        if taken and ((block ^ used) & unfilled).bit_count() < len(houses[0].variables):
            yield Leftover(houses, taken, block & ~used, used & ~block)


def _leftovers(p: Position) -> list[tuple[Clue, Leftover]]:
    """Each sum of a few open cells once, the shortest first."""
    unfilled = mask_of(cell for cell, mask in enumerate(p.marks) if mask)
    every = (_known(p, c) for c in p.network.others)
    sums = [known for known in every if known and known.cells & unfilled]
    if not sums:
        return []
    seen, found = {0, *(known.cells & unfilled for known in sums)}, []
    for houses in _blocks(p):
        p.deadline.check()
        for leftover in _ways_to_take(houses, sums, unfilled):
            inside, outside = leftover.innies & unfilled, leftover.outies & unfilled
            left, is_mixed = inside | outside, inside and outside
            if left not in seen and (
                left.bit_count() <= MOST_CELLS or (not is_mixed and p.clues.differ(digits_of(left)))
            ):
                seen.add(left)
                found.append((p.clues.implied(_as_sum(p, leftover)), leftover))
    return sorted(found, key=lambda one: (len(one[0].cells), len(one[1].houses), len(one[1].taken)))


def _total(houses: list[Distinct]) -> int:
    return sum(sum(digits_of(house.needs)) for house in houses)


def _as_sum(p: Position, leftover: Leftover) -> Total:
    houses, taken, innies, outies = leftover
    signs = dict.fromkeys(digits_of(innies), 1) | dict.fromkeys(digits_of(outies), -1)
    total = _total(houses) - sum(known.total for known in taken)
    total -= sum(sign * (p.digits[cell] or 0) for cell, sign in signs.items())
    cells = tuple(cell for cell in signs if p.marks[cell])
    way = signs[cells[0]]
    return Total(cells, IMPLIED, tuple(way * signs[c] for c in cells), way * total, way * total)


def _houses_in_words(houses: list[Distinct]) -> str:
    units = [h.rule for h in houses if isinstance(h.rule, Unit) and not h.rule.where]
    if len(units) == len(houses) > 1 and len({unit.kind for unit in units}) == 1:
        kinds = "boxes" if units[0].kind == "box" else f"{units[0].kind}s"
        return f"{kinds} {listed_in_words(unit.number for unit in units)}"
    return listed_in_words(house_name(house.rule) for house in houses)


def _placed(p: Position, cells: int) -> str:
    """`the 7 in r3c4`, or `a total of 9 in r3c4 and r3c5`, for those of the cells that are filled."""
    filled = [cell for cell in digits_of(cells) if not p.marks[cell]]
    total = sum(p.digits[cell] or 0 for cell in filled)
    if len(filled) < 2:
        return f"the {p.say(total)} in {p.name(filled)}" if filled else ""
    where = p.name(filled) if len(filled) <= 3 else counted(len(filled), "filled cell")
    return f"a total of {total} in {where}"


def _name(p: Position, known: Known) -> Name:
    """The clue, or the part of it whose total is known."""
    name, rule = without_total(p.called(known.rule), known.rule), known.rule
    cells = {p.board.variables[cell] for cell in digits_of(known.cells)}
    if cells == set(rule.scope(p.board)):
        return name
    if isinstance(rule, Arrow) and cells == set(rule.cells):
        return Name(f"line of {name}")
    return Name(f"piece {p.added(digits_of(known.cells))} of {name}")


def _in_words(p: Position, leftover: Leftover) -> str:
    if not p.is_told:
        return ""
    houses, taken, innies, outies = leftover
    totals = [known.total for known in taken]
    words = f"{_houses_in_words(houses)} {agreeing('add', houses)} up to {_total(houses)}"
    words += f", and {together(_name(p, known) for known in taken)}"
    words += f" {agreeing('make', taken)} {sum(totals)}"
    if len(totals) > 1:
        words += f" ({' + '.join(map(str, totals))})"
    if beyond := _placed(p, outies):
        words += f", less {beyond} outside"
    own = _placed(p, innies)
    words = capital(words) + (f". With {own}, that" if own else ". That")
    inside, outside = ([c for c in digits_of(cells) if p.marks[c]] for cells in (innies, outies))
    total = _as_sum(p, leftover).low
    if not outside:
        return f"{words} leaves {total} for {p.name(inside)}"
    if not inside:
        return f"{words} is {total} too many, which must be outside, in {p.name(outside)}"
    gap = f"{abs(total)} {'more' if total > 0 else 'less'} than" if total else "equal to"
    return f"{words} means that {p.added(inside)} is {gap} {p.added(outside)}"


def _cells(leftover: Leftover) -> list[int]:
    inside = (cell for house in leftover.houses for cell in house.variables)
    return [*inside, *digits_of(leftover.outies)]


def rule_of_45(p: Position, cells: int | None = None, houses: int = MOST_HOUSES) -> Iterator[Step]:
    """At most this many cells are left over from at most this many houses, and have a known sum."""
    for clue, leftover in p.until_a_placement(_leftovers):
        if (cells and len(clue.cells) > cells) or len(leftover.houses) > houses:
            continue
        if found := narrowing(p, clue):
            words = _in_words(p, leftover)
            if not found.cases:
                why = reason(found, words)
                raise Contradiction(f"{why[:1].lower()}{why[1:]}, and no digits fit that")
            if len(clue.cells) > 1:
                words = reason(found, words)
            yield p.leaving("rule of 45", found.left, words, _cells(leftover))


def leftover_must_contain(p: Position) -> Iterator[Step]:
    """A digit that the cells left over cannot do without leaves the cells that see them."""
    for clue, leftover in p.until_a_placement(_leftovers):
        p.deadline.check()
        for digit, homes, losers in needed_digits(p, clue):
            words = reason(needing(p, clue, [digit], homes), _in_words(p, leftover))
            yield p.removing("rule of 45", losers, 1 << digit, words, _cells(leftover))
