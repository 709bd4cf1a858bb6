"""The tokens that state a board, read and written: its shape, regions and groups of extra cells."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from satdoku import rules
from satdoku.errors import InputError, PuzzleError
from satdoku.formats.iss.tokens import Token, number, tokens_in, walk
from satdoku.model.board import MIN_SIZE, Board, shared_board, tiling_box
from satdoku.model.cell import Cell, span
from satdoku.model.layer import Layer
from satdoku.model.puzzle import Puzzle
from satdoku.rules.base import require
from satdoku.rules.chaos import REGION

MAX_SIDE = 16  # and the most values
MOST_CELLS = 1000
LACKS = {"DGC": "row_lacks", "DGR": "column_lacks", "DGB": "box_lacks"}
#: Where a cell lies in ISS: its `layer` is the name of its group, and that of the grid is empty.
Place = Cell
_INDICES = "123456789abcdefg"
_SHAPE = re.compile(r"([0-9]{1,2})x([0-9]{1,2})(?:~(?:([0-9]+)-)?([0-9]{1,2})?(?:~(Sudoku|Raw))?)?")


def cell_name(row: int, column: int) -> str:
    return f"R{_INDICES[row]}C{_INDICES[column]}"


class Shape(NamedTuple):
    height: int = 9
    width: int = 9
    values: range = range(1, 10)
    raw: bool = False


def _shape(token: Token) -> Shape:
    text = "~".join(token.arguments)
    match = _SHAPE.fullmatch(text)
    if not match or text.endswith("~") or (match[3] and not match[4]):
        raise PuzzleError("a shape is written as in 9x9, 6x6~9, 9x9~0-8 or 9x9~~Raw")
    height, width, raw = int(match[1]), int(match[2]), match[5] == "Raw"
    side = max(height, width)
    require(height and width and side <= MAX_SIDE, f"sides run from 1 to {MAX_SIDE}")
    require(match[3] in (None, "0", "1"), "values start at 0 or 1")
    values = range(int(match[3] or 1), int(match[4] or side) + 1)
    least = 1 if raw else side
    require(least <= len(values) <= MAX_SIDE, f"it needs from {least} to {MAX_SIDE} values")
    return Shape(height, width, values, raw)


@lru_cache(maxsize=64)
def _group(
    name: str, layer: str, count: int, width: int
) -> tuple[dict[Place, Cell], dict[str, Place]]:
    """A group's cells by place, and its places by name."""
    cells, places = {}, {}
    for index in range(count):
        place = Cell(*divmod(index, width)).on(name)
        cells[place] = place.on(layer)
        numbered = f"{name}{index + 1}" if count > 1 else name
        places[numbered if name else cell_name(*place).upper()] = place
    return cells, places


