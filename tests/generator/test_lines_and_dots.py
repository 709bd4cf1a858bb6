from itertools import pairwise

import pytest

import satdoku
from satdoku import rules
from tests.support import run_json

ALL = "arrow,kropki,whispers,renban"
FAMILIES = {"white dot": "kropki", "black dot": "kropki", "cage": "killer"}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("names", "options"),
    [
        *((name, {"size": 6}) for name in ALL.split(",")),
        (ALL, {}),
        ("killer,thermometer,arrow", {"size": 6}),
        ("kropki,renban", {"size": 6, "jigsaw": True}),
        ("arrow,diagonal", {"size": 6, "symmetry": "rotate180"}),
        ("kropki,non-consecutive", {"size": 6}),
        ("whispers", {"size": 6, "givens": 8}),
        ("arrow,kropki", {"size": 6, "difficulty": "easy"}),
        slow("renban", {"difficulty": "medium"}),
        slow("arrow", {"difficulty": "easy", "givens": 24}),
        slow("whispers", {"size": 12}),
    ],
    ids=str,
)
def test_each_kind_is_there_and_each_clue_is_needed(names, options):
    puzzle = satdoku.generate(rules=names, seed=1, **options)
    found = satdoku.diagnose(puzzle)
    assert found.status == "unique"
    assert not [
        rule
        for rule in found.redundant_rules
        if rule.family.replace(" ", "-") not in ("diagonal", "non-consecutive")
    ]
    kinds = {FAMILIES.get(rule.family, rule.family.replace(" ", "-")) for rule in puzzle.rules}
    assert kinds == set(names.split(","))
    if "givens" in options:
        assert len(puzzle.clues) == options["givens"]
    if "difficulty" in options:
        assert satdoku.rate(puzzle) == options["difficulty"]
    if options.keys() <= {"size", "jigsaw"} and puzzle.size <= 9:
        assert not found.redundant


@pytest.mark.parametrize("seed", range(8))
def test_lines_do_not_jump_double_back_or_cross(seed):
    puzzle = satdoku.generate(rules=f"{ALL},thermo", seed=seed, holes=1)  # no clue is dropped
    cells, middles = [], []
    for rule in puzzle.rules:
        path = rule.scope(puzzle.board)
        steps = [(b.row - a.row, b.column - a.column) for a, b in pairwise(path)]
        assert all(max(map(abs, step)) == 1 for step in steps)
        assert all(a * c + b * d >= 0 for (a, b), (c, d) in pairwise(steps))
        middles += [(a.row + b.row, a.column + b.column) for a, b in pairwise(path)]
        if not isinstance(rule, rules.WhiteDot | rules.BlackDot):
            assert len(path) >= 3
            cells += path
    assert len(set(cells)) == len(cells) > 30 and len(set(middles)) == len(middles)


def test_a_seed_gives_one_puzzle_whatever_the_names():
    _, (answer,) = run_json("generate", "--size", 6, "--rules", "arrows,Kropki", "--seed", 3)
    puzzle = satdoku.generate(6, rules=["kropki", "arrow"], seed=3)
    assert answer["minimal"] and len(answer["definition"]["rules"]) == len(puzzle.rules)
    assert answer["solution"] == list(satdoku.solve(puzzle).digits)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rules": "arrow", "givens": 80}, "no puzzle with 80 givens needs arrow"),
        ({"rules": "whispers,renban", "givens": 0}, "need a given"),
        ({"rules": "anti"}, "unknown variant 'anti'; choose from killer"),
    ],
    ids=str,
)
def test_what_cannot_be_made_is_refused(options, cause):
    with pytest.raises(satdoku.OptionError, match=cause):
        satdoku.generate(timeout=2, **options)


@pytest.mark.parametrize("seed", range(6))
def test_a_dot_that_is_asked_for_is_there_once(seed):
    dot = rules.WhiteDot("r1c1 r1c2")
    assert satdoku.generate(4, rules=[dot, "kropki"], seed=seed).rules.count(dot) == 1


def test_time_limit():
    with pytest.raises(satdoku.OutOfTime):
        satdoku.generate(16, rules=ALL, seed=1, timeout=0.3)
