"""What a player notices about a clue: its combinations, its least and greatest sums, the partners
on a whispers line, the length of a sandwich, and the few ways to fill it."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import combinations, count
from operator import or_

from satdoku.explanations.clues import MOST_OPEN, Clue, Masks, within
from satdoku.explanations.position import Position
from satdoku.explanations.wording import capital, clauses, counted, either, in_words
from satdoku.model.cell import digits_of, listed_in_words, mask_of
from satdoku.problem.problem import Partners, Total
from satdoku.rules import Sandwich, XSum

MOST_LISTED = 4  # combinations in a sentence
MOST_WAYS = 6  # fillings in a sentence
MOST_TRIED = 500  # combinations or partial sums, to find those
_BOUNDS = (1, "at least"), (-1, "at most")

Sets = list[tuple[int, ...]]


def open_cells(p: Position, clue: Clue) -> list[int]:
    return [cell for cell in clue.cells if p.marks[cell]]


def total_of(p: Position, clue: Clue) -> int | None:
    """What the open cells add up to, if the clue is a sum and they are all on one side of it."""
    match clue.constraints:
        case [Total(counted=0) as c] if c.low == c.high and len(c.variables) == len(clue.cells):
            terms = list(zip(c.variables, c.weights, strict=True))
            if {weight for cell, weight in terms if p.marks[cell]} <= {1}:
                return c.low - sum(weight * (p.digits[cell] or 0) for cell, weight in terms)
    return None


def _can_keep(p: Position, clue: Clue, cases: Sequence[Masks], limits: Sequence[int]) -> bool:
    """Whether the clue can be filled within these limits in any of the cases."""
    return any(clue.can_hold(within(case, limits), p.deadline) for case in cases)


def sets_left(p: Position, clue: Clue, cases: Sequence[Masks]) -> Sets:
    """The sets of digits that the open cells can hold in any of the cases, if the cells differ."""
    cells = open_cells(p, clue)
    are_open = [cell in cells for cell in clue.cells]
    masks = (m for case in cases for m, is_open in zip(case, are_open, strict=True) if is_open)
    digits = digits_of(reduce(or_, masks, 0))
    if not p.clues.differ(cells) or math.comb(len(digits), len(cells)) > MOST_TRIED:
        return []
    found, total = [], total_of(p, clue)
    for some in combinations(digits, len(cells)):
        if total in (None, sum(some)):
            limits = [mask_of(some) if is_open else -1 for is_open in are_open]
            if _can_keep(p, clue, cases, limits):
                found.append(some)
    return found


def every_set(p: Position, clue: Clue) -> Sets | None:
    """The sets that make a sum's total, whatever the candidates; None if that is not known."""
    cells, total = open_cells(p, clue), total_of(p, clue)
    digits = digits_of(reduce(or_, [p.board.ranges[cell] for cell in cells], 0))
    if total is None or not p.clues.differ(cells):
        return None
    if math.comb(len(digits), len(cells)) > MOST_TRIED:
        return None
    return [some for some in combinations(digits, len(cells)) if sum(some) == total]


def _added(p: Position, digits: Sequence[int]) -> str:
    return "+".join(map(p.puzzle.symbol, digits))


def combinations_in_words(p: Position, clue: Clue, sets: Sets) -> str:
    """`3 in two cells is 1 and 2`."""
    verb = "is" if sets == every_set(p, clue) else "can only be"
    words = listed_in_words((_added(p, some) for some in sets), "or")
    amount = f"{total_of(p, clue)} in {counted(len(sets[0]), 'cell')}"
    return f"{amount} {verb} {p.say(*sets[0]) if len(sets) == 1 else words}"


def _extreme(p: Position, cells: Sequence[int], sign: int) -> list[int] | None:
    """The candidates with the least sum, or the greatest if `sign` is -1, with no repeat among
    cells that see each other. None if there are none, or if they are hard to find."""
    masks, sees, tries = p.masks(), p.clues.sees, count()
    options = [digits_of(masks[cell])[::sign] for cell in cells]
    if len(cells) > MOST_OPEN or not all(options):
        return None
    best: list[int] | None = None
    stack: list[list[int]] = [[]]
    while stack:
        if next(tries) > 10 * MOST_TRIED:
            return None
        chosen = stack.pop()
        bound = sum(chosen) + sum(own[0] for own in options[len(chosen) :])
        if best is None or sign * bound < sign * sum(best):
            if len(chosen) == len(cells):
                best = chosen
                continue
            seen = sees[cells[len(chosen)]]
            taken = {digit for cell, digit in zip(cells, chosen, strict=False) if seen >> cell & 1}
            stack += ([*chosen, d] for d in options[len(chosen)][::-1] if d not in taken)
    return best


def _bound(p: Position, digits: Sequence[int], word: str) -> str:
    total = f"{word} {sum(digits)}".strip()
    return f"{total} ({_added(p, digits)})" if len(digits) > 1 else total


