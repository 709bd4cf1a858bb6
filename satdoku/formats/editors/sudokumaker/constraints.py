"""SudokuMaker's constraints, by their `type`. Each means what the editor's solver enforces."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from satdoku import rules
from satdoku.errors import PuzzleError
from satdoku.formats.editors.fields import Fields
from satdoku.formats.editors.sudokumaker import clues
from satdoku.formats.editors.sudokumaker.clues import DIFFERENCE, RATIO, XV, Cells, Dots, cells_at
from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.drawings import Drawing
from satdoku.model.fields import Rows
from satdoku.model.primitives import AllDifferent, Table
from satdoku.model.rule import Rule, names_of, units, words_of
from satdoku.rules.base import OnCells, require
from satdoku.rules.catalogue import RULES
from satdoku.rules.lines import Line
from satdoku.rules.outside import Outside
from satdoku.rules.scripts.script import Script, set_up

#: A rule; the dots and bars of which negative rules are made; a drawing; or words for
#: what is drawn and has no marks.
Found = Rule | Dots | Drawing | str
Reader = Callable[[Fields, Board], Iterable[Found]]


def _paths(entry: Fields, board: Board, fewest: int = 2, name: str = "lines") -> list[Cells]:
    """A line that is too short to say anything is passed over, as in the editor."""
    paths = (cells_at(ids, board) for ids in entry.items(name))
    return [path for path in paths if len(path) >= fewest]


def _cells(entry: Fields, board: Board) -> Cells:
    return tuple(dict.fromkeys(cells_at(entry.items("cells"), board)))


def _sets(entry: Fields, board: Board) -> Rows:
    """Bit d of a number stands for the digit d."""
    return tuple(
        tuple(d for d in board.digits if mask >> d & 1) for mask in entry.numbers("groups")
    )


def _diagonal(rising: bool, entry: Fields, board: Board) -> Iterator[Found]:
    """On an oblong it runs from a top corner until it meets a side."""
    if board.height == board.width and (board.is_one_grid or not board.grids):
        yield rules.Diagonal(rising)
    else:
        columns = range(board.width)[:: -1 if rising else 1]
        yield rules.ExtraRegion(tuple(map(Cell, range(board.height), columns)))


def _anti_king(entry: Fields, board: Board) -> Iterator[Found]:
    yield rules.AntiKing()
    if not board.is_one_grid:
        yield rules.Adjacent(relation="a != b", meaning="Cells that share an edge differ.")


def _disjoint_groups(entry: Fields, board: Board) -> Iterator[Found]:
    if len(set(map(len, board.boxes))) != 1:
        raise PuzzleError("it needs regions, all of one size")
    if board.is_one_grid or not board.grids:
        yield rules.DisjointGroups()
    else:
        yield from map(rules.ExtraRegion, zip(*board.boxes, strict=True))


def _are_remainders(sets: Rows, board: Board) -> bool:
    count = len(sets)
    return set(sets) == {tuple(d for d in board.digits if d % count == r) for r in range(count)}


def _are_thirds(sets: Rows, board: Board) -> bool:
    return sorted(sets) == list(map(tuple, rules.Entropic(()).classes(board.digits)))


def _global_groups(entry: Fields, board: Board) -> Iterator[Found]:
    sets = _sets(entry, board)
    if _are_thirds(sets, board) and len(board.digits) % 3 == 0:
        yield rules.GlobalEntropy()
    elif _are_remainders(sets, board) and len(sets) == 3:
        yield rules.GlobalModular()
    else:
        yield rules.GlobalGroups(sets) if sets else "2x2 groups without digits"


def _dots(kind: int, entry: Fields, board: Board) -> Iterator[Found]:
    usual = {DIFFERENCE: 1, RATIO: 2, XV: 0}[kind]
    dots = [
        (clues.beside_edge(clue.number("edge"), board), clue.number("value", usual))
        for clue in entry.objects("clues")
    ]
    for cells, value in dots:
        if kind == XV:
            yield rules.XV(cells, value) if value in (5, 10) else "marks that are neither X nor V"
        elif kind == DIFFERENCE and value == 0:
            yield rules.Clone(cells[:1], cells[1:])
        elif value < 1:
            raise PuzzleError(f"the dot at {cells[0]}-{cells[1]} has the value {value}")
        else:
            yield (rules.WhiteDot if kind == DIFFERENCE else rules.BlackDot)(cells, value)
    name = "overrideNegativeRatios" if kind == DIFFERENCE else "overrideNegativeDifferences"
    yield Dots(kind, dots, entry.numbers("negative", []), entry.flag(name, True))


def _thermometers(entry: Fields, board: Board) -> Iterable[Found]:
    kind = rules.SlowThermometer if entry.flag("slow") else rules.Thermometer
    return map(kind, _paths(entry, board, name="thermometers"))


def _killer_cages(entry: Fields, board: Board) -> Iterator[Found]:
    for cage in entry.objects("cages"):
        total = cage.number("value") if cage.get("value") else 0
        if cells := _cells(cage, board):
            yield rules.Cage(cells, total or None)


def _clones(entry: Fields, board: Board) -> Iterable[Found]:
    """A group lists the cells that hold one digit."""
    return (rules.Clone(cells[:-1], cells[1:]) for cells in _paths(entry, board, name="groups"))


def _quadruples(entry: Fields, board: Board) -> Iterator[Found]:
    for clue in entry.objects("clues"):
        cells, digits = clues.around_corner(clue.number("corner"), board), clue.numbers("digits")
        yield rules.Quadruple(cells, tuple(digits)) if digits else "quadruples without digits"


def _look_and_say(entry: Fields, board: Board) -> Iterator[Found]:
    for cage in entry.objects("cages"):
        cells, said = _cells(cage, board), cage.text("value")
        if not re.fullmatch("([0-9]{2})*", said):
            raise PuzzleError(f"{said!r:.20} is not pairs of a count and a digit")
        digits = tuple(map(int, said))
        yield rules.LookAndSay(cells, digits) if said else "look-and-say cages without a clue"


def _renbans(entry: Fields, board: Board) -> Iterable[Found]:
    return map(rules.Renban, clues.joined(_paths(entry, board)))


def _whispers(entry: Fields, board: Board) -> Iterable[Found]:
    gap = entry.number("minDifference", 5)
    stated = None if gap == (len(board.digits) + 1) // 2 else gap
    return (rules.Whispers(path, stated) for path in _paths(entry, board))


def _region_sums(entry: Fields, board: Board) -> Iterable[Found]:
    paths, pooled = _paths(entry, board), entry.flag("singleRegionTotals")
    if paths and not board.boxes:
        return ["region-sum lines on a board without regions"]
    return clues.region_sums(paths, pooled, board)


def _group_lines(entry: Fields, board: Board) -> Iterable[Found]:
    sets, paths = _sets(entry, board), _paths(entry, board, 1)
    if paths and not sets:
        return ["lines without groups of digits"]
    if _are_thirds(sets, board):
        return map(rules.Entropic, paths)
    if _are_remainders(sets, board):
        return (rules.Modular(path, len(sets)) for path in paths)
    return (rules.GroupLine(path, sets) for path in paths)


def _arrows(entry: Fields, board: Board) -> Iterator[Found]:
    """A pill is read in reading order, however it was drawn. An arrow's first cell is in its bulb."""
    for clue in entry.objects("bulbsWithArrows"):
        bulb = tuple(sorted(cells_at(clue.items("bulbCells"), board)))
        paths = _paths(clue, board, name="arrows")
        yield from (rules.Arrow(bulb, path[1:]) for path in paths)
        if not paths:
            yield "bulbs without an arrow"


