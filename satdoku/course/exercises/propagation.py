"""Chapter 2: propagation."""

from collections.abc import Iterator, Mapping
from itertools import combinations, product
from typing import Any

from satdoku import Cell, Puzzle, arc_consistency, forward_check, parse
from satdoku.course.counterexamples import EMPTY, puzzles, same_set, shared_house
from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import Candidate, candidates_from, cell_from, items_of, pair_from
from satdoku.model.cell import names
from satdoku.model.rule import Unit, units
from satdoku.render.stories import View
from satdoku.rules import Thermometer

# Singles do not finish the first. The second takes several rounds, and every kind of house.
HARDER = (
    "......1.6.63..984......4.3..5..836........9...264......1.......5..7....3...52.49.",
    ".48........65.7.2.7.......1.8..9615.........89.5...........4.3......97.62...8.5..",
)


def _open_candidates(puzzle: Puzzle) -> set[Candidate]:
    domains = forward_check(puzzle).domains
    return {(cell, d) for cell in domains if cell not in puzzle.clues for d in domains[cell]}


def _why_candidate(puzzle: Puzzle, cell: Cell, digit: int) -> str:
    if cell in puzzle.clues:
        return "That cell holds a given, so it is not blank."
    for other, given in puzzle.clues.items():
        if given == digit and (house := shared_house(puzzle.board, cell, other)):
            return f"There is already a {digit} in {house}, at {other}."
    return f"No given in its row, column or box is {digit}, and only givens count here."


@exercise
def check_candidates(answer: Any) -> None:
    same_set(candidates_from, answer, puzzles(), _open_candidates, _why_candidate)


def _only_places(puzzle: Puzzle, left: set[Candidate]) -> dict[Candidate, Unit]:
    """The candidates that are their digit's only place in a house, each with such a house."""
    found: dict[Candidate, Unit] = {}
    for house, digit in product(units(puzzle.board), puzzle.board.digits):
        places = [cell for cell in house.cells if (cell, digit) in left]
        if len(places) == 1:
            found.setdefault((places[0], digit), house)
    return found


@exercise
def check_hidden_singles(answer: Any) -> None:
    def truth(puzzle: Puzzle) -> set[Candidate]:
        return set(_only_places(puzzle, _open_candidates(puzzle)))

    def why(puzzle: Puzzle, cell: Cell, digit: int) -> str:
        left = _open_candidates(puzzle)
        if (cell, digit) not in left:
            return _why_candidate(puzzle, cell, digit)
        if house := _only_places(puzzle, left).get((cell, digit)):
            return f"It is the only place for {digit} in {house}."
        board = puzzle.board
        rivals = [c for c, d in sorted(left - {(cell, digit)}) if d == digit]
        rivals = [other for other in rivals if shared_house(board, cell, other)]
        return f"In each of its houses the {digit} has another place: see {names(rivals)}."

    same_set(candidates_from, answer, [*puzzles(), *map(parse, HARDER)], truth, why)


def _digits_from(result: Any, puzzle: Puzzle) -> set[int]:
    digits = items_of(result, "digits")
    if stray := [digit for digit in digits if digit not in puzzle.board.digits]:
        raise Mistake(f"A domain holds digits from 1 to {puzzle.size}, but yours has {stray[0]!r}.")
    return set(digits)


def _faults_of_less(xs: set[int], ys: set[int], got: list[set[int]]) -> Iterator[tuple[int, str]]:
    """Each wrong digit, in words, after 0 if it is in x and 1 if it is in y."""
    pairs = [(a, b) for a, b in product(sorted(xs), sorted(ys)) if a < b]
    for side, (name, before) in enumerate([("x", xs), ("y", ys)]):
        supported = {pair[side]: pair for pair in pairs}
        for digit in sorted(got[side] ^ set(supported)):
            if digit in supported:
                a, b = supported[digit]
                yield side, f"You drop {digit} from {name}, but it has support: {a} < {b}."
            elif digit in before:
                partner = ("y is larger", "x is smaller")[side]
                yield side, f"You keep {digit} in {name}, but no candidate of {partner}."
            else:
                yield side, f"You add {digit} to {name}, but a domain can only shrink."


@exercise
def check_revise_less(answer: Any) -> None:
    cells = EMPTY.board.cells[:2]
    shown = EMPTY.with_rules([Thermometer(cells)])
    domains = [set(digits) for size in (4, 3, 2, 1) for digits in combinations(range(1, 5), size)]
    for xs, ys in product(domains, repeat=2):
        result = pair_from(answer(set(xs), set(ys)), "a set for x, then a set for y")
        got = [_digits_from(digits, EMPTY) for digits in result]
        for side, fault in _faults_of_less(xs, ys, got):
            pencilled = [sorted(xs), sorted(ys), *[[]] * 14]
            words = f"Here x is {cells[0]}, with {xs}, and y is {cells[1]}, with {ys}. {fault}"
            raise Mistake(words, View(shown, marked=[cells[side]], candidates=pencilled))


def _after_singles(puzzle: Puzzle) -> dict[Cell, frozenset[int]]:
    domains = dict(arc_consistency(puzzle).domains)
    while True:
        left = {(cell, digit) for cell in domains for digit in domains[cell]}
        placed = {cell: frozenset([digit]) for cell, digit in _only_places(puzzle, left)}
        if domains | placed == domains:
            return domains
        domains = dict(arc_consistency(puzzle, domains | placed).domains)


def _unfinished(puzzle: Puzzle, domains: dict[Cell, set[int]]) -> Iterator[tuple[Cell, str]]:
    """The steps that could still be taken."""
    for cell, digit, cause in forward_check(puzzle, domains).removals:
        yield cell, f"{cell} still has the candidate {digit}, though its peer {cause} is {digit}."
    for cell, digit in puzzle.clues.items():
        if domains[cell] != {digit}:
            yield cell, f"{cell} is given as {digit}, but it has other candidates."
    left = {(cell, digit) for cell in domains for digit in domains[cell]}
    for (cell, digit), house in _only_places(puzzle, left).items():
        if len(domains[cell]) > 1:
            yield cell, f"A hidden single is left: {cell} is the only place for {digit} in {house}."


@exercise
def check_propagate_singles(answer: Any) -> None:
    for puzzle in *puzzles(), *map(parse, HARDER):
        result, board = answer(puzzle), puzzle.board
        if not isinstance(result, Mapping):
            raise Mistake(
                f"Your function gave {result!r:.60}. This puzzle has a solution, so return a "
                "dictionary from each cell to its set of candidates.",
                View(puzzle),
            )
        got = {cell_from(cell, board): _digits_from(result[cell], puzzle) for cell in result}
        if absent := [cell for cell in board.cells if cell not in got]:
            words = f"Your dictionary has no domain for {absent[0]}. Givens need one too."
            raise Mistake(words, View(puzzle, marked=absent[:1]))
        lost = [
            (cell, f"You removed {digit} from {cell}, but singles leave it there.")
            for cell, digits in _after_singles(puzzle).items()
            for digit in sorted(digits - got[cell])
        ]
        for cell, fault in lost or _unfinished(puzzle, got):
            pencilled = [sorted(got[each]) for each in board.cells]
            view = View(puzzle, marked=[cell], candidates=pencilled)
            raise Mistake(f"These are your domains. {fault}", view)
