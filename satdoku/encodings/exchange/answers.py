"""Reading what other solvers answer."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from satdoku.errors import InputError, PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import LAYER_NAME
from satdoku.model.grid import Grid

_VERDICTS = {
    "SAT": "sat",
    "SATISFIABLE": "sat",
    "OPTIMUM FOUND": "sat",
    "SOLUTIONS 0": "unsat",  # from picosat --all
    "UNSAT": "unsat",
    "UNSATISFIABLE": "unsat",
    "UNKNOWN": "unknown",
    "INDET": "unknown",
    "INDETERMINATE": "unknown",
}
_BITS = re.compile(r"v [01]{2,}")  # a MaxSAT solver's model: a digit for each variable
_LITERAL = re.compile(r"-?x?[0-9]{1,10}")


class SolverAnswer(NamedTuple):
    """`verdict` is `sat`, `unsat` or `unknown`. `models` has the literals of each Boolean answer.
    `solutions` has the values of the variables by name, where a Boolean is `x1`, `x2` and so on."""

    verdict: str
    models: Sequence[list[int]] = ()
    closed: bool = True  # the last model ended as it should, with a 0
    solutions: Sequence[dict[str, int]] = ()
    is_optimal: bool = False  # as the solver says

    @property
    def model(self) -> list[int]:
        return self.models[0] if self.models else []


def _verdict(words: list[str]) -> str | None:
    return _VERDICTS.get(" ".join(words).upper().removeprefix("S "))


def gives_up(line: str) -> bool:
    """Whether a solver says with this line that it has no verdict. CaDiCaL does so in a comment."""
    return _verdict(line.split()) == "unknown" or line.upper().split() == ["C", "UNKNOWN"]


class _SatOutput:
    """A model ends at a 0. OPB's have none, so they end at a verdict or at clasp's `c Answer:`."""

    def __init__(self) -> None:
        self.verdict, self.models, self.closed = "", [list[int]()], True
        self.is_bare = self.is_maxsat = self.is_optimal = False

    def read(self, words: list[str], line: int) -> None:
        self.is_optimal |= words == ["s", "OPTIMUM", "FOUND"]
        self.is_maxsat |= self.is_optimal or words[0] == "o"
        if words[0] in ("s", "o") or words[:2] == ["c", "Answer:"]:
            self.models.append([])
        if said := _verdict(words):
            if self.verdict == "sat" and any(self.models):  # a list of them may end with "no more"
                return
            if self.verdict not in ("", said):
                raise InputError("the answer has two verdicts that differ", line=line)
            self.verdict, self.is_bare = said, words[0] != "s"
        elif self.is_maxsat and not self.models[-1] and _BITS.fullmatch(" ".join(words)):
            self.models.insert(-1, [x if bit == "1" else -x for x, bit in enumerate(words[1], 1)])
        elif words[0] == "v":
            self._add(words[1:], line)
        elif self.is_bare and _LITERAL.fullmatch(words[0]):
            self._add(words, line)

    def _add(self, words: list[str], line: int) -> None:
        for word in words:
            if not _LITERAL.fullmatch(word):
                raise InputError(f"{word!r:.30} is not a literal", line=line)
            if literal := int(word.replace("x", "")):
                self.models[-1].append(literal)
            else:
                self.models.append([])
            self.closed = not literal or "x" in word


def read_sat_answer(lines: Iterable[str]) -> SolverAnswer:
    """Competition output (`s` and `v` lines, for CNF, WCNF or OPB), or MiniSat's result file."""
    output, unsaid = _SatOutput(), ""
    for number, line in enumerate(lines, 1):
        if line.strip():
            output.read(line.split(), number)
        if gives_up(line):
            unsaid = "unknown"
    models = list(filter(None, output.models))
    verdict = output.verdict or ("sat" if models else unsaid)
    if not verdict:
        raise InputError("there is no verdict (such as 's SATISFIABLE') and no model")
    for model in models:
        if both := set(model) & {-literal for literal in model}:
            raise InputError(f"variable {max(both)} is both true and false")
    return SolverAnswer(verdict, models, output.closed, is_optimal=output.is_optimal)


# The solvers of integers. A reader gives None for what its solvers did not write.

#: A verdict, which here may be `optimal`, and the solutions.
Values = tuple[str, list[dict[str, int]]]


def _first(lines: list[str]) -> str:
    return next(filter(None, lines), "")


def _read_cpsat(lines: list[str]) -> Values | None:
    if not (status := re.match(r"status:\s*([A-Z_]+)", _first(lines))):
        return None
    verdicts = {"OPTIMAL": "optimal", "FEASIBLE": "sat", "INFEASIBLE": "unsat"}
    lists = re.findall(r"\bsolution:\s*(\[[^]]*|\S+)", "\n".join(lines))
    values = enumerate(re.findall(r"-?[0-9]{1,19}", " ".join(lists)), 1)
    return verdicts.get(status[1], "unknown"), [{f"x{x}": int(value) for x, value in values}]


