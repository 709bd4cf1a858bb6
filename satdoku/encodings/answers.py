"""Reading what other solvers answer."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from satdoku.errors import InputError

_VERDICTS = {
    "SAT": "sat",
    "SATISFIABLE": "sat",
    "OPTIMUM FOUND": "sat",
    "UNSAT": "unsat",
    "UNSATISFIABLE": "unsat",
    "UNKNOWN": "unknown",
    "INDET": "unknown",
    "INDETERMINATE": "unknown",
}
_LITERAL = re.compile(r"(-?)x?([0-9]{1,10})")


class SolverAnswer(NamedTuple):
    """`verdict` is `sat`, `unsat` or `unknown`."""

    verdict: str
    model: list[int]


def read_sat_answer(lines: Iterable[str]) -> SolverAnswer:
    """Competition output (`s` and `v` lines, for CNF or OPB), or MiniSat's result file."""
    verdict, model, bare = "", [], False
    for number, line in enumerate(lines, 1):
        words = line.split()
        tagged = words[:1] == ["s"]
        if said := _VERDICTS.get(" ".join(words[tagged:]).upper()):
            if verdict and said != verdict:
                raise InputError("the answer has two verdicts that differ", line=number)
            verdict, bare = said, not tagged
        elif words and (words[0] == "v" or (bare and _LITERAL.fullmatch(words[0]))):
            for word in words[words[0] == "v" :]:
                if not (match := _LITERAL.fullmatch(word)):
                    raise InputError(f"{word!r:.30} is not a literal", line=number)
                if literal := int(match[1] + match[2]):
                    model.append(literal)
    if not verdict and not model:
        raise InputError("there is no verdict (such as 's SATISFIABLE') and no model")
    if both := set(model) & {-literal for literal in model}:
        raise InputError(f"variable {max(both)} is both true and false")
    return SolverAnswer(verdict or "sat", model)
