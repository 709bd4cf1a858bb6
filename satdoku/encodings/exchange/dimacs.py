"""DIMACS CNF, written strictly and read as courses write it."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from satdoku.deadline import NEVER, Deadline
from satdoku.encodings.cnf.formula import Clause
from satdoku.errors import InputError

_LITERAL = re.compile(r"[-+]?[0-9]{1,10}")
_LITERALS = re.compile(r"(?:[-+]?[0-9]{1,10}+\s++)*+[-+]?[0-9]{1,10}")
_COMMENTED = re.compile(r"((?:[-+]?[0-9]{1,10}\s+)+0)\s+c\b")
_HEADER = re.compile(r"p\s*cnf|p(\s+[-0-9.]+)*$", re.IGNORECASE)
_PROBLEM = re.compile(r"p\s+cnf\s+([0-9]{1,30})\s+([0-9]{1,30})", re.IGNORECASE)


def clause_line(clause: Iterable[int]) -> str:
    return " ".join([*map(str, clause), "0"])


class Dimacs(NamedTuple):
    """`lines` holds the line on which each clause starts."""

    clauses: list[Clause]
    lines: list[int]
    warnings: list[str]


def _rows(
    lines: Iterable[str], warnings: list[str]
) -> tuple[list[tuple[int, Clause]], list[tuple[int, int] | None]]:
    """The numbered lines of literals; and what each header declares, or None if it is broken."""
    rows: list[tuple[int, Clause]] = []
    headers: list[tuple[int, int] | None] = []
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        text = line.strip()
        if text == "%":  # SATLIB's files end with this and a lone 0
            if later := next((n for n, rest in numbered if rest.strip() not in ("", "0")), 0):
                cause = f"the % on line {number} ends the formula, but more follows; remove one"
                raise InputError(cause, line=later)
            break
        if not text or text[0] in "cC":
            continue
        if _LITERALS.fullmatch(text):
            rows.append((number, list(map(int, text.split()))))
        elif _HEADER.match(text):
            if headers or rows:
                warnings.append(f"line {number}: a header belongs before the clauses, once")
            if not (match := _PROBLEM.fullmatch(text)):
                warnings.append(
                    f"line {number}: the header {text!r:.40} is not 'p cnf VARIABLES CLAUSES'"
                )
            headers.append((int(match[1]), int(match[2])) if match else None)
        elif commented := _COMMENTED.match(text):
            rows.append((number, list(map(int, commented[1].split()))))
        else:
            word = next(m for m in re.finditer(r"\S+", line) if not _LITERAL.fullmatch(m[0]))
            raise InputError(f"{word[0]!r:.30} is not a literal", "", number, word.start() + 1)
    return rows, headers


def _fill(found: Dimacs, rows: Iterable[tuple[int, Clause]], by_line: bool) -> None:
    """Cut the rows into clauses. The last one needs no closing 0."""
    is_open = False
    for number, literals in rows:
        if not is_open and literals.count(0) == 1 and not literals[-1]:  # as nearly all are
            found.clauses.append(literals[:-1])
            found.lines.append(number)
            continue
        for literal in literals:
            if not is_open:
                found.clauses.append([])
                found.lines.append(number)
            is_open = literal != 0
            if is_open:
                found.clauses[-1].append(literal)
        is_open = is_open and not by_line


def read_dimacs(lines: Iterable[str], deadline: Deadline = NEVER) -> Dimacs:
    found = Dimacs([], [], [])
    rows, headers = _rows(deadline.watching(lines), found.warnings)
    declared = headers[0] if len(headers) == 1 else None
    if not rows and not declared:
        raise InputError(
            "there are no clauses" if headers else "there are no clauses and no header", line=1
        )
    unclosed = [number for number, literals in rows if literals[-1]]
    zeros = sum(literals.count(0) for _, literals in rows)
    # DIMACS lets a clause run over several lines. Lines are clauses only where the count says so.
    by_line = not zeros or (declared is not None and declared[1] == zeros + len(unclosed))
    _fill(found, deadline.watching(rows), by_line)
    counted = declared is not None and declared[1] == len(found.clauses)
    if unclosed and (by_line or not counted or unclosed[-1] == rows[-1][0]):
        ends = "such lines were read as one clause each" if by_line else "its clause runs on"
        found.warnings.append(f"line {unclosed[0]} has no closing 0; {ends}")
    if not headers:
        found.warnings.append("there is no 'p cnf' header")
    if declared:
        found.warnings.extend(_against_header(found.clauses, *declared, deadline))
    if not counted and any(literals[0] == 0 and len(literals) > 1 for _, literals in rows):
        found.warnings.append("a line begins with 0, which ends a clause; variables count from 1")
    return found


def _against_header(
    clauses: list[Clause], variables: int, count: int, deadline: Deadline
) -> Iterator[str]:
    if count != len(clauses):
        yield f"the header says {count} clauses; there are {len(clauses)}"
    top = max(map(abs, set(chain.from_iterable(deadline.watching(clauses)))), default=0)
    if top > variables:
        yield f"the header says {variables} variables; the highest is {top}"