_REPORT_STATUS = re.compile(r"Status:\s+([A-Z][A-Z ()-]*)")
_REPORT_VERDICTS = {
    **dict.fromkeys(["INTEGER OPTIMAL", "OPTIMAL"], "optimal"),
    **dict.fromkeys(["INTEGER NON-OPTIMAL", "FEASIBLE"], "sat"),
    **dict.fromkeys(["INTEGER EMPTY", "INFEASIBLE (FINAL)"], "unsat"),
}
_REPORT_COLUMN = re.compile(r"\s*[0-9]+\s+(x[0-9]{1,10})\s+(?:(?:\*|B|N[LUFS])\s+)?(\S+)")
_RAW_STATUS = re.compile(r"s\s+(mip|bas|ipt)\s+[0-9]+\s+([0-9]{1,10})\s+([a-z])\s")


def _whole(name: str, text: str, line: int) -> int:
    try:
        value = float(text)
    except ValueError:
        raise InputError(f"{text!r:.30} is not a number", line=line) from None
    if not math.isfinite(value) or abs(value - round(value)) >= 1e-4:
        raise InputError(f"{name} is {text}, which is not a whole number", line=line)
    return round(value)


def _cbc(lines: list[str], first: str) -> Values:
    if "infeasible" in first.lower():
        return "unsat", []
    if not first.startswith(("Optimal", "Stopped")) or "no integer solution" in first:
        return "unknown", []
    values = {}
    for number, line in enumerate(lines, 1):
        words = line.replace("**", "").split()
        if not words or words[0][0].isalpha():
            continue
        if len(words) < 3:
            raise InputError("expected an index, a name and a value", line=number)
        if match := re.fullmatch(r"x?([0-9]{1,10})", words[1]):
            values[f"x{match[1]}"] = _whole(words[1], words[2], number)
    return "optimal" if first.startswith("Optimal - ") else "sat", [values]


def _glpk_report(lines: list[str], status: str) -> Values:
    """`glpsol -o`. It lists values whatever the status."""
    verdict = _REPORT_VERDICTS.get(status, "unknown")
    if verdict in ("unsat", "unknown"):
        return verdict, []
    columns = ((number, _REPORT_COLUMN.match(line)) for number, line in enumerate(lines, 1))
    return verdict, [{m[1]: _whole(m[1], m[2], number) for number, m in columns if m}]


def _glpk_raw(lines: list[str], kind: str, count: int, status: str) -> Values:
    """`glpsol -w`. It has no names, so the variables are called `column 1` and so on."""
    if status not in "of":
        return "unsat" if status == "n" else "unknown", []
    values, place = {}, 3 if kind == "bas" else 2
    for number, words in enumerate(map(str.split, lines), 1):
        if words[:1] == ["j"] and len(words) > place:
            name = f"column {words[1]}"
            values[name] = _whole(name, words[place], number)
    if len(values) != count:
        raise InputError(f"the answer has {len(values)} of its {count} columns: was it cut short?")
    return "optimal" if status == "o" else "sat", [values]


def _read_linear(lines: list[str]) -> Values | None:
    """The verdict and the values, if CBC or GLPK wrote these lines."""
    first = _first(lines)
    if " - objective value" in first:
        return _cbc(lines, first)
    for line in lines:
        if match := _RAW_STATUS.match(line):
            return _glpk_raw(lines, match[1], int(match[2]), match[3])
        if match := _REPORT_STATUS.fullmatch(line):
            return _glpk_report(lines, match[1])
    if first.startswith("GLPSOL"):
        raise InputError("this is glpsol's log; give the file that it writes with -o or -w")
    return None


_END_OF_SOLUTION = "-" * 10
_ENDS_OF_SEARCH = "=" * 10, "=====OPTIMAL_SOLUTION====="
_STATUS = re.compile(r"=====([A-Za-z_]+)=====")
_EVENT = re.compile(r'\{\s*"type"\s*:')
_GRID = re.compile(r'\{?\s*"?grid"?\s*[=:]')
_START = r'"?\b(grid|layer_\w+)"?\s*[=:]\s*(?:array2d\([^[]*)?\['
_ARRAY = re.compile(_START + r"([-0-9\s,|\[\]]*)\]")


def _unstreamed(line: str, number: int) -> Iterator[str]:
    """A line of a JSON stream, as it would be printed without one."""
    try:
        event = json.loads(line)
        if event["type"] == "solution":
            output = event["output"]
            yield json.dumps(output["json"]) if "json" in output else str(output.get("dzn", ""))
            yield _END_OF_SOLUTION
        elif event["type"] in ("status", "error"):
            yield f"====={event.get('status', 'ERROR')}====="
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(
            "this is not a whole line of MiniZinc's JSON stream", line=number
        ) from None


