"""SMT-LIB and MiniZinc models, run on the real solvers."""

import subprocess
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

import satdoku
from satdoku import Board, Layer, Puzzle, rules
from satdoku.encodings.exchange.answers import read_answer
from satdoku.encodings.exchange.header import read_header
from tests.encodings.test_exchange import HARD, in_scratch, needs, round_trip  # noqa: F401
from tests.problem.test_primitives import Mix, cases
from tests.support import ALL_4X4, run
from tests.wide import pinned, wide_puzzles

FILES = {"smtlib": "f.smt2", "minizinc": "f.mzn"}
LANGUAGES = [
    pytest.param("smtlib", marks=needs("z3")),
    pytest.param("minizinc", marks=needs("minizinc")),
]


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=60).stdout


def z3_answers(text, names):
    """One answer after another, each ruled out before the next is asked for."""
    rules, question = text.split("(check-sat)")
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with subprocess.Popen(["z3", "-in", "-T:60"], **pipes) as z3:
        while True:
            print(rules, "(check-sat)", question, '(echo "end")', file=z3.stdin, flush=True)
            lines = []
            while (line := z3.stdout.readline()).strip('"\n') not in ("end", ""):
                lines.append(line)
            answer = read_answer(lines)
            if answer.verdict == "unsat":
                return
            (values,) = answer.solutions
            yield values
            rules = f"(assert (or false {' '.join(f'(distinct {n} {values[n]})' for n in names)}))"


def all_grids(puzzle, to, **options):
    text = satdoku.encode(puzzle, to, **options)
    header = read_header(text.splitlines())
    if to == "smtlib":
        found = z3_answers(text, header.legend)
    else:
        Path("f.mzn").write_text(text)
        found = read_answer(output("minizinc", "-a", "f.mzn").splitlines()).solutions
    return Counter(map(header.grid, found))


@pytest.mark.parametrize("to", LANGUAGES)
@pytest.mark.parametrize("count", [15, pytest.param(200, marks=pytest.mark.slow)])
def test_whole_solution_sets(to, count):
    sizes = set()
    for number, (puzzle, expected) in enumerate(cases(f"{to} {count}", count)):
        assert all_grids(puzzle, to, reduce=bool(number % 2)) == expected, puzzle.rules
        sizes.add(min(len(expected), 2))
    assert sizes >= {0, 2}


@pytest.mark.parametrize("to", LANGUAGES)
def test_pairs_are_written_as_arithmetic(to):
    parts = [
        rules.Thermometer("r1c1 r1c2"),
        rules.WhiteDot("r2c1 r3c1"),
        rules.BlackDot("r4c3 r4c4"),
    ]
    expected = Counter(grid for grid in ALL_4X4 if all(rule.holds(grid) for rule in parts))
    assert expected and all_grids(Puzzle(Board(4), parts), to) == expected
    words = {
        "smtlib": "; thermometer from r1c1 to r1c2\n(assert (< r1c1 r1c2))",
        "minizinc": "constraint abs(grid[2,1] - grid[3,1]) = 1;",
    }
    assert words[to] in satdoku.encode(Puzzle(Board(4), parts), to)


@pytest.mark.parametrize("to", LANGUAGES)
@pytest.mark.parametrize("inside_a_choice", [False, True])
def test_connected_shapes(to, inside_a_choice):
    board = Board((2, 3), values=(0, 1), grids=())
    part = satdoku.Connected(board.cells, [1])
    if inside_a_choice:
        part = satdoku.AnyOf([[part], [satdoku.Count(board.cells, [1], 2, 2)]])
    puzzle = Puzzle(board, [Mix((part,))])
    every = (satdoku.Grid.of_values(board, values) for values in product((0, 1), repeat=6))
    expected = Counter(filter(puzzle.rules[0].holds, every))
    assert len(expected) < 64 and all_grids(puzzle, to) == expected


