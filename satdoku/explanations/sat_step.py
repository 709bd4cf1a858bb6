"""When no technique applies: an elimination, or a conflict, that a SAT solver proves from few facts."""

from dataclasses import replace

from satdoku.encodings.cnf.formula import Formula
from satdoku.encodings.cnf.options import CnfOptions
from satdoku.encodings.cnf.presets import FAMILIES, Direct
from satdoku.errors import OutOfTime, SolverError
from satdoku.explanations.position import Position, Step
from satdoku.model.cell import digits_of, listed_in_words
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.problem.problem import Distinct
from satdoku.solvers.sat.backend import Sat
from satdoku.solvers.sat.cores import CuttingEngine, Switchboard, minimal_core, with_switches

TRIALS = 24  # candidates tried for each step
SHRUNK = 2  # of those, how many have their cores minimised
LARGE = 40  # facts; with variant rules such a core is slow to minimise, so only one is
CONFLICTS = 300  # per test while minimising
_NO_REPEATS = CnfOptions(
    encoding=Direct(family for family in FAMILIES if family.endswith("amo")), reduce=True, cuts=True
)

Options = tuple[tuple[int, int], ...]  # (cell, digit) pairs, of which one must be true
Fact = tuple[Options, Distinct | None]  # with the house, if it is about a digit's places there


def why_none(p: Position) -> str:
    """For a puzzle with no solution: clues that cannot hold together."""
    try:
        with Switchboard(p.puzzle, Sat(), p.deadline) as board:
            clues = {x: str(p.called(rule)) for rule, x in board.rules.items()}
            clues |= {x: f"the candidates of {cell}" for cell, x in board.lists.items()}
            for cell, x in board.givens.items():
                digit = p.puzzle.givens[cell]
                clues[x] = f"the {digit if cell.layer else p.say(digit)} in {cell}"
            core = minimal_core(board, [], list(clues), p.deadline, 100 * CONFLICTS)
    except OutOfTime:
        core = []
    if not core:
        return "a search shows that there is no solution"
    verb = {1: "cannot hold", 2: "cannot both hold"}.get(len(core), "cannot all hold")
    return f"{listed_in_words(clues[x] for x in core)} {verb}"


def _guard_definitions(formula: Formula) -> range:
    """Give each cell a new variable, without which the definitions about it do not hold.

    Rules share variables such as "r1c1 is at least 5", whose definitions imply that the cell has
    one of its candidates. A step may rest on that only by naming a rule that has the cell.
    """
    in_use = range(formula.top + 1, formula.top + 1 + len(formula.cubes))
    formula.top = in_use[-1]
    guards = {x: in_use[cell] for cell, row in enumerate(formula.cubes) for (x,) in row.values()}
    for group, clauses in formula.runs():
        if group.source is None:
            for clause in clauses:
                clause += {-guards[x] for x in clause if x in guards}
    return in_use


