"""For each of ISS's types, the rules of ours that mean the same.

Most follow from a rule's `names`. Here is code for those whose arguments or edge cases differ.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, groupby, pairwise, product
from typing import Any, get_type_hints

from satdoku import rules
from satdoku.errors import PuzzleError
from satdoku.formats.iss import keys
from satdoku.formats.iss.layout import MOST_CELLS, Layout, Place, cell_name
from satdoku.formats.iss.tokens import number
from satdoku.model.board import tiling_box
from satdoku.model.cell import Cell, span
from satdoku.model.rule import Rule, names_of
from satdoku.rules.base import require
from satdoku.rules.catalogue import RULES
from satdoku.rules.chaos import REGION
from satdoku.rules.dots import Dot
from satdoku.rules.outside import DIRECTIONS, Outside

Cells = tuple[Cell, ...]
Made = Iterable[Rule]
Reader = Callable[["Arguments"], Made]
NEVER = rules.Either(())


class Arguments:
    """A token's arguments, taken from the left. `shift` is how far `Replicate` moves its cells."""

    def __init__(self, texts: Sequence[str], layout: Layout, shift: Place | None) -> None:
        self.left, self.layout, self.shift = list(texts), layout, shift
        self.board, self.values = layout.board, layout.values

    def text(self) -> str:
        require(self.left, "an argument is missing")
        return self.left.pop(0)

    def rest(self) -> list[str]:
        taken, self.left = self.left, []
        return taken

    def number(self, least: int = -999_999) -> int:
        return number(self.text(), least)

    def digits(self, texts: Iterable[str]) -> tuple[int, ...]:
        found = tuple(map(number, texts))
        for value in found:
            if value not in self.values:
                raise PuzzleError(f"{value} is outside the values {span(self.values)}")
        return found

    def joined_digits(self) -> tuple[int, ...]:
        return self.digits(self.text().split("_"))

    def place(self, name: str) -> Place:
        place = self.layout.place(name)
        if self.shift is None:
            return place
        require(place.layer == self.shift.layer, f"{name} is not in the group that is replicated")
        place = place.moved(self.shift.row, self.shift.column)
        require(place in self.layout.cells, f"`Replicate` moves {name} out of its grid")
        return place

    def named(self, names: Iterable[str]) -> Cells:
        known = {} if self.shift else self.layout.places
        return tuple([self.layout.cells[known.get(name) or self.place(name)] for name in names])

    def cell(self) -> Cell:
        return self.named([self.text()])[0]

    def cells(self, fewest: int = 1) -> Cells:
        found = self.named(self.rest())
        require(len(found) >= fewest, f"it has too few cells: it needs {fewest} or more")
        return found

    def runs(self, cuts: Callable[[str], bool]) -> list[list[str]]:
        return [list(run) for is_cut, run in groupby(self.rest(), cuts) if not is_cut]

    def lines(self) -> Iterator[tuple[str, list[str]]]:
        """Each line after its name. A name starts with `_`, and holds until the next."""
        from urllib.parse import unquote

        name = ""
        for is_cut, run in groupby(self.rest(), lambda text: text[:1] in ("", "_")):
            if is_cut:
                name = [name, *(unquote(text[1:]) for text in run if text)][-1]
            else:
                yield name, list(run)

    def segments(self) -> tuple[Cells, ...]:
        return tuple(map(self.named, self.runs("-".__eq__)))

    def unless_usual(self, gap: int, usual: int) -> int | None:
        return None if gap == usual and self.values == range(1, self.layout.side + 1) else gap


def _no_repeat(a: Arguments, cells: Iterable[Cell], kind: Any = rules.ExtraRegion) -> Rule:
    listed = tuple(dict.fromkeys(cells))
    return kind(listed) if len(listed) <= len(a.values) else NEVER


def _given(a: Arguments) -> Made:
    for name, *values in (text.split("_") for text in a.rest()):
        yield rules.Candidates(a.named([name]), tuple(sorted(set(a.digits(values)))))


def _jigsaw(a: Arguments) -> Made:
    pieces = a.layout.pieces(a.rest())
    return [rules.ExtraRegion(piece) for piece in pieces if piece not in a.board.boxes]


def _region_same_values(a: Arguments) -> Made:
    pieces = [piece for piece in a.layout.all_pieces if piece not in a.board.boxes]
    if not pieces:
        return [rules.RegionSameValues()]
    houses = [*a.board.rows, *a.board.columns, *a.board.boxes, *pieces]
    most = max(map(len, houses))
    return [rules.SameValues(tuple(house for house in houses if len(house) == most))]


