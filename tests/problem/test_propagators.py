"""One contract for every propagator, in Python or compiled, against brute force.

It keeps each value that a solution has, refuses a full assignment that is no solution, and is as
strong as it claims. Constraints are made and judged here without the product's help.
"""

from functools import cache, partial
from itertools import combinations, product
from random import Random

import pytest

from satdoku import Board, Cell, Puzzle
from satdoku.deadline import NEVER
from satdoku.model.cell import digits_of, mask_of
from satdoku.problem import implied
from satdoku.problem.implied import IMPLIED as RULE
from satdoku.problem.narrowing import narrowed
from satdoku.problem.network import Network, VisibleNetwork
from satdoku.problem.problem import Choice, Distinct, Partners, Paths, Piece, Problem, Total
from satdoku.problem.propagators import propagator, rough_sum
from satdoku.solvers.backtrack import search
from satdoku.solvers.backtrack.compiled import search_array
from satdoku.solvers.compiled import engine
from satdoku.solvers.compiled.search import new_engine
from satdoku.solvers.loop import solve_and_block

CASES = 150  # of each kind


def is_connected(places, neighbours):
    reached = set(sorted(places)[:1])
    for _ in places:
        reached |= {near for place in reached for near in neighbours[place] if near in places}
    return reached == set(places)


def holds(c, values):
    own = [values[variable] for variable in c.variables]
    match c:
        case Distinct():
            return len(set(own)) == len(own)
        case Partners():
            return bool(c.supports[own[0]] >> own[1] & 1)
        case Total():
            terms = [c.counted >> value & 1 for value in own] if c.counted else own
            return c.low <= sum(w * t for w, t in zip(c.weights, terms, strict=True)) <= c.high
        case Paths():
            nodes = {0}
            for edges, value in zip(c.graph, own, strict=True):
                nodes = {b for a, b, mask in edges if a in nodes and mask >> value & 1}
            return bool(nodes)
        case Piece():
            return is_connected([i for i, v in enumerate(own) if c.members >> v & 1], c.neighbours)
    return any(all(holds(part, values) for part in branch) for branch in c.branches)


def supported(problem):
    """For each variable the mask of the values that solutions have; None if there are none."""
    rows = product(*map(digits_of, problem.domains))
    found = [row for row in rows if all(holds(c, row) for c in problem.constraints)]
    return [mask_of(column) for column in zip(*found, strict=True)] or None


def rectangle(height, width):
    cells = tuple(Cell(row, column) for row in range(height) for column in range(width))
    near = tuple(tuple(cells.index(n) for n in cell.around() if n in cells) for cell in cells)
    return cells, near


def problem_with(constraints, domains, values, cells=None):
    count = len(domains)
    cells = cells or rectangle(1, count)[0]
    return Problem(cells, (values,) * count, tuple(domains), tuple(constraints), count, count)


# Each kind gives constraints on four variables with the values 0 to 4, or on a piece's nine cells.


def some(random, least):
    return tuple(random.sample(range(4), random.randint(least, 4)))


def distinct(random):
    return [Distinct(some(random, 2), RULE, 0)]


def house(random):
    return [Distinct((0, 1, 2, 3), RULE, 0b11110)]


def pair(random):
    return [Partners(some(random, 2)[:2], RULE, tuple(random.getrandbits(5) for _ in range(5)))]


def one_variable(random):
    return [Partners((0, 0), RULE, tuple(random.getrandbits(1) << value for value in range(5)))]


def linear(random, weights=(1, 1, 2, -1, -3), slack=(0, 0, 2)):
    own = some(random, 1)
    factors = tuple(random.choice(weights) for _ in own)
    low = sum(weight * random.randrange(5) for weight in factors)
    return [Total(own, RULE, factors, low, low + random.choice(slack))]


def wide_sum(random):
    return linear(random, (1, 70, -100), (0, 50))


def cage(random):
    own = some(random, 2)
    total = sum(random.sample(range(5), len(own)))
    return [Distinct(own, RULE, 0), Total(own, RULE, (1,) * len(own), total, total, distinct=True)]