def out_of_reach(p: Position, clue: Clue, total: int) -> str:
    """`The open cells make at most 24 (9+8+7)`, if that is why they cannot make the total."""
    cells = open_cells(p, clue)
    for sign, word in _BOUNDS:
        digits = _extreme(p, cells, sign)
        if len(cells) > 1 and digits and sign * sum(digits) > sign * total:
            return f"The open cells make {_bound(p, digits, word)}"
    return ""


def deciding_bounds(p: Position, clue: Clue, total: int, left: Mapping[int, int]) -> str:
    """`Any two of them make at least 3 (1+2)`, if all that is lost is too high or low for that."""
    cells = open_cells(p, clue)
    if len(cells) < 3 or not left:
        return ""
    who, losers = f"Any {in_words(len(cells) - 1)} of the open cells", cells
    if len(left) == 1:
        who, losers = p.name(cell for cell in cells if cell not in left), list(left)
    lost = {digit for cell, mask in left.items() for digit in digits_of(p.marks[cell] & ~mask)}
    bounds = []
    for sign, word in _BOUNDS:
        rests = [_extreme(p, [cell for cell in cells if cell != own], sign) for own in losers]
        if all(rests):
            digits = min(filter(None, rests), key=lambda rest: sign * sum(rest))
            if beyond := {d for d in lost if sign * (d + sum(digits)) > sign * total}:
                bounds.append(_bound(p, digits, word))
                lost -= beyond
    return "" if lost else f"{who} make {' and '.join(bounds)}"


def equal_sums(p: Position, clue: Clue, left: Mapping[int, int]) -> tuple[str, dict[int, int]]:
    """How small and how large the equal parts of an arrow or a line can be; and the masks that
    this tells of single cells."""
    parts: dict[tuple[int, ...], None] = {}
    for c in clue.constraints:
        if not isinstance(c, Total) or c.counted or c.low or c.high:
            return "", {}
        for sign in 1, -1:
            side = {
                v: w * sign for v, w in zip(c.variables, c.weights, strict=True) if w * sign > 0
            }
            if set(side.values()) == {1}:
                parts[tuple(side)] = None

    def added(part: Sequence[int]) -> str:
        return " + ".join(p.name([cell]) for cell in part)

    for part in parts:
        if not any(p.marks[cell] for cell in part):
            digits = [p.digits[cell] or 0 for cell in part]
            return f"{added(part)} is {_bound(p, digits, '')}", {
                c: 1 << d for c, d in zip(part, digits, strict=True)
            }
    lost = {cell: p.marks[cell] & ~mask for cell, mask in left.items()}
    rises = any(lost[cell] & (mask & -mask) - 1 for cell, mask in left.items())
    falls = any(lost[cell] >> mask.bit_length() for cell, mask in left.items())
    words, known = dict[str, list[str]](), dict[int, int]()
    for sign, word, matters in (1, "at least", rises), (-1, "at most", falls):
        found = [(own, part) for part in parts if (own := _extreme(p, part, sign))]
        if found:
            digits, part = max(found, key=lambda one: sign * sum(one[0]))
            is_squeezed = sign == 1 and falls and len(part) > 1 and not lost.keys().isdisjoint(part)
            if matters or is_squeezed or not left:
                words.setdefault(added(part), []).append(_bound(p, digits, word))
                if len(part) == 1:
                    mask = -1 << digits[0] if sign == 1 else (2 << digits[0]) - 1
                    known[part[0]] = known.get(part[0], -1) & mask
    told = [f"{part} is {' and '.join(bounds)}" for part, bounds in words.items()]
    return clauses(told) if told else "", known


def partners(p: Position, clue: Clue, left: Mapping[int, int]) -> list[str]:
    """For a whispers line, in sentences: low and high, and the lost digits that have few partners."""
    first = clue.constraints[0]
    if not all(len(c.variables) == 2 for c in clue.constraints) or not isinstance(first, Partners):
        return []
    every = p.board.ranges[clue.cells[0]]
    mates = {digit: first.supports[digit] & every for digit in digits_of(every)}
    low = mask_of(d for d, own in mates.items() if own >> d)
    high = mask_of(d for d, own in mates.items() if own & (2 << d) - 1)
    lost = {cell: p.marks[cell] & ~mask & every for cell, mask in left.items()}
    words = []
    placed = mask_of({digit for cell in clue.cells if (digit := p.digits[cell]) is not None})
    if lonely := digits_of(reduce(or_, lost.values(), placed) & every & ~(low | high)):
        noun, verb = ("digit", "has") if len(lonely) == 1 else ("digits", "have")
        words.append(f"The middle {noun} {p.say(*lonely)} {verb} no partner")
    sides = {
        cell: high if mask & low else low
        for cell, mask in left.items()
        if not (mask & low and mask & high)
    }
    if low and not low & high and (not left or any(lost[c] & own for c, own in sides.items())):
        ranges = (either(side, p.puzzle.symbol) for side in (low, high))
        words.append("Low ({}) and high ({}) alternate".format(*ranges))
        lost = {cell: mask & ~sides.get(cell, 0) for cell, mask in lost.items()}
    sources = 0  # a player works from a neighbour with one or two digits, and not towards it
    for c in clue.constraints:
        for cell, other in c.variables, c.variables[::-1]:
            if cell in lost and other not in left and (own := p.masks()[other]).bit_count() <= 2:
                if gone := lost[cell] & ~reduce(or_, [mates[d] for d in digits_of(own)]):
                    sources, lost[cell] = sources | own, lost[cell] & ~gone
    few = [
        d for d in digits_of(reduce(or_, lost.values(), sources)) if 0 < mates[d].bit_count() <= 4
    ]
    if few := sorted(sorted(few, key=lambda d: mates[d].bit_count())[:MOST_LISTED]):
        goes = [f"{p.say(d)} only with {either(mates[d], p.puzzle.symbol)}" for d in few]
        words.append(f"The digit {clauses(goes).replace(' only', ' goes only', 1)}")
    return words


