import shlex
import sys
from collections import Counter
from itertools import islice

import pytest

import satdoku
from satdoku.encodings.cnf.presets import Direct
from satdoku.harness.random_cases import SETTINGS
from satdoku.solvers.sat.backend import SatSearch
from tests.support import SATDOKU, WIKI, example, run, run_json

CASES = list(satdoku.random_cases(9, seed=1, size=4))
NO_BOXES = satdoku.Sat(encoding=Direct(["cell-alo", "cell-amo", "row-amo", "column-amo"]))


class BlocksTooMuch(satdoku.Backend):
    def open(self, puzzle, deadline):
        search = satdoku.Sat(reduce=False).open(puzzle, deadline)
        search.block = lambda grid: search.engine.add(search.formula.blocking_clause(grid)[:4])
        return search


class NeverBlocks(satdoku.Backend):
    def open(self, puzzle, deadline):
        search = satdoku.Sat().open(puzzle, deadline)
        search.block = lambda grid: None
        return search


def loses_the_third(puzzle):
    yield from (grid for i, grid in enumerate(satdoku.solutions(puzzle)) if i != 2)


def test_random_cases_are_of_every_kind_and_repeatable():
    cases = list(satdoku.random_cases(21, seed=3, variants=False))
    report = satdoku.crosscheck(cases)
    assert report.status == "agree"
    assert [case.verdicts["sat"] for case in report.cases] == ["unique", "multiple", "none"] * 7
    assert all(satdoku.check(puzzle).status == "incomplete" for puzzle in cases)
    assert len({puzzle.size for puzzle in cases}) == 6
    assert (
        cases[:4]
        == list(satdoku.random_cases(4, seed=3, variants=False))
        != list(satdoku.random_cases(4))
    )


def test_random_cases_come_on_every_kind_of_board():
    cases = list(satdoku.random_cases(26, seed=1, variants=True))[1::2]
    report = satdoku.crosscheck(cases, limit=4)
    assert report.status == "agree"
    verdicts = [case.verdicts["sat"] for case in report.cases]
    assert verdicts == (["unique", "multiple", "none"] * 9)[1:26:2]
    boards, families = [p.board for p in cases], {r.family for p in cases for r in p.rules}
    assert {"yin yang", "chaos construction", "either", "connected values"} <= families
    for puzzle, setting in zip(cases, SETTINGS, strict=True):
        assert set(setting.kinds) <= set(map(type, puzzle.rules))
    assert any(b.height != b.width for b in boards) and any(0 in b.digits for b in boards)
    assert any(len(b.grids) > 1 for b in boards) and any(not b.boxes for b in boards)
    assert any(b.holes and len(b.grids) == 1 for b in boards)
    assert any(not layer.from_rule for b in boards for layer in b.layers)
    assert any(cell.layer for puzzle in cases for cell in puzzle.clues)
    assert list(satdoku.random_cases(6, seed=1))[5].board.layers


@pytest.mark.parametrize(
    "planted, words",
    [
        (NO_BOXES, "box"),
        (BlocksTooMuch(), "missed"),
        (NeverBlocks(), "twice"),
        (loses_the_third, "missed"),
        (lambda puzzle: None, "found none"),
        (lambda puzzle: 1 / 0, "ZeroDivisionError"),
        (lambda puzzle: [1, 2, 3], "not a grid"),
    ],
)
def test_planted_faults_are_caught_and_shrunk(planted, words):
    options = dict(backends=["backtrack"], solvers={"planted": planted}, limit=100)
    report = satdoku.crosscheck([*CASES, satdoku.parse("12..34..........")], **options)
    assert report.status == "disagree"
    case = report.disagreements[0]
    assert list(case.faults) == ["planted"] and words in case.faults["planted"]
    smallest = case.smallest.puzzle
    assert smallest.clues.items() <= case.puzzle.clues.items()
    assert satdoku.crosscheck(smallest, **options).status == "disagree"
    assert all(satdoku.crosscheck(smallest.without(cell), **options) for cell in smallest.clues)


def test_right_solvers_of_ones_own_agree():
    solvers = {
        "one": lambda puzzle: (grid := satdoku.solve(puzzle)) and grid.tolist(),
        "all": satdoku.solutions,
    }
    report = satdoku.crosscheck(CASES, solvers=solvers)
    assert report.status == "agree"
    assert Counter(case.verdicts["one"] for case in report.cases) == {"solved": 6, "none": 3}


@pytest.mark.parametrize("backend", [NO_BOXES, NeverBlocks()])
def test_a_wrong_grid_never_reaches_the_caller(backend):
    with pytest.raises(satdoku.SolverError):
        list(islice(satdoku.solutions(satdoku.parse("." * 16), backend), 300))


def test_a_fault_in_the_builtin_blocking_clause_is_caught(monkeypatch):
    monkeypatch.setattr(SatSearch, "block", lambda self, grid: self.engine.add([]))
    report = satdoku.crosscheck(example("ambiguous"), [satdoku.Sat(reduce=True), "cpsat"])
    assert list(report.disagreements[0].faults) == ["sat"]


def test_an_external_command_and_its_replay():
    right = shlex.join([*SATDOKU, "solve", "-"])
    assert run("crosscheck", CASES[0], CASES[2], "--external", right).exit_code == 0
    wrong = shlex.join([sys.executable, "-c", "print('none')"])
    status, (answer,) = run_json("crosscheck", CASES[0], "--external", wrong)
    assert (status, answer["status"], answer["smallest"]) == (1, "disagree", [0] * 16)
    replayed = run(*shlex.split(answer["replay"])[1:])
    assert replayed.exit_code == 1 and "replay: satdoku crosscheck" in replayed.stdout


def test_a_command_that_hangs_runs_out_of_time():
    sleeper = shlex.join([sys.executable, "-c", "import time; time.sleep(600)"])
    report = satdoku.crosscheck(satdoku.parse(WIKI), ["sat"], solvers={"s": sleeper}, timeout=0.5)
    assert (report.status, report.cases[0].verdicts["s"]) == ("unknown", "unknown")


@pytest.mark.parametrize("variants", ["--variants", "--no-variants"])
def test_making_a_random_case_keeps_the_time_limit(variants):
    status, answers = run_json("crosscheck", "--random=2", "--size=36", "--timeout=0", variants)
    assert status == 3 and [answer["status"] for answer in answers] == ["unknown"] * 2
    assert all("being made" in answer["notes"][0] for answer in answers)