def _outside(kind: Any, entry: Fields, board: Board) -> Iterator[Found]:
    for clue in entry.objects("clues"):
        outer, diagonal = clue.number("outerCell"), 0
        if kind is rules.LittleKiller:
            diagonal = clue.number("diagonal")
            require(diagonal in (1, -1), f"`diagonal` is 1 or -1, not {diagonal}")
        elif kind is rules.XSum:
            diagonal = clue.number("diagonal", 0)
        if clue.get("value") is None:
            yield "outside clues without a number"
        else:
            yield from clues.outside_clue(kind, outer, diagonal, clue.number("value"), board)


def _as_declared(kind: Any, entry: Fields, board: Board) -> Iterable[Found]:
    """A rule that has its `type` among its `names`, and the fields that others of its kind have."""
    if issubclass(kind, Outside):
        return _outside(kind, entry, board)
    if issubclass(kind, Line):
        fewest = 3 if kind is rules.Between else max(kind.fewest, 2)
        return map(kind, _paths(entry, board, fewest))
    if not issubclass(kind, OnCells):
        return [kind()]
    if kind in (rules.RowIndexer, rules.ColumnIndexer) and board.grids and not board.is_one_grid:
        raise PuzzleError("indexers on a board with `areas` are not supported")
    cells = _cells(entry, board)
    if kind in (rules.Odd, rules.Even):
        return [kind((cell,)) for cell in cells]
    return [kind(cells)] if cells else []