def _read_minizinc(lines: list[str]) -> Values | None:
    """Plain output, `--output-mode dzn` or `json`, or `--json-stream`.

    `grid[12]` is the twelfth number of that array, row by row.
    """
    if not any(_STATUS.fullmatch(x) or _EVENT.match(x) or _GRID.match(x) for x in lines):
        return None
    verdict, text, found = "", [], "sat"
    for number, whole in enumerate(lines, 1):
        for line in _unstreamed(whole, number) if _EVENT.match(whole) else [whole]:
            status = _STATUS.fullmatch(line)
            if line in _ENDS_OF_SEARCH:
                found = "optimal"
            elif not status:
                text.append("" if line.startswith("%") else line)
            elif status[1] == "ERROR":
                raise InputError("MiniZinc reports an error", line=number)
            else:
                verdict = "unsat" if status[1].startswith("UNSAT") else "unknown"
    printed = (
        {
            f"{name}[{place}]": int(value)
            for name, numbers in _ARRAY.findall(part)
            for place, value in enumerate(re.findall(r"-?[0-9]{1,18}", numbers), 1)
        }
        for part in "\n".join(text).split(_END_OF_SOLUTION)
    )
    solutions = [values for values in printed if values]
    if solutions and verdict == "unsat":
        raise InputError("the answer has a solution, and also says that there is none")
    if not solutions and not verdict:
        raise InputError("MiniZinc's answer has no status and no whole grid: was it cut short?")
    return found if solutions else verdict, solutions


_SMT_VERDICTS = {"sat": "sat", "unsat": "unsat", "unknown": "unknown", "timeout": "unknown"}
_SMT_VALUE = re.compile(
    r"\(\s*(?:define-fun\s+)?\|?([A-Za-z][\w.]*)\|?\s+(?:\(\s*\)\s*Int\s+)?"
    r"(?:([0-9]{1,18})|\(\s*-\s*([0-9]{1,18})\s*\))\s*\)"
)


def _read_smt(lines: list[str]) -> Values | None:
    """The first verdict, and after each `sat` the reply to `get-value` or `get-model`.

    A lone `sat`, `unsat` or `unknown` is left to the reader of SAT answers.
    """
    has_reply = any(line.startswith("(") for line in lines)
    has_start = _first(lines).startswith("(") or not _SMT_VERDICTS.keys().isdisjoint(lines)
    if not (has_reply and has_start) and "".join(lines) != "timeout":
        return None
    replies: list[tuple[str, list[str]]] = []
    for number, line in enumerate(lines, 1):
        if line in _SMT_VERDICTS:
            replies.append((_SMT_VERDICTS[line], []))
        elif line.startswith("(error"):
            # After any verdict but `sat`, asking for the values is an error, and a harmless one.
            if not replies or replies[-1][0] == "sat":
                raise InputError(f"the solver reports {line!r:.200}", line=number)
        elif replies:
            replies[-1][1].append(line)
        elif line.startswith("(") and line[1:2] != ":":  # values that were saved alone
            replies.append(("sat", [line]))
    if not replies:
        raise InputError("there is no verdict (such as 'sat') and no model")
    solutions = (
        {name: int(plus or f"-{minus}") for name, plus, minus in _SMT_VALUE.findall(" ".join(text))}
        for verdict, text in replies
        if verdict == "sat"
    )
    return replies[0][0], list(solutions)


def read_grid(text: str, board: Board) -> Grid:
    """The digits, with `#` for a hole, and then each layer's values after `name=` or `name:`."""
    first, *rest = re.split(rf"({LAYER_NAME})[=:]", text)
    value = r"[0-9#.]" if board.values[-1] <= 9 else r"[0-9]{1,9}|[#.]"

    def values(part: str) -> list[int | None]:
        if stray := re.sub(rf"{value}|[\s,|+-]", "", part):
            raise PuzzleError(f"{stray[0]!r} is not a value")
        return [int(word) if word.isdecimal() else None for word in re.findall(value, part)]

    layers = dict(zip(rest[::2], map(values, rest[1::2]), strict=True))
    if len(layers) < len(rest) // 2:
        raise PuzzleError("it gives a layer twice")
    return Grid(board, values(first), layers)


def read_answer(source: Iterable[str]) -> SolverAnswer:
    """The answer of a SAT or SMT solver, MiniZinc, CBC, GLPK, or CP-SAT (its variables from 1)."""
    lines = [line.strip() for line in source]
    for read in _read_cpsat, _read_linear, _read_minizinc, _read_smt:
        if found := read(lines):
            verdict, solutions = found[0].replace("optimal", "sat"), list(filter(None, found[1]))
            return SolverAnswer(verdict, solutions=solutions, is_optimal=found[0] == "optimal")
    answer = read_sat_answer(lines)
    solutions = [{f"x{abs(x)}": int(x > 0) for x in model} for model in answer.models]
    return answer._replace(solutions=solutions)