class Layout:
    """What the outermost tokens say about the board.

    The pieces of the first of the `jigsaws` are the board's regions, if it has no boxes.
    """

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.last = {token.type: token for token in tokens}
        self.shape = self._agreed([token for token in tokens if token.type == "Shape"])
        self.height, self.width, self.values, _ = self.shape
        self.side = max(self.height, self.width)
        self.region_size = self.side
        if token := self.last.get("RegionSize"):
            with token.blamed():
                self.region_size = number("~".join(token.arguments), 1)
                require(self.region_size <= len(self.values), "there are not so many values")
        self.box = tiling_box(self.region_size, self.height, self.width)
        self.has_boxes = bool(self.box) and "NoBoxes" not in self.last and not self.shape.raw
        self.cells: dict[Place, Cell] = {}
        self.places: dict[str, Place] = {}
        self.groups: dict[str, list[Place]] = {}
        self.layers: list[Layer] = []
        self._add_group("", "", self.height * self.width, self.width)
        self._add_groups(tokens)
        self.jigsaws = []
        for token in (token for token in tokens if token.type == "Jigsaw"):
            with token.blamed():
                self.jigsaws.append(self.pieces(token.arguments))
        self.all_pieces = [piece for jigsaw in self.jigsaws for piece in jigsaw]
        self.board = self._board()

    @staticmethod
    def _agreed(tokens: Sequence[Token]) -> Shape:
        shapes = set()
        for token in tokens:
            with token.blamed():
                shapes.add(_shape(token))
                require(len(shapes) == 1, "an earlier shape differs, and a text is one puzzle")
        return shapes.pop() if shapes else Shape()

    def _add_group(self, name: str, layer: str, count: int, width: int) -> None:
        fits = len(self.cells) + count <= MOST_CELLS
        require(fits, f"there are over {MOST_CELLS:,} cells in all")
        cells, places = _group(name, layer, count, width)
        self.groups[name] = list(cells)
        self.cells.update(cells)
        self.places.update(places)

    def rename(self, group: str, cells: Iterable[Cell]) -> None:
        """Let a group stand for other cells of ours, which may be arranged otherwise."""
        self.cells.update(zip(self.groups[group], cells, strict=True))

    def _add_groups(self, tokens: Sequence[Token]) -> None:
        if "ChaosConstruction" in self.last:
            self._add_group("CC", REGION, self.height * self.width, self.width)
        if "Doppelganger" in self.last:
            text = "~".join(a for token in walk(tokens) for a in token.arguments)
            for name in ("DGZ", *LACKS) if self.box else ("DGZ", "DGC", "DGR"):
                count = 1 if name == "DGZ" else self.side
                is_zero = name == "DGZ" or (name == "DGB" and not self.has_boxes)
                width = self.box[1] if name == "DGB" and self.box else count
                layer = name if is_zero else LACKS[name]
                self._add_group(name, layer, count, width)
                self.rename(name, (Cell(0, index).on(layer) for index in range(count)))
                if is_zero and name in text:
                    self.layers.append(Layer(name, [0], count))
        declared = {token.arguments[:1]: token for token in tokens if token.type == "Var"}
        for token in declared.values():
            with token.blamed():
                self._declare(*token.arguments)

    def _declare(self, prefix: str = "", label: str = "", size: str = "", *more: str) -> None:
        require(re.fullmatch("[A-Z]+", prefix), "a group's name is capital letters")
        require(not more, "it takes a name, a label and a size")
        count, width = 1, self.width
        if match := re.fullmatch(r"([0-9]{1,9})(?:x([0-9]{1,9}))?", size):
            count, width = int(match[1]) * int(match[2] or 1), int(match[2] or width)
        require(count and width <= MAX_SIDE, f"a group has cells, in up to {MAX_SIDE} columns")
        name = f"V{prefix}"
        self._add_group(name, name, count, width)
        if (count, width) == (self.height * self.width, self.width):
            self.layers.append(Layer(name, self.values))
        else:
            self.layers.append(Layer(name, self.values, count, min(count, width)))

    def pieces(self, arguments: Sequence[str]) -> list[tuple[Cell, ...]]:
        """The pieces that the arguments of a `Jigsaw` draw."""
        grid, labels, size = self.groups[""], "".join(arguments[-1:]), self.region_size
        require(len(arguments) <= 2, "it has too many arguments")
        require(len(labels) == len(grid), f"it has {len(labels)} characters for {len(grid)} cells")
        classes: dict[str, list[Cell]] = {}
        for label, place in zip(labels, grid, strict=True):
            classes.setdefault(label, []).append(self.cells[place])
        if len(classes) == 1:
            return []
        sizes = range(self.side, len(self.values) + 1)
        pieces = [tuple(own) for own in classes.values() if len(own) in sizes]
        fit = len(classes) <= len(pieces) + 1 and all(len(piece) == size for piece in pieces)
        require(fit, f"each piece needs {size} cells, and only one character may mark spare cells")
        return pieces

    def _board(self) -> Board:
        height, width, values, raw = self.shape
        has_own = self.has_boxes or "Doppelganger" in self.last  # which would take them for boxes
        pieces = [] if has_own else next(filter(None, self.jigsaws), [])
        label = {cell: index for index, piece in enumerate(pieces) for cell in piece}
        is_classic = height == width == self.region_size >= MIN_SIZE and not raw
        is_classic &= values == range(1, width + 1)
        is_classic &= not {"NoBoxes", "ChaosConstruction", "RegionSumLine"} & set(self.last)
        no_box = None if is_classic else "none"  # 7x7 as we read it
        return shared_board(
            (height, width),
            self.box if self.has_boxes else no_box,
            regions=tuple(label.get(self.cells[p]) for p in self.groups[""]) if label else None,
            values=values,
            grids=() if raw else None,
            layers=tuple(self.layers),
        )

    def place(self, name: str) -> Place:
        if found := self.places.get(name.upper() if name[:1] in ("r", "R") else name):
            return found
        if re.fullmatch(r"R[0-9a-g]C[0-9a-g]", name, re.IGNORECASE):
            raise PuzzleError(f"{name} is outside the {self.height}x{self.width} grid")
        advice = "write one like R1C2 or RaCg, or declare it with .Var"
        raise PuzzleError(f"{name[:20]!r} is not a cell; {advice}")


