"""A puzzle as a file for another solver: which format takes which options, and what heads it."""

from collections.abc import Iterable, Iterator
from itertools import chain
from textwrap import wrap
from typing import Any

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.encodings.cnf.formula import Formula
from satdoku.encodings.cnf.options import METHODS, CnfOptions, cnf_options
from satdoku.encodings.cpsat import CpSatModel
from satdoku.encodings.exchange import linear
from satdoku.encodings.exchange.dimacs import clause_line
from satdoku.encodings.exchange.header import (
    Legend,
    header_lines,
    legend_of_cpsat,
    legend_of_formula,
    legend_of_program,
)
from satdoku.encodings.exchange.minizinc import MiniZinc
from satdoku.encodings.exchange.modelling import Comment, Language
from satdoku.encodings.exchange.smtlib import SmtLib
from satdoku.encodings.ilp import IntegerProgram
from satdoku.encodings.models import ModelChoice
from satdoku.errors import OptionError
from satdoku.model.puzzle import Puzzle
from satdoku.problem.objective import Weights, objective_if_any
from satdoku.problem.problem import Objective

_COMMENT_MARKS = {
    "dimacs": "c",
    "wcnf": "c",
    "opb": "*",
    "lp": "\\",
    "mps": "*",
    "cpsat": "#",
    "smtlib": ";",
    "minizinc": "%",
}
_CLAUSES = "dimacs", "wcnf"
TARGETS = tuple(_COMMENT_MARKS)
_LANGUAGES: dict[str, type[Language]] = {"smtlib": SmtLib, "minizinc": MiniZinc}


def _clauses(formula: Formula, comment: Comment, top: list[str], weight: str = "") -> Iterator[str]:
    used = {abs(literal) for clause in formula.clauses for literal in clause}
    yield from (comment(f"note: {part}") for note in formula.notes for part in wrap(note, 150))
    yield from (comment(f"family {name}: {n} clauses") for name, n in formula.families.items())
    yield from (comment(f"var {x} {name}") for x, name in formula.names.items() if x in used)
    yield from top
    for group, clauses in formula.runs():
        yield comment(f"{group.family}: {group.source}" if group.source else group.family)
        yield from (weight + clause_line(clause) for clause in clauses)


def _dimacs(formula: Formula, comment: Comment) -> Iterator[str]:
    """A model counter that projects on the cells' variables counts each solution once."""
    cubes = (cube for row in formula.open_cubes() for cube in row.values())
    shown = sorted({abs(literal) for cube in cubes for literal in cube})
    lines = [clause_line(shown[i : i + 20]) for i in range(0, len(shown), 20)] or ["0"]
    marks = [comment(f"{word} {line}") for word in ("p show", "ind") for line in lines]
    return _clauses(formula, comment, [f"p cnf {formula.top} {len(formula.clauses)}", *marks])


def _wcnf(formula: Formula, comment: Comment, objective: Objective) -> Iterator[str]:
    """Each value of a cell has a soft clause against it, weighing what it costs above the cheapest."""
    cubes, soft, least = formula.open_cubes(), [], 0
    for variable, weight in objective.costs:
        cheapest = min((weight * value for value in cubes[variable]), default=0)
        least += cheapest
        for value, cube in cubes[variable].items():
            if extra := weight * value - cheapest:
                soft.append([extra, *(-literal for literal in cube)])
    hard = 1 + sum(clause[0] for clause in soft)
    top = f"p wcnf {formula.top} {len(formula.clauses) + len(soft)} {hard}"
    yield from _clauses(formula, comment, [top], f"{hard} ")
    sign = "+" if objective.sign > 0 else "-"
    yield comment(f"objective: its value is {objective.sign * least} {sign} the solver's cost")
    yield from map(clause_line, soft)


