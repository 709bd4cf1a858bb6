"""What players get from a cage, line or dot: alone, and with the cells around it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import and_, or_

from satdoku.explanations.clues import MOST_OPEN, Clue, Masks, within
from satdoku.explanations.deductions import Deduction, narrowing, needing
from satdoku.explanations.position import Contradiction, Position, Step
from satdoku.explanations.reasons import reason
from satdoku.explanations.wording import agreeing, capital, clauses, either, together
from satdoku.model.cell import digits_of, mask_of
from satdoku.problem.problem import Partners


def _promise(found: Deduction) -> tuple[int, float]:
    """Least for the step that a player takes first: it leaves a cell few digits, and takes many."""
    masks, left = found.p.masks, found.left
    gain = sum(1 - mask.bit_count() / masks[cell].bit_count() for cell, mask in left.items())
    return min(mask.bit_count() for mask in left.values()), -gain


def _on(p: Position, clue: Clue, step: Step) -> Step:
    return replace(step, clue=p.called(clue.rule).kind) if p.is_told else step


def variant_rule(p: Position, placing: bool = False) -> Iterator[Step]:
    """A whole cage, line, dot or clue rules out what cannot fit it; or, with `placing`, only if
    that gives a digit."""
    every = []
    for clue in p.clues.all:
        if found := narrowing(p, clue):
            if not found.cases:
                raise Contradiction(f"{p.called(clue.rule)} cannot hold. {reason(found)}")
            every.append(found)
    for found in sorted(every, key=_promise):
        if placing and _promise(found)[0] > 1:
            return
        yield _on(p, found.clue, _with_its_like(found, every))


def _source(found: Deduction) -> int | None:
    """For a clue on two cells: the cell that narrows the other, or -1 if the clue alone does so."""
    p, clue, left = found.p, found.clue, found.left
    if len(clue.cells) > 2:
        return None
    alone = dict(zip(clue.cells, clue.narrowed(p.deadline, clue.of(p.board.ranges)), strict=True))
    if all(mask == p.marks[cell] & alone[cell] for cell, mask in left.items()):
        return -1
    return next((cell for cell in clue.cells if cell not in left), None)


def _with_its_like(found: Deduction, others: Sequence[Deduction]) -> Step:
    """One step marks all the dots of a kind, or takes a cell's effect to all its neighbours."""
    p, clue, source = found.p, found.clue, _source(found)
    if source is None:
        return p.leaving("rule", found.left, reason(found), clue.cells)
    clues, left = [clue], dict(found.left)
    for other in others:
        is_alike = other.clue.rule is clue.rule or (source == -1 and _are_alike(clue, other.clue))
        if is_alike and other is not found and _source(other) == source:
            if all(left.get(cell, mask) == mask for cell, mask in other.left.items()):
                left |= other.left
                clues.append(other.clue)
    cells = dict.fromkeys(cell for own in clues for cell in own.cells)
    is_shared = p.is_told and len(cells) > len(clue.cells)
    words = _shared_reason(p, clues, source) if is_shared else reason(found)
    return p.leaving("rule", left, words, cells)


def _shared_reason(p: Position, clues: list[Clue], source: int) -> str:
    masks, facts = list(p.board.ranges), []
    if source >= 0:
        masks[source] = p.masks[source]
        facts.append(f"{p.name([source])} is {either(masks[source], p.puzzle.symbol)}")
    for clue in clues:
        own = clue.of(masks)
        spared = within(clue.with_repeats.narrowed(p.deadline, own), clue.of(p.masks))
        if spared != within(clue.narrowed(p.deadline, own), spared):
            facts.append("cells that see each other differ")
            break
    words = clues[0].rule.sentence(p.board).removesuffix(".")
    return f"{words}. Here {clauses(facts)}" if facts else words


def _are_alike(clue: Clue, other: Clue) -> bool:
    """Whether two marks differ only in where they stand."""
    match clue.constraints, other.constraints:
        case [Partners() as one], [Partners() as two]:
            return type(one.rule) is type(two.rule) and one.supports == two.supports
    return False


def _without(clue: Clue, own: Masks, cells: int, digit: int) -> Masks:
    """The masks, if none of the cells has the digit. `cells` has a bit for each."""
    pairs = zip(clue.cells, own, strict=True)
    return tuple([mask & ~(1 << digit) if cells >> cell & 1 else mask for cell, mask in pairs])


def _open_clues(p: Position) -> Iterator[Clue]:
    for clue in p.clues.all:
        p.deadline.check()
        if 2 <= sum(p.marks[cell] > 0 for cell in clue.cells) <= MOST_OPEN:
            yield clue


def _onlookers(p: Position, clue: Clue, digits: int) -> dict[int, int]:
    """The cells with one of the digits that see several open cells of the clue, and those, as bits."""
    homes, sees = [cell for cell in clue.cells if p.marks[cell] & digits], p.clues.sees
    near = {peer for cell in homes for peer in p.network.peers[cell] if p.marks[peer] & digits}
    every = mask_of(homes)
    seen = {cell: sees[cell] & every for cell in sorted(near.difference(clue.cells))}
    return {cell: own for cell, own in seen.items() if own & own - 1}


