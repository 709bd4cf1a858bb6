"""A script as a rule. It is plain data, and runs only in the sandbox."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Annotated, Any

from satdoku.deadline import Deadline
from satdoku.errors import PuzzleError, blamed
from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import FieldType, Flag, Groups, Text, each
from satdoku.model.grid import Grid
from satdoku.model.puzzle import checked_rule
from satdoku.model.rule import Rule
from satdoku.rules.base import require
from satdoku.rules.choices import AllOf, Either
from satdoku.rules.in_cells import Candidates
from satdoku.rules.scripts.components import COMPONENTS, MOST_RULES, cell_at, rules_of
from satdoku.rules.scripts.engine import SECONDS
from satdoku.rules.scripts.sandbox import ask

LONGEST = 1_000_000
_FORGED = "its result is not well formed"  # a script can put anything in the reply


def _is_named_code(value: Any, board: Board) -> bool:
    return isinstance(value, tuple) and list(map(type, value)) == [str, str]


NamedCode = Annotated[
    tuple[tuple[str, str], ...], FieldType("pairs of a name and code", each(_is_named_code))
]


@frozen_dataclass
class Script(Rule):
    """SudokuMaker's set-up `code`, with its `input` as JSON and the setter's own `components`.

    `apart` and `later_apart` are the groups of cells that are known to differ, to the set-up code
    and to the components.
    """

    code: Text
    components: NamedCode = ()
    input: Text = "{}"
    is_custom: Flag = False
    apart: Groups = ()
    later_apart: Groups = ()

    @property
    def text(self) -> str:
        return "\n".join([self.code, *(code for _, code in self.components)])

    def validate(self, board: Board) -> None:
        size = len(self.text) + len(self.input)
        require(size <= LONGEST, f"it is over the limit of {LONGEST:,} characters")
        require(len(board.cells) == board.height * board.width, "the board has gaps")
        require(board.digits[-1] <= 30, "a DigitSet holds no digit over 30")

    def holds(self, grid: Grid) -> bool:
        return next(self.conflicts(grid), None) is None

    def conflicts(self, grid: Grid) -> Iterator[Iterable[Cell]]:
        """Each run starts afresh, and a component that objects must do the same when run alone.
        So nothing that a script remembers of other grids or cells can rule a grid out.
        """
        board = grid.board
        job = _job(self, board) | {"values": [grid[cell] for cell in board.cells]}
        with blamed(self.titled_family, _FORGED):
            findings, enough = ask(job), Deadline(SECONDS)
            for number, finding in enumerate(findings):
                if found := list(_broken(finding, grid)):
                    is_steady = len(findings) == 1 or ask(job | {"only": number}) == [finding]
                    require(is_steady, "its components pass state to one another")
                    yield from found
                    if not enough.left:  # so that the search can look at its own time limit
                        return
            for rule in set_up(self, board)[0]:
                yield from rule.conflicts(grid)

    def implied_rules(self, board: Board) -> Iterable[Rule]:
        return _handed_over(self, board)

    def named_cells(self) -> list[Cell]:
        return []

    def place_in_words(self, board: Board) -> str:
        return ""

    def clue_in_brief(self, omit: Iterable[str] = ()) -> str:
        return ""

    def sentence(self, board: Board) -> str:
        return f"The digits obey the setter's {self.titled_family}."


def _broken(finding: Any, grid: Grid) -> Iterator[list[Cell]]:
    """The cells that a component read before it objected, or before its broken replacement."""
    board, (culprits, replacements) = grid.board, finding
    if culprits is not None:
        yield [cell_at(number, board) for number in culprits]
    for kind, given, read in replacements:
        for rule in _replacement(json.dumps([kind, given]), board):
            for cells in rule.conflicts(grid):
                yield [*cells, *(cell_at(number, board) for number in read)]


def _handovers(script: Script, board: Board) -> Iterator[Rule]:
    """Many a component reads one clue, and hands over to built-in ones. A grid that has one digit
    everywhere shows what that digit in the clue implies.
    """
    enough = Deadline(2 * SECONDS)
    for digit in board.digits if "replaceComponent" in script.text else ():
        job = _job(script, board) | {"values": [digit] * len(board.cells)}
        others = tuple(other for other in board.digits if other != digit)
        for number, finding in enumerate(ask(job)):
            early = [(kind, given, read) for kind, given, read in finding[1] if len(read) <= 1]
            if early and enough.left and ask(job | {"only": number}) == [finding]:
                for kind, given, read in early:
                    unless = [Candidates((cell_at(n, board),), others) for n in read]
                    yield Either((*unless, AllOf(_replacement(json.dumps([kind, given]), board))))
        if not enough.left:
            return


@lru_cache(maxsize=16)
def _handed_over(script: Script, board: Board) -> tuple[Rule, ...]:
    """These only make solving faster, and a script may well fail on such a senseless grid."""
    found: dict[Rule, None] = {}
    with suppress(PuzzleError), blamed("its components", _FORGED):
        for rule in islice(_handovers(script, board), MOST_RULES):
            found[checked_rule(rule, (), board)] = None
    return tuple(found)


@lru_cache(maxsize=4096)
def _replacement(component: str, board: Board) -> tuple[Rule, ...]:
    return tuple(rules_of([json.loads(component)], board))


@lru_cache(maxsize=64)
def _job(script: Script, board: Board) -> dict[str, Any]:
    region = {cell: number for number, box in enumerate(board.boxes) for cell in box}
    return {
        "spec": {
            "type": "custom" if script.is_custom else "sudoku",
            "size": {"width": board.width, "height": board.height},
            "minDigit": board.digits[0],
            "maxDigit": board.digits[-1],
            "digitCount": len(board.digits),
        },
        "regions": [region.get(cell, -1) for cell in board.cells],
        "kinds": list(COMPONENTS),
        "code": script.code,
        "components": [{"name": name, "code": code} for name, code in script.components],
        "input": script.input,
        "apart": list(map(board.indices, script.apart)),
        "laterApart": list(map(board.indices, script.later_apart)),
    }


@lru_cache(maxsize=64)
def set_up(script: Script, board: Board) -> tuple[tuple[Rule, ...], bool]:
    """The built-in components that it adds, as rules; and whether it adds any of its own."""
    with blamed("in its set-up", _FORGED):
        built_in, own = ask(_job(script, board))
        require(own <= MOST_RULES, f"it is over the limit of {MOST_RULES:,} components")
        return tuple(dict.fromkeys(rules_of(built_in, board))), bool(own)