@pytest.mark.parametrize("to", LANGUAGES)
def test_wide_puzzles(to):
    words = Puzzle(Board(2, layers=[Layer("var"), Layer("grid")]), title="x\n(assert false)\r;")
    for puzzle in map(pinned, [*wide_puzzles().values(), words]):
        assert all_grids(puzzle, to) == Counter([satdoku.solve(puzzle)])


@needs("z3")
def test_z3():
    round_trip("z3 f.smt2 > answer", "f.smt2", "smtlib")
    Path("g.smt2").write_text(satdoku.encode(HARD, "smtlib").split("(get-value")[0] + "(get-model)")
    Path("answer").write_text(output("z3", "g.smt2"))
    assert satdoku.decode("g.smt2", "answer").solution == satdoku.solve(HARD)


@needs("minizinc")
def test_minizinc():
    round_trip("minizinc f.mzn > answer 2>&1", "f.mzn", "minizinc")


@needs("minizinc")
@pytest.mark.parametrize(
    "flags",
    [
        "-s",
        "--output-mode dzn",
        "--output-mode json",
        "--json-stream",
        "--json-stream --output-mode json",
    ],
)
def test_minizincs_ways_to_print(flags):
    puzzle = wide_puzzles()["layer"]
    Path("f.mzn").write_text(satdoku.encode(puzzle, "minizinc"))
    answer = output("minizinc", "-n", "3", *flags.split(), "f.mzn")
    result = run("decode", "f.mzn", "-", stdin=answer)
    assert result.exit_code == 0 and "3 solutions" in result.stderr


GRID = "grid = array2d(1..2, 1..2, [{}]);\n----------\n"


@pytest.mark.parametrize(
    "name, answer, status, words",
    [
        ("f.smt2", "timeout", 3, "no verdict"),
        ("f.smt2", 'unknown\n(error "model is not available")', 3, "no verdict"),
        ("f.smt2", '(error "unknown constant q")\nunsat', 2, "unknown constant"),
        ("f.smt2", "sat", 2, "no model"),
        ("f.smt2", "sat\n((r1c1 1)\n (r1c2 2)", 1, "no value for r2c1"),
        ("f.smt2", "sat\n((r1c1 (- 1)))", 1, "gives r1c1 -1"),
        ("f.mzn", "=====UNKNOWN=====", 3, "no verdict"),
        ("f.mzn", '{"type": "status", "status": "UNSATISFIABLE"}', 1, "solver's word"),
        ("f.mzn", "=====ERROR=====", 2, "reports an error"),
        ("f.mzn", "grid = [| 1, 2", 2, "cut short"),
        ("f.mzn", GRID.format("1, 2, 2, 1") + GRID.format("1, 2, 1, 2"), 1, "in solution 2"),
        ("f.mzn", GRID.format("1, 2, 2, 1") + "=====UNSATISFIABLE=====", 2, "there is none"),
    ],
)
def test_answers_without_a_grid(name, answer, status, words):
    to = {file: to for to, file in FILES.items()}[name]
    Path(name).write_text(satdoku.encode(Puzzle(Board(2)), to))
    result = run("decode", name, "-", stdin=answer)
    assert result.exit_code == status and words in result.output


@pytest.mark.parametrize("to", FILES)
def test_the_ending_chooses_the_language(to):
    assert run("encode", HARD, "-o", FILES[to]).exit_code == 0
    assert read_header(Path(FILES[to]).read_text().splitlines()).options["format"] == to
    assert run("convert", HARD, "--to", "dzn", "-o", "data.mzn").exit_code == 0


@needs("minizinc")
def test_minizinc_counts_with_a_term_for_each_value():
    givens = "." * 12 + "12.....5...." + "." * 12
    puzzle = satdoku.parse(givens).with_rules([rules.GlobalModular()])
    assert " in {" not in satdoku.encode(puzzle, "minizinc")  # which MiniZinc 2.10 gets wrong
    assert len(all_grids(puzzle, "minizinc")) == 240