def needed_digits(p: Position, clue: Clue) -> Iterator[tuple[int, list[int], list[int]]]:
    """Each digit that some cells of the clue must hold, those cells, and the cells that lose it."""
    own = clue.of(p.masks)
    for digit in digits_of(reduce(or_, [p.marks[cell] for cell in clue.cells])):
        homes = mask_of(cell for cell in clue.cells if p.marks[cell] >> digit & 1)
        if clue.can_hold(_without(clue, own, homes, digit), p.deadline):
            continue
        onlookers = _onlookers(p, clue, 1 << digit)
        for seen in sorted(set(onlookers.values()), key=int.bit_count, reverse=True):
            if not clue.can_hold(_without(clue, own, seen, digit), p.deadline):
                losers = [cell for cell, sees in onlookers.items() if not seen & ~sees]
                yield digit, [cell for cell in clue.cells if seen >> cell & 1], losers


def must_contain(p: Position) -> Iterator[Step]:
    """A digit that a clue cannot do without leaves the cells that see all its places."""
    for clue in _open_clues(p):
        needs = list(needed_digits(p, clue))
        for _, homes, _ in needs:
            alike = [(digit, losers) for digit, cells, losers in needs if cells == homes]
            digits = [digit for digit, _ in alike]
            losers = sorted({cell for _, cells in alike for cell in cells})
            words = reason(needing(p, clue, digits, homes))
            step = p.removing("must contain", losers, mask_of(digits), words, clue.cells)
            yield _on(p, clue, step)


def seen_from_outside(p: Position) -> Iterator[Step]:
    """Pointing, where a variant's cells see each other in more ways, as by a knight's move."""
    if not p.puzzle.rules:
        return
    for house, where in p.places:
        p.deadline.check()
        for digit, cells in where.items():
            common = reduce(and_, [p.clues.sees[cell] for cell in cells])
            peers = p.network.peers[cells[0]] if common else ()
            if losers := [c for c in peers if common >> c & 1 and p.marks[c] >> digit & 1]:
                words = p.fits_only(house, [digit], cells)
                step = p.removing("must contain", losers, 1 << digit, words, cells)
                why = f", which {agreeing('see', losers)} all those cells."
                yield replace(step, sentence=step.sentence.removesuffix(".") + why)


def _demands(p: Position, clue: Clue) -> Iterator[tuple[str, list[Masks], list[int]]]:
    """What the cells around ask of a clue: in words, as limits of which one holds, and who asks."""
    own = set(clue.cells)
    for house, where in p.places:
        if not own.isdisjoint(house.variables):
            for digit, cells in where.items():
                if own.issuperset(cells):
                    limits = [clue.limits([cell], 1 << digit) for cell in cells]
                    yield p.fits_only(house, [digit], cells), limits, []
    for cell, seen in _onlookers(p, clue, -1).items():
        digits = digits_of(p.marks[cell])
        if len(digits) <= min(3, seen.bit_count()):
            homes = [c for c in clue.cells if seen >> c & 1]
            words = (
                f"{p.name([cell])} is {p.say(*digits, word='or')}, so {p.name(homes)} cannot take "
            )
            words += "both" if len(digits) == 2 else "all three"
            yield words, [clue.limits(homes, ~(1 << digit)) for digit in digits], [cell]


def combinations(p: Position) -> Iterator[Step]:
    """A clue drops the combinations that lack a digit which a house has nowhere else, and those
    that would leave a nearby cell empty."""
    for clue in _open_clues(p):
        for demand, limits, cells in _demands(p, clue):
            if found := narrowing(p, clue, limits):
                words = f"{capital(demand)}. {reason(found)}"
                if not found.cases:
                    raise Contradiction(f"{p.called(clue.rule)} cannot hold. {words}")
                step = p.leaving("combinations", found.left, words, [*clue.cells, *cells])
                yield _on(p, clue, step)


def two_clues(p: Position, cells: int) -> Iterator[Step]:
    """Two clues that meet, with at most this many open cells, rule out what cannot fit both."""
    for one, two, both in p.clues.couples(p.deadline):
        p.deadline.check()
        if sum(p.marks[cell] > 0 for cell in both.cells) > cells:
            continue
        if found := narrowing(p, both):
            names = together(p.called(clue.rule) for clue in (one, two))
            if one.rule == two.rule:
                names = f"{p.called(one.rule)} on {p.name(one.cells)}, and on {p.name(two.cells)},"
            if not found.cases:
                words = f"{names} cannot both hold. {reason(found, '')}"
                raise Contradiction(words.removesuffix(". "))
            words = reason(found, f"Take {names} together")
            yield p.leaving("two clues", found.left, words, both.cells)
