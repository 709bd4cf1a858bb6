# The public names. `as` is what makes a name public to type checkers.
from . import notebook as notebook, rules as rules
from .batch.converting import convert as convert
from .batch.many import check_unique_many as check_unique_many, solve_many as solve_many
from .deadline import Deadline as Deadline
from .encodings.cnf.at_most_one import AT_MOST_ONE as AT_MOST_ONE
from .encodings.cnf.builder import Builder as Builder
from .encodings.cnf.formula import Formula as Formula
from .encodings.cnf.options import to_cnf as to_cnf
from .encodings.cnf.presets import ENCODINGS as ENCODINGS, Direct as Direct
from .encodings.cpsat import to_cpsat as to_cpsat
from .encodings.exchange.export import encode as encode
from .encodings.ilp import to_ilp as to_ilp
from .errors import (
    InputError as InputError,
    OptionError as OptionError,
    OutOfTime as OutOfTime,
    PuzzleError as PuzzleError,
    SatdokuError as SatdokuError,
    SatdokuWarning as SatdokuWarning,
    SolverError as SolverError,
    Unknown as Unknown,
    UnreadRules as UnreadRules,
)
from .explanations.diagnosis import diagnose as diagnose
from .explanations.steps import explain as explain, hint as hint, rate as rate
from .formats.reading import load as load, parse as parse, read as read
from .generator.series import generate as generate
from .harness.crosschecking import crosscheck as crosscheck
from .harness.participants import Command as Command
from .harness.random_cases import random_cases as random_cases
from .harness.rule_check import check_rule as check_rule
from .solvers.propagation import (
    Domains as Domains,
    arc_consistency as arc_consistency,
    forward_check as forward_check,
    goal_check as goal_check,
)
from .model.board import Board as Board
from .model.cell import Cell as Cell, digits_of as digits_of
from .model.drawings import Drawing as Drawing, Fog as Fog
from .model.fields import (
    Cells as Cells,
    Flag as Flag,
    Groups as Groups,
    Number as Number,
    Numbers as Numbers,
    OneCell as OneCell,
)
from .model.grid import Grid as Grid
from .model.layer import Layer as Layer
from .model.marks import (
    CellMark as CellMark,
    CornerMark as CornerMark,
    EdgeMark as EdgeMark,
    Outline as Outline,
    OutsideLabel as OutsideLabel,
    Shade as Shade,
    Stroke as Stroke,
    Symbol as Symbol,
)
from .model.model import Model as Model
from .model.primitives import (
    AllDifferent as AllDifferent,
    AnyOf as AnyOf,
    Automaton as Automaton,
    Connected as Connected,
    Count as Count,
    Hidden as Hidden,
    Linear as Linear,
    Table as Table,
)
from .model.puzzle import Puzzle as Puzzle
from .model.rule import Rule as Rule
from .model.symmetry import canonical_form as canonical_form
from .proofs.proving import prove as prove
from .proofs.verifying import verify as verify
from .render.pages import write_pages as write_pages
from .render.steps import write_steps as write_steps
from .render.terminal import show as show
from .options import check_options as check_options, option as option
from .problem.lowering import problem_of as problem_of
from .problem.problem import (
    Choice as Choice,
    Distinct as Distinct,
    Partners as Partners,
    Paths as Paths,
    Piece as Piece,
    Problem as Problem,
    Total as Total,
)
from .solvers.auto import Auto as Auto
from .solvers.backtrack.backend import Backtrack as Backtrack
from .solvers.backtrack.textbook import trace as trace
from .solvers.base import Backend as Backend, Search as Search
from .solvers.solving import count as count
from .solvers.estimating import estimate as estimate
from .solvers.cpsat import CpSat as CpSat
from .solvers.ilp import Ilp as Ilp
from .solvers.optimizing import Optimum as Optimum, optimize as optimize
from .solvers.readable.backend import Cdcl as Cdcl, Dpll as Dpll
from .solvers.registry import BACKENDS as BACKENDS
from .solvers.sat.backend import Sat as Sat
from .solvers.solving import check as check, solutions as solutions, solve as solve
from .solvers.candidates import candidates as candidates
from .solvers.solving import Verdict as Verdict, check_unique as check_unique
from .study.audit import audit as audit
from .study.decoding import decode as decode
from .study.checking.check import check_encoding as check_encoding
from .study.comparison import compare as compare
from .study.relaxation import relax as relax

__version__: str
