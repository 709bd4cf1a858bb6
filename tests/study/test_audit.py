from itertools import combinations, count

import pytest
from pysat.card import CardEnc, EncType
from pysat.formula import IDPool

import satdoku
from satdoku import Board, Puzzle
from satdoku.encodings.exchange.dimacs import clause_line
from satdoku.model.puzzle import Unread
from satdoku.study.submissions.classic import groups_of
from tests.support import PUZZLES, run, run_json

EMPTY = Puzzle(Board(9))
SPARE = {f"{kind} {n}" for kind in ("row", "column") for n in (1, 4, 7)}


def leaving_out(units, encoding="minimal"):
    runs = satdoku.to_cnf(EMPTY, encoding).runs()
    return [clause for group, run in runs if str(group.source) not in units for clause in run]


@pytest.mark.parametrize("encoding", ["minimal", "extended", "cell-amo,row-alo,column-alo,box-alo"])
@pytest.mark.parametrize("size, numbering", [(4, "rcd"), (9, "standard"), (9, "rcd")])
def test_correct_encodings(encoding, size, numbering):
    found = satdoku.audit(
        satdoku.to_cnf(Puzzle(Board(size)), encoding, numbering=numbering).clauses
    )
    assert (found.status, found.board.size, found.numbering) == ("correct", size, numbering)


@pytest.mark.parametrize("encoding", ["minimal", "extended"])
def test_six_units_are_redundant(encoding):
    assert satdoku.audit(leaving_out(SPARE, encoding)).status == "correct"


@pytest.mark.parametrize("seventh", ["row 2", "column 9", "box 1", "box 5"])
def test_a_seventh_is_not(seventh):
    clauses = leaving_out(SPARE | {seventh})
    found = satdoku.audit(clauses)
    true = {9 * cell + d for cell, digits in enumerate(found.accepted) for d in digits}
    assert found.status == "too_loose"
    assert all(any((x > 0) == (abs(x) in true) for x in clause) for clause in clauses)
    assert satdoku.check(satdoku.parse([d for (d,) in found.accepted])).status == "broken"


def test_a_cell_without_a_digit():
    found = satdoku.audit(satdoku.to_cnf(EMPTY, "minimal").clauses[1:])
    assert (found.broken, found.accepted[0]) == ("r1c1 has at least one digit", ())


def test_too_tight(tmp_path):
    clauses = [*satdoku.to_cnf(EMPTY).clauses, [-1, -721]]
    (tmp_path / "f.cnf").write_text("c no header\n" + "\n".join(map(clause_line, clauses)))
    status, (answer,) = run_json("audit", tmp_path / "f.cnf")
    assert (status, answer["status"], answer["rejected"][0], answer["rejected"][80]) == (
        1,
        "too_tight",
        1,
        1,
    )
    assert answer["blame"] == [{"line": 11990, "clause": [-1, -721], "words": "r1c1!=1 or r9c9!=1"}]


def exactly_ones(board):
    return [sorted(group) for groups in groups_of(board).values() for group in groups]


def totalizers(board):
    pool = IDPool(start_from=board.size**3 + 1)
    sums = (CardEnc.equals(g, vpool=pool, encoding=EncType.totalizer) for g in exactly_ones(board))
    return [clause for each in sums for clause in each.clauses]


def circuit(board):
    """All the rules as one Tseitin circuit, which shares equal gates, those for negation too."""
    clauses, gates, unused = [], {}, count(board.size**3 + 1)

    def all_of(*literals):
        if literals not in gates:
            gate = gates[literals] = next(unused)
            clauses.extend([[gate, *(-x for x in literals)], *([-gate, x] for x in literals)])
        return gates[literals]

    def one_of(group):
        none = all_of(*(all_of(-x) for x in group))
        return all_of(-none, *(-all_of(*pair) for pair in combinations(group, 2)))

    output = all_of(*map(one_of, exactly_ones(board)))
    return [*clauses, [output]]


@pytest.mark.parametrize("method", ["sequential", "commander", "product", totalizers, circuit])
@pytest.mark.parametrize("size", [4, pytest.param(9, marks=pytest.mark.slow)])
def test_auxiliary_variables_are_decided_exactly(method, size):
    board = Board(size)
    clauses = method(board) if callable(method) else satdoku.to_cnf(board, amo=method).clauses
    assert satdoku.audit(clauses).status == "correct"
    victim = satdoku.solve(Puzzle(board, givens={"r1c1": 2, "r4c4": 3}))
    blocking = satdoku.to_cnf(board).blocking_clause(victim)
    found = satdoku.audit([*clauses, [*blocking, 10**9], [*blocking, -(10**9)]], size, "standard")
    assert (found.status, found.rejected) == ("too_tight", victim)
    assert found.blame == (len(clauses), len(clauses) + 1)
    assert found.blame_words[0] == f"forbids this one grid, unless aux{10**9}"