def arrow(random):
    return [Distinct((0, 1, 2), RULE, 0), Total((0, 1, 2, 3), RULE, (1, 1, 1, -1), 2, 2)]


def count(random, weights=(1,)):
    own, low = some(random, 1), random.randint(0, 3)
    factors = tuple(random.choice(weights) for _ in own)
    return [
        Total(own, RULE, factors, low, low + random.randint(0, 1), counted=random.randint(1, 30))
    ]


def weighted_count(random):
    return count(random, (1, 2))


def paths(random):
    own = some(random, 1)
    nodes = [[0], *[[0, 1]] * (len(own) - 1), [0]]
    layers = (product(nodes[i], nodes[i + 1]) for i in range(len(own)))
    masks = iter(lambda: random.getrandbits(5) & random.getrandbits(5) or 1, None)
    return [Paths(own, RULE, tuple(tuple((*edge, next(masks)) for edge in e) for e in layers))]


def choice(random, kinds=(pair, linear, paths), most_parts=1):
    branches = tuple(
        tuple(c for _ in range(random.randint(1, most_parts)) for c in random.choice(kinds)(random))
        for _ in range(random.randint(1, 3))
    )
    return [Choice((0, 1, 2, 3), RULE, branches)]


def nested_choice(random):
    return choice(random, (distinct, cage, count, one_variable, choice), 2)


def mixture(random):
    kinds = random.choices((distinct, distinct, pair, linear, cage, count, paths, choice), k=3)
    return [c for kind in kinds for c in kind(random)]


def piece(random):
    return [Piece(tuple(range(9)), RULE, 0b10, rectangle(3, 3)[1], 0, 9)]


def small_piece(random):
    least, most = sorted(random.choices(range(1, 6), k=2))
    size = Total(tuple(range(9)), RULE, (1,) * 9, least, most, counted=0b10)
    return [piece(random)[0]._replace(least=least, most=most), size]


SUMS = linear, wide_sum, cage, arrow, count, weighted_count
SIMPLE = distinct, house, pair, one_variable, paths, *SUMS
KINDS = *SIMPLE, choice, nested_choice, mixture, piece, small_piece


@cache
def cases(kind, is_full=False):
    """Problems, each with what brute force leaves of its domains."""
    random, found = Random(kind.__name__), []
    values = {house: 0b11110, piece: 0b11, small_piece: 0b11}.get(kind, 0b11111)
    options = digits_of(values)
    for _ in range(CASES):
        sizes = [random.randint(1, len(options)) for _ in range(9 if values == 0b11 else 4)]
        domains = [mask_of(random.sample(options, 1 if is_full else size)) for size in sizes]
        problem = problem_with(kind(random), domains, values)
        found.append((problem, supported(problem)))
    return found


# Each way to propagate gives the domains that it leaves, or None if it finds a clash.


def one_pass(problem, is_rough=False):
    domains = list(problem.domains)
    for c in problem.constraints:
        narrow = propagator(c, problem.ranges, NEVER)
        if is_rough and isinstance(c, Total):
            narrow = partial(rough_sum, c)
        masks = tuple(domains[v] for v in c.variables)
        for v, mask in zip(c.variables, narrow(masks), strict=True):
            domains[v] &= mask
        if not all(domains):
            return None
    return domains


def rough(problem):
    return one_pass(problem, is_rough=True)


def on_network(run, problem):
    domains = list(problem.domains)
    return domains if run(domains, range(len(domains))) is None else None


def forward_check(problem):
    return on_network(Network(problem).forward_check, problem)


def ac3(problem):
    return on_network(Network(problem).ac3, problem)


def fixed_point(problem):
    return on_network(partial(Network(problem).fixed_point.reach, deadline=NEVER), problem)


def compiled(problem):
    e = new_engine(problem)
    is_alive = engine.propagate(e, engine.EVERYTHING)
    return e.domains[: len(problem.names)].tolist() if is_alive else None


WAYS = one_pass, rough, forward_check, ac3, fixed_point, compiled
each_way = pytest.mark.parametrize("way", WAYS)
each_kind = pytest.mark.parametrize("kind", KINDS)


