"""A deduction in a player's words: what the clue asks, what one notices about it, and the facts.

Sums, renbans and sandwiches have words of their own. Any other clue has its rule's sentence.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import combinations
from operator import or_

from satdoku.explanations.clues import MOST_OPEN, Clue
from satdoku.explanations.deductions import Deduction, Sets
from satdoku.explanations.position import Position
from satdoku.explanations.wording import (
    capital,
    clauses,
    counted,
    either,
    in_words,
    rule_in_words,
    without_total,
)
from satdoku.model.cell import digits_of, listed_in_words, mask_of
from satdoku.problem.implied import IMPLIED
from satdoku.problem.problem import Partners, Total
from satdoku.rules import Arrow, Renban, Sandwich, Whispers, XSum

MOST_LISTED = 4  # combinations in a sentence
MOST_WAYS = 6  # fillings in a sentence
FEW_FACTS = 2  # more than these are harder to check than a short list of fillings
MOST_PARTIAL_SUMS = 5000  # that are tried, to find the least or the greatest sum
_BOUNDS = {1: "at least", -1: "at most"}


def reason(found: Deduction, asked: str | None = None) -> str:
    """Why it holds. `asked` stands for what the clue asks, where it is no single rule."""
    p, rule = found.p, found.clue.rule
    if not p.is_told:
        return ""
    if found.total is not None:
        sentences = [asked or "", *_sum(found, found.total)]
    elif asked is None and isinstance(rule, Renban):
        sentences = _renban(found)
    elif asked is None and isinstance(rule, Sandwich) and _is_whole_line(found, rule):
        sentences = _sandwich(found, rule)
    else:
        sentences = _any_clue(found, asked)
    if len(found.needs) == 1:
        sentences.append(f"That puts {p.say(*found.needs)} in {p.name(found.homes, 'or')}")
    elif found.needs:
        word = "in" if len(found.needs) == len(found.homes) else "among"
        sentences.append(f"That puts {p.say(*found.needs)} {word} {p.name(found.homes)}")
    return ". ".join(filter(None, sentences))


def _any_clue(found: Deduction, asked: str | None) -> list[str]:
    p, clue, noticed, known = found.p, found.clue, list[str](), dict[int, int]()
    if asked is None:
        asked = rule_in_words(p.board, clue.rule, p.called(clue.rule))
        if isinstance(clue.rule, Whispers):
            noticed = _whispers(found)
        else:
            noticed, known = _equal_sums(found)
        if isinstance(clue.rule, XSum):
            noticed.append(_x_sum(found, clue.rule))
    is_a_shared_pair = len(clue.cells) == 2 and len(found.cases) > 1  # the demand has said so
    facts = found.premises(known, with_repeats=not is_a_shared_pair)
    fillings = _fillings(found, facts) if len(clue.cells) > 2 else ""
    return [asked, fillings] if fillings else [asked, *noticed, _here(facts)]


def _here(facts: Sequence[str]) -> str:
    return f"Here {clauses(facts)}" if facts else ""


def _within_sets(found: Deduction, sets: Sets, known: dict[int, int]) -> str:
    """Why other sets are out, if that is soon said; else only what matters within these."""
    if sets != found.every_set:
        facts = found.premises(known, with_repeats=False)
        if len(facts) <= FEW_FACTS or not sets:
            return _here(facts)
    digits = mask_of(digit for some in sets for digit in some)
    return _here(found.premises(known | dict.fromkeys(found.open, digits), with_repeats=False))


def _fillings(found: Deduction, facts: Sequence[str]) -> str:
    """The ways to fill the cells, if they are few, and the facts do not make it plain."""
    p, clue, cells = found.p, found.clue, found.homes or found.open
    is_one_rule = all(c.rule is clue.rule for c in clue.constraints)
    is_plain = is_one_rule and found.left and len(facts) <= FEW_FACTS and len(found.cases) == 1
    if is_plain or len(cells) < 2 or len(found.open) > MOST_OPEN:
        return ""
    ways, order = found.ways(cells, MOST_WAYS if found.left else 4 * MOST_WAYS), ""
    if len(ways) > MOST_WAYS:  # where a digit is needed, its place does not matter
        ways, order = {tuple(sorted(way)) for way in ways}, ", in some order"
    fewest = 2 if found.left else 1  # a lone way would only repeat the conclusion
    if not fewest <= len(ways) <= MOST_WAYS:
        return ""
    listed = listed_in_words((f"({_joined(p, ', ', way)})" for way in sorted(ways)), "or")
    return f"With the candidates that are left, {p.name(cells)} can only be {listed}{order}"


def _joined(p: Position, joint: str, digits: Iterable[int]) -> str:
    return joint.join(map(p.puzzle.symbol, digits))


def _choices(p: Position, joint: str, sets: Iterable[Iterable[int]]) -> str:
    """`1+4 or 2+3`."""
    return listed_in_words((_joined(p, joint, some) for some in sets), "or")


def _amount(p: Position, digits: Sequence[int]) -> str:
    """`6 (1+2+3)`."""
    return f"{sum(digits)} ({_joined(p, '+', digits)})" if len(digits) > 1 else str(digits[0])


def _extreme(p: Position, cells: Sequence[int], sign: int) -> list[int] | None:
    """The candidates with the least sum, or the greatest if `sign` is -1, with no repeat among
    cells that see each other. None if there are none, or if they are hard to find."""
    options = [digits_of(p.masks[cell])[::sign] for cell in cells]
    if len(cells) > MOST_OPEN or not all(options):
        return None
    best: list[int] | None = None
    stack: list[list[int]] = [[]]
    for _ in range(MOST_PARTIAL_SUMS):
        chosen = stack.pop()
        bound = sum(chosen) + sum(own[0] for own in options[len(chosen) :])
        is_better = best is None or sign * bound < sign * sum(best)
        if is_better and len(chosen) == len(cells):
            best = chosen
        elif is_better:
            seen = p.clues.sees[cells[len(chosen)]]
            taken = {digit for cell, digit in zip(cells, chosen, strict=False) if seen >> cell & 1}
            stack += ([*chosen, d] for d in options[len(chosen)][::-1] if d not in taken)
        if not stack:
            return best
    return None


def _sum(found: Deduction, total: int) -> list[str]:
    """An implied sum has had its total told, and has no name."""
    p, rule, placed = found.p, found.clue.rule, found.placed
    name = p.called(rule) if placed else without_total(p.called(rule), rule)
    lead, is_begun = "", bool(placed)
    bulb = p.board.indices(rule.bulb) if isinstance(rule, Arrow) else ()
    if bulb and all(cell in placed for cell in bulb):
        number = sum((p.digits[cell] or 0) * 10**power for power, cell in enumerate(bulb[::-1]))
        lead = f"With {number} in its {'pill' if len(bulb) > 1 else 'circle'}, "
        is_begun = len(placed) > len(bulb)
    if total < 0 and placed:
        return [capital(f"{lead}{name} is already {-total} over")]
    needs = f"{lead}{name} needs {total}{' more' if is_begun else ''}"
    if lead:
        opening = f"{needs}, and"
    elif rule is IMPLIED:
        opening = "Now"
    else:
        opening = f"In the rest of {name}," if is_begun else f"In {name},"
    return _by_sets(found, opening) or _by_bounds(found, total, needs)


def _by_sets(found: Deduction, opening: str) -> list[str]:
    """`3 in two cells is 1 and 2`, if there are few sets."""
    p, sets = found.p, found.sets_left() or found.every_set
    if len(found.open) < 2 or not sets or len(sets) > MOST_LISTED:
        return []
    verb = "is" if sets == found.every_set else "can only be"
    listed = p.say(*sets[0]) if len(sets) == 1 else _choices(p, "+", sets)
    words = f"{opening} {found.total} in {counted(len(found.open), 'cell')} {verb} {listed}"
    return [words, _within_sets(found, sets, found.placed)]


def _by_bounds(found: Deduction, total: int, needs: str) -> list[str]:
    words = capital(f"{needs} from {counted(len(found.open), 'cell')}")
    facts = found.premises(found.placed)
    bound = _deciding_bounds(found, total) if found.cases else _out_of_reach(found, total)
    fillings = "" if bound else _fillings(found, facts)
    return ["" if found.clue.rule is IMPLIED else words, fillings or _here(facts), bound]


def _out_of_reach(found: Deduction, total: int) -> str:
    """`The open cells make at most 24 (9+8+7)`, if that is why they cannot make the total."""
    for sign, word in _BOUNDS.items():
        digits = _extreme(found.p, found.open, sign)
        if len(found.open) > 1 and digits and sign * sum(digits) > sign * total:
            return f"The open cells make {word} {_amount(found.p, digits)}"
    return ""


def _deciding_bounds(found: Deduction, total: int) -> str:
    """`Any two of them make at least 3 (1+2)`, if all that is lost is too high or low for that."""
    p, cells, left = found.p, found.open, found.left
    if len(cells) < 3 or not left:
        return ""
    who, losers = f"Any {in_words(len(cells) - 1)} of the open cells", cells
    if len(left) == 1:
        who, losers = p.name(cell for cell in cells if cell not in left), list(left)
    lost, bounds = set(digits_of(reduce(or_, found.lost.values()))), []
    for sign, word in _BOUNDS.items():
        rests = [_extreme(p, [cell for cell in cells if cell != own], sign) for own in losers]
        if all(rests):
            digits = min(filter(None, rests), key=lambda rest: sign * sum(rest))
            if beyond := {d for d in lost if sign * (d + sum(digits)) > sign * total}:
                bounds.append(f"{word} {_amount(p, digits)}")
                lost -= beyond
    return "" if lost else f"{who} make {' and '.join(bounds)}"


def _equal_parts(clue: Clue) -> list[tuple[int, ...]]:
    """The parts of an arrow or a line that have the same sum, if that is all that it asks."""
    parts = []
    for c in clue.constraints:
        if not isinstance(c, Total) or c.counted or c.low or c.high:
            return []
        for sign in 1, -1:
            side = {v: w for v, w in zip(c.variables, c.weights, strict=True) if w * sign > 0}
            if set(side.values()) == {sign}:
                parts.append(tuple(side))
    return parts


def _equal_sums(found: Deduction) -> tuple[list[str], dict[int, int]]:
    """How small and how large the equal parts can be; and the masks that this tells of single cells."""
    p, parts, left, lost = found.p, _equal_parts(found.clue), found.left, found.lost
    for part in parts:
        if all(cell in found.placed for cell in part):
            amount = _amount(p, [p.digits[cell] or 0 for cell in part])
            return [f"{p.added(part)} is {amount}"], {cell: p.masks[cell] for cell in part}
    rises = any(lost[cell] & (mask & -mask) - 1 for cell, mask in left.items())
    falls = any(lost[cell] >> mask.bit_length() for cell, mask in left.items())
    bounds, known = dict[str, list[str]](), dict[int, int]()
    for sign, matters in (1, rises), (-1, falls):
        extremes = {part: _extreme(p, part, sign) or [] for part in parts}
        part = max(filter(extremes.get, parts), key=lambda x: sign * sum(extremes[x]), default=())
        is_squeezed = sign == 1 and falls and len(part) > 1 and not lost.keys().isdisjoint(part)
        if part and (matters or is_squeezed or not left):
            digits = extremes[part]
            bounds.setdefault(p.added(part), []).append(f"{_BOUNDS[sign]} {_amount(p, digits)}")
            if len(part) == 1:
                mask = -1 << digits[0] if sign == 1 else (2 << digits[0]) - 1
                known[part[0]] = known.get(part[0], -1) & mask
    told = [f"{part} is {' and '.join(own)}" for part, own in bounds.items()]
    return [clauses(told)], known


def _renban(found: Deduction) -> list[str]:
    p, clue, sets = found.p, found.clue, found.sets_left()
    placed = [p.digits[cell] or 0 for cell in found.placed]
    runs = sorted(sorted([*some, *placed]) for some in sets)
    is_telling = runs and (len(runs) <= MOST_LISTED or not found.left)
    return [
        capital(f"{p.called(clue.rule)} is a run of {counted(len(clue.cells), 'digit')}"),
        _within_sets(found, sets, {}),
        f"The run can only be {_choices(p, '-', runs)}" if is_telling else "",
    ]


def _whispers(found: Deduction) -> list[str]:
    """The digits with no partner, that low and high alternate, and the lost digits that have few."""
    p, clue, first, lost = found.p, found.clue, found.clue.constraints[0], found.lost
    if not isinstance(first, Partners) or not all(len(c.variables) == 2 for c in clue.constraints):
        return []
    every = p.board.ranges[clue.cells[0]]
    mates = {digit: first.supports[digit] & every for digit in digits_of(every)}
    low = mask_of(d for d, own in mates.items() if own >> d)
    high = mask_of(d for d, own in mates.items() if own & (2 << d) - 1)
    words, at_issue = [], reduce(or_, [*lost.values(), *found.placed.values()], 0)
    if lonely := digits_of(at_issue & every & ~(low | high)):
        noun, verb = ("digit", "has") if len(lonely) == 1 else ("digits", "have")
        words.append(f"The middle {noun} {p.say(*lonely)} {verb} no partner")
    one_sided = {c: mask for c, mask in found.left.items() if not (mask & low and mask & high)}
    barred = {cell: high if mask & low else low for cell, mask in one_sided.items()}
    if low and not low & high and (not lost or any(lost[c] & barred[c] for c in barred)):
        symbol = p.puzzle.symbol
        words.append(f"Low ({either(low, symbol)}) and high ({either(high, symbol)}) alternate")
        lost = {cell: mask & ~barred.get(cell, 0) for cell, mask in lost.items()}
    return [*words, _few_partners(found, mates, lost)]


def _few_partners(found: Deduction, mates: Mapping[int, int], lost: Mapping[int, int]) -> str:
    p, every = found.p, mask_of(mates)
    lost = {cell: mask & every for cell, mask in lost.items()}
    sources = 0  # a player works from a neighbour with one or two digits, and not towards it
    for c in found.clue.constraints:
        for cell, other in c.variables, c.variables[::-1]:
            own = p.masks[other]
            if cell in lost and other not in lost and own.bit_count() <= 2:
                if gone := lost[cell] & ~reduce(or_, [mates[d] for d in digits_of(own)]):
                    sources, lost[cell] = sources | own, lost[cell] & ~gone
    counts = {d: mates[d].bit_count() for d in digits_of(reduce(or_, lost.values(), sources))}
    few = sorted((d for d in counts if 0 < counts[d] <= 4), key=counts.__getitem__)[:MOST_LISTED]
    goes = [f"{p.say(d)} only with {either(mates[d], p.puzzle.symbol)}" for d in sorted(few)]
    return f"The digit {clauses(goes).replace(' only', ' goes only', 1)}" if few else ""


def _is_whole_line(found: Deduction, rule: Sandwich) -> bool:
    board = found.p.board
    line = board.indices(rule.scope(board))
    is_the_clue = not found.cases or set(line) == set(found.clue.cells)
    return is_the_clue and 2 < len(line) == len(board.digits) <= MOST_OPEN


def _sandwich(found: Deduction, rule: Sandwich) -> list[str]:
    """How many cells it takes; and where its crusts can be, if in few places."""
    p = found.p
    line, (low, *middle, high) = p.board.indices(rule.scope(p.board)), p.board.digits
    at = [i for i, cell in enumerate(line) if p.digits[cell] in (low, high)]
    counts = [at[1] - at[0] - 1] if len(at) == 2 and found.cases else range(len(line) - 1)
    sets = [s for k in counts for s in combinations(middle, k) if sum(s) == rule.value]
    lengths, crusts = sorted(set(map(len, sets))), f"the {p.say(low)} and the {p.say(high)}"
    if not sets:
        words = f"cannot be made from the digits between {crusts}"
    elif lengths == [0]:
        words = f"has {crusts} side by side"
    else:
        cells = listed_in_words([*map(in_words, lengths[:-1]), counted(lengths[-1], "cell")], "or")
        words = f"takes {cells} between {crusts}"
        if len(sets) <= MOST_LISTED:
            words += f" ({_choices(p, '+', sets)})"
    sentences = [capital(f"{p.called(rule)} {words}"), _here(found.premises({}, False))]
    ends = 1 << low | 1 << high
    pairs = (pair for k in lengths for pair in zip(line, line[k + 1 :], strict=False))
    places = [pair for pair in pairs if found.allows(pair, ends, ~ends)]
    if 0 < len(places) <= 3 and any(p.marks[cell] for cell in places[0]):
        where = ", or in ".join(p.name(sorted(pair)) for pair in sorted(places))
        sentences.append(f"{capital(crusts)} can only be in {where}")
    return sentences


def _x_sum(found: Deduction, rule: XSum) -> str:
    """What the next cells must make, for each of the few digits that can stand by it."""
    p = found.p
    first = p.board.index(rule.scope(p.board)[0])
    counts = [x for x in digits_of(p.masks[first]) if found.allows([first], 1 << x)]
    if not 0 < len(counts) <= 3 or min(counts) < 2:
        return ""
    each = (
        f"{x}, with {rule.value - x} more from the next {counted(x - 1, 'cell')}" for x in counts
    )
    return f"X is {'; or '.join(each).replace('next one ', 'next ')}"
