"""Sudoku as SAT, CP-SAT and ILP.

>>> import satdoku
>>> satdoku.check_unique(satdoku.parse("1.3...2..1.3.3..")).status
'unique'
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from satdoku import rules
    from satdoku.analysis.audit import audit
    from satdoku.analysis.cases import random_cases
    from satdoku.analysis.comparison import compare
    from satdoku.analysis.diagnosis import diagnose
    from satdoku.analysis.entrants import Command
    from satdoku.analysis.explanation import explain, hint, rate
    from satdoku.analysis.generation import generate
    from satdoku.analysis.harness import crosscheck
    from satdoku.analysis.proof import prove, verify
    from satdoku.analysis.relaxation import relax
    from satdoku.analysis.rule_check import check_rule
    from satdoku.analysis.solving import Verdict, check_unique, count, solutions, solve
    from satdoku.analysis.tracing import trace
    from satdoku.batch.many import check_unique_many, solve_many
    from satdoku.deadline import Deadline
    from satdoku.encodings.at_most_one import AT_MOST_ONE
    from satdoku.encodings.builder import Builder
    from satdoku.encodings.catalogue import ENCODINGS, Direct
    from satdoku.encodings.cnf import to_cnf
    from satdoku.encodings.cpsat import to_cpsat
    from satdoku.encodings.decoding import decode
    from satdoku.encodings.export import encode
    from satdoku.encodings.formula import Formula
    from satdoku.encodings.ilp import to_ilp
    from satdoku.errors import (
        InputError,
        OptionError,
        OutOfTime,
        PuzzleError,
        SatdokuError,
        SatdokuWarning,
        SolverError,
    )
    from satdoku.formats.reading import load, parse, read
    from satdoku.formats.writing import convert
    from satdoku.logic.domains import Domains, arc_consistency, forward_check, goal_check
    from satdoku.model.board import Board
    from satdoku.model.canonical import canonical_form
    from satdoku.model.cell import Cell
    from satdoku.model.checking import check
    from satdoku.model.grid import Grid
    from satdoku.model.primitives import AllDifferent, Automaton, Linear, Table
    from satdoku.model.puzzle import Puzzle
    from satdoku.model.rule import Rule
    from satdoku.render.pages import write_pages
    from satdoku.render.terminal import show
    from satdoku.solvers.backtrack import Backtrack
    from satdoku.solvers.base import Backend, Search
    from satdoku.solvers.cpsat import CpSat
    from satdoku.solvers.ilp import Ilp
    from satdoku.solvers.registry import BACKENDS
    from satdoku.solvers.sat import Sat

__version__ = "0.1.0"

__all__ = [
    "AT_MOST_ONE",
    "BACKENDS",
    "ENCODINGS",
    "AllDifferent",
    "Automaton",
    "Backend",
    "Backtrack",
    "Board",
    "Builder",
    "Cell",
    "Command",
    "CpSat",
    "Deadline",
    "Direct",
    "Domains",
    "Formula",
    "Grid",
    "Ilp",
    "InputError",
    "Linear",
    "OptionError",
    "OutOfTime",
    "Puzzle",
    "PuzzleError",
    "Rule",
    "Sat",
    "SatdokuError",
    "SatdokuWarning",
    "Search",
    "SolverError",
    "Table",
    "Verdict",
    "arc_consistency",
    "audit",
    "canonical_form",
    "check",
    "check_rule",
    "check_unique",
    "check_unique_many",
    "compare",
    "convert",
    "count",
    "crosscheck",
    "decode",
    "diagnose",
    "encode",
    "explain",
    "forward_check",
    "generate",
    "goal_check",
    "hint",
    "load",
    "parse",
    "prove",
    "random_cases",
    "rate",
    "read",
    "relax",
    "rules",
    "show",
    "solutions",
    "solve",
    "solve_many",
    "to_cnf",
    "to_cpsat",
    "to_ilp",
    "trace",
    "verify",
    "write_pages",
]

# Each name loads its module on first use, so that one command does not wait for all the others.
_HOMES = {
    "analysis.audit": "audit",
    "analysis.cases": "random_cases",
    "analysis.comparison": "compare",
    "analysis.diagnosis": "diagnose",
    "analysis.entrants": "Command",
    "analysis.explanation": "explain hint rate",
    "analysis.generation": "generate",
    "analysis.harness": "crosscheck",
    "analysis.proof": "prove verify",
    "analysis.relaxation": "relax",
    "analysis.rule_check": "check_rule",
    "analysis.solving": "Verdict check_unique count solutions solve",
    "analysis.tracing": "trace",
    "batch.many": "check_unique_many solve_many",
    "deadline": "Deadline",
    "encodings.at_most_one": "AT_MOST_ONE",
    "encodings.builder": "Builder",
    "encodings.catalogue": "ENCODINGS Direct",
    "encodings.cnf": "to_cnf",
    "encodings.cpsat": "to_cpsat",
    "encodings.decoding": "decode",
    "encodings.export": "encode",
    "encodings.formula": "Formula",
    "encodings.ilp": "to_ilp",
    "errors": "InputError OptionError OutOfTime PuzzleError SatdokuError SatdokuWarning SolverError",
    "formats.reading": "load parse read",
    "formats.writing": "convert",
    "logic.domains": "Domains arc_consistency forward_check goal_check",
    "model.board": "Board",
    "model.canonical": "canonical_form",
    "model.cell": "Cell",
    "model.checking": "check",
    "model.grid": "Grid",
    "model.primitives": "AllDifferent Automaton Linear Table",
    "model.puzzle": "Puzzle",
    "model.rule": "Rule",
    "render.pages": "write_pages",
    "render.terminal": "show",
    "solvers.backtrack": "Backtrack",
    "solvers.base": "Backend Search",
    "solvers.cpsat": "CpSat",
    "solvers.ilp": "Ilp",
    "solvers.registry": "BACKENDS",
    "solvers.sat": "Sat",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("rules", "notebook"):
            return import_module(f"satdoku.{name}")
        for module, names in _HOMES.items():
            if name in names.split():
                value = globals()[name] = getattr(import_module(f"satdoku.{module}"), name)
                return value
        raise AttributeError(f"module 'satdoku' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
