"""Clues of chosen kinds that leave an ambiguous puzzle one solution.

One solution is the target, and the others are its rivals. Clues are chosen to rule out the rivals
seen so far, and the solver then looks for more. It is always asked about the very puzzle that the
setter would get, since a clue can loosen a rule: a new dot frees its pair from `non-consecutive`.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import NamedTuple

from satdoku.deadline import Deadline
from satdoku.errors import PuzzleError
from satdoku.explanations.clue_kinds import KINDS, places_of, replaced_by
from satdoku.explanations.fewest import Offer, cover, needed
from satdoku.model.cell import Cell
from satdoku.model.checker import is_solution
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, checked_rule
from satdoku.model.rule import Rule
from satdoku.solvers.base import Backend
from satdoku.solvers.loop import verified
from satdoku.solvers.predicates import fit_for

ALL_COMPARED = 100  # with no more solutions than this, each is weighed as the target
SOME_COMPARED = 12  # with more, so many are
MOST_TARGETS = 3  # that are worked out in full, while givens are still needed
RIVALS_PER_ROUND = 12
FRESH_ROUNDS = 12  # after these, what is chosen stays, and is only added to
EFFORT, QUICK_EFFORT = 1000, 30  # nodes of the search for a smallest choice


@dataclass(frozen=True)
class Suggestion:
    """With `rules` in place of `replaces`, and with `givens`, the draft becomes `puzzle`.

    That has one solution, and needs each of them. There are givens only if `kinds` fall short.
    """

    kinds: tuple[str, ...]
    rules: tuple[Rule, ...]
    replaces: tuple[Rule, ...]
    givens: tuple[tuple[Cell, int], ...]
    puzzle: Puzzle = field(repr=False)


class _Plan(NamedTuple):
    target: Grid
    cells: Sequence[Cell] = ()  # to be given
    rules: Sequence[Rule] = ()

    @property
    def cost(self) -> tuple[int, int]:
        return len(self.cells), len(self.rules)


class _Planner:
    """A set of rivals is a bit mask over `grids`."""

    def __init__(
        self, puzzle: Puzzle, kinds: Sequence[str], backend: Backend, deadline: Deadline
    ) -> None:
        self.puzzle, self.kinds, self.backend, self.deadline = puzzle, kinds, backend, deadline
        self.taken = frozenset().union(*map(places_of, puzzle.rules))
        self.leaning = [rule for rule in puzzle.rules if type(rule).among is not Rule.among]
        self.grids: list[Grid] = []
        self.having: dict[tuple[Cell, int], int] = {}
        self.broken: dict[Rule, tuple[int, int]] = {}  # the grids that break it, and those tried

    def applied(self, plan: _Plan) -> Puzzle:
        puzzle = self.puzzle
        new = {replaced_by(rule, puzzle) or rule: rule for rule in plan.rules}
        rules = [new.pop(rule, rule) for rule in puzzle.rules]
        givens = puzzle.clues | {cell: plan.target[cell] for cell in plan.cells}
        return puzzle.with_rules([*rules, *new.values()]).with_givens(givens)

    def rivals(self, plan: _Plan, most: int) -> int:
        """Some of the other solutions that the plan leaves."""
        puzzle, found = self.applied(plan), 0
        with closing(fit_for(puzzle, self.backend).open(puzzle, self.deadline)) as search:
            search.block(verified(puzzle, plan.target))
            while found.bit_count() < most and (grid := search.solve()):
                search.block(verified(puzzle, grid))
                found |= self.note(grid)
        return found

    def note(self, grid: Grid) -> int:
        if grid in self.grids:
            return 1 << self.grids.index(grid)
        bit = 1 << len(self.grids)
        self.grids.append(grid)
        for cell in grid.board.variables:
            self.having[cell, grid[cell]] = self.having.get((cell, grid[cell]), 0) | bit
        return bit

    def breakers(self, rule: Rule) -> int:
        self.deadline.check()
        mask, tried = self.broken.get(rule, (0, 0))
        for index in range(tried, len(self.grids)):
            mask |= (not rule.holds(self.grids[index])) << index
        self.broken[rule] = mask, len(self.grids)
        return mask

    def offers(self, target: Grid) -> list[Rule]:
        """The clues that are true of the target, and have room on the board."""
        self.deadline.check()
        clues = (rule for kind in self.kinds for rule in KINDS[kind](self.puzzle, target))
        return [rule for rule in dict.fromkeys(clues) if self._suits(rule, target)]

    def _suits(self, rule: Rule, target: Grid) -> bool:
        puzzle = self.puzzle
        if not rule.holds(target):
            return False
        if not (self.taken.isdisjoint(places_of(rule)) or replaced_by(rule, puzzle)):
            return False
        try:
            if rule not in self.broken:
                checked_rule(rule, (), puzzle.board)
        except PuzzleError:
            return False
        # A clue can also tighten a rule: `no-ratio` bans the ratio of every black dot.
        changed = (other.among([*puzzle.rules, rule]) for other in self.leaning)
        return all(other.holds(target) for other in changed)

    def left_by(self, plan: _Plan) -> int:
        """The grids seen so far that keep the plan's clues."""
        left = (1 << len(self.grids)) - 1 & ~(1 << self.grids.index(plan.target))
        for cell in plan.cells:
            left &= self.having[cell, plan.target[cell]]
        return left & ~reduce(or_, map(self.breakers, plan.rules), 0)

    def extended(self, plan: _Plan, offers: list[Rule], effort: int) -> _Plan:
        """The plan, with what rules out the known rivals: givens only where no clue does."""
        target = plan.target
        used = frozenset().union(*map(places_of, plan.rules))
        clues = [Offer(rule, self.breakers(rule), places_of(rule)) for rule in offers]
        clues = [clue for clue in clues if used.isdisjoint(clue.places)]
        givens = [Offer(c, ~self.having[c, target[c]]) for c in target.board.variables]
        stubborn = self.left_by(plan) & ~reduce(or_, (x.covers for x in clues), 0)
        plan = plan._replace(cells=[*plan.cells, *cover(stubborn, givens, effort)[0]])
        rules, crowded_out = cover(self.left_by(plan), clues, effort)
        cells = [*plan.cells, *cover(crowded_out, givens, effort)[0]]
        return _Plan(target, cells, [*plan.rules, *rules])

    def completed(self, target: Grid) -> _Plan:
        """A plan that leaves no rival."""
        offers, plan = self.offers(target), _Plan(target)
        rounds = rounds_with_givens = 0
        while True:
            cells = plan.cells if rounds_with_givens > 2 * FRESH_ROUNDS else ()
            start = _Plan(target, cells, plan.rules if rounds > FRESH_ROUNDS else ())
            plan = self.extended(start, offers, EFFORT)
            if not self.rivals(plan, RIVALS_PER_ROUND):
                return plan
            rounds, rounds_with_givens = rounds + 1, rounds_with_givens + bool(plan.cells)

    def suffices(self, plan: _Plan) -> bool:
        if self.left_by(plan) and not self.leaning:
            return False
        return is_solution(self.applied(plan), plan.target) and not self.rivals(plan, 1)

    def trimmed(self, plan: _Plan) -> _Plan:
        """The plan without what is needless. Givens are the first to go."""
        target, before = plan.target, plan
        cells = needed(plan.cells, lambda some: self.suffices(_Plan(target, some, before.rules)), 1)
        rules = needed(plan.rules, lambda some: self.suffices(_Plan(target, cells, some)), 1)
        plan = _Plan(target, cells, rules)
        # Where a clue had loosened a rule, its going can make another needless.
        return self.trimmed(plan) if self.leaning and plan.cost != before.cost else plan

    def promise(self, target: Grid) -> tuple[int, ...]:
        """The lower, the better a target seems, by the rivals seen so far."""
        offers = self.offers(target)
        return *self.extended(_Plan(target), offers, QUICK_EFFORT).cost, -len(offers)

    def best(self, first: Grid) -> _Plan:
        self.note(first)
        if self.rivals(_Plan(first), ALL_COMPARED).bit_count() < ALL_COMPARED:
            return self.trimmed(self.completed(min(self.grids, key=self.promise)))
        plans: list[_Plan] = []
        for _ in range(MOST_TARGETS):
            # The latest rivals were the hardest to rule out, so they have most clues of their own.
            latest = [g for g in self.grids if not self.leaning or is_solution(self.puzzle, g)]
            untried = [grid for grid in latest if all(grid != plan.target for plan in plans)]
            target = min(untried[-SOME_COMPARED:], key=self.promise)
            plans.append(self.trimmed(self.completed(target)))
            if not (plans[-1].cells and plans[-1].rules):
                break
        return min(plans, key=lambda plan: plan.cost)


def suggestion_for(
    puzzle: Puzzle, first: Grid, kinds: tuple[str, ...], backend: Backend, deadline: Deadline
) -> tuple[Suggestion, Grid]:
    """A suggestion, and the solution that it leaves. `first` is any solution."""
    planner = _Planner(puzzle, kinds, backend, deadline)
    plan = planner.best(first)
    board = puzzle.board
    rules = tuple(sorted(plan.rules, key=lambda rule: (rule.family, rule.scope(board))))
    replaces = tuple(filter(None, (replaced_by(rule, puzzle) for rule in rules)))
    givens = tuple((cell, plan.target[cell]) for cell in sorted(plan.cells, key=board.index))
    mended = planner.applied(plan._replace(rules=rules))
    return Suggestion(kinds, rules, replaces, givens, mended), plan.target