def sandwich(p: Position, clue: Clue, cases: Sequence[Masks]) -> tuple[str, str] | None:
    """How many cells a sandwich takes; and where its crusts can be, if in few places."""
    if not isinstance(rule := clue.rule, Sandwich):
        return None
    line, digits = [p.board.index(cell) for cell in rule.scope(p.board)], p.board.digits
    if not 2 < len(line) == len(digits) <= MOST_OPEN or (cases and {*line} != {*clue.cells}):
        return None
    low, *middle, high = digits
    at = [i for i, cell in enumerate(line) if p.digits[cell] in (low, high)]
    counts = [at[1] - at[0] - 1] if len(at) == 2 and cases else range(len(line) - 1)
    sets = [s for k in counts for s in combinations(middle, k) if sum(s) == rule.value]
    name, crusts = capital(str(p.called(rule))), f"the {p.say(low)} and the {p.say(high)}"
    if not (lengths := sorted({len(some) for some in sets})):
        return f"{name} cannot be made from the digits between {crusts}", ""
    if lengths == [0]:
        words = f"{name} has {crusts} side by side"
    else:
        cells = listed_in_words([*map(in_words, lengths[:-1]), counted(lengths[-1], "cell")], "or")
        words = f"{name} takes {cells} between {crusts}"
        if len(sets) <= MOST_LISTED:
            words += f" ({listed_in_words((_added(p, some) for some in sets), 'or')})"
    ends, places = 1 << low | 1 << high, []
    for pair in ((line[i], line[i + k + 1]) for k in lengths for i in range(len(line) - k - 1)):
        limits = [ends if cell in pair else ~ends for cell in clue.cells]
        if _can_keep(p, clue, cases, limits):
            places.append(pair)
    if not 0 < len(places) <= 3 or not any(p.marks[cell] for cell in places[0]):
        return words, ""
    where = ", or in ".join(p.name(sorted(pair)) for pair in sorted(places))
    return words, f"{capital(crusts)} can only be in {where}"


def x_sum(p: Position, clue: Clue, cases: Sequence[Masks]) -> str:
    """What the next cells must make, for each of the few digits that can stand by an X-sum."""
    if not isinstance(rule := clue.rule, XSum):
        return ""
    first = p.board.index(rule.scope(p.board)[0])
    counts = []
    for x in digits_of(p.masks()[first]):
        limits = [1 << x if cell == first else -1 for cell in clue.cells]
        if _can_keep(p, clue, cases, limits):
            counts.append(x)
    if not 0 < len(counts) <= 3 or min(counts) < 2:
        return ""
    each = (
        f"{x}, with {rule.value - x} more from the next {counted(x - 1, 'cell')}" for x in counts
    )
    return f"X is {'; or '.join(each).replace('next one ', 'next ')}"


def ways(
    p: Position, clue: Clue, cases: Sequence[Masks], cells: Sequence[int], by_place: bool
) -> str:
    """The few ways in which the candidates let the clue fill these cells, or nothing. Unless the
    digits matter `by_place`, ways that differ only in order may count as one."""
    if len(cells) < 2 or len(open_cells(p, clue)) > MOST_OPEN:
        return ""
    places = [clue.cells.index(cell) for cell in cells]
    found: set[tuple[int, ...]] = set()
    stack = [(0, case) for case in cases]
    while stack:
        done, masks = stack.pop()
        if not clue.can_hold(masks, p.deadline):
            continue
        if done < len(places):
            at = places[done]
            options = digits_of(masks[at])
            stack += ((done + 1, (*masks[:at], 1 << d, *masks[at + 1 :])) for d in options)
            continue
        found.add(tuple(masks[place].bit_length() - 1 for place in places))
        if len(found) > MOST_WAYS * (1 if by_place else 4):
            return ""
    order = ""
    if len(found) > MOST_WAYS:
        found, order = {tuple(sorted(way)) for way in found}, ", in some order"
    fewest = 2 if by_place else 1  # a lone way would only repeat the conclusion
    if not fewest <= len(found) <= MOST_WAYS:
        return ""
    listed = (f"({', '.join(map(p.puzzle.symbol, way))})" for way in sorted(found))
    words = f"{p.name(cells)} can only be {listed_in_words(listed, 'or')}{order}"
    return f"With the candidates that are left, {words}"
