"""A puzzle as a player has it on paper, and one step of reasoning about it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from satdoku.deadline import NEVER, Deadline
from satdoku.display import Displayable
from satdoku.explanations.clues import Clues
from satdoku.explanations.wording import (
    Name,
    agreeing,
    clauses,
    house_name,
    name_of,
    names_of,
    therefore,
    what_is_left,
)
from satdoku.model.cell import Cell, digits_of, listed_in_words
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.problem.lowering import problem_of
from satdoku.problem.network import VisibleNetwork
from satdoku.problem.problem import Distinct

T = TypeVar("T")
Candidate = tuple[Cell, int]
_MOST_NAMED = 4  # cells, where their houses can be named instead


@dataclass(frozen=True)
class Step(Displayable):
    """What a technique placed or removed, why in a `sentence`, and the `cells` that force it."""

    technique: str
    sentence: str
    placed: tuple[Candidate, ...] = ()
    removed: tuple[Candidate, ...] = ()
    cells: tuple[Cell, ...] = ()
    #: For pictures: the puzzle, and the digits and candidate masks just before the step.
    before: tuple[Puzzle, list[int | None], list[int]] | None = field(
        default=None, repr=False, compare=False
    )
    #: The kind of clue that the step works on, such as `arrow`, if it works on one.
    clue: str = field(default="", repr=False, compare=False)
    #: For a SAT step, which is too slow to find twice: by cell, the digits whose absence it may rely on.
    reads: Mapping[int, int] | None = field(default=None, repr=False, compare=False)
    #: The digits that its sentence names as all that is left in their cells. Later steps place them.
    settles: tuple[Candidate, ...] = field(default=(), repr=False, compare=False)
    #: Whether it only places such a digit.
    is_foretold: bool = field(default=False, repr=False, compare=False)
    #: In a whole path: the rating that it earns, and its technique's place from the easiest up.
    rating: str = field(default="", repr=False, compare=False)
    rung: int = field(default=0, repr=False, compare=False)

    @property
    def is_routine(self) -> bool:
        """Whether a player would do it without a word."""
        return self.is_foretold or self.technique == "elimination"

    @property
    def kind(self) -> str:
        """What the summary counts it as: its technique, or for a `rule` step its clue."""
        return self.heading if self.technique == "rule" else self.technique

    @property
    def heading(self) -> str:
        """What a player would call the step."""
        if self.technique == "rule":
            return self.clue or "clue"
        return f"{self.clue}: {self.technique}" if self.clue else self.technique

    def __str__(self) -> str:
        return self.sentence


class Contradiction(Exception):
    """The position has no solution, for the reason given."""


class Position:
    """`digits` holds what is placed, or None, and `marks` the candidates of the other cells, as
    masks. Both follow `board.variables`. Unless it `is_told`, steps may lack their reasons."""

    def __init__(self, puzzle: Puzzle, deadline: Deadline = NEVER, is_told: bool = True) -> None:
        self.puzzle, self.board = puzzle, puzzle.board
        self.deadline, self.is_told = deadline, is_told
        self._worked_out: dict[Any, Any] = {}
        #: For chains to share their work, until the candidates change.
        self.scratch: dict[Any, Any] = {}
        givens = puzzle.givens.masks()
        self.digits = [given.bit_length() - 1 if given else None for given in givens]
        self.marks = [0 if g else m for g, m in zip(givens, puzzle.domains(), strict=True)]
        #: Placed cells whose digit has yet to leave their neighbours' candidates.
        self.fresh = deque((cell, d) for cell, d in enumerate(self.digits) if d is not None)

    @property
    def is_full(self) -> bool:
        return None not in self.digits

    @property
    def grid(self) -> Grid:
        return Grid.of_values(self.board, self.digits)

    @cached_property
    def network(self) -> VisibleNetwork:
        network = problem_of(self.puzzle, self.deadline).derived(VisibleNetwork)
        network.unroll(self.deadline)
        return network

    @cached_property
    def clues(self) -> Clues:
        self.network.unroll(self.deadline)
        return problem_of(self.puzzle, self.deadline).derived(Clues)

    def until_a_placement(self, work: Callable[["Position"], T]) -> T:
        """`work(self)`, which is done again only once another digit has been placed."""
        if work not in self._worked_out:
            self._worked_out[work] = work(self)
        done: T = self._worked_out[work]
        return done

    @cached_property
    def places(self) -> list[tuple[Distinct, dict[int, list[int]]]]:
        """For each house, the cells in which each of its missing digits can go."""
        found = []
        for house in self.network.houses:
            where: dict[int, list[int]] = {}
            for cell in house.variables:
                for digit in digits_of(self.marks[cell]):
                    where.setdefault(digit, []).append(cell)
            found.append((house, dict(sorted(where.items()))))
        return found

    @cached_property
    def masks(self) -> tuple[int, ...]:
        """Every cell's domain, placed or not."""
        both = zip(self.digits, self.marks, strict=True)
        return tuple([mask if digit is None else 1 << digit for digit, mask in both])

    def name(self, cells: Iterable[int], word: str = "and") -> str:
        return listed_in_words((self.board.variables[cell] for cell in cells), word)

    def added(self, cells: Iterable[int]) -> str:
        """`r1c1 + r1c2`."""
        return " + ".join(self.name([cell]) for cell in cells)

    @cached_property
    def _rule_names(self) -> dict[Rule, Name]:
        return names_of(self.board, self.puzzle.rules)

    def called(self, rule: Rule) -> Name:
        """`the cage of 9 at r1c1`; a rule with no place of its own is `the anti king rule`."""
        return self._rule_names.get(rule) or name_of(self.board, rule)

    def say(self, *digits: int, word: str = "and") -> str:
        """Digits as the player sees them on the board."""
        return listed_in_words(map(self.puzzle.symbol, digits), word)

    def fits_only(self, house: Distinct, digits: Sequence[int], cells: Iterable[int]) -> str:
        """`In row 1, 5 fits only in r1c1 and r1c2`."""
        fits = f"{self.say(*digits)} {agreeing('fit', digits)}"
        return f"In {house_name(house.rule)}, {fits} only in {self.name(cells)}"

    def placing(
        self, technique: str, cell: int, digit: int, reason: str, cells: Iterable[int] = ()
    ) -> Step:
        at = self.board.variables
        sentence = f"{at[cell]} is {self.say(digit)}: {reason}."
        return Step(
            technique, sentence, placed=((at[cell], digit),), cells=tuple(at[c] for c in cells)
        )

    def removing(
        self, technique: str, targets: Iterable[int], mask: int, reason: str, cells: Iterable[int]
    ) -> Step:
        """The step in which the digits of `mask` leave the target cells."""
        at, targets = self.board.variables, list(targets)
        removed = tuple((at[c], d) for c in targets for d in digits_of(self.marks[c] & mask))
        digits, cells = sorted({digit for _, digit in removed}), list(cells)
        where = self.name(targets)
        if self.puzzle.rules and len(targets) > _MOST_NAMED:
            where = self._rest_of_houses(targets, mask, cells) or where
        effect = f"{self.say(*digits)} {agreeing('leave', digits)} {where}"
        return Step(technique, therefore(reason, effect), (), removed, tuple(at[c] for c in cells))

    def _rest_of_houses(self, targets: list[int], mask: int, cells: list[int]) -> str:
        """`the rest of row 1 and box 1`, if the targets are all there is to lose in the cells' houses."""
        shared = (h for h in self.network.houses if set(cells) <= set(h.variables))
        houses = [house for house in shared if set(targets) & set(house.variables)]
        rest = {c for house in houses for c in house.variables if self.marks[c] & mask}
        if rest.difference(cells) != set(targets):
            return ""
        return f"the rest of {listed_in_words(house_name(house.rule) for house in houses)}"

    def leaving(
        self, technique: str, left: Mapping[int, int], reason: str, cells: Iterable[int]
    ) -> Step:
        """The step that leaves some cells only these masks. A cell with one digit left takes it."""
        at = self.board.variables
        removed = tuple(
            (at[c], d) for c in sorted(left) for d in digits_of(self.marks[c] & ~left[c])
        )
        placed = tuple((at[c], m.bit_length() - 1) for c, m in left.items() if m.bit_count() == 1)
        effect = clauses(what_is_left(self.puzzle, self.marks, left))
        sentence = therefore(reason, effect)
        return Step(technique, sentence, placed, removed, tuple(at[c] for c in cells))

    def reset(self, marks: list[int]) -> None:
        """Give the open cells these candidates."""
        self.marks, self.scratch = marks.copy(), {}
        for outdated in "places", "masks":
            vars(self).pop(outdated, None)

    def apply(self, step: Step) -> Step:
        """Take the step, and give it back with the position that it started from."""
        step = replace(step, before=(self.puzzle, self.digits.copy(), self.marks))
        self.reset(self.marks)  # to a copy, so that the step keeps the old list
        for place, digit in step.removed:
            self.marks[self.board.index(place)] &= ~(1 << digit)
        for place, digit in step.placed:
            cell = self.board.index(place)
            self.digits[cell], self.marks[cell] = digit, 0
            self.fresh.append((cell, digit))
            self._worked_out.clear()
        return step


def single_moves(step: Step) -> Iterator[Step]:
    """A step that was applied, as steps that each remove candidates or place one digit."""
    if not (step.placed and step.removed and step.before):
        yield step
        return
    yield replace(step, placed=(), settles=step.placed)
    puzzle, digits, marks = step.before
    p = Position(puzzle)
    p.digits, p.marks = digits.copy(), marks.copy()
    p.apply(replace(step, placed=()))
    for cell, digit in step.placed:
        single = p.placing("naked single", p.board.index(cell), digit, "it has no other candidate")
        yield p.apply(replace(single, is_foretold=True))
