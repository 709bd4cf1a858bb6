"""Someone's formula in our variables, one for each cell and digit; and ours in words."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import chain, combinations

from satdoku.deadline import NEVER, Deadline
from satdoku.encodings.cnf.formula import Clause, Cube, defining
from satdoku.errors import OptionError
from satdoku.solvers.sat.engine import PysatEngine
from satdoku.study.submissions.classic import groups_by_variable, groups_of
from satdoku.study.submissions.families import Family, families_of
from satdoku.study.submissions.readings import Reading, code_text

CONFLICTS = 1000  # for a proof about one cell
LONGEST_CLAUSE = 16  # literals that are spelt out


def joined(words: Sequence[str], joint: str = " or ") -> str:
    more = len(words) - LONGEST_CLAUSE
    return joint.join([*words[:LONGEST_CLAUSE], f"{more:,} more"] if more > 0 else words)


class Translation:
    """A formula under one reading. Its variables are renumbered: ours, and then the `others`.

    `written` has its clauses as they are, and `clauses` as they speak of a grid; in a direct
    encoding that is the same. `units` are the unit clauses over our variables, by index, and
    `absent` those of our variables that the formula lacks.
    """

    definitions: Sequence[Clause] = ()  # of our variables, as written
    links: Sequence[Clause] = ()  # and as they speak of a grid

    def __init__(
        self, theirs: list[Clause], used: set[int], reading: Reading, deadline: Deadline = NEVER
    ) -> None:
        self.reading, self.board, self.deadline = reading, reading.board, deadline
        self.used, self.last, own = used, len(reading.cubes), reading.variables
        self.auxiliary = used.difference(own)
        self.others = sorted(self.auxiliary if reading.is_direct else used.union(own))
        ours = {x: n for n, x in enumerate(own, 1)}
        ours |= {x: n for n, x in enumerate(self.others, self.last + 1)}
        ours |= {-x: -n for x, n in ours.items()}
        self.written = [[ours[x] for x in clause] for clause in deadline.watching(theirs)]
        self.cubes = [tuple(ours[x] for x in cube) for cube in reading.cubes]
        cubes = enumerate(reading.cubes, 1)
        self.absent = {x for x, cube in cubes if used.isdisjoint(map(abs, cube))}
        self.clauses = self._said()
        self.units = self._units()
        self.stated = {x for x in self.units.values() if x > 0}

    def _said(self) -> list[Clause]:
        return self.written

    def _units(self) -> dict[int, int]:
        """`-5 -5` is not among them: that is a slip in a loop over pairs."""
        clauses = enumerate(self.clauses)
        return {i: c[0] for i, c in clauses if len(c) == 1 and abs(c[0]) <= self.last}

    def families(self, settled: set[int]) -> dict[str, Family]:
        return families_of(self.clauses, self.board, settled, self.deadline)

    def lemmas(self, clauses: list[Clause]) -> list[Clause]:
        """Clauses in our variables that follow from these, which include the `definitions`."""
        return []

    def patterns(self, true: Collection[int]) -> tuple[Cube, ...]:
        """Each cell's own literals in a model, unless the encoding is direct."""
        return ()

    def is_simplified(self, givens: set[int]) -> bool:
        """Whether a family of clauses leaves out just what the givens settle, such as their cells."""
        if not givens or len(self.units) == len(self.clauses):
            return False
        if givens <= self.absent:
            return True
        rules = [c for i, c in enumerate(self.clauses) if len(c) > 1 and i not in self.units]
        if rules and givens.isdisjoint(map(abs, chain.from_iterable(rules))):
            return True
        own = groups_by_variable(self.board)
        touched = {g for clause in rules for g in own.get(clause[0], ()) if g.issuperset(clause)}
        families = (touched.intersection(groups) for groups in groups_of(self.board).values())
        return any(len(stated) > 1 and all(map(givens.isdisjoint, stated)) for stated in families)

    def lacks_its_givens(self) -> bool:
        """Whether it looks simplified by givens that it does not state: some cells have no
        variables, and the others have few or many."""
        counts = {len(cell - self.absent) for cell in groups_of(self.board)["cell"]}
        lengths = {len(clause) for clause in self.clauses if min(clause, default=0) > 0}
        return 0 in counts and len(counts) > 2 and len(lengths) > 1

    def _theirs(self, literals: Iterable[int]) -> Cube:
        """For literals of the `others`."""
        return tuple(self.others[abs(x) - self.last - 1] * (1 if x > 0 else -1) for x in literals)

    def words(self, literal: int) -> str:
        """As in `r1c3!=4` or `not aux730`."""
        if abs(literal) > self.last:
            name = f"aux{self.others[abs(literal) - self.last - 1]}"
            return name if literal > 0 else f"not {name}"
        cell, digit = divmod(abs(literal) - 1, self.board.size)
        return f"{self.board.cells[cell]}{'=' if literal > 0 else '!='}{digit + 1}"

    def given_words(self, given: int) -> str:
        return self.words(given)

    def clause_words(self, index: int, rejected: frozenset[int]) -> str:
        """A long clause that names the rejected grid's digits is told by what it does."""
        clause = self.clauses[index]
        if {-x for x in rejected if x > 0}.issubset(clause):
            rest = joined([self.words(x) for x in clause if -x not in rejected])
            return f"forbids this one grid, unless {rest}" if rest else "forbids this one grid"
        return joined([self.words(x) for x in clause]) or "false"


