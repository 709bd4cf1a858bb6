"""Our puzzles in the terms of the Interactive Sudoku Solver, which Node.js runs from a checkout."""

import json
import subprocess
from pathlib import Path

import satdoku

DIGITS = "0123456789abcdefg"
# Rules for which it has a constraint of its own. The others go as their primitives.
LINES = {
    "thermometer": ["Thermo"],
    "between": ["Between"],
    "renban": ["Renban"],
    "region-sum": ["RegionSumLine"],
    "entropic": ["Entropic"],
    "modular": ["Modular", 3],
    "double-arrow": ["DoubleArrow"],
    "zipper": ["Zipper"],
    "column-indexer": ["Indexing", "C"],
    "row-indexer": ["Indexing", "R"],
}
OUTSIDE = {"sandwich": "Sandwich", "x-sum": "XSum", "skyscraper": "Skyscraper"}


def ids(cells):
    return [f"R{DIGITS[row + 1]}C{DIGITS[column + 1]}" for row, column in cells]


def primitive(part):
    cells = ids(part.cells)
    if isinstance(part, satdoku.AllDifferent):
        return ["AllDifferent", *cells]
    if isinstance(part, satdoku.Linear):
        assert part.low == part.high and set(part.weights) == {1}
        return ["Sum", part.low, *cells]
    if len(cells) == 1:
        return ["Given", *cells, *(digit for (digit,) in part.allowed)]
    assert len(cells) == 2
    return ["Pair", sorted(part.allowed), *cells]


def translated(rule, board):
    name = rule.family.replace(" ", "-")
    if name in LINES:
        return [[*LINES[name], *ids(rule.cells)]]
    if name in OUTSIDE:
        (row, column), (down, right) = rule.clue, rule.step(board)
        line = f"C{column + 1},{down}" if down else f"R{row + 1},{right}"
        return [[OUTSIDE[name], line, rule.value]]
    if name == "cage" and rule.total:
        return [["Cage", rule.total, *ids(rule.cells)]]
    if name == "arrow":
        head = ["PillArrow", len(rule.bulb)] if len(rule.bulb) > 1 else ["Arrow"]
        return [[*head, *ids(rule.bulb), *ids(rule.cells)]]
    if name == "lockout":
        return [["Lockout", rule.gap or board.size // 2, *ids(rule.cells)]]
    if name == "quadruple":
        return [["ContainAtLeast", "_".join(map(str, rule.digits)), *ids(rule.cells)]]
    return map(primitive, rule.lower(board))


def parts(puzzle):
    board, shape = puzzle.board, f"{puzzle.size}x{puzzle.size}"
    yield ["Shape", shape]
    if not board.is_standard:
        yield ["NoBoxes"]
        yield from (["Jigsaw", shape, *ids(box)] for box in board.boxes)
    for cell, mask in zip(ids(board.cells), puzzle.domains(), strict=True):
        if mask != board.all_digits:
            yield ["Given", cell, *(digit for digit in board.digits if mask >> digit & 1)]
    for rule in puzzle.rules:
        yield from translated(rule, board)


def run(checkout, puzzles):
    """Per puzzle, the seconds for building and solving, and the first two solutions."""
    cases = json.dumps([{"size": puzzle.size, "parts": list(parts(puzzle))} for puzzle in puzzles])
    command = ["node", Path(__file__).with_suffix(".mjs"), checkout.resolve()]
    return map(json.loads, subprocess.check_output(command, input=cases, text=True).splitlines())
