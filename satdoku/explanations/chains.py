"""A short chain: if this cell had this digit, a few forced moves would end in a contradiction."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from satdoku.explanations.clues import MOST_OPEN, Clue
from satdoku.explanations.position import Position, Step
from satdoku.explanations.wording import clauses, house_name, what_is_left
from satdoku.model.cell import digits_of
from satdoku.problem.problem import Distinct

MOST_LINKS = 8  # between the assumption and the contradiction
FEW_LINKS = 4  # in a short chain
MOST_MOVES = 40  # that are followed from one assumption, needed or not
# How many candidates are tried at most, and how many once there is a chain. Without clues,
# the later ones give chains that lead nowhere, and a SAT step does better.
TRIALS, TRIALS_WITHOUT_CLUES = (300, 40), (60, 8)

Digits = dict[int, int]  # a mask for each of some cells


class Move(NamedTuple):
    """A clue narrows its cells, or `cell` takes `digit`: as the house has no other place for it,
    or as it has no other candidate. A contradiction is a move that finds nothing left."""

    cause: Clue | Distinct | None
    cell: int = -1
    digit: int = -1


def _open_houses(p: Position) -> tuple[list[list[int]], list[list[int]]]:
    """For each cell the numbers of its houses, and for each house its open cells."""
    numbers = {id(house): number for number, house in enumerate(p.network.houses)}
    return (
        [[numbers[id(house)] for house in houses] for houses in p.network.houses_of],
        [[c for c in house.variables if p.digits[c] is None] for house in p.network.houses],
    )


class Supposition:
    """Follows a supposed digit, nearest consequences first. `lost[i]` is what `moves[i]` removed."""

    def __init__(self, p: Position, cell: int, digit: int) -> None:
        self.p, self.start, self.masks = p, p.masks, list(p.masks)
        self.moves: list[Move] = []
        self.lost: list[Digits] = []
        self._placed: set[int] = set()
        self._houses = p.until_a_placement(_open_houses)
        self._singles, self._clues = deque([Move(None, cell, digit)]), dict[Clue, None]()
        self.end = self._follow()

    def _follow(self) -> Move | None:
        while self._singles or self._clues:
            self.p.deadline.check()
            waiting = [*self._singles, *map(Move, self._clues)]
            self._singles.clear()
            self._clues.clear()
            for move in waiting:
                end = self._make(move)
                if end or len(self.moves) >= MOST_MOVES:
                    return end
        return None

    def _make(self, move: Move) -> Move | None:
        masks, clue = self.masks, move.cause
        if isinstance(clue, Clue):
            own = clue.of(masks)
            after = self._narrowed(clue, own)
            if after == own:
                return None
            if not all(after):
                return move
            lost = {cell: masks[cell] ^ mask for cell, mask in zip(clue.cells, after, strict=True)}
        elif move.cell in self._placed:
            return None
        else:
            self._placed.add(move.cell)
            bit = 1 << move.digit
            lost = {peer: bit for peer in self.p.network.peers[move.cell] if masks[peer] & bit}
            lost[move.cell] = masks[move.cell] & ~bit
        lost = {cell: mask for cell, mask in lost.items() if mask}
        if not lost:
            return None
        self.moves.append(move)
        self.lost.append(lost)
        for cell, mask in lost.items():
            masks[cell] ^= mask
        return self._look_at(lost)

    def _narrowed(self, clue: Clue, own: tuple[int, ...]) -> tuple[int, ...]:
        if len(own) <= 3 or sum(mask & mask - 1 > 0 for mask in own) <= 3:
            return clue.narrowed(self.p.deadline, own)
        return clue.propagated(own, self.p.deadline)

    def _look_at(self, lost: Digits) -> Move | None:
        """Note the moves that these losses force, and return a contradiction if there is one."""
        masks, p = self.masks, self.p
        for cell in lost:
            mask = masks[cell]
            if not mask:
                return Move(None, cell)
            if not mask & mask - 1:
                self._singles.append(Move(None, cell, mask.bit_length() - 1))
            for clue in p.clues.at[cell]:
                if len(clue.cells) <= 2 * MOST_OPEN and (clue.is_marked or mask.bit_count() <= 3):
                    self._clues[clue] = None
        houses: dict[int, int] = {}
        numbers_of, open_cells = self._houses
        for cell, gone in lost.items():
            for number in numbers_of[cell]:
                houses[number] = houses.get(number, 0) | gone
        for number, gone in houses.items():
            once = twice = 0
            for cell in open_cells[number]:
                mask = masks[cell]
                if mask & gone:
                    twice |= once & mask
                    once |= mask
            for digit in digits_of(gone & ~twice):
                house, bit = p.network.houses[number], 1 << digit
                for home in house.variables:
                    if masks[home] & bit:
                        break
                else:
                    return Move(house, -1, digit)
                if masks[home] != bit:
                    self._singles.append(Move(house, home, digit))
        return None

    def _rests_on(self, move: Move, time: int, effect: Digits | None) -> Digits:
        """The losses, from moves before this time, that a move needs to have its effect."""
        if isinstance(move.cause, Distinct):
            return {cell: 1 << move.digit for cell in move.cause.variables if cell != move.cell}
        if (clue := move.cause) is None:
            return {move.cell: -1 if move.digit < 0 else ~(1 << move.digit)}
        earlier = [lost for lost in self.lost[:time] if not lost.keys().isdisjoint(clue.cells)]
        for dropped in earlier[::-1]:
            rest = [lost for lost in earlier if lost is not dropped]
            own = tuple(self.start[c] - sum(lost.get(c, 0) for lost in rest) for c in clue.cells)
            after = dict(zip(clue.cells, self._narrowed(clue, own), strict=True))
            if not any(after[cell] & mask for cell, mask in (effect or after).items()):
                earlier = rest
        return {cell: sum(lost.get(cell, 0) for lost in earlier) for cell in clue.cells}

    def links(self, most: int) -> list[tuple[Move, Digits]] | None:
        """The moves that the contradiction needs, each with the losses that matter, if they are few."""
        if self.end is None:
            return None
        needed, links = self._rests_on(self.end, len(self.moves), None), []
        for time in range(len(self.moves) - 1, 0, -1):
            lost = self.lost[time]
            if effect := {c: lost[c] & needed[c] for c in lost if lost[c] & needed.get(c, 0)}:
                links.append((self.moves[time], effect))
                if len(links) > most:
                    return None
                for cell, mask in self._rests_on(self.moves[time], time, effect).items():
                    needed[cell] = needed.get(cell, 0) | mask
        return links[::-1]


def _told(trial: Supposition, links: list[tuple[Move, Digits]]) -> Step:
    p, first, final, end = trial.p, trial.moves[0], trial.moves[-1], trial.end
    assert end is not None
    masks, words, cells, said = list(p.masks), [], [first.cell], set[tuple[int, int]]()
    for move, effect in [(first, trial.lost[0]), *links]:
        if isinstance(move.cause, Clue):
            name = str(p.called(move.cause.rule)).removeprefix("the ")
            left = {cell: masks[cell] & ~gone for cell, gone in effect.items()}
            words.append(f"{clauses(what_is_left(p.puzzle, masks, left))} ({name})")
            said.update(left.items())
            cells += move.cause.cells
        elif move is not first and (move.cell, 1 << move.digit) not in said:
            why = f" (its only place in {house_name(move.cause.rule)})" if move.cause else ""
            words.append(f"{p.name([move.cell])} is {p.say(move.digit)}{why}")
            cells.append(move.cell)
        lost = effect if isinstance(move.cause, Clue) else trial.lost[trial.moves.index(move)]
        for cell, gone in lost.items():
            masks[cell] &= ~gone
    if isinstance(end.cause, Clue):
        name, last = str(p.called(end.cause.rule)), end.cause.cells
        is_general = not end.cause.is_marked and len(last) <= 4
        ending = f"{p.name(last)} break {name}" if is_general else f"nothing fits {name}"
    elif end.cause:
        ending = f"{house_name(end.cause.rule)} has no place for {p.say(end.digit)}"
        last = tuple(cell for cell in end.cause.variables if p.marks[cell] >> end.digit & 1)
    elif (end.cell, 1 << final.digit) in said:
        last = end.cell, final.cell
        ending = f"{p.name(sorted(last))} are both {p.say(final.digit)}"
    else:
        ending, last = f"{p.name([end.cell])} has no candidate left", (end.cell,)
    supposed = f"{p.name([first.cell])} is {p.say(first.digit)}"
    if any("," in move for move in words):
        reason = ". Then ".join([f"Suppose {supposed}", *words, ending])
    else:
        moves = [*words, f"and {ending}"] if words else [ending]
        reason = f"If {supposed}, then {'; '.join(moves)}"
    left = {first.cell: p.marks[first.cell] & ~(1 << first.digit)}
    return p.leaving("chain", left, reason, dict.fromkeys([*cells, *last]))


def refuting(p: Position, cell: int, digit: int, longest: int) -> Iterator[Step]:
    """A chain from this one candidate."""
    trial = Supposition(p, cell, digit)
    if (links := trial.links(longest)) is not None:
        yield _told(trial, links)


def short_chain(p: Position) -> Iterator[Step]:
    """A chain of a few moves, one of which is a clue's."""
    return chain(p, FEW_LINKS, needs_a_clue=True) if p.clues.all else iter(())