def test_clauses_that_reject_few_grids_are_found_behind_the_givens():
    puzzle = satdoku.load(PUZZLES / "wikipedia.txt")
    clauses = satdoku.to_cnf(puzzle, "minimal").clauses
    hidden = [[-22, -33, -53, 730], [-289, -301, -308, 731], [-730, -731]]
    found = satdoku.audit([*clauses, *hidden], puzzle=puzzle)
    assert (found.status, [i - len(clauses) for i in found.blame]) == ("too_tight", [0, 1, 2])


def test_a_blocking_clause_is_told_by_its_grid():
    formula, grid = satdoku.to_cnf(EMPTY, "minimal"), satdoku.solve(EMPTY)
    clauses = [*formula.clauses, formula.blocking_clause(grid)]
    text = run("audit", "-", stdin="\n".join(map(clause_line, clauses))).stdout
    assert "forbids this one grid" in text and max(map(len, text.splitlines())) < 100
    assert satdoku.audit(clauses).rejected == grid


def test_what_is_not_proved_is_unknown_everywhere(monkeypatch, tmp_path):
    def too_hard(clauses, source):
        raise satdoku.OutOfTime

    monkeypatch.setitem(satdoku.audit.__globals__, "rejected", too_hard)
    clauses, path = satdoku.to_cnf(Board(4), "minimal", "sequential").clauses, tmp_path / "f.cnf"
    path.write_text("\n".join(map(clause_line, clauses)))
    for flags in [], ["--json"], ["--csv"]:
        result = run("audit", path, *flags)
        assert result.exit_code == 3 and "unknown" in result.stdout
        assert "correct" not in result.stdout and "Proved" not in result.stdout
    assert not satdoku.audit(clauses)
    assert satdoku.audit(clauses[1:]).status == "too_loose"


def test_an_unread_rule_leaves_no_verdict():
    puzzle = Puzzle(Board(4), unread=[Unread("prose", "the rules text", "Knights differ.")])
    clauses = satdoku.to_cnf(Board(4)).clauses
    found = satdoku.audit(clauses, puzzle=puzzle)
    assert found.status == "unknown" and "is correct, but the rules text" in found.reason
    assert found.reason in found._repr_html_() and "Proved" not in found._repr_html_()
    assert satdoku.audit(clauses, puzzle=puzzle.as_read()).status == "correct"


def test_the_time_limit_covers_reading(tmp_path):
    (tmp_path / "f.cnf").write_text("1 2 0\nnever reached")
    assert satdoku.audit(tmp_path / "f.cnf", timeout=0).status == "unknown"
    assert satdoku.audit(([1, 2] for _ in count()), timeout=0.01).status == "unknown"


def test_out_of_time_and_bad_files():
    assert satdoku.audit(leaving_out(SPARE), timeout=0).status == "unknown"
    result = run("audit", "-", stdin="p cnf 2 1\n1 x2 0")
    assert result.exit_code == 2 and "line 2, column 3: 'x2'" in result.stderr


def test_a_numbering_with_gaps_is_not_a_small_board():
    def from_zero(x):
        return (abs(x) - 110) * (1 if x > 0 else -1)

    clauses = satdoku.to_cnf(satdoku.Puzzle(satdoku.Board(9)), numbering="rcd").clauses
    found = satdoku.audit([list(map(from_zero, clause)) for clause in clauses])
    assert (found.status, found.numbering) == ("correct", "100*r + 10*c + d + 1")


@pytest.mark.parametrize("size", [4, 6, 8])
@pytest.mark.slow
def test_auxiliary_variables_do_not_make_a_small_board_look_larger(size):
    found = satdoku.audit(satdoku.to_cnf(satdoku.Board(size), "minimal", "sequential").clauses)
    assert (found.status, found.board.size) == ("correct", size)


@pytest.mark.parametrize("extra", [[[-x] for x in range(1, 65)], [[5], [-5]], [[1], [-64]]])
def test_negative_units_that_no_given_explains_are_not_set_aside(extra):
    clauses = satdoku.to_cnf("." * 16).clauses
    assert satdoku.audit([*clauses, [1], [-2]], ignore_givens=True).status == "correct"
    assert satdoku.audit(clauses + extra, ignore_givens=True).status == "too_tight"


def test_givens_without_rules_or_without_a_solution_prove_nothing():
    def status(clauses):
        try:
            return satdoku.audit(clauses, ignore_givens=True).status
        except satdoku.InputError:
            return "no verdict"

    puzzle = satdoku.load(PUZZLES / "wikipedia.txt")
    formula = satdoku.to_cnf(puzzle, "cell-alo,row-amo,column-amo", reduce=True)
    units = [[formula.literal(cell, digit)] for cell, digit in puzzle.clues.items()]
    for clauses in units, [[1], [-1]], [*formula.clauses, *units, [formula.literal("r1c3=5")]]:
        assert status(clauses) in ("no verdict", "too_loose")
