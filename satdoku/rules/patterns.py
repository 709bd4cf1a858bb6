"""Rules that a setter spells out: as pairs, as a regular expression, or as an automaton.

Each takes a `meaning`: the rule in the setter's own words, which is then its sentence for players.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import field
from functools import lru_cache
from itertools import combinations, pairwise, product
from typing import Any

from satdoku.errors import PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import HIGHEST_VALUE, listed_in_words, span
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import Flag, Numbers, Rows, Text
from satdoku.model.grid import Grid
from satdoku.model.marks import ANY_COLOUR, Mark, Stroke
from satdoku.model.primitives import Automaton, Primitive, SharedRows, Table, shared
from satdoku.model.rule import Rule
from satdoku.rules.base import CellPair, OnPairs, require
from satdoku.rules.dots import Negative
from satdoku.rules.lines import Line
from satdoku.rules.regex import compiled, matches, parsed
from satdoku.rules.relations import relation_test

BREAK = -1
MOST_MOVES = 1_200_000
MOST_STATES = 65_536


@lru_cache(maxsize=256)
def _as_set(rows: Rows) -> frozenset[tuple[int, ...]]:
    return frozenset(rows)


@lru_cache(maxsize=256)
def _related(relation: str, values: tuple[int, ...]) -> Rows:
    test = relation_test(relation)
    return SharedRows(pair for pair in product(values, repeat=2) if test(*pair))


def _rows_of(rows: Any) -> Any:
    return shared(tuple(sorted(rows)) if isinstance(rows, set | frozenset) else rows)


def _heading(rule: Rule, meaning: str) -> str:
    words = "".join(char if char.isprintable() else " " for char in meaning)
    return f'{rule.family} "{words}"' if meaning else rule.titled_family


class Pattern(Line):
    """A line only in form: its cells may lie anywhere, and no customary mark shows them."""

    meaning: str

    in_sentence = "relation", "any_two", "pattern"

    def slip(self) -> str:
        return ""

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Stroke(self.cells, ANY_COLOUR, 0.08, beads=True)

    def is_plain_to_see(self, board: Board, alike: Sequence[Rule]) -> bool:
        return False

    def kind_in_brief(self) -> str:
        return _heading(self, self.meaning)


@frozen_dataclass
class Pair(Pattern, OnPairs):
    """Each cell and the next, `a` and `b`, meet the `relation`, or are one of the `allowed` pairs.

    A relation is text such as `"a + b <= 5"` or `"abs(a - b) in [1, 3]"`. With `any_two` the rule
    holds for every two cells of the line, and `a` is the earlier.
    """

    allowed: Rows = ()
    any_two: Flag = False
    relation: Text = ""
    meaning: Text = field(default="", compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.allowed, str) and not self.relation:
            vars(self).update(relation=self.allowed, allowed=())
        vars(self).update(allowed=_rows_of(self.allowed))

    def validate(self, board: Board) -> None:
        super().validate(board)
        require(not (self.relation and self.allowed), "give it `relation` or `allowed`, not both")
        require(all(len(row) == 2 for row in self.rows(board)), "`allowed` lists pairs, as [1, 2]")

    def rows(self, board: Board) -> Rows:
        """The pairs of values that are allowed, however they were stated."""
        return _related(self.relation, board.values) if self.relation else self.allowed

    def pairs(self, board: Board) -> Iterable[CellPair]:
        return combinations(self.cells, 2) if self.any_two else pairwise(self.cells)

    def fits(self, a: int, b: int, size: int) -> bool:
        if self.relation:
            return relation_test(self.relation)(a, b)
        return (a, b) in _as_set(self.allowed)

    def lower(self, board: Board) -> Iterator[Primitive]:
        return (Table(pair, _as_set(self.rows(board))) for pair in self.pairs(board))

    def sentence(self, board: Board) -> str:
        which = (
            "any two digits on the line" if self.any_two else "each digit on the line and the next"
        )
        listed = listed_in_words((f"({a}, {b})" for a, b in self.allowed), "or")
        condition = self.relation or (f"(a, b) is {listed}" if listed else "no pair is allowed")
        name = f'"{self.called}": ' if self.called else ""
        return (
            self.meaning or f"{name}For {which}, called a and b in the line's order: {condition}."
        )

    def kind_in_brief(self) -> str:
        if self.meaning or self.called or not self.allowed:
            return super().kind_in_brief()
        return f"pair ({', '.join(f'{a} {b}' for a, b in self.allowed)})"


@frozen_dataclass
class Adjacent(Negative):
    """Any two edge neighbours, `a` and `b`, meet the `relation`, unless they are `exempt`.

    `a` is the left or the upper one. A dot between them makes no difference.
    """

    relation: Text = field(kw_only=True)
    meaning: Text = field(default="", compare=False, kw_only=True)

    lifted_by = ()

    def validate(self, board: Board) -> None:
        relation_test(self.relation)

    def fits(self, a: int, b: int, size: int) -> bool:
        return relation_test(self.relation)(a, b)

    def lower(self, board: Board) -> Iterator[Primitive]:
        allowed = _as_set(_related(self.relation, board.values))
        return (Table(pair, allowed) for pair in self.pairs(board))

    def sentence(self, board: Board) -> str:
        return self.meaning or f"For any two edge neighbours, a and b: {self.relation}."

    def kind_in_brief(self) -> str:
        return _heading(self, self.meaning)


@frozen_dataclass
class Regex(Pattern):
    """The digits along the line match the regular expression `pattern`, from end to end.

    It has digits (A is 10, B is 11, ...), `.`, `[135]`, `[1-4]`, `[^2]`, groups, `|`, `*`, `+`, `?`,
    `{3}`, `{3,}` and `{3,5}`. Spaces are ignored, and quantifiers stack: `1+?` is `(1+)?`.
    """

    pattern: Text
    meaning: Text = field(default="", compare=False)

    def validate(self, board: Board) -> None:
        super().validate(board)
        if stray := parsed(self.pattern)[1].difference(board.values):
            raise PuzzleError(f"its pattern names {min(stray)}, outside {span(board.values)}")
        compiled(self.pattern)

    def holds(self, grid: Grid) -> bool:
        return matches(self.pattern, self.digits(grid))

    def lower(self, board: Board) -> Iterator[Primitive]:
        made = compiled(self.pattern)
        accept = made.accepting.__contains__
        yield Automaton(self.cells, [0], made.step, accept, branching=True)

    def sentence(self, board: Board) -> str:
        return self.meaning or f"The digits along the line match the pattern {self.pattern}."


def _values_in(written: Any, move: int) -> list[int]:
    """The values of a move, from `3`, `[1, 3]`, `"1 3 5-9"` or `"break"`."""
    items = written if isinstance(written, tuple | list | range | set | frozenset) else [written]
    found: list[int] = []
    for word in " ".join(map(str, items)).lower().replace(",", " ").split() or [""]:
        ends = re.fullmatch(r"([0-9]{1,2})(?:-([0-9]{1,2}))?", word)
        if word in ("break", str(BREAK)):
            found.append(BREAK)
        elif ends and int(ends[1]) <= int(ends[2] or ends[1]) <= HIGHEST_VALUE:
            found += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
        else:
            raise PuzzleError(f'move {move} is on {written!r:.30}; write 3, [1, 3] or "1 3 5-9"')
    return found


def _numbered(moves: tuple[Any, ...]) -> tuple[Any, dict[str, int]]:
    """Moves with one value each and numbers for states, and the number of each named state."""
    numbers: dict[str, int] = {}
    rows: list[tuple[Any, ...]] = []
    for place, move in enumerate(moves, 1):
        if not isinstance(move, tuple | list) or len(move) != 3:
            raise PuzzleError(f'move {place} is not like ["even", "1 3 5", "odd"]')
        states = move[::2]
        if {isinstance(state, str) for state in states} != {isinstance(moves[0][0], str)}:
            raise PuzzleError(f"move {place}: states are all names, or all numbers")
        a, b = (numbers.setdefault(s, len(numbers)) if isinstance(s, str) else s for s in states)
        rows += ((a, value, b) for value in _values_in(move[1], place))
        require(len(rows) <= MOST_MOVES, f"it is over the limit of {MOST_MOVES:,} moves")
    return shared(tuple(rows)), numbers


@lru_cache(maxsize=256)
def _targets(moves: Rows) -> dict[tuple[int, int], list[int]]:
    found: dict[tuple[int, int], list[int]] = {}
    for state, value, after in dict.fromkeys(moves):
        found.setdefault((state, value), []).append(after)
    return found


@lru_cache(maxsize=256)
def _fold(moves: Rows, start: Numbers, accept: Numbers, breaks: Numbers) -> tuple[Any, Any, Any]:
    """The start, step and test of an `Automaton`. Lines that share them are unrolled together.

    A state has the number of cells read, which is counted only until the last break is past.
    """
    targets, times, accepted = _targets(moves), Counter(breaks), set(accept)
    past = max(breaks, default=-1) + 1

    def arrive(place: int, states: Iterable[int]) -> list[tuple[int, int]]:
        for _ in range(times[place]):
            states = {after for state in states for after in targets.get((state, BREAK), ())}
        return [(place, state) for state in states]

    def step(at: tuple[int, int], value: int) -> list[tuple[int, int]]:
        states = targets.get((at[1], value))
        if not states:
            return []
        place = at[0] + 1 if at[0] < past else past
        return arrive(place, states) if place in times else [(place, s) for s in states]

    return tuple(arrive(0, start)), step, lambda at: at[1] in accepted


@lru_cache(maxsize=256)
def _check_moves(moves: Rows) -> None:
    require(len(moves) <= MOST_MOVES, f"it is over the limit of {MOST_MOVES:,} moves")
    require(set(map(len, moves)) <= {3}, "a move is a state, a value and the next state")
    states = {move[0] for move in moves} | {move[2] for move in moves}
    require(len(states) <= MOST_STATES, f"it is over the limit of {MOST_STATES:,} states")
    if stray := [move[1] for move in moves if not BREAK <= move[1] <= HIGHEST_VALUE]:
        raise PuzzleError(f"it has a move on {stray[0]}, which is no value")


@frozen_dataclass
class StateMachine(Pattern):
    """Reading the digits along the line, some run of `moves` leads from `start` to `accept`.

    A move is a state, values and the next state: `("even", "1 3 5-7", "odd")`, or `(0, 1, 1)`. Named
    states are numbered as they appear, so by default it starts in the first. The value `"break"`
    (or -1) is read before the cell at each place in `breaks`, which count from 0.
    """

    moves: Rows
    accept: Numbers
    start: Numbers = (0,)
    breaks: Numbers = ()
    meaning: Text = field(default="", compare=False)

    fewest = 0
    known_as = "Automaton"  # in files; in Python that is the primitive

    def __post_init__(self) -> None:
        super().__post_init__()
        moves, numbers = _rows_of(self.moves), dict[str, int]()
        if type(moves) is tuple:
            moves, numbers = _numbered(moves)
        vars(self).update(moves=moves)
        for name in "accept", "start":
            states = getattr(self, name)
            states = (states,) if isinstance(states, str | int) else states
            if numbers and isinstance(states, Iterable) and (name, states) != ("start", (0,)):
                if stray := [s for s in states if not isinstance(s, str) or s not in numbers]:
                    raise PuzzleError(f"`{name}` has {stray[0]!r:.30}, a state of no move")
                states = tuple(numbers[str(state)] for state in states)
            vars(self)[name] = tuple(sorted(states)) if isinstance(states, set) else states

    def validate(self, board: Board) -> None:
        require(self.cells or self.breaks, "it needs at least one cell")
        require(max(self.breaks, default=0) <= len(self.cells), "a break lies past its last cell")
        _check_moves(self.moves)

    def holds(self, grid: Grid) -> bool:
        word, states, targets = self.digits(grid), set(self.start), _targets(self.moves)
        for place in sorted(self.breaks, reverse=True):
            word.insert(place, BREAK)
        for value in word:
            states = {after for state in states for after in targets.get((state, value), ())}
        return not states.isdisjoint(self.accept)

    def lower(self, board: Board) -> Iterator[Primitive]:
        fold = _fold(self.moves, self.start, self.accept, self.breaks)
        yield Automaton(self.cells, *fold, branching=True)

    def sentence(self, board: Board) -> str:
        rule = "a rule that the setter has not put in words"
        if self.called:
            rule = f'the rule "{self.called}"'
        return self.meaning or f"The digits along the line obey {rule}."

    def marks(self, board: Board) -> Iterator[Mark]:
        for start, end in pairwise([0, *sorted(self.breaks), len(self.cells)]):
            if start < end:
                yield Stroke(self.cells[start:end], ANY_COLOUR, 0.08, beads=True)

    def clue_in_brief(self, omit: Sequence[str] = ()) -> str:
        return super().clue_in_brief([*omit, "accept", "start"])


def is_unexplained(rule: Rule) -> bool:
    """Whether its sentence cannot tell a player what it demands."""
    return isinstance(rule, StateMachine) and not rule.meaning