@lru_cache(maxsize=64)
def _forced(code: tuple[Cube, ...], digit: int) -> frozenset[int] | None:
    """What holds whenever one cube is true and the others are not; None if that cannot be."""
    clauses = [[-x for x in cube] for i, cube in enumerate(code) if i != digit]
    with PysatEngine(clauses + [[x] for x in code[digit]]) as engine:
        if not engine.solve():
            return None
        return frozenset(x for x in engine.model if not engine.solve([-x]))


class CodedTranslation(Translation):
    """The formula has no variable for a cell and digit, so ours are defined from its literals.

    A model of `written` and those definitions may give a cell no digit. A valid grid is judged by
    `clauses`, in which the literals that its digits decide have given way to our variables.
    """

    def _said(self) -> list[Clause]:
        size = self.board.size
        self._cells = [range(first, first + size) for first in range(1, self.last + 1, size)]
        self._meanings: dict[int, set[int]] = {}  # all the literals that a variable of ours forces
        # For a literal that a cell's digit decides: our variables that make it false.
        self._against: dict[int, tuple[range, set[int]]] = {}
        for cell in self._cells:
            self.deadline.check()
            self._add_cell(cell)
        self.definitions = [c for x, cube in enumerate(self.cubes, 1) for c in defining(x, cube)]
        self.links = self._all_translated(self.definitions)
        always = list(self.board.digits)  # r1c1 has a digit
        said = map(self._translated, self.deadline.watching(self.written))
        return [always if clause is None else clause for clause in said]

    def _variables(self, cell: range) -> list[int]:
        return sorted({abs(x) for ours in cell for x in self.cubes[ours - 1]})

    def _add_cell(self, cell: range) -> None:
        numbered = enumerate(self._variables(cell), 1)
        small = {sign * x: sign * n for n, x in numbered for sign in (1, -1)}
        # It is the same in most cells.
        code = tuple(tuple(small[x] for x in self.cubes[ours - 1]) for ours in cell)
        for digit, ours in enumerate(cell):
            if (forced := _forced(code, digit)) is None:
                raise OptionError(
                    f"the literals of {self.words(ours)} cannot hold without those of another digit"
                )
            self._meanings[ours] = {x for x in small if small[x] in forced}
            self._against[ours] = cell, set(cell) - {ours}
            self._against[-ours] = cell, {ours}
        for x in small:
            if all(self._meanings[ours] & {x, -x} for ours in cell):
                self._against[x] = cell, {ours for ours in cell if -x in self._meanings[ours]}

    def _translated(self, clause: Clause) -> Clause | None:
        """What a clause says of a grid, in our variables; None if it holds of any.

        A literal that no digit decides stays, as an auxiliary one.
        """
        denied: dict[range, set[int]] = {}
        result = []
        for literal in clause:
            if literal in self._against:
                cell, against = self._against[literal]
                denied[cell] = denied.get(cell, against) & against
            else:
                result.append(literal)
        for cell, against in denied.items():
            if not against:
                return None
            if len(against) == 1:
                result.append(-min(against))
            else:
                result += (x for x in cell if x not in against)
        return result

    def _all_translated(self, clauses: Iterable[Clause]) -> list[Clause]:
        said = map(self._translated, self.deadline.watching(clauses))
        return [clause for clause in said if clause is not None]

    def _units(self) -> dict[int, int]:
        """A unit clause that is part of a given counts as our variable for that given."""
        found, indices = super()._units(), defaultdict(list)
        for index, clause in enumerate(self.written):
            if len(clause) == 1 and self._translated(clause) is not None:
                indices[clause[0]].append(index)
        for ours, meaning in self._meanings.items():
            stated = meaning & indices.keys()
            rivals = (self._meanings[x] for x in self._against[ours][1])
            is_alone = all(any(-x in rival for x in stated) for rival in rivals)
            if is_alone or stated.issuperset(self.cubes[ours - 1]):
                found |= {index: ours for x in stated for index in indices[x]}
        return found

    def families(self, settled: set[int]) -> dict[str, Family]:
        return {}

    def lemmas(self, clauses: list[Clause]) -> list[Clause]:
        """A translation follows only if each cell has one digit. That is proved from the clauses
        that stay within a cell, since a solver loses its way among the others."""
        owners = {x: cell for cell in self._cells for x in self._variables(cell)}
        local, one_digit = [], []
        for clause in self.deadline.watching(clauses):
            if len({owners[x].start for x in map(abs, clause) if x in owners}) <= 1:
                local.append(clause)
        for cell in self._cells:
            one_digit += [list(cell), *([-a, -b] for a, b in combinations(cell, 2))]
        with PysatEngine(local, self.deadline) as engine:
            for clause in one_digit:
                if engine.attempt([-x for x in clause], CONFLICTS, self.deadline) is not False:
                    return []
        return one_digit + self._all_translated(clauses)

    def patterns(self, true: Collection[int]) -> tuple[Cube, ...]:
        cells = map(self._variables, self._cells)
        return tuple(self._theirs(x if x in true else -x for x in own) for own in cells)

    def lacks_its_givens(self) -> bool:
        return bool(self.units) and any(map(self.absent.issuperset, self._cells))

    def given_words(self, given: int) -> str:
        return f"{self.words(given)} ({code_text([self.reading.cubes[given - 1]])})"

    def clause_words(self, index: int, rejected: frozenset[int]) -> str:
        literals = joined(list(map(str, self._theirs(self.written[index]))), " ")
        return f"{literals}, which says {super().clause_words(index, rejected)}".lstrip(", ")
