"""Cores: a solver in which givens and rules can be switched off, and MaxSAT by cores."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from pysat.card import ITotalizer

from satdoku.deadline import NEVER, Deadline
from satdoku.encodings.cnf.formula import Clause, Formula, defining
from satdoku.encodings.cnf.options import CnfOptions
from satdoku.errors import OptionError
from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, stated_candidates
from satdoku.model.rule import Rule
from satdoku.problem.lowering import Uncached, relaxed
from satdoku.solvers.interrupt import run_interruptibly
from satdoku.solvers.loop import first_solutions, own_functions, verified
from satdoku.solvers.predicates import conflicts_of
from satdoku.solvers.sat.backend import Sat
from satdoku.solvers.sat.engine import PysatEngine, solver_command


def with_switches(
    formula: Formula, units: bool, deadline: Deadline
) -> tuple[list[Clause], dict[Rule, int]]:
    """The clauses, with a new variable for each rule; for rows, columns and boxes only on request."""
    switches, clauses = dict[Rule, int](), list[Clause]()
    switched = set(formula.puzzle.all_rules if units else formula.puzzle.rules)
    for group, run in formula.runs():
        deadline.check()
        rule = group.source
        if isinstance(rule, Rule) and rule in switched:
            switch = switches.setdefault(rule, formula.top + len(switches) + 1)
            run = [[*clause, -switch] for clause in run]
        clauses += run
    for later in formula.later:  # a piece that waits for a model may have no clauses yet
        switches.setdefault(later.piece.rule, formula.top + len(switches) + 1)
    return clauses, switches


class Wiring:
    """A board's rules without givens. A rule's clauses hold only while its switch is true."""

    def __init__(
        self,
        board: Board,
        rules: tuple[Rule, ...],
        options: CnfOptions,
        units: bool,
        limit: Uncached,
    ) -> None:
        self.formula = options.build(Puzzle(board, rules), limit.deadline)
        clauses, self.switches = with_switches(self.formula, units, limit.deadline)
        self.top = self.formula.top + len(self.switches)
        self.literals: list[dict[int, int]] = []  # per cell and digit one, whatever the encoding
        for cubes in self.formula.cubes:
            self.literals.append({digit: cube[0] for digit, cube in cubes.items() if cube})
            for digit, cube in cubes.items():
                if len(cube) != 1:
                    self.literals[-1][digit] = self.top = self.top + 1
                    clauses += defining(self.top, cube)
        self.clauses = list({tuple(clause): clause for clause in clauses}.values())


_wiring = lru_cache(maxsize=4)(Wiring)


class CuttingEngine(PysatEngine):
    """Where a model has a piece that falls apart, it adds clauses against that and solves again.

    They hang on the switch of the piece's rule, and `cuts` keeps them. `top` is the last variable.
    """

    top: int

    def cut_for(self, formula: Formula, switches: dict[Rule, int]) -> None:
        self.cuts: list[Clause] = []
        self._pieces = [(later, switches[later.piece.rule]) for later in formula.later]

    def new(self) -> int:
        self.top += 1
        return self.top

    def attempt(
        self, assumptions: Sequence[int], conflicts: float, deadline: Deadline = NEVER
    ) -> bool | None:
        while found := super().attempt(assumptions, conflicts, deadline):
            cuts = self._cuts_against_model(assumptions, deadline)
            if not cuts:
                break
            self.cuts += cuts
            for clause in cuts:
                self.add(clause)
        return found

    def _cuts_against_model(self, assumptions: Sequence[int], deadline: Deadline) -> list[Clause]:
        true = set(self.model) if self._pieces else ()
        return [
            [*clause, -switch]
            for later, switch in self._pieces
            if switch in true
            for clause in later.broken_by(true, self.new)
        ]


class Switchboard(CuttingEngine):
    """`givens`, `rules` and `lists` (of a cell's candidates) give the literal that switches each on.

    Rows, columns and boxes are always on unless `units` is set.
    """

    def __init__(self, puzzle: Puzzle, backend: Sat, deadline: Deadline, units: bool = False):
        if solver_command(backend.solver):
            raise OptionError(f"{backend.solver} gives no unsatisfiable cores; try cadical195")
        if own_functions(backend):  # they are tried on the verdict, but no core rests on them
            first_solutions(puzzle, 2, backend, deadline)
            backend = Sat(backend.solver, params=backend.params)
        self.backend = backend
        # A rule that can be off must not lean on another, as `minimal` does for a cell's one digit.
        encoding = "extended" if units else backend.encoding
        options = replace(backend.options, encoding=encoding, reduce=False, cuts=True)
        rules = relaxed(puzzle).rules
        self.wiring = _wiring(puzzle.board, rules, options, units, Uncached(deadline))
        self.puzzle, self.deadline, self.top = puzzle, deadline, self.wiring.top
        self.givens = {cell: self.literal(cell, digit) for cell, digit in puzzle.clues.items()}
        self.predicates = {rule: self.new() for rule in puzzle.rules if rule.is_predicate}
        self.rules, self.always = self.wiring.switches | self.predicates, set[int]()
        stated = stated_candidates(puzzle)
        self.lists = {cell: switch for switch, cell in enumerate(stated, self.top + 1)}
        self.top += len(stated)
        self.limits = [
            [-self.lists[cell], -self.literal(cell, digit)]
            for cell, allowed in stated.items()
            for digit in puzzle.board.values_of(cell)
            if digit not in allowed
        ]
        clauses = self.wiring.clauses + self.limits
        super().__init__(clauses, deadline, backend.solver, options=backend.settings(is_small=True))
        self.cut_for(self.wiring.formula, self.rules)

    def add(self, clause: Sequence[int]) -> None:
        if len(clause) == 1:
            self.always.update(clause)
        super().add(clause)

    def _cuts_against_model(self, assumptions: Sequence[int], deadline: Deadline) -> list[Clause]:
        """A model that breaks a predicate which is switched on leads to cuts too."""
        cuts, formula = super()._cuts_against_model(assumptions, deadline), self.wiring.formula
        on = {r: x for r, x in self.predicates.items() if x in self.always or x in assumptions}
        if cuts or not on:
            return cuts
        grid = formula.decode(self.model)
        return [
            [*formula.blocking_clause(grid, part), -switch] if part else [-switch]
            for rule, switch in on.items()
            for part in conflicts_of(rule, grid, deadline)
        ]

    def literal(self, cell: Cell, digit: int) -> int:
        return self.wiring.literals[self.puzzle.board.index(cell)][digit]

    def allows(self, assumptions: Sequence[int]) -> bool:
        return self.solve(assumptions, self.deadline)

    def grid(self) -> Grid:
        """The grid just found, checked against the puzzle."""
        return verified(self.puzzle, self.wiring.formula.decode(self.model))

    def switched(self, clause: Clause) -> int:
        """Add a clause that holds while the returned literal is assumed."""
        self.add([*clause, -self.new()])
        return self.top


def minimal_core(
    engine: PysatEngine,
    fixed: Sequence[int],
    optional: Sequence[int],
    deadline: Deadline,
    conflicts: int = 1 << 62,
) -> list[int]:
    """Of `optional` assumptions that are unsatisfiable with `fixed`, a subset with none to spare.

    Under a budget of `conflicts` a literal stays if its test runs out.
    """
    needed: list[int] = []
    untested = list(optional)
    if engine.attempt([*fixed, *untested], conflicts, deadline) is False:
        core = set(engine.core())
        untested = [x for x in untested if x in core]
    while untested:
        literal = untested.pop()
        if engine.attempt([*fixed, *needed, *untested], conflicts, deadline) is False:
            core = set(engine.core())
            untested = [x for x in untested if x in core]
        else:
            needed.append(literal)
    return needed[::-1]


def _more_false_than(most: int, literals: list[int], top: int) -> tuple[list[Clause], int, int]:
    """Clauses, their literal for "more than `most` are false", and their last variable.

    It needs a thread: in the main one, a Ctrl-C would corrupt PySAT's totalizer.
    """
    with ITotalizer([-x for x in literals], most, top) as false:
        return false.cnf.clauses, false.rhs[most], false.top_id


def fewest_to_drop(hard: list[Clause], soft: list[int], deadline: Deadline) -> list[int] | None:
    """A smallest set of the `soft` literals without which the rest can hold; None if `hard` can't.

    One assumption of each core must go, so the core gives way to the assumption "at most one of
    these is false". When that is in a core itself, it gives way to "at most two", and so on.
    """
    top = max(abs(literal) for clause in (*hard, soft) for literal in clause)
    assumed: dict[int, tuple[list[int], int]] = {literal: ([literal], 0) for literal in soft}
    with PysatEngine(hard, deadline) as engine:
        while not engine.solve(list(assumed), deadline):
            if not (core := engine.core()):
                return None
            for literals, so_far in [*map(assumed.pop, core), (core, 0)]:
                most = so_far + 1
                if most < len(literals):
                    counting = partial(_more_false_than, most, literals, top)
                    clauses, more, top = run_interruptibly(counting, stop=None)
                    for clause in clauses:
                        engine.add(clause)
                    assumed[-more] = literals, most
        return sorted(set(soft).difference(engine.model))
