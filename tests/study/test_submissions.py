import csv
import json
from itertools import count, permutations
from pathlib import Path
from random import Random

import pytest
from pysat.solvers import Solver

import satdoku
from satdoku import Board, Puzzle
from satdoku.encodings.exchange.dimacs import read_dimacs
from satdoku.study.submissions import inference
from tests.study.homework import (
    EXTENDED,
    MINIMAL,
    digit_first,
    dimacs,
    givens,
    ruled_out,
    rules,
    simplified,
    standard,
)
from tests.support import example, run, run_json

PUZZLE, HARD = example("wikipedia"), example("hard")
SHUFFLED = Random(1).sample(range(81), 81)


def affine(row, column, digit, first):
    return lambda r, c, d: row * r + column * c + digit * d + first


def satisfies(held, clauses, number):
    true = {number(i // 9, i % 9, d - 1) for i, digits in enumerate(held) for d in digits}
    return all(any((x > 0) == (abs(x) in true) for x in clause) for clause in clauses)


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
@pytest.mark.parametrize(
    "size, steps, first",
    [(4, (16, 4, 1), 1), (4, (100, 10, 1), 110), (6, (77, 7, 1), 1000), (9, (512, 32, 2), 7)],
)
def test_any_order_base_and_offset(order, size, steps, first):
    found = satdoku.audit(rules(affine(*(steps[i] for i in order), first), size=size))
    assert (found.status, found.board.size, found.preset) == ("correct", size, "minimal")


@pytest.mark.slow
@pytest.mark.parametrize("size, steps", [(16, (289, 17, 1, 307)), (25, (100, 1, 10000, 10101))])
def test_large_boards(size, steps):
    clauses = rules(affine(*steps), size=size)
    assert satdoku.audit([*clauses, [steps[3]]], ignore_givens=True).status == "correct"
    assert satdoku.audit([*clauses, [steps[3]]]).status == "too_tight"


@pytest.mark.parametrize("first, ladder_from", [(1, 65), (500, 1)])
def test_auxiliary_variables_before_or_after(first, ladder_from):
    number = affine(4, 1, 16, first)
    found = satdoku.audit(rules(number, size=4, ladder_from=ladder_from))
    assert (found.status, found.numbering) == ("correct", f"16*d + 4*r + c + {first}")
    assert (found.auxiliary, found.preset) == (144, "minimal")


BUGS = {
    "no boxes": ("too_loose", dict(families="cell-alo cell-amo row-amo column-amo")),
    "no columns": ("too_loose", dict(families="cell-alo row-amo box-amo")),
    "remainder": ("too_loose", dict(box_of=lambda r, c: (r % 3, c % 3))),
    "bands": ("too_tight", dict(box_of=lambda r, c: (r // 3, c // 4))),
}


@pytest.mark.parametrize("bug", BUGS)
@pytest.mark.parametrize("steps", [(9, 1, 81, 1), (100, 1, 10, 5111)])
def test_a_bug_under_an_unusual_numbering_gets_a_true_counterexample(bug, steps):
    (status, options), number = BUGS[bug], affine(*steps)
    clauses = rules(number, **options)
    found = satdoku.audit(clauses)
    assert found.status == status
    if found.accepted:
        assert satisfies(found.accepted, clauses, number)
    if found.rejected:
        assert not satisfies([[d] for d in found.rejected.digits], clauses, number)


def shuffled_cells(r, c, d):
    return 9 * SHUFFLED[9 * r + c] + d + 1


def by_boxes(r, c, d):
    return 81 * (r // 3 * 3 + c // 3) + 9 * (r % 3 * 3 + c % 3) + d + 1


def snake(r, c, d):
    return standard(r, 8 - c if r % 2 else c, d)


@pytest.mark.parametrize("number", [shuffled_cells, by_boxes, snake], ids=lambda f: f.__name__)
@pytest.mark.parametrize("families", [MINIMAL, "cell-amo cell-alo row-alo column-alo box-alo"])
def test_no_verdict_on_a_numbering_that_does_not_fit(number, families):
    clauses = rules(number, families)
    with pytest.raises(satdoku.InputError, match="no numbering fits"):
        satdoku.audit(clauses)
    assert satdoku.audit(clauses, numbering=number).status == "correct"


@pytest.mark.parametrize("encoding", ["log", "order"])
def test_no_verdict_on_other_variables(encoding):
    with pytest.raises(satdoku.InputError, match="no numbering fits"):
        satdoku.audit(satdoku.to_cnf(Board(9), encoding).clauses)


def test_one_circuit_of_all_the_rules():
    gates = dict(enumerate(rules(affine(16, 4, 1, 1), size=4), 66))
    clauses = [[65], *([-65, gate] for gate in gates), *([-g, *c] for g, c in gates.items())]
    assert satdoku.audit(clauses).status == "correct"


def test_colliding_numbers_get_no_verdict():
    with pytest.raises(satdoku.InputError, match="no numbering fits"):
        satdoku.audit(rules(affine(9, 9, 1, 1)))


def test_a_variable_numbered_zero_is_named():
    lines = [" ".join(map(str, [*clause, 0])) for clause in rules(affine(81, 9, 1, 0))]
    result = run("audit", "-", stdin="\n".join(lines))
    assert result.exit_code == 2 and "variables count from 1" in result.stderr


@pytest.mark.parametrize(
    "text", ["81*d + 9*r + c + 1", "81*(d-1) + 9*(r-1) + c", "n^2*(d-1) + 9r + c + 1"]
)
def test_a_numbering_as_a_formula(text):
    found = satdoku.audit(rules(digit_first), numbering=text)
    assert (found.status, found.numbering) == ("correct", "81*d + 9*r + c + 1")


@pytest.mark.parametrize(
    "text", ["__import__('os')", "9**9**9", "r +", "r + c + d", "r // 0", "r(1)"]
)
def test_a_bad_formula_is_refused(text):
    with pytest.raises(satdoku.OptionError, match="numbering"):
        satdoku.audit([[1, 2]], numbering=text)


def test_a_wrong_numbering_that_was_asked_for_draws_a_warning():
    assert "right one" in satdoku.audit(rules(shuffled_cells), numbering="standard").warnings[0]


def test_givens_are_too_tight_or_set_aside():
    units = givens(PUZZLE, digit_first)
    clauses = units + rules(digit_first) + units + [[x] for x in ruled_out(PUZZLE, digit_first)]
    found = satdoku.audit(clauses)
    assert found.status == "too_tight" and "--ignore-givens" in found.advice
    found = satdoku.audit(clauses, ignore_givens=True)
    assert (found.status, found.givens, found.warnings) == ("correct", PUZZLE.givens, ())
    assert satdoku.audit(clauses, puzzle=PUZZLE).status == "correct"


def test_givens_hide_no_fault():
    loose = rules()[1:]  # r1c1 need have no digit, but it has a given
    assert satdoku.audit(loose + givens(PUZZLE), puzzle=PUZZLE).status == "too_loose"
    assert satdoku.audit([*rules(), [-5, -5]], ignore_givens=True).status == "too_tight"
    assert satdoku.audit([*rules(), [-5]], ignore_givens=True).blame_words == ("r1c1!=5",)
    assert "clash" in satdoku.audit([*rules(), [1], [10]], ignore_givens=True).warnings[0]


def test_givens_against_a_puzzle():
    number = affine(9, 81, 1, 1)
    base, units = rules(number), givens(PUZZLE, number)
    found = satdoku.audit(base + units, puzzle=PUZZLE)
    assert (found.status, found.exchanged, found.givens) == ("correct", True, PUZZLE.givens)
    found = satdoku.audit(base + units[10:], puzzle=PUZZLE)
    assert found.status == "too_loose" and len(found.missing_givens) == 10
    found = satdoku.audit([*base, *units, [number(0, 2, 0)]], puzzle=PUZZLE)
    assert (found.status, found.blame_words) == ("too_tight", ("r1c3=1",))
    found = satdoku.audit([*base, *units, [number(0, 2, 3)]], puzzle=PUZZLE)
    assert (found.status, found.extra_givens) == ("wrong_givens", ("r1c3=4",))


@pytest.mark.parametrize("style", ["cells skipped", "units applied", "propagated"])
def test_rules_simplified_by_the_givens(style):
    units = givens(HARD, digit_first)
    true = {x for (x,) in units} | set(ruled_out(HARD, digit_first) * (style == "propagated"))

    def written(families):
        clauses = rules(digit_first, families)
        if style == "cells skipped":
            return [clause for clause in clauses if true.isdisjoint(clause)] + units
        return simplified(clauses, true) + units

    for options in {"ignore_givens": True}, {"puzzle": HARD}:
        found = satdoku.audit(written(MINIMAL), **options)
        assert found.status == "correct" and "this puzzle only" in found.caveat
        assert found.preset == "minimal"
        assert satdoku.audit(written("cell-alo row-amo box-amo"), **options).status == "too_loose"


def test_simplified_by_givens_that_are_left_out():
    number = affine(100, 10, 1, 2000)
    true = {x for (x,) in givens(HARD, number)} | set(ruled_out(HARD, number))
    clauses = simplified(rules(number, EXTENDED), true)
    with pytest.raises(satdoku.InputError, match="pass --puzzle"):
        satdoku.audit(clauses, ignore_givens=True)
    assert satdoku.audit(clauses, puzzle=HARD).status == "correct"
    assert satdoku.audit(satdoku.to_cnf(HARD, reduce=True), ignore_givens=True).status == "correct"


@pytest.mark.parametrize(
    "name",
    [
        "jigsaw",
        *(
            pytest.param(x, marks=pytest.mark.slow)
            for x in ("killer", "thermometer", "anti-knight")
        ),
    ],
)
def test_variants(name):
    puzzle = example(name)
    assert satdoku.audit(satdoku.to_cnf(puzzle).clauses, puzzle=puzzle).status == "correct"
    assert satdoku.audit(rules() + givens(puzzle), puzzle=puzzle).status == "too_loose"


def test_a_variant_tells_rows_from_columns():
    puzzle = Puzzle(Board(4), [satdoku.rules.Thermometer(["r1c2", "r1c3"])])
    number = affine(4, 16, 1, 1)
    falling = [[-number(0, 1, a), -number(0, 2, b)] for a in range(4) for b in range(a)]
    found = satdoku.audit(rules(number, size=4) + falling, puzzle=puzzle)
    assert (found.status, found.exchanged) == ("correct", True)
    found = satdoku.audit(rules(number, size=4) + falling[1:], puzzle=puzzle)
    assert found.status == "too_loose" and "hermometer" in found.broken and not found.rejected


def test_families():
    found = satdoku.audit(rules(families="cell-alo row-amo column-amo"))
    assert found.families["box-amo"].state == "absent" and not found.preset
    assert satdoku.audit(rules(families=EXTENDED)).preset == "extended"
    found = satdoku.audit([c for c in rules(families=EXTENDED) if c != [-1, -91]])
    assert (found.status, found.preset) == ("correct", "")
    assert found.families["box-amo"] == ("partial", 2915, 2916)


@pytest.mark.parametrize(
    "text",
    ["p cnf 0\n1 2 0", "p cnf 2 1.0\n1 2 0", "1 2 0\np cnf 2 1"],
)
def test_odd_files_are_read_with_one_warning(text):
    found = read_dimacs(text.split("\n"))
    assert (found.clauses, len(found.warnings)) == ([[1, 2]], 1)


def test_clauses_after_the_end_mark_are_not_dropped():
    with pytest.raises(satdoku.InputError, match="line 5: the % on line 3 ends the formula"):
        read_dimacs(["p cnf 2 1", "1 2 0", "%", "0", "3 0"])


def test_a_folder(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "=a.cnf").write_text(dimacs([*rules(affine(16, 4, 1, 1), size=4), [1]], "p cnf 0"))
    (tmp_path / "b" / "out.txt").write_text(dimacs(rules(families="cell-alo row-amo")))
    (tmp_path / "c.cnf").write_bytes(b"\0\1\2" * 50)
    (tmp_path / "notes.txt").write_text("print('p cnf')\n003020600\n")
    status, rows = run_json("audit", tmp_path, "--ignore-givens", "--jobs", 2)
    assert (status, [(Path(row["file"]).name, row["status"]) for row in rows]) == (
        2,
        [("=a.cnf", "correct"), ("c.cnf", "invalid"), ("out.txt", "too_loose")],
    )
    assert "notes.txt: skipped" in run("audit", tmp_path).stderr


def test_csv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("=a.cnf").write_text(dimacs(rules() + givens(PUZZLE)))
    first, second = csv.DictReader(
        run("audit", "=a.cnf", "gone.cnf", "--csv", "--ignore-givens").stdout.splitlines()
    )
    assert (first["file"], first["givens"], first["preset"]) == ("'=a.cnf", "30", "minimal")
    assert (second["status"], second["detail"]) == ("invalid", "no such file or directory")


def answered(folder, clauses):
    with Solver(bootstrap_with=clauses) as solver:
        assert solver.solve()
        (folder / "answer").write_text(f"SAT\n{' '.join(map(str, solver.get_model()))} 0\n")
    (folder / "f.cnf").write_text(dimacs(clauses))
    return folder / "f.cnf", folder / "answer"


def test_decoding_says_what_it_assumed(tmp_path):
    number, solution = affine(1, 9, 81, 1), satdoku.solve(PUZZLE)
    files = answered(tmp_path, rules(number) + givens(PUZZLE, number))
    result = run("decode", *files, "--json")
    assert "assumed 9x9" in result.stderr and "81*d + 9*r + c + 1" in result.stderr
    turned = [solution.digits[9 * c + r] for r in range(9) for c in range(9)]
    assert json.loads(result.stdout)["solution"] == turned
    assert satdoku.decode(*files, puzzle=PUZZLE).solution == solution
    assert satdoku.decode(*files, numbering="81*d + 9*c + r + 1", size=9).solution == solution
    assert satdoku.decode(*files, puzzle=HARD).status == "broken"


def test_decoding_checks_and_never_guesses(tmp_path):
    files = answered(tmp_path, rules(families="cell-alo cell-amo row-amo"))
    assert satdoku.decode(*files).status == "broken"
    with pytest.raises(satdoku.InputError, match="no numbering fits"):
        satdoku.decode(*answered(tmp_path, rules(shuffled_cells)))
    files = answered(tmp_path, satdoku.to_cnf(HARD, reduce=True).clauses)
    assert satdoku.decode(*files, puzzle=HARD).solution == satdoku.solve(HARD)


def test_right_rules_with_wrong_givens_are_told_from_wrong_rules():
    right, stated = rules(standard), givens(PUZZLE, standard)
    for clauses, status in ([*stated, [19]], "too_tight"), (stated[:9], "too_loose"):
        found = satdoku.audit(right + clauses, puzzle=PUZZLE)
        assert found.status == status and "The rules passed" in found.advice
    assert not satdoku.audit(right + stated, puzzle=PUZZLE).advice
    assert not satdoku.audit([*right, *stated, [-1, -365]], puzzle=PUZZLE).advice


def test_a_numbering_that_is_given_wrongly_is_told_of_the_right_one():
    found = satdoku.audit(rules(digit_first), numbering="standard")
    assert not found and "fit the numbering 81*d + 9*r + c + 1 better" in found.warnings[0]
    assert not satdoku.audit([*rules(standard), [-1, -365]], numbering="standard").warnings


def test_a_formula_as_text():
    assert satdoku.audit(satdoku.encode("." * 16, "dimacs")).status == "correct"


def test_a_row_names_partial_families_and_marks_a_clause_that_it_cuts(tmp_path):
    (tmp_path / "a.cnf").write_text(dimacs([*rules(), [-1, -2], list(range(1, 9))]))
    assert " ...; partial: cell-amo" in run("audit", tmp_path).stdout


@pytest.mark.parametrize("units", [[[1], [2]], [[1], [10]], [[1], [-1]]], ids=str)
def test_givens_that_clash_are_named(units):
    (warning,) = satdoku.audit([*rules(), *units], ignore_givens=True).warnings
    assert warning.startswith("the givens clash: r1c1=1")


def test_the_numbering_of_a_custom_encodings_file_is_worked_out():
    header = satdoku.encode("." * 16, "dimacs").partition("p cnf")[0].splitlines()
    data = "".join(line[4:] for line in header if line.startswith("c | "))
    header = "c satdoku-formula 2\nc | " + data.replace('"extended"', '"custom"')
    found = satdoku.audit(f"{header}\n{dimacs(rules(affine(4, 1, 16, 1), size=4))}")
    assert (found.status, found.numbering) == ("correct", "16*d + 4*r + c + 1")


def test_clauses_that_share_auxiliary_variables_are_walked_once():
    """Under a wrong numbering most variables look auxiliary, and tie all the clauses together."""
    puzzle, number, looks = satdoku.parse("1.3...2..1.3.3.."), affine(25, 5, 1, 1), count()
    true = {x for (x,) in givens(puzzle, number)} | set(ruled_out(puzzle, number))
    clauses = simplified(rules(number, EXTENDED, 4), true)
    evidence = inference.Evidence(clauses)
    subjects = inference._Subjects(evidence, lambda variable: next(looks) and None, 9)
    assert not any(map(subjects.of, evidence.sample))
    assert next(looks) < 2000 + 4 * sum(map(len, clauses))
