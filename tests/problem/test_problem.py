import gc
import pickle

import pytest

import satdoku
from satdoku import Board, Puzzle, rules
from satdoku.problem.lowering import problem_of
from satdoku.problem.problem import Distinct, Partners, Paths, Total
from tests.support import BOARD_4X4, ROOT

RULES = [rules.Cage("r1c1 r1c2 r1c3", 6), rules.Renban("r2c1 r2c2"), rules.WhiteDot("r3c1 r3c2")]


def test_a_problem_is_plain_data():
    problem = problem_of(Puzzle(BOARD_4X4, RULES, {"r4c4": 2}), implied=True)
    satdoku.solve(Puzzle(BOARD_4X4, RULES), "backtrack")  # which keeps tables with the problem
    assert pickle.loads(pickle.dumps(problem)) == problem != problem.with_domains(problem.ranges)
    assert {type(c) for c in problem.constraints} == {Distinct, Partners, Total, Paths}
    assert problem.domains[-2:] == (0b11110, 0b100)


def test_each_constraint_names_its_rule_and_what_it_needs():
    constraints = problem_of(Puzzle(BOARD_4X4, RULES)).constraints
    assert [c.needs for c in constraints[11:13]] == [0b11110, 0]
    assert [c.rule for c in constraints[12:]] == [RULES[0], RULES[0], RULES[1], RULES[1], RULES[2]]
    assert constraints[-1].supports == (0, 0b100, 0b1010, 0b10100, 0b1000)


@pytest.mark.parametrize("ask", [*satdoku.BACKENDS, satdoku.explain, satdoku.diagnose])
def test_the_clock_is_read_while_rules_are_lowered(ask, monkeypatch):
    """On a clock that ticks once for each table, a limit of ten ticks stops at the tenth."""
    puzzle = satdoku.load(ROOT / "tests/data/faults/indexer-36.json")
    tables, table = [], satdoku.Table.__init__
    monkeypatch.setattr(satdoku.Table, "__init__", lambda *a: tables.append(table(*a)))
    monkeypatch.setattr("satdoku.deadline.monotonic", lambda: len(tables))
    found = (
        ask(puzzle, timeout=10) if callable(ask) else satdoku.check_unique(puzzle, ask, timeout=10)
    )
    assert (found.status, len(tables)) == ("unknown", 10)


def test_the_garbage_collector_is_left_alone():
    seen = []

    def encoding(builder):
        seen.append(gc.isenabled())
        satdoku.ENCODINGS["minimal"](builder)

    satdoku.to_cnf(Board(4), encoding)
    assert seen == [True]