CONSTRAINTS: dict[int, tuple[str, Reader]] = {
    10: ("falling diagonal", partial(_diagonal, False)),
    11: ("rising diagonal", partial(_diagonal, True)),
    12: ("anti-king", _anti_king),
    14: ("disjoint groups", _disjoint_groups),
    15: ("non-consecutive", lambda entry, board: [Dots(DIFFERENCE, (), (1,))]),
    16: ("2x2 groups", _global_groups),
    DIFFERENCE: ("difference dots", partial(_dots, DIFFERENCE)),
    RATIO: ("ratio dots", partial(_dots, RATIO)),
    XV: ("XV marks", partial(_dots, XV)),
    300: ("thermometers", _thermometers),
    301: ("killer cages", _killer_cages),
    302: ("clones", _clones),
    303: ("quadruples", _quadruples),
    304: ("look-and-say cages", _look_and_say),
    400: ("renban lines", _renbans),
    401: ("whisper lines", _whispers),
    404: ("region-sum lines", _region_sums),
    406: ("group lines", _group_lines),
    408: ("arrows", _arrows),
}
for _kind in RULES.values():
    if _type := names_of(_kind).sudokumaker:
        CONSTRAINTS[_type] = words_of(_kind), partial(_as_declared, _kind)


def _apart(script: Script, found: Sequence[object], board: Board) -> tuple[tuple[Cell, ...], ...]:
    """The groups of cells that the rules keep from repeating a digit, if the script asks."""
    if not re.search("SeenByCell|SeeEachOther|CanHaveRepeats", script.text):
        return ()
    groups = [unit.cells for unit in units(board)]
    for rule in found:
        for part in rule.lower(board) if isinstance(rule, Rule) and not rule.is_predicate else ():
            is_pair = isinstance(part, Table) and len(part.cells) == 2
            differs = is_pair and all(a != b for a, b in getattr(part, "allowed", ()))
            cells = tuple(cell for cell in part.cells if isinstance(cell, Cell))
            if differs or isinstance(part, AllDifferent):
                groups.append(cells)
    return tuple(dict.fromkeys(groups))


def scripted(
    entry: Fields, board: Board, is_custom: bool, earlier: Sequence[object]
) -> Iterator[Rule]:
    """Runs a JavaScript constraint's set-up. It is a rule itself only if it adds components."""
    definition = Fields(entry.get("definition"), "`definition`")
    backend = Fields(definition.get("backend"), "`backend`")
    require(backend.get("type", "code") == "code", "its `backend` is not code")
    script = Script(
        backend.text("code"),
        tuple((c.text("name"), c.text("code")) for c in definition.objects("components", [])),
        json.dumps(entry.get("input", {})),
        is_custom,
    )
    script.validate(board)
    script = replace(script, apart=_apart(script, earlier, board))
    built_in, has_own = set_up(script, board)
    yield from built_in
    if has_own:
        yield script


def informed(rule: Rule, found: Sequence[object], board: Board) -> Rule:
    """Components, unlike set-up code, know of the constraints that come after theirs."""
    if not isinstance(rule, Script):
        return rule
    return replace(rule, later_apart=_apart(rule, found, board)).named(rule.called)
