"""Natural slips in calls: what is clear is accepted, and the rest is a `SatdokuError`."""

from pathlib import Path

import pytest
from pypdf import PdfReader

import satdoku
from satdoku.deadline import NEVER
from satdoku.generator.digging import Site, dig, dig_within
from satdoku.generator.recipe import Recipe
from satdoku.rules import AntiKing, Diagonal
from tests.support import PUZZLES

TEXT = "1.3...2..1.3.3.."
PUZZLE = satdoku.parse(TEXT)
FORMS = [TEXT, PUZZLE.givens, PUZZLE.givens.tolist(), list(PUZZLE.givens.digits)]
ASKERS = {
    **{n: getattr(satdoku, n) for n in "solve check_unique count rate encode goal_check".split()},
    **{n: getattr(satdoku, n) for n in "relax solve_many check_unique_many show".split()},
    "solutions": lambda p: list(satdoku.solutions(p)),
    "explain": lambda p: satdoku.explain(p).steps,
    "hint": lambda p: satdoku.hint(p).steps,
    "trace": lambda p: list(map(str, satdoku.trace(p))),
    "to_cnf": lambda p: satdoku.to_cnf(p).clauses,
    "to_ilp": lambda p: satdoku.to_ilp(p).rows,
    "to_cpsat": lambda p: str(satdoku.to_cpsat(p).model.proto),
    "forward_check": lambda p: satdoku.forward_check(p).removals,
    "arc_consistency": lambda p: satdoku.arc_consistency(p).removals,
    "compare": lambda p: satdoku.compare(p, "log", solve=False),
    "crosscheck": lambda p: satdoku.crosscheck(p, satdoku.Sat()).cases[0].puzzle,
}


@pytest.mark.parametrize("ask", ASKERS.values(), ids=ASKERS)
def test_a_puzzle_in_any_form(ask):
    for form in FORMS:
        assert ask(form) == ask(PUZZLE)
    for wrong in None, 7, "no puzzle", [[1, 2], [3]], object():
        with pytest.raises(satdoku.SatdokuError):
            ask(wrong)


def test_a_path_is_read_and_a_name_is_explained():
    assert len(satdoku.solve_many(PUZZLES / "set.txt")) == 10
    assert len(satdoku.solve_many([TEXT] * 16)) == 16
    assert len(satdoku.solve_many([PUZZLE.givens.tolist()] * 4)) == 4
    with pytest.raises(satdoku.InputError, match=r"satdoku\.load"):
        satdoku.solve(str(PUZZLES / "hard.txt"))


@pytest.mark.parametrize(
    "call",
    [
        lambda: satdoku.generate("9"),
        lambda: satdoku.generate(givens="30"),
        lambda: satdoku.generate(symmetry=["mirror"]),
        lambda: satdoku.generate(rules=[AntiKing]),
        lambda: satdoku.generate(9, box="2x3"),
        lambda: satdoku.solve(TEXT, solver=4),
        lambda: satdoku.solve(TEXT, encoding=["log"]),
        lambda: satdoku.solve(TEXT, stats=True),
        lambda: satdoku.trace(TEXT, order=["rows"]),
        lambda: satdoku.explain(TEXT, 1.0),
        lambda: satdoku.to_cnf(TEXT, numbering=["rcd"]),
        lambda: satdoku.audit([[1]], "4"),
        lambda: satdoku.solve_many([TEXT], executor=2),
        lambda: satdoku.write_pages(TEXT, "a.pdf", per_page="2"),
        lambda: satdoku.write_pages("a.pdf", PUZZLE),
        lambda: satdoku.Command(["ls", "-l"]),
        lambda: list(satdoku.random_cases("3")),
    ],
)
def test_what_is_not_clear_is_refused(call):
    with pytest.raises(satdoku.SatdokuError):
        call()


def test_generate_takes_rules_and_a_box_as_text():
    assert satdoku.generate(6, rules=[AntiKing()], seed=1) == satdoku.generate(
        6, rules="anti-king", seed=1
    )
    assert satdoku.generate(4, rules=Diagonal()).rules == (Diagonal(),)
    assert satdoku.generate(box="3x2").board == satdoku.Board(6, (3, 2))


def test_write_pages_finds_the_solutions(tmp_path):
    with pytest.warns(satdoku.SatdokuWarning, match="puzzle 2: the verdict is none"):
        satdoku.write_pages([TEXT, "11" + "." * 14], tmp_path / "a.pdf", solutions=True)
    pages = PdfReader(Path(tmp_path, "a.pdf")).pages
    assert len(pages) == 3 and "Solution 1" in pages[2].extract_text()


@pytest.mark.slow
def test_the_quick_test_for_easy_agrees_with_a_full_dig():
    seen = set()
    for seed in range(20):
        solution = satdoku.solve(satdoku.generate(seed=seed))
        orbits = [(c * 7 % 81,) for c in range(81)]
        site = Site(satdoku.Puzzle(solution.board), solution, orbits, NEVER)
        too_hard = satdoku.rate(dig(site).puzzle) != "easy"
        assert dig_within("easy", site, only_minimal=True) == (None if too_hard else dig(site))
        puzzle, minimal = dig_within("easy", site)
        assert satdoku.rate(puzzle) == "easy"
        assert minimal != any(satdoku.check_unique(puzzle.without(c)) for c in puzzle.clues)
        seen.add((too_hard, minimal))
    assert {(False, True), (True, False)} <= seen


def test_digging_stops_before_a_large_puzzle_gets_too_hard(monkeypatch):
    monkeypatch.setattr("satdoku.generator.recipe.FULL_DIGS", 3)
    ((puzzle, _, minimal),) = Recipe(satdoku.Board(16), difficulty="easy").some(1, NEVER, [0])
    assert satdoku.rate(puzzle) == "easy" and not minimal and len(puzzle.clues) < 110