def _check(
    to: str, options: CnfOptions, model: ModelChoice | None, objective: Objective | None
) -> None:
    if to not in TARGETS:
        raise OptionError(f"unknown format {to!r}; choose from {', '.join(TARGETS)}")
    if to == "dimacs" and objective:
        raise OptionError("dimacs cannot hold an objective; write wcnf, which has the same clauses")
    if to not in _CLAUSES and options.chosen():
        raise OptionError(
            f"`{min(options.chosen())}` chooses clauses, so it is for dimacs, not for {to}"
        )
    if to == "cpsat" and (options.reduce is False or options.numbering != "standard"):
        raise OptionError("a cpsat model is always reduced, and its variables go by name")
    if to in _LANGUAGES and options.numbering != "standard":
        raise OptionError(f"{to} takes no numbering: its variables go by name")
    if model not in (None, "boolean") and to in (*_CLAUSES, "opb"):
        raise OptionError(f"{to} has only 0/1 variables; write the integer model as lp or mps")
    if model not in (None, "integer") and to in _LANGUAGES:
        raise OptionError(f"{to} has only one model, with an integer per cell")


def _named(method: object) -> str:
    if method is None:
        return "default"
    return method if isinstance(method, str) else "custom"


def encoded_lines(
    puzzle: Puzzle,
    to: str,
    options: CnfOptions,
    model: ModelChoice | None = None,
    objective: Objective | None = None,
) -> Iterable[str]:
    _check(to, options, model, objective)
    model = model or ("integer" if to in _LANGUAGES else "boolean")
    reduce = to == "cpsat" or options.reduces(puzzle)
    chosen = {"format": to, "reduce": reduce, "model": _named(model)}
    for name in "encoding", "amo", "numbering", *METHODS:
        chosen[name] = _named(getattr(options, name))
    if objective:
        chosen[objective.sense] = {str(puzzle.board.variables[v]): w for v, w in objective.terms}

    def comment(text: str) -> str:
        return f"{_COMMENT_MARKS[to]} {ascii(text)[1:-1]:.200}"

    def heading(legend: Legend) -> list[str]:
        return [f"{_COMMENT_MARKS[to]} {line}" for line in header_lines(puzzle, chosen, legend)]

    if to in _CLAUSES:
        formula = options.build(puzzle)
        top = heading(legend_of_formula(formula))
        if to == "dimacs":
            return chain(top, _dimacs(formula, comment))
        return chain(top, _wcnf(formula, comment, objective or Objective((), 1)))
    if to in _LANGUAGES:
        written = _LANGUAGES[to](puzzle, reduce, comment, objective)
        title = [comment(f"title: {puzzle.title}")] if puzzle.title else []
        return [*heading(written.legend()), "", *title, *written.lines()]
    if to == "cpsat":
        cp = CpSatModel(puzzle, model=model, objective=objective).named()
        return [*heading(legend_of_cpsat(cp)), str(cp.model.proto)]
    program = IntegerProgram(puzzle, reduce, options.numbering, model=model, objective=objective)
    top = heading(legend_of_program(linear.writable(program)))
    if to == "opb":
        top.insert(0, linear.opb_sizes(program))
    if program.sense == "maximize" and to != "lp":
        top.append(comment("objective: this format only minimizes, so the sum is negated"))
    top += (comment(f"var x{x} {name}") for x, name in program.names.items())
    write = {"opb": linear.opb, "lp": linear.lp, "mps": linear.mps}[to]
    return chain(top, write(program, comment))


def encode(
    puzzle: PuzzleLike,
    to: str = "dimacs",
    *,
    model: ModelChoice | None = None,
    maximize: Weights | None = None,
    minimize: Weights | None = None,
    **options: Any,
) -> str:
    """The text of a file for another solver, which `decode` can read.

    `to` is `dimacs`, `wcnf`, `opb`, `lp`, `mps`, `cpsat`, `smtlib` or `minizinc`. All but the
    first can hold an objective, as for `optimize`. The `options` are those of `to_cnf`.
    """
    puzzle = to_puzzle(puzzle)
    objective = objective_if_any(puzzle.board, maximize, minimize)
    lines = encoded_lines(puzzle, to, cnf_options(**options), model, objective)
    return "".join(f"{line}\n" for line in lines)
