"""Backends by name, and which of them has which option."""

from collections.abc import Collection, Hashable
from functools import lru_cache
from typing import Any

from satdoku.errors import OptionError
from satdoku.options import Option, declared_options, pairs, require_known
from satdoku.solvers.auto import Auto
from satdoku.solvers.backtrack.backend import Backtrack
from satdoku.solvers.base import Backend
from satdoku.solvers.cpsat import CpSat
from satdoku.solvers.ilp import SOLVERS, Ilp
from satdoku.solvers.readable.backend import Cdcl, Dpll
from satdoku.solvers.sat.backend import Sat
from satdoku.user_code import loaded

_COMPARED = Sat, CpSat, Ilp, Backtrack  # by a crosscheck, unless it is told otherwise
_CLASSES: dict[str, Any] = {kind.name: kind for kind in (*_COMPARED, Auto, Dpll, Cdcl)}
NAMES = tuple(_CLASSES)
BACKENDS = tuple(kind.name for kind in _COMPARED)


def options_of(name: str) -> dict[str, Option]:
    """The options that the named backend takes."""
    if name not in _CLASSES:
        raise OptionError(f"unknown backend {name!r}; choose from {', '.join(NAMES)}")
    return declared_options(_CLASSES[name])


def _all_options() -> dict[str, dict[str, Option]]:
    found: dict[str, dict[str, Option]] = {}
    for backend in NAMES:
        for name, declared in options_of(backend).items():
            found.setdefault(name, {})[backend] = declared
    return found


#: Each option, with the backends that have it and how each declares it.
OPTIONS = _all_options()


def takers(option: str, value: Any) -> list[str]:
    """The backends that this value is for. A solver's name says whether it is `ilp`'s or `sat`'s."""
    if option == "solver":
        return ["ilp" if str(value).lower() in SOLVERS else "sat"]
    return list(OPTIONS[option])


def require_taker(backends: Collection[Any], option: str, value: Any, spelled: str) -> None:
    """Refuse a value that is for none of the backends. `spelled` is the option as it was given."""
    owners = takers(option, value)
    if any(name in backends for name in owners):
        return
    if option == "solver":
        if "ilp" in backends:
            Ilp(value)  # which says what there is to choose from
        spelled += f" {value}"
    raise OptionError(f"{spelled} is an option of the {' or '.join(owners)} backend")


@lru_cache(maxsize=64)
def _named(name: str, **options: Any) -> Backend:
    require_known(f"the {name} backend", options, options_of(name))
    backend: Backend = _CLASSES[name](**options)
    return backend


def choose_backend(backend: str | Backend, **options: Any) -> Backend:
    """A backend, from its name and options or from itself. With options, `auto` means `sat`."""
    if isinstance(backend, str):
        if backend == "auto" and options:
            backend = "sat"
        if "params" in options:
            options["params"] = pairs(options["params"])
        for option, value in options.items():
            if not isinstance(value, Hashable):
                raise OptionError(f"the option {option} takes one value, not {value!r:.40}")
            if any(declared.takes_function for declared in OPTIONS.get(option, {}).values()):
                options[option] = loaded(value)  # before the cache, since the file may be edited
        backend = _named(backend, **options)
    elif backend in _CLASSES.values():
        return choose_backend(backend.name, **options)
    elif not isinstance(backend, Backend):
        raise OptionError(f"{backend!r:.40} is not a backend; choose from {', '.join(NAMES)}")
    elif options:
        raise OptionError("give options to the backend object, or name the backend as a string")
    return backend


def get_backend(backend: str | Backend, **options: Any) -> Backend:
    """The same, with its libraries loaded."""
    chosen = choose_backend(backend, **options)
    chosen.prepare()
    return chosen