def keeps(left, needed):
    return left and all(not mask & ~own for own, mask in zip(left, needed, strict=True))


@each_way
@each_kind
def test_no_value_of_a_solution_is_removed(way, kind):
    for problem, needed in cases(kind):
        assert not needed or keeps(way(problem), needed), problem


@each_way
@each_kind
def test_a_full_assignment_passes_only_if_it_is_a_solution(way, kind):
    for problem, needed in cases(kind, is_full=True):
        assert way(problem) == needed, problem
    assert {bool(needed) for _, needed in cases(kind, is_full=True)} == {True, False}


@pytest.mark.parametrize(
    "way, kind",
    [
        *product([one_pass, compiled], [pair, one_variable, linear, count, paths, choice]),
        *product([one_pass], [wide_sum, cage, weighted_count]),
        (rough, count),
    ],
)
def test_these_leave_only_values_of_solutions(way, kind):
    for problem, needed in cases(kind):
        assert way(problem) == needed, problem


@each_kind
def test_the_quick_loop_ends_where_ac3_does(kind):
    for problem, _ in cases(kind):
        assert fixed_point(problem) == ac3(problem), problem


@pytest.mark.parametrize("way", [one_pass, forward_check, compiled])
def test_a_placed_value_leaves_its_group(way):
    for problem, _ in cases(distinct):
        left, (group,) = way(problem), problem.constraints
        for a, b in product(group.variables, repeat=2):
            assert not left or a == b or not problem.is_given(a) or not left[b] & left[a], problem


@pytest.mark.parametrize("way", [one_pass, compiled])
def test_a_house_puts_a_value_in_its_only_place(way):
    assert way(problem_with(house(None), [0b11110, *[0b11100] * 3], 0b11110))[0] == 0b10
    assert way(problem_with(house(None), [0b11100] * 4, 0b11110)) is None


def test_compiled_a_value_that_must_occur_leaves_whoever_sees_all_its_places():
    groups = [*house(None), Distinct((0, 1, 4), RULE, 0)]
    domains = [0b11110, 0b11110, 0b11100, 0b11100, 0b11110]
    assert compiled(problem_with(groups, domains, 0b11110))[4] == 0b11100


@pytest.mark.parametrize("way, kind", [(rough, linear), (rough, wide_sum), (compiled, wide_sum)])
def test_a_value_goes_if_the_bounds_of_the_others_cannot_make_up_the_sum(way, kind):
    for problem, _ in cases(kind):
        left, (c,) = way(problem), problem.constraints
        weights = dict(zip(c.variables, c.weights, strict=True))
        terms = {v: [w * d for d in digits_of(problem.domains[v])] for v, w in weights.items()}
        for v in c.variables if left else ():
            least, most = (sum(end(terms[u]) for u in terms if u != v) for end in (min, max))
            assert all(c.low - most <= weights[v] * d <= c.high - least for d in digits_of(left[v]))


@pytest.mark.parametrize("way", [rough, compiled])
def test_a_cage_keeps_only_the_digits_of_its_combinations(way):
    for problem, _ in cases(cage):
        left, (_, c) = way(problem), problem.constraints
        sets = [s for s in combinations(range(5), len(c.variables)) if sum(s) == c.low]
        used = mask_of(digit for digits in sets for digit in digits)
        assert not left or not any(left[v] & ~used for v in c.variables), problem


def test_a_piece_stays_within_reach_of_a_member_and_compiled_it_keeps_its_links():
    for problem, needed in cases(piece):
        if 0b10 in problem.domains:
            assert compiled(problem) == needed, problem
            members = [[mask & 0b10 for mask in left or ()] for left in (one_pass(problem), needed)]
            assert members[0] == members[1], problem


@pytest.mark.parametrize("way", [one_pass, compiled])
def test_a_small_piece_reaches_no_further_than_its_size(way):
    small = piece(None)[0]._replace(most=2)
    left = way(problem_with([small], [0b10, *[0b11] * 8], 0b11))
    assert [place for place, mask in enumerate(left) if mask & 0b10] == [0, 1, 3]


