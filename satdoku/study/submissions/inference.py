"""Working out a formula's board and numbering: propose many, and score each by the evidence.

Under the right numbering, a clause of the rules speaks of one cell, or of one digit in one house.
So do the clauses that share auxiliary variables, taken together.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, combinations, pairwise, permutations, product
from math import comb
from random import Random
from typing import NamedTuple

from satdoku.deadline import NEVER, Deadline
from satdoku.encodings.cnf.formula import Clause
from satdoku.errors import InputError, OptionError
from satdoku.model.board import MAX_SIZE, SIZES, Board, boxed_board, default_box
from satdoku.model.rule import units
from satdoku.problem.numbering import Affine
from satdoku.study.submissions.classic import groups_by_variable, literals_of
from satdoku.study.submissions.families import Family
from satdoku.study.submissions.readings import Order, Place, Reading, Told, stated_readings

USUAL_SIZES = (9, 4, 16, 6, 25, 8, 12, 36)
CLEAN, MOSTLY = 0.95, 0.6  # shares of the evidence that a numbering explains
NO_FIT = (
    "no numbering fits these clauses, so there is no verdict. satdoku looks for one variable per "
    "cell and digit, in any order of row, column and digit; if you know better, pass --numbering"
)
SAMPLE = 400
_GLANCE = 40  # clauses after which a hopeless numbering is dropped
_MOST_AUXILIARY = 400  # in the encoding of one cell or house
_ORDERS = sorted(permutations(range(3)), key=lambda order: -order[2])  # the usual ones first

Locate = Callable[[int], Place | None]  # None for an auxiliary variable


class NoFit(InputError):
    """No numbering explains enough of the clauses."""


class Evidence:
    """`sample` draws clauses by their pairs of literals, so that one long clause of a house
    counts as much as the many short ones. `anchors` are most likely variables of cells."""

    def __init__(self, clauses: list[Clause], deadline: Deadline = NEVER) -> None:
        self.deadline, each = deadline, deadline.watching
        self.clauses = [clause for clause in each(clauses) if len(clause) > 1]
        self.used = set(map(abs, set(chain.from_iterable(each(clauses)))))
        self.units = {clause[0] for clause in each(clauses) if len(clause) == 1}
        self.positive = [c for c in each(clauses) if len(c) > 2 and min(c) > 0]
        self.lengths = Counter(map(len, self.positive))
        longest = min(max(self.lengths, default=9), MAX_SIZE)
        pairs = {length: comb(min(length, longest), 2) for length in set(map(len, self.clauses))}
        weights = [pairs[len(clause)] for clause in each(self.clauses)]
        self.sample = Random(0).choices(self.clauses, weights, k=SAMPLE) if self.clauses else []
        self.anchors = sorted(set(chain(*self.positive)) or self.used)

    def steps(self) -> list[int]:
        """The commonest distances between variables that belong together."""
        found: list[int] = []
        for clauses in self.positive, self.clauses[:: len(self.clauses) // 5000 + 1]:
            rows = (sorted(map(abs, clause)) for clause in clauses)
            distances = Counter(b - a for row in rows for a, b in pairwise(row) if a != b)
            found += (step for step, _ in distances.most_common(5))
        # A numbering with gaps shows its steps in the distances between runs of variables.
        starts = self.anchors
        for _ in range(3):
            if distances := Counter(b - a for a, b in pairwise(starts)):
                step = distances.most_common(1)[0][0]
                found.append(step)
                starts = [starts[0], *(b for a, b in pairwise(starts) if b - a != step)]
        return sorted(set(found))

    @cached_property
    def occurrences(self) -> dict[int, list[Clause]]:
        found = defaultdict(list)
        for clause in self.deadline.watching(self.clauses):
            for literal in clause:
                found[abs(literal)].append(clause)
        return found


class _Subjects:
    """Clauses that share auxiliary variables have one subject, which is worked out once."""

    def __init__(self, evidence: Evidence, locate: Locate, size: int) -> None:
        self.evidence, self.locate, self.size = evidence, locate, size
        self.known: dict[int, set[Place]] = {}  # by auxiliary variable

    def of(self, clause: Clause) -> set[Place]:
        """The places that a clause speaks of; none if they are too many."""
        self.evidence.deadline.check()
        known, size = self.known, self.size
        places, pending, most = set[Place](), [clause], len(known) + _MOST_AUXILIARY
        while pending:
            for variable in map(abs, pending.pop()):
                if place := self.locate(variable):
                    places.add(place)
                elif variable not in known:
                    known[variable] = places
                    pending += self.evidence.occurrences[variable]
                elif known[variable] is not places:
                    places.clear()
                    return known[variable]
            if len(places) > size or len(known) > most or len(pending) > size**3:
                places.clear()
                break
        return places


def _direct_subjects(reading: Reading, evidence: Evidence) -> _Subjects:
    size = reading.board.size
    places = dict(zip(reading.variables, product(range(size), repeat=3), strict=True))
    return _Subjects(evidence, places.get, size)


def _fixed(places: set[Place]) -> list[int]:
    """The parts that the places have in common."""
    return [axis for axis, parts in enumerate(zip(*places, strict=True)) if len(set(parts)) == 1]


class Fit(NamedTuple):
    """`explained` is the share of the evidence that speaks of one cell, or one digit in a house.
    `coverage` is the share of the reading's variables that occur."""

    reading: Reading
    explained: float
    coverage: float
    score: float

    def is_sure(self, evidence: Evidence, families: dict[str, Family], has_variants: bool) -> bool:
        # A variant's own clauses keep `explained` low, so there a family that is nearly whole tells.
        share = CLEAN if has_variants else 1
        kinds = {name.split("-")[0] for name, f in families.items() if f.stated >= share * f.total}
        if self.explained >= CLEAN or kinds >= {"cell", "row", "column"}:
            return True
        # A right formula with its cells in a strange order looks like a wrong one, but is regular.
        if self._is_regular(evidence, has_variants):
            return False
        return min(self.explained, self.coverage) >= MOSTLY or len(kinds) >= 3

    def _is_regular(self, evidence: Evidence, or_more: bool) -> bool:
        """Whether most of its variables are tied to as many others as in a whole Sudoku."""
        board, counts = self.reading.board, Counter[int]()
        subjects = _direct_subjects(self.reading, evidence)
        size, tied = board.size, len(frozenset().union(*groups_by_variable(board)[1]))
        for variable in Random(0).choices(self.reading.variables, k=SAMPLE):
            ties = len(set().union(*map(subjects.of, evidence.occurrences[variable])))
            counts[min(ties, tied) if or_more else ties] += 1
        return max(counts[tied], counts[tied - (size - 1)]) >= 0.8 * SAMPLE  # or none in its cell


