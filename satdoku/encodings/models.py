"""The choice of a model for CP-SAT and ILP: a name, or a function that says "these cells differ"."""

import inspect
from collections.abc import Callable
from typing import Any

from satdoku.errors import OptionError
from satdoku.model.cell import Cell
from satdoku.options import option, require_choice
from satdoku.problem.problem import Constraint, Distinct, Problem

MODELS = ("boolean", "integer")
ModelChoice = str | Callable[[Any, list[Cell]], object]


def model_option() -> Any:
    return option(
        "boolean", "a Boolean per digit, or an integer per cell.", MODELS, takes_function=True
    )


def require_model(model: ModelChoice) -> None:
    if not callable(model):
        return require_choice("model", model, MODELS)
    try:
        inspect.signature(model).bind(None, [])
    except (TypeError, ValueError):
        raise OptionError(
            "a model of your own takes two arguments: the model so far, and the cells that differ"
        ) from None


def written_by(
    model: ModelChoice, encoded: object, problem: Problem, constraint: Constraint
) -> bool:
    """Hand a constraint to a model that is a function, if it is a group of cells that differ."""
    if not callable(model) or not isinstance(constraint, Distinct):
        return False
    cells = [name for v in constraint.variables if isinstance(name := problem.names[v], Cell)]
    if len(cells) < len(constraint.variables):
        return False  # the function could not name a hidden variable
    model(encoded, cells)
    return True
