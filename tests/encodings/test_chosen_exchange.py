"""Formula files with a choice of model or of clauses, and the header that records it."""

import subprocess
from pathlib import Path

import pytest

import satdoku
from satdoku import Board, Puzzle, rules
from satdoku.encodings.cnf.connectivity import CONNECTIVITY
from satdoku.encodings.exchange.dimacs import read_dimacs
from satdoku.encodings.exchange.header import read_header
from tests.encodings.test_exchange import in_scratch, needs  # noqa: F401
from tests.encodings.test_wide_exchange import cpsat_answer, sat_answer
from tests.support import run
from tests.wide import pinned, wide_puzzles

CAGED = pinned(Puzzle(Board(4), [rules.Cage("r1c1 r2c1 r3c1", 7)]))
PUZZLES = [
    CAGED,
    satdoku.parse("1234341221434321"),
    satdoku.parse("12.....3...4...."),
    *(pinned(wide_puzzles()[name]) for name in ("zero", "layer", "either")),
]


def decoded(text, answer):
    Path("f").write_text(text)
    Path("answer").write_text(answer(text, None))
    return satdoku.decode("f", "answer").solution


@pytest.mark.parametrize("reduce", [False, True])
@pytest.mark.parametrize(
    "to, command",
    [
        pytest.param("lp", "cbc f.lp solve solution answer", marks=needs("cbc")),
        pytest.param("mps", "cbc f.mps solve solution answer", marks=needs("cbc")),
        pytest.param("lp", "glpsol --lp f.lp -w answer", marks=needs("glpsol")),
        pytest.param("lp", "glpsol --lp f.lp -o answer", marks=needs("glpsol")),
        pytest.param("mps", "glpsol --freemps f.mps -w answer", marks=needs("glpsol")),
    ],
)
def test_integer_programs(to, command, reduce):
    for puzzle in PUZZLES:
        text = satdoku.encode(puzzle, to, model="integer", reduce=reduce)
        assert read_header(text.splitlines()).options["model"] == "integer" and "r1c1=" not in text
        Path(f"f.{to}").write_text(text)
        Path("answer").unlink(missing_ok=True)
        subprocess.run(command.split(), capture_output=True)
        found, expected = satdoku.decode(f"f.{to}", "answer"), satdoku.solve(puzzle)
        assert (found.status, found.solution) == ("solved" if expected else "none", expected)


@pytest.mark.parametrize("model", ["boolean", "integer"])
def test_cpsat_models(model):
    for puzzle in PUZZLES:
        text = satdoku.encode(puzzle, "cpsat", model=model)
        assert ("all_diff" in text) == (model == "integer")
        assert decoded(text, cpsat_answer) == satdoku.solve(puzzle)


def test_a_function_is_recorded_as_custom():
    def differ(encoded, cells):
        encoded.model.add_all_different([encoded.cell(cell) for cell in cells])

    text = satdoku.encode(CAGED, "cpsat", model=differ)
    assert read_header(text.splitlines()).options["model"] == "custom"
    assert decoded(text, cpsat_answer) == satdoku.solve(CAGED)


@pytest.mark.parametrize(
    "option, name", [("sums", "adder"), ("tables", "conflict"), ("connectivity", CONNECTIVITY[0])]
)
def test_a_choice_of_clauses_is_recorded(option, name):
    assert read_header(satdoku.encode(CAGED).splitlines()).options[option] == "default"
    text = run("encode", "." * 16, f"--{option}", name).stdout
    assert text.startswith("c satdoku-formula 2\n")
    assert read_header(text.splitlines()).options[option] == name


def test_the_chosen_clauses_are_written():
    text = satdoku.encode(CAGED, sums="adder")
    assert read_dimacs(text.splitlines()).clauses == satdoku.to_cnf(CAGED, sums="adder").clauses
    assert decoded(text, sat_answer) == satdoku.solve(CAGED)


def test_the_file_says_where_a_choice_did_not_fit():
    puzzle = Puzzle(Board(4), [rules.Arrow("r1c1", "r2c2 r3c3")])
    with pytest.warns(satdoku.SatdokuWarning) as caught:
        text = satdoku.encode(puzzle, sums="combinations")
    assert f"c note: {str(caught[0].message)[:60]}" in text


@pytest.mark.parametrize(
    "options, words",
    [
        ("--to lp --sums adder", "for dimacs, not for lp"),
        ("--to smtlib --tables support", "for dimacs, not for smtlib"),
        ("--to opb --model integer", "only 0/1 variables"),
        ("--model integer", "only 0/1 variables"),
        ("--to minizinc --model boolean", "integer per cell"),
        ("--to minizinc --numbering rcd", "go by name"),
    ],
)
def test_an_option_that_does_not_fit_is_refused(options, words):
    result = run("encode", "." * 16, *options.split(), "-o", "out")
    assert result.exit_code == 2 and words in result.stderr and not Path("out").exists()