def _best(fits: Iterable[Fit]) -> Fit:
    """Of equals, the first stays."""
    return max(fits, key=lambda fit: round(fit.score, 9))


def _boards(told: Told, size: int) -> list[Board]:
    if told.board:
        return [told.board]
    box = default_box(size)
    shapes = dict.fromkeys([box, box[::-1]] if box[0] > 1 else [box])
    return [boxed_board(size, shape) for shape in shapes]


def _givens_met(reading: Reading, evidence: Evidence, told: Told) -> float:
    """The share of the puzzle's givens that are unit clauses."""
    givens = literals_of(told.puzzle.givens) if told.puzzle else ()
    return sum(evidence.units.issuperset(reading.cubes[x - 1]) for x in givens) / (len(givens) or 1)


def _direct_fits(
    reading: Reading, orders: list[Order], evidence: Evidence, told: Told
) -> Iterator[Fit]:
    """For each order and shape of box. A line of places is a cell or a house in any order."""
    size, subjects = reading.board.size, _direct_subjects(reading, evidence)
    lines, planes, in_positive = 0, defaultdict(list), set[int]()
    for clause in evidence.sample:
        places = subjects.of(clause)
        fixed = _fixed(places)
        if len(fixed) == 1:
            planes[fixed[0]].append(places)
        elif fixed:
            lines += 1
            if min(clause) > 0:
                in_positive |= {0, 1, 2}.difference(fixed)
    full_length = evidence.lengths[size] / max(len(evidence.positive), 1)
    coverage = len(evidence.used.intersection(reading.variables)) / size**3
    for order in orders:
        (row, column, digit), turned = order, reading.reordered(order)
        met = _givens_met(turned, evidence, told)
        for board in _boards(told, size):
            boxes = ({board.regions[p[row] * size + p[column]] for p in ps} for ps in planes[digit])
            in_box = sum(len(found) == 1 for found in boxes)
            explained = (lines + in_box) / SAMPLE if evidence.sample else 1
            score = explained + coverage / 4 + full_length / 10 + met / 20
            score += (digit in in_positive) / 200
            yield Fit(replace(turned, board=board), explained, coverage, score)


