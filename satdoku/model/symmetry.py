"""One representative for all puzzles that are the same up to Sudoku's symmetries.

Rows, columns and digits get colours that depend on how they meet, and not on where they stand.
Where colours tie, each tied line is tried as the first. Every outcome orders the lines, and the
least of the relabelled grids is the form. It is not the least of all equivalent grids (minlex).
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any

from satdoku.deadline import Deadline
from satdoku.errors import OptionError
from satdoku.model.board import boxed_board
from satdoku.model.puzzle import Puzzle, require_puzzle

Given = tuple[int, int, int]  # the vertices of its row, its column and its digit
Outcome = tuple[tuple[int, ...], tuple[int, ...]]  # a grid, and the colours of its lines


def _ranks(signatures: list[Any]) -> list[int]:
    rank = {signature: i for i, signature in enumerate(sorted(set(signatures)))}
    return [rank[signature] for signature in signatures]


def _refined(colours: list[int], clues: list[Given], bands: list[range]) -> list[int]:
    while len(set(colours)) < len(colours):
        seen: list[list[int]] = [[] for _ in colours]
        for row, column, digit in clues:
            together = colours[row] << 16 | colours[column] << 8 | colours[digit]
            seen[row].append(together)
            seen[column].append(together)
            seen[digit].append(together)
        mates: dict[int, list[int]] = {}
        for band in bands:
            mates |= dict.fromkeys(band, sorted(colours[line] for line in band))
        finer = _ranks([(c, *mates.get(v, ()), *sorted(seen[v])) for v, c in enumerate(colours)])
        if len(set(finer)) == len(set(colours)):
            return finer
        colours = finer
    return colours  # no two tie, so another round would tell nothing


def _places(colours: list[int], bands: list[range]) -> dict[int, int]:
    """Where each line goes, when the bands and the lines in them are in the order of their colours."""
    ordered = sorted(sorted((colours[line], line) for line in band) for band in bands)
    ordered.sort(key=lambda band: [colour for colour, _ in band])
    return {line: i for i, (_, line) in enumerate(chain(*ordered))}


def _forms(
    clues: list[Given], height: int, width: int, deadline: Deadline
) -> Iterator[tuple[int, ...]]:
    size = height * width
    rows = [range(top, top + height) for top in range(0, size, height)]
    columns = [range(left, left + width) for left in range(size, 2 * size, width)]
    used = sorted({line for clue in clues for line in clue[:2]})  # empty lines may tie

    def explore(colours: list[int]) -> Iterator[Outcome]:
        deadline.check()
        colours = _refined(colours, clues, rows + columns)
        counts = Counter(colours[line] for line in used)
        ties = [(count, colour) for colour, count in counts.items() if count > 1]
        if ties:
            # The largest class: fixing one of its lines tells the most.
            first_from: dict[Outcome, int] = {}
            for line in (line for line in used if colours[line] == max(ties)[1]):
                for outcome in explore(_ranks([(c, v != line) for v, c in enumerate(colours)])):
                    if first_from.setdefault(outcome, line) != line:
                        break  # a symmetry maps this line to an earlier one
                    yield outcome
            return
        down, across = _places(colours, rows), _places(colours, columns)
        digits, labels = [0] * size * size, dict[int, int]()
        for place, digit in sorted((down[r] * size + across[c], d) for r, c, d in clues):
            digits[place] = labels.setdefault(digit, len(labels) + 1)
        yield tuple(digits), tuple(colours[line] for line in (*down, *across))

    return (digits for digits, _ in explore([vertex // size for vertex in range(3 * size)]))


def has_canonical_form(puzzle: Puzzle) -> bool:
    board = puzzle.board
    return board.is_classic and bool(board.box) and not (puzzle.rules or puzzle.candidates)


def canonical_form(puzzle: Puzzle, *, timeout: float | None = None) -> Puzzle:
    """The same puzzle for all that differ by relabelling digits, transposing, and shuffling bands,
    stacks and the lines within them. Boxes come out wider than tall."""
    require_puzzle(puzzle)
    if not puzzle.board.box or not has_canonical_form(puzzle):
        raise OptionError(
            "a canonical form needs a classic square board with rectangular boxes, "
            "no variant rules and no candidates"
        )
    (height, width), size, deadline = puzzle.board.box, puzzle.size, Deadline(timeout)
    if height == 1 or width == 1:
        height, width = 1, size
    clues = puzzle.clues.items()
    upright = [(r, size + c, 2 * size + d - 1) for (r, c), d in clues]
    turned = [(c, size + r, 2 * size + d - 1) for (r, c), d in clues]
    views = [upright, turned]
    if height not in (1, width):
        views = [upright if height < width else turned]
    box = min(height, width), max(height, width)
    least = min(form for view in views for form in _forms(view, *box, deadline))
    return Puzzle(boxed_board(size, box), givens=least)