def _layout(tokens: Sequence[str]) -> Layout:
    return Layout(tokens_in(enumerate(tokens, 1)))


def _shape_token(board: Board) -> str:
    height, width, values = board.height, board.width, board.values
    require(not board.holes, "ISS's grids have no holes")
    require(board.size <= MAX_SIDE, f"ISS's grids end at {MAX_SIDE}x{MAX_SIDE}")
    low, high = min(values[0], 1), values[-1]
    require(
        high - low < MAX_SIDE, f"ISS's values are within 1 to 16 or 0 to 15, not {span(values)}"
    )
    require(len(board.variables) <= MOST_CELLS, f"ISS takes {MOST_CELLS:,} cells, with all layers")
    stated = f"0-{high}" if low == 0 else str(high)
    if (low, high) == (1, board.size):
        stated = ""
    kind = "" if (0, 0, height, width) in board.grids else "Raw"
    return f".Shape~{height}x{width}~{stated}~{kind}".rstrip("~")


def _region_tokens(shape: str, board: Board, chaos: int | None) -> list[str]:
    """As boxes or as a jigsaw, if either reads back as the board's regions."""

    def sized(size: int) -> list[str]:
        return [] if size == board.size else [f".RegionSize~{size}"]

    size = chaos or (len(board.boxes[0]) if board.boxes else board.size)
    labels = "".join("0" if n is None else ascii_lowercase[n % 26] for n in board.regions)
    for tokens in ([], [".NoBoxes", f".Jigsaw~{labels}"]) if board.boxes else ():
        with suppress(InputError):
            if _layout([shape, *sized(size), *tokens]).board.regions == board.regions:
                return [*sized(size), *tokens]
    return [*sized(chaos or board.size), ".NoBoxes"]


def _var_token(layer: Layer, board: Board, taken: Container[str]) -> tuple[str, str]:
    """The name of the layer's group, and the token that declares it."""
    name = layer.name
    if not re.fullmatch("V[A-Z]+", name):
        name = "V" + (re.sub("[^A-Z]", "", name.upper())[:8] or "X")
        while name in taken or any(name == other.name for other in board.layers):
            name += "X"
    count, width = layer.count or len(board.cells), layer.width or board.width
    size = f"{count // width}x{width}" if width <= MAX_SIDE and count % width == 0 else count
    from urllib.parse import quote

    label = "" if name == layer.name else quote(layer.name)
    return name, f".Var~{name[1:]}~{label}~{size}"


def _rule_tokens(puzzle: Puzzle, shape: str) -> tuple[list[str], dict[str, str]]:
    """Those for the regions, and for rules that bring groups; and each such group's layer."""
    board, kinds = puzzle.board, set(map(type, puzzle.rules))
    if shape.endswith("Raw"):
        return [], {}
    sizes = [r.size or board.size for r in puzzle.rules if type(r) is rules.ChaosConstruction]
    if sizes and sizes[-1] > 1:  # 1 is too small for ISS's own type
        return [*_region_tokens(shape, board, sizes[-1]), ".ChaosConstruction"], {"CC": REGION}
    tokens = _region_tokens(shape, board, None)
    usual = board.box and board.box == tiling_box(board.size, board.height, board.width)
    if (
        rules.Doppelganger in kinds
        and board.values[-1] == board.size
        and (usual or not board.boxes)
    ):
        groups = {name: own for name, own in LACKS.items() if usual or name != "DGB"}
        return [*tokens, ".Doppelganger"], groups
    return tokens, {}


def heading(puzzle: Puzzle) -> tuple[list[str], Layout]:
    """The tokens, and their layout, whose groups stand for the puzzle's own layers."""
    board, shape = puzzle.board, _shape_token(puzzle.board)
    tokens, groups = _rule_tokens(puzzle, shape)
    for layer in board.layers:
        if layer.name not in groups.values():
            group, token = _var_token(layer, board, groups)
            groups[group] = layer.name
            tokens.append(token)
    ties = {rule.ties for rule in puzzle.rules if type(rule) is rules.FullRank}
    if ties == {True} and rules.DistinctRanks() not in puzzle.rules:
        tokens.append(".FullRankTies~any")
    layout = _layout([shape, *tokens])
    for group, name in groups.items():
        layout.rename(group, board.cells_of(name))
    return [shape, *tokens], layout