def _coded_fit(reading: Reading, evidence: Evidence, told: Told) -> Fit:
    """A clause of the rules speaks of one house. Under the right code it denies whole cubes, or
    it speaks of one cell and denies none."""
    board, size, cubes = reading.board, reading.board.size, reading.cubes
    places = {abs(x): (i // size,) for i, cube in enumerate(cubes) for x in cube}
    houses = [{(board.index(cell),) for cell in unit.cells} for unit in units(board)]
    denials = {frozenset(-x for x in cube) for cube in cubes}
    subjects, in_house, in_code = _Subjects(evidence, places.get, size), 0, 0
    for clause in evidence.sample:
        cells = subjects.of(clause)
        in_house += bool(cells) and any(map(cells.issubset, houses))
        parts = [frozenset(x for x in clause if places.get(abs(x)) == cell) for cell in cells]
        if len(cells) == 1:
            start = min(cells)[0] * size
            in_code += not any(parts[0] <= {-x for x in cube} for cube in cubes[start:][:size])
        elif cells:
            in_code += denials.issuperset(parts)
    common = len(evidence.used & places.keys())
    overlap = common / max(len(evidence.used | places.keys()), 1)
    score = (in_house + in_code) / SAMPLE + overlap / 4 + _givens_met(reading, evidence, told) / 20
    return Fit(reading, in_house / SAMPLE, common / max(len(places), 1), score)


def _stated_fits(reading: Reading, evidence: Evidence, told: Told) -> Iterator[Fit]:
    """Givens may show that rows and columns are exchanged."""
    for each in [reading, reading.exchanged()] if told.puzzle and told.puzzle.clues else [reading]:
        if reading.is_direct:
            yield from _direct_fits(each, [(0, 1, 2)], evidence, told)
        else:
            for board in _boards(told, reading.board.size):
                yield _coded_fit(replace(each, board=board), evidence, told)


def _best_stated(evidence: Evidence, told: Told, sizes: list[int]) -> Fit:
    fits, faults = list[Fit](), []
    for size in sizes:
        for make in stated_readings(told, size):
            evidence.deadline.check()
            try:
                fits += _stated_fits(make(), evidence, told)
            except OptionError as fault:
                faults.append(fault)
            if not told.literals and any(fit.explained == fit.coverage == 1 for fit in fits):
                break
        if any(fit.explained >= MOSTLY and fit.coverage >= CLEAN for fit in fits):
            break
    if not fits:
        raise faults[0]
    best = _best(fits)
    # A formula that is faulty on the likeliest board may still be sound on a smaller one.
    is_elsewhere = best.reading.is_direct and best.reading.board.size != sizes[0]
    if faults and is_elsewhere and best.explained < MOSTLY:
        raise faults[0]
    return best


class _Lattice(NamedTuple):
    """Numbers `first + i*large + j*middle + k*small`, whatever i, j and k stand for."""

    size: int
    large: int
    middle: int
    small: int
    first: int

    def locate(self, variable: int) -> Place | None:
        i, rest = divmod(variable - self.first, self.large)
        j, rest = divmod(rest, self.middle)
        k, rest = divmod(rest, self.small)
        if rest or i < 0 or max(i, j, k) >= self.size:
            return None
        return i, j, k

    def may_beat(self, best: Fit, evidence: Evidence, told: Told) -> bool:
        """At a glance."""
        least = 0 if told.puzzle and told.puzzle.rules else 0.3  # a variant adds stray clauses
        subjects = _Subjects(evidence, self.locate, self.size)
        in_plane = sum(bool(_fixed(subjects.of(clause))) for clause in evidence.sample[:_GLANCE])
        return not evidence.sample or in_plane > _GLANCE * max(best.explained - 0.25, least)

    def fit(self, evidence: Evidence, told: Told) -> Fit:
        numbers = Affine(self.large, self.middle, self.small, self.first).table(self.size)
        reading = Reading(boxed_board(self.size), [(x,) for x in numbers])
        return _best(_direct_fits(reading, _ORDERS, evidence, told))


def _lattices(evidence: Evidence, sizes: list[int]) -> Iterator[_Lattice]:
    steps, anchors = evidence.steps(), evidence.anchors or [1]
    few = anchors[:: len(anchors) // 23 + 1]
    for size in sizes:
        bases = [base for base in (size, 10, size + 1, 100) if base >= size]
        triples = [(1, base, base * rows) for base in bases for rows in (base, size)]
        triples += [(a, b, b * size) for a, b in combinations(steps, 2)]
        triples += [(a, a * size, b) for a, b in combinations(steps, 2)]
        triples += [(a, a * size, a * size * size) for a in steps[:1]]
        triples += combinations(steps, 3)
        for small, middle, large in dict.fromkeys(triples):
            if middle < small * size or large <= (middle + small) * (size - 1):
                continue
            total = small + middle + large
            ends = anchors[0], min(evidence.used, default=1), anchors[-1] - total * (size - 1)
            for first in dict.fromkeys([1, total, *ends, total - small, 0]):
                lattice = _Lattice(size, large, middle, small, first)
                if first >= 0 and 2 * sum(map(bool, map(lattice.locate, few))) >= len(few):
                    yield lattice


def _best_lattice(evidence: Evidence, told: Told, sizes: list[int]) -> Fit:
    lattices = _lattices(evidence, sizes)
    winner = next(lattices, None)
    if winner is None:
        raise NoFit(NO_FIT)
    best = winner.fit(evidence, told)

    def enter(lattice: _Lattice) -> None:
        nonlocal best, winner
        if lattice.may_beat(best, evidence, told):
            fit = lattice.fit(evidence, told)
            if _best([best, fit]) is fit:
                best, winner = fit, lattice

    for lattice in lattices:
        has_auxiliary = len(evidence.used) != winner.size**3
        if best.coverage == 1 and best.explained >= (1 if has_auxiliary else MOSTLY):
            return best
        enter(lattice)
    if max(best.explained, best.coverage) < 1:
        # If the givens have removed the first variables, the lowest one left is further on.
        for j, k in product(range(winner.size), repeat=2):
            first = evidence.anchors[0] - j * winner.middle - k * winner.small
            if first > 0:
                enter(winner._replace(first=first))
    return best


def _sizes(evidence: Evidence, told: Told) -> list[int]:
    """The likeliest first."""
    count = len(evidence.used)
    if told.size:
        return [told.size]
    if told.literals:
        return [n for n in USUAL_SIZES if n <= 9 or n * n <= count]
    lengths = [length for length, _ in evidence.lengths.most_common(1)]
    usual = [n for n in USUAL_SIZES if n <= 9 or n**3 <= 50 * count]
    return [n for n in dict.fromkeys([*lengths, *usual, round(count ** (1 / 3))]) if n in SIZES]


def best_fit(evidence: Evidence, told: Told) -> Fit:
    """The likeliest reading that agrees with all that is known. It may still be a poor one."""
    search = _best_stated if told.numbering or told.literals else _best_lattice
    best = search(evidence, told, _sizes(evidence, told))
    if 0 not in best.reading.variables:
        return best
    if best.explained < CLEAN:
        raise NoFit(NO_FIT)
    raise InputError(
        f"no numbering fits, so there is no verdict: the clauses follow "
        f"{best.reading.numbering}, but 0 ends a clause, and variables count from 1"
    )
