"""Sudoku as SAT, CP-SAT and ILP.

>>> import satdoku
>>> satdoku.check_unique(satdoku.parse("1.3...2..1.3.3..")).status
'unique'
"""

from satdoku.analysis.cases import random_cases
from satdoku.analysis.entrants import Command
from satdoku.analysis.harness import crosscheck
from satdoku.analysis.solving import Verdict, check_unique, count, solutions, solve
from satdoku.encodings.cnf import to_cnf
from satdoku.encodings.cpsat import to_cpsat
from satdoku.encodings.formula import Formula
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
from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.checking import check
from satdoku.model.grid import Grid
from satdoku.model.primitives import AllDifferent
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.render.terminal import show
from satdoku.solvers.backtrack import Backtrack
from satdoku.solvers.base import Backend, Search
from satdoku.solvers.cpsat import CpSat
from satdoku.solvers.registry import BACKENDS
from satdoku.solvers.sat import Sat

__version__ = "0.1.0"

__all__ = [
    "BACKENDS",
    "AllDifferent",
    "Backend",
    "Backtrack",
    "Board",
    "Cell",
    "Command",
    "CpSat",
    "Formula",
    "Grid",
    "InputError",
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
    "Verdict",
    "check",
    "check_unique",
    "count",
    "crosscheck",
    "load",
    "parse",
    "random_cases",
    "read",
    "show",
    "solutions",
    "solve",
    "to_cnf",
    "to_cpsat",
]
