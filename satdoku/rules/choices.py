"""Rules made of rules."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Annotated

from satdoku.errors import PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import Cell, listed_in_words
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import FieldType, each
from satdoku.model.grid import Grid
from satdoku.model.layer import Layer
from satdoku.model.primitives import AnyOf, Primitive, set_apart
from satdoku.model.puzzle import checked_rule
from satdoku.model.rule import Rule, in_brief
from satdoku.rules.base import require

DEEPEST = 32
MOST_RULES = 200_000  # inside one rule, at any depth

Rules = Annotated[
    tuple[Rule, ...], FieldType("a list of rules", each(lambda x, _: isinstance(x, Rule)))
]


@frozen_dataclass
class Compound(Rule):
    """A rule whose `rules` may be any others, such as these, or a user's."""

    rules: Rules

    joint = "and"

    def __post_init__(self) -> None:
        if isinstance(self.rules, Iterable) and not isinstance(self.rules, str):
            vars(self).update(rules=tuple(self.rules))
        depth, count = self._extent
        require(depth <= DEEPEST, f"rules nest over the limit of {DEEPEST} deep")
        require(count <= MOST_RULES, f"one rule holds over the limit of {MOST_RULES:,} others")

    @property
    def _inner(self) -> list[Rule]:
        """Its rules, even before the field has been checked."""
        listed = self.rules if isinstance(self.rules, tuple) else ()
        return [rule for rule in listed if isinstance(rule, Rule)]

    @cached_property
    def _extent(self) -> tuple[int, int]:
        """How deep it is, and how many rules it holds."""
        below = [rule._extent if isinstance(rule, Compound) else (0, 0) for rule in self._inner]
        return 1 + max(below, default=(0, 0))[0], sum(1 + count for _, count in below)

    def layers(self, board: Board) -> Iterable[Layer]:
        return [layer for rule in self._inner for layer in rule.layers(board)]

    def validate(self, board: Board) -> None:
        for rule in self.rules:
            checked_rule(rule, (), board)

    def among(self, rules: Sequence[Rule]) -> Rule:
        inner = tuple(rule.among(rules).named(rule.called) for rule in self.rules)
        return replace(self, rules=inner).named(self.called)

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return tuple(dict.fromkeys(cell for rule in self.rules for cell in rule.scope(board)))

    @property
    def is_predicate(self) -> bool:
        return any(rule.is_predicate for rule in self.rules)

    def _lowered(self, board: Board) -> Iterator[list[Primitive]]:
        for place, rule in enumerate(self.rules):
            parts = list(rule.lower(board))
            if stray := [part for part in parts if not isinstance(part, Primitive)]:
                raise PuzzleError(f"{rule}: lower() gave {stray[0]!r:.40}, which is no primitive")
            yield [set_apart(part, place) for part in parts]

    def _told(self, board: Board) -> str:
        def told(rule: Rule) -> str:
            sentence, place = rule.sentence(board), rule.place_in_words(board)
            return f"{sentence} Cells: {place}." if place else sentence

        return " ".join(f"[{told(rule)}]" for rule in self.rules)

    def _named(self, in_full: str, in_short: str) -> str:
        rules = self._inner
        if len(rules) in (2, 3) and self._extent[0] == 1:
            return f"{in_full} {listed_in_words(rules, self.joint)}"
        leaf: Rule = self
        while isinstance(leaf, Compound) and leaf._inner:
            leaf = leaf._inner[0]
        name = f"{in_short} 1 rule" if len(rules) == 1 else f"{in_short} {len(rules)} rules"
        if isinstance(leaf, Compound):
            return name
        return f"{name} ({leaf}, ...)" if self._extent[1] > 1 else f"{name} ({leaf})"

    def clue_in_brief(self, omit: Sequence[str] = ()) -> str:
        return f" {self.joint} ".join(f"[{in_brief(rule)}]" for rule in self.rules)


class Either(Compound):
    """At least one of the `rules` holds. A grid that meets several of them still counts once."""

    joint = "or"

    def holds(self, grid: Grid) -> bool:
        return any(rule.holds(grid) for rule in self.rules)

    def offenders(self, grid: Grid) -> Iterable[Cell]:
        found = [list(rule.offenders(grid)) for rule in self.rules]
        if all(found):
            return [cell for cells in found for cell in cells]
        return super().offenders(grid) if grid.is_full else ()

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield AnyOf(self._lowered(board))

    def sentence(self, board: Board) -> str:
        return f"At least one of these holds: {self._told(board) or 'there are none.'}"

    def __str__(self) -> str:
        return self._named("either", "one of")


class AllOf(Compound):
    """All of the `rules` hold. It makes one branch of an `Either` out of several rules."""

    def among(self, rules: Sequence[Rule]) -> Rule:
        return super().among((*rules, *self.rules))

    def holds(self, grid: Grid) -> bool:
        return all(rule.holds(grid) for rule in self.rules)

    def offenders(self, grid: Grid) -> Iterable[Cell]:
        found = [cell for rule in self.rules for cell in rule.offenders(grid)]
        return super().offenders(grid) if grid.is_full and not found else found

    def lower(self, board: Board) -> Iterator[Primitive]:
        return (part for parts in self._lowered(board) for part in parts)

    def sentence(self, board: Board) -> str:
        return f"All of these hold: {self._told(board) or 'there are none.'}"

    def __str__(self) -> str:
        return self._named("all of", "all of")


def leaves(rules: Iterable[Rule], maybe: bool = False) -> Iterator[tuple[Rule, bool]]:
    """The rules that are not made of others, each with whether it is only one of several choices."""
    for rule in rules:
        if isinstance(rule, Compound):
            chooses = isinstance(rule, Either) and len(rule.rules) > 1
            yield from leaves(rule.rules, maybe or chooses)
        else:
            yield rule, maybe