def _require_square(a: Arguments) -> int:
    require(a.board.height == a.board.width, "it needs a square grid")
    return a.board.size


def _diagonal(a: Arguments) -> Made:
    _require_square(a)
    way = a.number()
    require(way in (1, -1), "it takes 1 for rising, or -1 for falling")
    yield rules.Diagonal(rising=way == 1)


def _windoku(a: Arguments) -> Made:
    side = _require_square(a)
    size = a.layout.region_size if "RegionSize" in a.layout.last else len(a.values)
    if box := tiling_box(size, side, side):
        for top, left in product(*(range(1, side - length, length + 1) for length in box)):
            window = product(range(top, top + box[0]), range(left, left + box[1]))
            yield _no_repeat(a, (Cell(*place) for place in window))


def _disjoint_sets(a: Arguments) -> Made:
    side, box = _require_square(a), a.layout.box
    if box and box == a.board.box:
        yield rules.DisjointGroups()
    elif box:
        for top, left in product(*map(range, box)):
            places = product(range(top, side, box[0]), range(left, side, box[1]))
            yield _no_repeat(a, (Cell(*place) for place in places))


def _whisper(a: Arguments) -> Made:
    gap = max(a.number(), 0) if a.left and not a.left[0][:1].isalpha() else 5
    yield rules.Whispers(a.cells(), a.unless_usual(gap, (a.layout.side + 1) // 2))


def _lockout(a: Arguments) -> Made:
    gap = max(a.number(), 1)
    yield rules.Lockout(a.cells(2), a.unless_usual(gap, a.layout.side // 2))


def _modular(a: Arguments) -> Made:
    modulus, cells = a.number(1), a.cells()
    if modulus > 1:
        yield rules.Modular(cells, None if modulus == 3 else modulus)


def _different(a: Arguments, cells: Cells) -> bool:
    """Whether no cell is listed twice, and there are values enough for all."""
    return len(set(cells)) == len(cells) <= len(a.values)


def _equal_sums(groups: Sequence[Cells]) -> Made:
    if len(groups) > 1:
        yield rules.EqualSums(tuple(groups))


def _region_sum(a: Arguments) -> Made:
    require("ChaosConstruction" not in a.layout.last, "it cannot go with `ChaosConstruction`")
    cells = a.cells()
    regions = a.board.boxes if a.layout.has_boxes else a.layout.all_pieces
    if cells[0] != cells[-1] and set(regions) == set(a.board.boxes):  # ours joins up a closed line
        return [rules.RegionSum(cells)]
    region = {cell: piece for piece in regions for cell in piece}
    return _equal_sums([tuple(run) for _, run in groupby(cells, region.get)])


def _sum_line(a: Arguments) -> Made:
    total, loop = a.number(1), a.left[-1:] == ["LOOP"]
    require(total <= 30, "its total is at most 30")
    yield rules.SumLine(a.named(a.rest()[: -1 if loop else None]), total, loop)


def _dots(kind: Any, a: Arguments, **value: int) -> Made:
    require(len(a.left) <= MOST_CELLS, f"it lists over {MOST_CELLS:,} cells")
    places = combinations(map(a.place, a.rest()), 2)
    pairs = dict.fromkeys(p for p in places if _step(*p) in ((0, 1), (1, 0), (0, -1), (-1, 0)))
    require(pairs, "no two of its cells share an edge")
    return [kind((a.layout.cells[x], a.layout.cells[y]), **value) for x, y in pairs]


def _step(a: Place, b: Place) -> tuple[int, int] | None:
    return a.towards(b) if a.layer == b.layer else None


def _arrow(a: Arguments) -> Made:
    cells = a.cells()
    yield rules.Arrow(cells[:1], cells[1:]) if cells[1:] else rules.Sum(cells, 0)


def _double_arrow(a: Arguments) -> Made:
    cells = a.cells(2)
    yield rules.DoubleArrow(cells) if len(cells) > 2 else rules.Sum(cells, 0)


def _pill_arrow(a: Arguments) -> Made:
    length = a.number()
    require(length in (2, 3), "a pill has 2 or 3 cells")
    places, cells = sorted(map(a.place, a.left[:length])), a.cells(length + 1)
    in_line = all(_step(*pair) in ((0, 1), (1, 0), (1, 1)) for pair in pairwise(places))
    require(in_line, "the cells of its pill do not follow each other")
    pill = tuple(a.layout.cells[place] for place in places)
    yield rules.Arrow(pill, cells[length:])
    if a.values[-1] > 9:
        yield rules.Candidates(pill[1:], tuple(range(a.values[0], 10)))


def _cage(a: Arguments) -> Made:
    total, cells = number(a.text() or "0") or None, a.cells()
    if _different(a, cells) and (total or 0) >= 0:
        yield rules.Cage(cells, total)
        return
    yield _no_repeat(a, cells, rules.Cage)
    if total:
        yield rules.Sum(cells, total)


def _sum(a: Arguments) -> Made:
    total, weighted, listed = a.text().partition("_=_")
    cells, weights = a.cells(), tuple(map(number, listed.split("_"))) if weighted else ()
    if weights and len(weights) != len(cells):
        raise PuzzleError(f"it has {len(weights)} weights for {len(cells)} cells")
    require(all(abs(weight) <= 100 for weight in weights), "weights run from -100 to 100")
    yield rules.Sum(cells, number(total), weights)


def _rellik_cage(a: Arguments) -> Made:
    total, cells = a.number(0), a.cells()
    yield rules.RellikCage(cells, total) if total and len(set(cells)) <= len(a.values) else NEVER


def _look_and_say(a: Arguments) -> Made:
    text = a.text()
    require(re.fullmatch("([0-9]{2})+", text), "its clue is pairs of digits")
    yield rules.LookAndSay(a.cells(), tuple(map(int, text)))


def _quad(a: Arguments) -> Made:
    corner, digits = a.place(a.text()), a.digits(a.rest())
    square = [corner.moved(*step) for step in product((0, 1), repeat=2)]
    require(square[-1] in a.layout.cells, "its 2x2 square does not fit in the grid")
    cells = tuple(a.layout.cells[place] for place in square)
    yield rules.Quadruple(cells, digits) if len(digits) <= 4 else NEVER


def _same_values(a: Arguments) -> Made:
    count, cells = a.number(1), a.cells()
    length, rest = divmod(len(cells), min(count, len(cells)))
    require(not rest, f"its {len(cells)} cells do not make {count} equal parts")
    groups = tuple(cells[start : start + length] for start in range(0, len(cells), length))
    if len(groups) > 1:
        yield rules.SameValues(groups)


def _indexing(a: Arguments) -> Made:
    kind = rules.RowIndexer if a.text() == "R" else rules.ColumnIndexer
    require(not any(cell.layer for cell in a.named(a.left)), "its cells must be in the grid")
    yield kind(tuple(dict.fromkeys(a.cells())))


@cache
def diagonals(height: int, width: int) -> dict[str, tuple[Cell, str]]:
    """By its name in ISS, each little killer's first cell and direction."""
    starts = [(Cell(r, 0), "DR") for r in range(height - 1)]
    starts += [(Cell(r, width - 1), "UL") for r in range(1, height - 1)]
    starts += [(Cell(0, c), "DL") for c in range(1, width)]
    starts += [(Cell(height - 1, c), "UR") for c in range(1, width - 1)]
    lines: dict[tuple[int, bool], tuple[Cell, str]] = {}
    for cell, way in starts if min(height, width) > 1 else ():
        falls = way in ("DR", "UL")
        lines.setdefault((cell.row + (-cell.column if falls else cell.column), falls), (cell, way))
    return {cell_name(*cell): (cell, way) for cell, way in lines.values()}


def _little_killer(a: Arguments) -> Made:
    total, name, known = a.number(0), a.text(), diagonals(a.board.height, a.board.width)
    require(name in known, f"no diagonal starts at {name[:20]!r}")
    cell, way = known[name]
    yield rules.LittleKiller(cell.moved(*(-step for step in DIRECTIONS[way])), total, way)


def _ends(a: Arguments) -> tuple[Cell, Cell]:
    """The places of the clues at both ends of a row or column."""
    name, height, width = a.text(), a.board.height, a.board.width
    ends = {f"R{r + 1}": (Cell(r, -1), Cell(r, width)) for r in range(height)}
    ends |= {f"C{c + 1}": (Cell(-1, c), Cell(height, c)) for c in range(width)}
    require(name in ends, f"{name[:20]!r} is no row or column of the grid; write one like R1 or C2")
    return ends[name]


def _sandwich(a: Arguments) -> Made:
    total = a.number(0)
    yield rules.Sandwich(_ends(a)[0], total)


def _outside(kind: Any, a: Arguments, least: int = 0) -> Made:
    for clue in _ends(a):
        text = a.text() if a.left else ""
        if text:
            yield kind(clue, number(text, least))


def _full_rank(a: Arguments) -> Made:
    require(_require_square(a) == len(a.values), "it needs as many values as rows")
    ties = "FullRankTies" in a.layout.last and a.layout.last["FullRankTies"].arguments == ("any",)
    return _outside(partial(rules.FullRank, ties=ties), a, least=1)


def _ties(a: Arguments) -> Made:
    mode = a.text()
    require(mode in ("none", "only-unclued", "any"), "say none, only-unclued or any")
    in_force = a.layout.last["FullRankTies"].arguments == (mode,)
    if mode == "none" and in_force:
        yield rules.DistinctRanks()


def _pair(a: Arguments, any_two: bool = False, old: bool = False) -> Made:
    key = a.text().translate(str.maketrans("-_", "_-") if old else {})
    allowed = keys.pairs_in(key, a.values)
    is_symmetric = not any_two or {pair[::-1] for pair in allowed} == set(allowed)
    require(is_symmetric, "its key must allow each pair in both orders")
    for name, line in a.lines():
        cells = a.named(line)
        if len(cells) > 1:
            yield rules.Pair(cells, allowed, any_two).named(name) if allowed else NEVER


def _nfa(a: Arguments) -> Made:
    machine = keys.machine_in(a.text(), a.values)
    for called, line in a.lines():
        cells = a.named(name for name in line if name != "-")
        places = [index for index, name in enumerate(line) if name == "-"]
        breaks = tuple(index - earlier for earlier, index in enumerate(places))
        yield rules.StateMachine(cells, *machine, breaks).named(called) if machine.start else NEVER


def _regex(a: Arguments) -> Made:
    pattern = keys.pattern_in(a.text())
    return [rules.Regex(a.named(line), pattern) for line in a.runs("".__eq__)]


def _connected_values(a: Arguments) -> Made:
    group, digits = a.text(), a.joined_digits()
    require(group in a.layout.groups, f"there is no group named {group[:20]!r}")
    size = a.text() if a.left else ""
    cells = {place: a.layout.cells[place] for place in a.layout.groups[group]}
    require(all(p[:2] == c[:2] for p, c in cells.items()), "satdoku arranges that group otherwise")
    (layer,) = {cell.layer for cell in cells.values()}
    yield rules.ConnectedValues(digits, layer, number(size, 1) if size else None)


def _chaos(a: Arguments) -> Made:
    size = a.layout.region_size
    yield rules.ChaosConstruction(None if size == a.layout.side else size)


def _chaos_clue(is_arrow: bool, a: Arguments) -> Made:
    cell, offset = a.cell(), number(a.text() or "0") if a.left else 0
    require(offset in (0, 1), "its offset is 0 or 1")
    listed = a.segments()
    require(all(c.layer == REGION for arm in listed for c in arm), "it counts CC cells only")
    require(listed or not cell.layer, "with a cell off the grid, it needs a list of CC cells")
    require(is_arrow or len(listed) < 2, "it takes one list of cells")
    arms = tuple(tuple(c.on("") for c in arm) for arm in listed)
    if is_arrow:
        yield rules.ChaosArrow(cell, arms, offset)
    else:
        yield rules.ChaosCount(cell, sum(arms, ()), offset)


def _no_rule(a: Arguments) -> Made:
    a.rest()
    return ()


#: How a field is read, by its type. Any other is a number.
_FIELDS: dict[object, Callable[[Arguments], object]] = {
    Cell: Arguments.cell,
    Cells: Arguments.cells,
    tuple[Cells, ...]: Arguments.segments,
    tuple[int, ...]: Arguments.joined_digits,
}
_types_of = cache(get_type_hints)


def _as_declared(kind: Any, a: Arguments, **fixed: object) -> Made:
    """By the token in the rule's `names`."""
    if issubclass(kind, Outside):
        return _outside(kind, a)
    if issubclass(kind, Dot):
        return _dots(kind, a)
    names, types = re.findall(r"{(\w+)}", names_of(kind).iss), _types_of(kind)
    fields = {name: _FIELDS.get(types[name], Arguments.number)(a) for name in names}
    return [kind(**fields, **fixed)]


def _if_different(kind: Any, a: Arguments) -> Made:
    return [r if _different(a, r.scope(a.board)) else NEVER for r in _as_declared(kind, a)]


_DECLARED = {names_of(k).iss.partition("~")[0]: k for k in RULES.values() if names_of(k).iss}
_IRREGULAR: dict[str, Reader] = {
    "": _given,
    "Given": _given,
    "Whisper": _whisper,
    "Renban": partial(_if_different, rules.Renban),
    "Modular": _modular,
    "RegionSumLine": _region_sum,
    "Between": lambda a: [rules.Between(a.cells(3))],
    "Lockout": _lockout,
    "SumLine": _sum_line,
    "X": partial(_dots, rules.XV, value=10),
    "V": partial(_dots, rules.XV, value=5),
    "Arrow": _arrow,
    "DoubleArrow": _double_arrow,
    "PillArrow": _pill_arrow,
    "Cage": _cage,
    "Sum": _sum,
    "EqualSum": lambda a: _equal_sums(a.segments()),
    "RellikCage": _rellik_cage,
    "EqualityCage": partial(_if_different, rules.EqualityCage),
    "Lunchbox": partial(_if_different, rules.Lunchbox),
    "AllDifferent": lambda a: [_no_repeat(a, a.cells())],
    "ContainExact": partial(_as_declared, rules.Contains, exactly=True),
    "LookAndSay": _look_and_say,
    "Quad": _quad,
    "SameValues": _same_values,
    "Indexing": _indexing,
    "Pair": _pair,
    "PairX": partial(_pair, any_two=True),
    "NFA": _nfa,
    "Regex": _regex,
    "LittleKiller": _little_killer,
    "Sandwich": _sandwich,
    "XSum": partial(_outside, rules.XSum, least=1),
    "Skyscraper": partial(_outside, rules.Skyscraper, least=1),
    "FullRank": _full_rank,
}
_IRREGULAR_ON_HOUSES: dict[str, Reader] = {
    "NoBoxes": lambda a: [],
    "RegionSize": _no_rule,
    "Jigsaw": _jigsaw,
    "RegionSameValues": _region_same_values,
    "Diagonal": _diagonal,
    "Windoku": _windoku,
    "DisjointSets": _disjoint_sets,
    "FullRankTies": _ties,
    "ChaosConstruction": _chaos,
}
_IRREGULAR_OUTERMOST: dict[str, Reader] = {
    **_IRREGULAR_ON_HOUSES,
    **dict.fromkeys(("Shape", "Var", "SearchPriority"), _no_rule),
    "AntiConsecutive": lambda a: [rules.NonConsecutive()],
    "StrictKropki": lambda a: [rules.NonConsecutive(), rules.NoRatio()],
    "StrictXV": lambda a: [rules.NoXV()],
    "Binary": partial(_pair, old=True),
    "BinaryX": partial(_pair, any_two=True, old=True),
    "ConnectedValues": _connected_values,
    "ChaosArrow": partial(_chaos_clue, True),
    "ChaosCount": partial(_chaos_clue, False),
}
TYPES: dict[str, Reader] = {name: partial(_as_declared, kind) for name, kind in _DECLARED.items()}
TYPES |= _IRREGULAR | _IRREGULAR_OUTERMOST

#: The types that may stand in `Or` and `And`; and those that may stand in `Replicate` too.
OUTSIDE = {"LittleKiller", "Sandwich", *(n for n, k in _DECLARED.items() if issubclass(k, Outside))}
ON_CELLS = {*_IRREGULAR, *(n for n, k in _DECLARED.items() if "{" in names_of(k).iss)} - OUTSIDE
#: Those that need a Sudoku grid, and not a Raw one.
NOT_RAW = {"Indexing", "AntiKnight", "AntiKing", "Doppelganger", *OUTSIDE, *_IRREGULAR_ON_HOUSES}
_ONLY_WITH_VALUES = {
    **dict.fromkeys(("Entropic", "GlobalEntropy", "DutchFlatmates"), (range(1, 10),)),
    "GlobalMod": (range(1, 10), range(9)),
}


def rules_for(kind: str, texts: Sequence[str], layout: Layout, shift: Place | None) -> list[Rule]:
    """The rules that a token of this type and with these arguments stands for."""
    if allowed := _ONLY_WITH_VALUES.get(kind):
        require(layout.values in allowed, f"it needs the values {' or '.join(map(span, allowed))}")
    require(kind != "AntiTaxicab" or layout.values[0] == 1, "it needs values that start at 1")
    arguments = Arguments(texts, layout, shift)
    made = list(TYPES[kind](arguments))
    require(not any(arguments.left), "it has too many arguments")
    return made