def chain(p: Position, longest: int = MOST_LINKS, needs_a_clue: bool = False) -> Iterator[Step]:
    """The shortest chain found, from the candidates whose removal would lead on soonest."""
    rivals = {
        (cell, digit): mask.bit_count()
        for cell, mask in enumerate(p.marks)
        for digit in digits_of(mask)
    }
    for _, where in p.places:
        for digit, cells in where.items():
            for cell in cells:
                rivals[cell, digit] = min(rivals[cell, digit], len(cells))
    trials: dict[tuple[int, int], Supposition] = p.scratch.setdefault(Supposition, {})
    best, cost = None, 0
    limit, enough = TRIALS if p.clues.all else TRIALS_WITHOUT_CLUES
    for tried, candidate in enumerate(sorted(rivals, key=rivals.__getitem__)[:limit]):
        if best and tried >= enough:
            break
        extra = 2 * rivals[candidate]
        most = min(longest, cost - extra - 1) if best else longest
        if most < 0:
            break
        if candidate not in trials:
            trials[candidate] = Supposition(p, *candidate)
        trial = trials[candidate]
        links = trial.links(most)
        if trial.end and links is not None:
            causes = [trial.end.cause, *(move.cause for move, _ in links)]
            if not needs_a_clue or any(isinstance(cause, Clue) for cause in causes):
                best, cost = (trial, links), len(links) + extra
    if best:
        yield _told(*best)
