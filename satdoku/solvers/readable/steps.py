"""A solver's events as steps to look at: in words, on the board, and as an implication graph."""

from dataclasses import dataclass, field

from satdoku.display import Displayable
from satdoku.encodings.cnf.formula import Clause, Formula
from satdoku.model.cell import Cell
from satdoku.model.grid import Grid
from satdoku.solvers.loop import verified
from satdoku.solvers.propagation import Domains
from satdoku.solvers.readable.trail import Assignment, Event, Trail

LITERALS_TOLD = 8


@dataclass(frozen=True, repr=False)
class ImplicationGraph(Displayable):
    """A conflict, and why it came about. What is settled at level 0 is left out everywhere.

    `trail` maps each true literal, oldest first, to its level and its reason. `conflict` is the
    false clause, and `formula` has the literals' names.
    """

    formula: Formula
    trail: dict[int, Assignment]
    conflict: Clause
    learned: Clause

    @property
    def uip(self) -> int:
        """The first unique implication point."""
        return -self.learned[0]

    @property
    def level(self) -> int:
        return self.trail[self.uip].level

    @property
    def backjump(self) -> int:
        """The level at which the learned clause forces a literal."""
        return max((self.trail[-x].level for x in self.learned[1:]), default=0)

    @property
    def causes(self) -> dict[int, list[int]]:
        """For the conflict, as 0, and each literal behind it, latest first: those that forced it.

        Literals of earlier levels are not traced further.
        """
        causes = {0: [-x for x in self.conflict]}
        needed = set(causes[0])
        for literal, (level, reason) in reversed(self.trail.items()):
            if literal in needed:
                is_traced = level == self.level
                causes[literal] = [-x for x in reason or () if x != literal and is_traced]
                needed.update(causes[literal])
        return causes

    def __repr__(self) -> str:
        return (
            f"Conflict at level {self.level}. The first UIP is {self.formula.name(self.uip)}. "
            f"Learn ({self.formula.describe(self.learned)}), and jump to level {self.backjump}."
        )


@dataclass(frozen=True)
class ClauseStep(Displayable):
    """A step of DPLL or CDCL. `level`, `grid` and `domains` are the state afterwards.

    `cells` are those that `literals` speak of. A conflict in CDCL has a `graph`.
    """

    kind: str
    literals: Clause
    level: int
    words: str
    cells: list[Cell] = field(repr=False)
    grid: Grid = field(repr=False)
    domains: Domains = field(repr=False)
    graph: ImplicationGraph | None = field(repr=False)

    def __str__(self) -> str:
        return self.words


def step_of(event: Event, trail: Trail, formula: Formula) -> ClauseStep:
    true, board = formula.settled.union(trail.true), formula.puzzle.board
    variables = set(map(abs, event.literals))
    if event.kind == "propagate":  # marking each lost candidate would colour the whole board
        variables.intersection_update(event.literals)
    cells, digits, masks = [], [], []
    for cell, cubes in zip(board.variables, formula.cubes, strict=True):
        if any(abs(x) in variables for cube in cubes.values() for x in cube):
            cells.append(cell)
        held = [digit for digit, cube in cubes.items() if true.issuperset(cube)]
        digits.append(held[0] if len(held) == 1 else None)
        masks.append(sum(1 << d for d, cube in cubes.items() if all(-x not in true for x in cube)))
    grid = Grid.of_values(board, digits)
    if event.kind == "solution":
        grid = verified(formula.puzzle, formula.decode(list(trail.true)))
    return ClauseStep(
        event.kind,
        event.literals.copy(),
        trail.level,
        _words(event, trail.level, formula),
        cells,
        grid,
        Domains.of_masks(formula.puzzle, masks),
        _graph(event, trail, formula),
    )


def _graph(event: Event, trail: Trail, formula: Formula) -> ImplicationGraph | None:
    if event.kind != "conflict" or event.learned is None:
        return None

    def unsettled(clause: Clause) -> Clause:
        return [x for x in sorted(clause, key=abs) if x in trail.true or trail.true[-x].level]

    entries = {
        literal: Assignment(level, reason and unsettled(reason))
        for literal, (level, reason) in trail.true.items()
        if level
    }
    return ImplicationGraph(formula, entries, unsettled(event.literals), event.learned.copy())


def _words(event: Event, level: int, formula: Formula) -> str:
    def told(literals: Clause, joint: str) -> str:
        names = [formula.name(literal) for literal in literals[:LITERALS_TOLD]]
        if len(literals) > LITERALS_TOLD:
            names.append(f"{len(literals) - LITERALS_TOLD} more")
        return joint.join(names)

    literals = told(sorted(event.literals, key=lambda x: x < 0), ", ")
    false = f"the clause ({told(sorted(event.literals, key=abs), ' or ')}) is false"
    return {
        "decide": f"Decide {literals}, at level {level}.",
        "propagate": f"Unit propagation forces {literals}.",
        "conflict": f"Conflict: {false}.",
        "backtrack": f"Back to level {level}. The last decision failed, so {literals}.",
        "backjump": f"Learn ({told(event.learned or [], ' or ')}). "
        f"Jump to level {level}, where it forces {literals}.",
        "restart": "Restart: take back every decision, and keep the learned clauses.",
        "solution": "Solved.",
        "unsatisfiable": "No solution: with no decision to take back, "
        f"{false if event.literals else 'the clauses contradict each other'}.",
    }[event.kind]
