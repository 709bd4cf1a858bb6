"""Formula files for puzzles beyond a square board."""

import re

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

import satdoku
from satdoku.encodings.ilp import IntegerProgram
from satdoku.problem import lowering
from satdoku.solvers.ilp import IlpSearch
from tests.support import run
from tests.wide import pinned, wide_puzzles


def sat_answer(text, puzzle):
    with Solver(bootstrap_with=CNF(from_string=text).clauses) as solver:
        assert solver.solve()
        return f"s SATISFIABLE\nv {' '.join(map(str, solver.get_model()))} 0\n"


def cpsat_answer(text, puzzle):
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    assert model.proto.parse_text_format(text)
    solver.parameters.num_workers = 1
    solver.solve(model)
    return str(solver.response_proto)


def ilp_answer(text, puzzle):
    program = IntegerProgram(puzzle, True)
    point = IlpSearch(program, satdoku.deadline.NEVER).point()
    return "s SATISFIABLE\nv " + " ".join(f"x{x}" for x in program.names if point[x] > 0.5)


@pytest.mark.parametrize("name", wide_puzzles())
def test_answers_decode_without_any_rule_being_lowered(tmp_path, monkeypatch, name):
    puzzle = pinned(wide_puzzles()[name])
    solution, files = satdoku.solve(puzzle), []
    ways = [
        (sat_answer, "dimacs", dict(encoding=encoding, reduce=reduce))
        for encoding in ("minimal", "extended", "log", "order")
        for reduce in (False, True)
    ]
    ways += [(cpsat_answer, "cpsat", {})]
    ways += [(ilp_answer, to, dict(reduce=True)) for to in ("opb", "lp", "mps")]
    for answer, to, options in ways:
        text = satdoku.encode(puzzle, to, **options)
        files.append((text, answer(text, puzzle)))
    monkeypatch.delattr(lowering, "_lowered")
    for text, answer in files:
        (tmp_path / "formula").write_text(text)
        (tmp_path / "answer").write_text(answer)
        assert satdoku.decode(tmp_path / "formula", tmp_path / "answer").solution == solution


@pytest.mark.parametrize("legend", ["null", "[]", "[[[7,1]]]", '[[[1,"1"]]]', "[[[]]]", "[3]"])
def test_a_damaged_legend_is_named(tmp_path, legend):
    text = satdoku.encode(wide_puzzles()["one cell"]).replace("\nc | ", "")
    text = re.sub(r'"legend":.*', f'"legend":{legend}}}', text.replace("2{", "2\nc | {", 1))
    (tmp_path / "formula").write_text(text)
    with pytest.raises(satdoku.InputError, match="header is damaged"):
        satdoku.decode(tmp_path / "formula", tmp_path / "formula")


def test_an_audit_takes_any_rule_on_a_classic_board():
    puzzle = wide_puzzles()["either"]
    assert satdoku.audit(satdoku.encode(puzzle)).status == "too_tight"
    assert satdoku.audit(satdoku.encode(puzzle), puzzle=puzzle).status == "correct"


@pytest.mark.parametrize("name", sorted(wide_puzzles().keys() - {"either"}))
def test_an_audit_refuses_them(tmp_path, name):
    (tmp_path / "a.cnf").write_text(satdoku.encode(wide_puzzles()[name]))
    result = run("audit", tmp_path / "a.cnf")
    assert result.exit_code == 2 and "square board" in result.output
    with pytest.raises(satdoku.InputError, match="square board"):
        satdoku.audit(satdoku.to_cnf(wide_puzzles()[name]))