class SatSteps(CuttingEngine):
    """No digit may ever repeat. Each fact of the form "one of these candidates is true", for
    a cell or for a digit in a house, has a switch; so a core is a list of facts to tell."""

    def __init__(self, position: Position, solution: Grid) -> None:
        self.position, self.solution, deadline = position, solution, position.deadline
        now = Puzzle(
            position.board, position.puzzle.rules, candidates=map(digits_of, position.masks)
        )
        formula = _NO_REPEATS.build(now, deadline)
        in_use = _guard_definitions(formula)
        clauses, rules = with_switches(formula, False, deadline)
        for c in position.network.others:
            if c.rule in rules:
                clauses += ([-rules[c.rule], in_use[cell]] for cell in c.variables)
            elif c.rule not in now.rules:  # it is the board's own, and always on
                clauses += ([in_use[cell]] for cell in c.variables)
        super().__init__(clauses, deadline, "minisat22")
        self.top, self.cubes = formula.top + len(rules), formula.cubes
        self.cut_for(formula, rules)
        self.rules = {switch: rule for rule, switch in rules.items()}
        self.switches: dict[Options, int] = {}
        self.known = position.masks

    def _literal(self, cell: int, digit: int) -> int:
        return self.cubes[cell][digit][0]

    def _facts(self) -> dict[int, Fact]:
        """By switch, the shortest first."""
        p = self.position
        for cell, mask in enumerate(p.masks):
            if mask != self.known[cell]:
                for digit in digits_of(self.known[cell] & ~mask):
                    self.add([-self._literal(cell, digit)])
                if (placed := p.digits[cell]) is not None:
                    self.add([self._literal(cell, placed)])
        self.known = p.masks
        facts: dict[Options, Distinct | None] = {
            tuple((c, d) for d in digits_of(mask)): None for c, mask in enumerate(p.marks) if mask
        }
        for house, where in p.places:
            for digit, cells in where.items():
                facts.setdefault(tuple((cell, digit) for cell in cells), house)
        for options in facts:
            if options not in self.switches:
                self.switches[options] = self.new()
                self.add([-self.top, *(self._literal(*option) for option in options)])
        return {
            self.switches[options]: (options, facts[options]) for options in sorted(facts, key=len)
        }

    def next_step(self) -> Step:
        p, facts = self.position, self._facts()
        # A wrong candidate in short facts is quick to refute, and its removal leads on.
        promise: dict[tuple[int, int], float] = {}
        for options, _ in facts.values():
            for cell, digit in options:
                if self.solution.values[cell] != digit:
                    promise[cell, digit] = promise.get((cell, digit), 0) + 4.0 ** -len(options)
        cores = []
        for candidate in sorted(promise, key=promise.__getitem__, reverse=True)[:TRIALS]:
            switches = [*self.rules, *facts]
            if self.solve([self._literal(*candidate), *switches], p.deadline):
                raise SolverError("a puzzle taken for unique has a second solution")
            used = set(self.core())
            cores.append((candidate, [switch for switch in switches if switch in used]))
        cores.sort(key=lambda found: len(found[1]))
        count = 1 if self.rules and len(cores[0][1]) > LARGE else SHRUNK
        small = []
        for candidate, core in cores[:count]:
            supposed = [self._literal(*candidate)]
            small.append((candidate, minimal_core(self, supposed, core, p.deadline, CONFLICTS)))
        candidate, core = min(small, key=lambda found: len(found[1]))
        return self._told(
            candidate,
            [facts[s] for s in core if s in facts],
            [self.rules[s] for s in core if s in self.rules],
        )

    def _told(self, candidate: tuple[int, int], facts: list[Fact], rules: list[Rule]) -> Step:
        p, words = self.position, []
        for options, house in facts:
            cells, digits = zip(*options, strict=True)
            if house:
                words.append(f"{house.rule} has its {p.say(digits[0])} in {p.name(cells, 'or')}")
            else:
                words.append(f"{p.name(cells[:1])} is {p.say(*digits, word='or')}")
        how = "without a repeated digit"
        if rules or p.board.layers:
            how = "with the candidates that are left"
        reason = (
            f"If {p.name(candidate[:1])} were {p.say(candidate[1])}, these could not all hold {how}: "
            f"{'; '.join(words + [str(p.called(rule)) for rule in rules])}"
        )
        involved = sorted({cell for options, _ in facts for cell, _ in options})
        cell, digit = candidate
        step = p.leaving("sat", {cell: p.marks[cell] & ~(1 << digit)}, reason, involved)
        return replace(step, reads=self._reads(cell, facts, rules))

    def _reads(self, cell: int, facts: list[Fact], rules: list[Rule]) -> dict[int, int]:
        p = self.position
        if p.board.layers:
            return dict.fromkeys(range(len(p.marks)), -1)
        scopes = (own for c in p.network.others if c.rule in rules for own in c.variables)
        reads = dict.fromkeys([cell, *scopes], -1)
        for ((own, digit), *_), house in facts:
            if house is None:
                reads[own] = -1
                continue
            for other in house.variables:
                reads[other] = reads.get(other, 0) | 1 << digit
        return reads