@each_kind
def test_narrowing_before_encoding_keeps_the_solutions(kind):
    for problem, needed in cases(kind)[:50]:
        assert supported(narrowed(problem, NEVER)) == needed, problem


def test_a_rule_with_a_hidden_variable_narrows_its_cells_as_ac3_would():
    for problem, _ in cases(mixture):
        whole = problem.with_domains(problem.domains[:3])
        parts = [c for c in whole.constraints if 3 in c.variables]
        if not any(min(c.variables) < 3 for c in parts):
            continue
        hiding = Problem(whole.names, whole.ranges, whole.domains, tuple(parts), 3, 3)
        left = on_network(VisibleNetwork(hiding).ac3, hiding)
        expected = ac3(hiding)
        assert (left and left[:3]) == (expected and expected[:3]), hiding


@pytest.mark.parametrize("height, width, values", [(3, 4, 2), (2, 4, 3), (1, 5, 2)])
def test_two_pieces_are_kept_from_crossing_and_from_nothing_else(
    monkeypatch, height, width, values
):
    monkeypatch.setattr(implied, "SMALL_PIECE", 0)
    cells, near = rectangle(height, width)
    places, every = tuple(range(len(cells))), (1 << values) - 1
    pieces = [Piece(places, RULE, members, near, 0, len(cells)) for members in (0b01, 0b10)]
    problem = problem_with(pieces, [every] * len(cells), every, cells)
    added = list(implied.crossings(problem, NEVER))
    rings = [(p, p + 1, p + 1 + width, p + width) for p in places[:-width] if (p + 1) % width]
    if height > 1:
        top, right = places[:width], places[2 * width - 1 :: width]
        rings.append((*top, *right, *places[-2 : -width - 1 : -1], *places[::width][-2:0:-1]))
    for row in product(range(values), repeat=len(cells)):
        around = ([row[place] for place in ring if row[place] < 2] for ring in rings)
        takes_turns = any(sum(seen[i - 1] != v for i, v in enumerate(seen)) > 2 for seen in around)
        assert all(holds(c, row) for c in added) != takes_turns, row
        assert not (takes_turns and all(holds(c, row) for c in pieces)), row


@each_kind
def test_the_bitboard_finds_each_solution_once(monkeypatch, kind):
    for problem, _ in cases(kind)[:15]:
        monkeypatch.setattr(search, "problem_of", lambda *_, own=problem, **__: own)
        puzzle = Puzzle(Board((1, problem.cells), values=range(5), grids=()))
        found = [tuple(grid.values) for grid in solve_and_block(search.FastSearch(puzzle, NEVER))]
        rows = product(*map(digits_of, problem.domains))
        expected = [row for row in rows if all(holds(c, row) for c in problem.constraints)]
        assert sorted(found) == expected, problem


def completions(digits):
    """Every way to fill a classic 9x9, by trying each digit in the first blank."""
    if 0 not in digits:
        return [digits]
    blank = digits.index(0)
    taken = {digits[cell] for cell in peers(blank)}
    filled = ([*digits[:blank], d, *digits[blank + 1 :]] for d in range(1, 10) if d not in taken)
    return [grid for more in filled for grid in completions(more)]


@cache
def peers(cell):
    def houses(c):
        return {("row", c // 9), ("column", c % 9), ("box", c // 27, c % 9 // 3)}

    return [other for other in range(81) if houses(cell) & houses(other)]


def test_the_lanes_find_each_solution_once():
    random, puzzles = Random(0), []
    grid = [(3 * row + row // 3 + column) % 9 + 1 for row in range(9) for column in range(9)]
    for _ in range(70):  # so that each lane is used again
        digits = [digit if random.random() < 0.55 else 0 for digit in grid]
        blank = digits.index(0)
        taken = {digits[cell] for cell in peers(blank)}
        digits[blank] = random.choice(sorted(set(range(1, 10)) - taken))
        puzzles.append(digits)
    found = search_array(puzzles, limit=500, keep=500)
    for digits, number, grids in zip(puzzles, found.counts, found.grids, strict=True):
        assert sorted(grids[:number].tolist()) == completions(digits), digits
    assert {0, 1, 2} <= set(found.counts)
