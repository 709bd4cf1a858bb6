"""A checker for DRAT proofs. It shares nothing with the solvers.

A proof adds and deletes clauses until the empty clause follows. An added clause must be RUP (assume
that it is false, and unit propagation finds a conflict) or RAT (each of its resolvents on its first
literal is RUP). Neither kind of step can make a satisfiable formula unsatisfiable.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from satdoku.errors import InputError

Clause = list[int]


class ProofStep(NamedTuple):
    """`place` says where it stands in the file, in words."""

    deletes: bool
    literals: Sequence[int]
    place: str


class Checker:
    """The clauses so far, and the literals that unit propagation derives from them.

    Solvers delete the clauses that gave such a literal and go on using it, so the literal stays,
    and counts as a unit clause from then on. Tables are indexed by literal, negative ones included.
    """

    def __init__(self, clauses: Iterable[Sequence[int]], variables: int) -> None:
        self.variables = variables
        self.true = [False] * (2 * variables + 1)
        self.trail: list[int] = []
        self.implied: list[list[int]] = [[] for _ in self.true]  # by clauses of two literals
        # Longer ones, by their first two literals:
        self.watched: list[list[Clause]] = [[] for _ in self.true]
        self.clauses: dict[frozenset[int], list[Clause]] = defaultdict(list)
        self.refuted = False
        for clause in clauses:
            self.add(clause)

    def add(self, literals: Sequence[int]) -> None:
        key, true = frozenset(literals), self.true
        clause = [x for x in key if not true[-x]]
        open_literals = len(clause)
        if open_literals < len(key):
            clause += (x for x in key if true[-x])
        self.clauses[key].append(clause)
        if len(clause) == 2:
            self.implied[-clause[0]].append(clause[1])
            self.implied[-clause[1]].append(clause[0])
        elif len(clause) > 2:
            self.watched[clause[0]].append(clause)
            self.watched[clause[1]].append(clause)
        if open_literals < 2 and not self.refuted:
            self.refuted = not open_literals or self._conflicts(clause[:1])

    def delete(self, literals: Sequence[int]) -> None:
        """Deleting a clause that is not there changes nothing."""
        if copies := self.clauses.get(frozenset(literals)):
            clause = copies.pop()
            if len(clause) == 2:
                self.implied[-clause[0]].remove(clause[1])
                self.implied[-clause[1]].remove(clause[0])
            clause.clear()  # propagation drops it from `watched` when it meets it

    def _conflicts(self, assumed: Iterable[int]) -> bool:
        """Set the literals and all that follows from them, and say whether that ends in a conflict."""
        true, trail, implied, watched = self.true, self.trail, self.implied, self.watched
        done = len(trail)
        for literal in assumed:
            if true[-literal]:
                return True
            if not true[literal]:
                true[literal] = True
                trail.append(literal)
        while done < len(trail):
            false = -trail[done]
            done += 1
            for literal in implied[-false]:
                if not true[literal]:
                    if true[-literal]:
                        return True
                    true[literal] = True
                    trail.append(literal)
            waiting, watched[false] = watched[false], []
            keep = watched[false].append
            rest = filter(None, waiting)
            for clause in rest:
                other = clause[0]
                if other == false:
                    other = clause[0] = clause[1]
                    clause[1] = false
                if true[other]:
                    keep(clause)
                    continue
                for place in range(2, len(clause)):
                    if not true[-clause[place]]:
                        clause[1], clause[place] = clause[place], false
                        watched[clause[1]].append(clause)
                        break
                else:
                    keep(clause)
                    if true[-other]:
                        watched[false] += rest
                        return True
                    true[other] = True
                    trail.append(other)
        return False

    def is_rup(self, literals: Iterable[int]) -> bool:
        known = len(self.trail)
        found = self._conflicts([-x for x in literals])
        for literal in self.trail[known:]:
            self.true[literal] = False
        del self.trail[known:]
        return found

    def is_rat(self, literals: Sequence[int]) -> bool:
        if not literals or self.true[-literals[0]]:  # the resolvent with that unit is not RUP
            return False
        opposite = -literals[0]
        rivals = (key for key, copies in self.clauses.items() if copies and opposite in key)
        return all(self.is_rup([*literals, *(key - {opposite})]) for key in rivals)

    def allows(self, literals: Sequence[int]) -> bool:
        return self.is_rup(literals) or self.is_rat(literals)

    def afresh(self) -> Checker:
        """The same clauses, without the literals that only deleted ones gave."""
        kept = (copy for copies in self.clauses.values() for copy in copies)
        return Checker(kept, self.variables)


def first_bad_step(
    clauses: Sequence[Sequence[int]], proof: Sequence[ProofStep]
) -> ProofStep | None:
    """None if the proof refutes the clauses. One that ends too early fails at an empty last step."""
    # The checker's tables are as long as the highest variable, so the gaps are closed.
    used = {abs(literal) for clause in clauses for literal in clause}
    used.update(abs(literal) for step in proof for literal in step.literals)
    number = {sign * x: sign * n for n, x in enumerate(sorted(used), 1) for sign in (1, -1)}
    checker = Checker(([number[x] for x in clause] for clause in clauses), len(used))
    for step in proof:
        if checker.refuted:
            break
        literals = [number[x] for x in step.literals]
        if step.deletes:
            checker.delete(literals)
            continue
        # A literal that outlived its clause can stand in the way of a step that is right without it.
        if not checker.allows(literals):
            checker = checker.afresh()
            if not checker.allows(literals):
                return step
        checker.add(literals)
    return None if checker.refuted else ProofStep(False, (), "the end")


# How the first line of a proof in another format begins.
_OTHER_FORMATS = {
    "VeriPB": re.compile("pseudo-Boolean proof"),
    "FRAT": re.compile(r"o +[0-9]+ "),
    "LRAT": re.compile(r"[0-9]+ +(d |(-?[1-9][0-9]* +)*0 +([1-9][0-9]* +){2,}0\s*$)"),
}
_BINARY_STEP = re.compile(rb"([ad])((?:[\x80-\xff]*[\x01-\x7f])*+)\0")
_BINARY_LITERAL = re.compile(rb"[\x80-\xff]*[\x01-\x7f]")


def other_format(lines: Iterable[str]) -> str | None:
    """The name of the proof's format, if it looks like one that is not DRAT."""
    first = next((line.strip() for line in lines if line.strip()[:1] not in ("", "c")), "")
    return next((name for name, start in _OTHER_FORMATS.items() if start.match(first)), None)


def text_steps(lines: Iterable[str]) -> Iterator[ProofStep]:
    """A step ends at a 0, wherever the lines break."""
    deletes, literals, number = False, list[int](), 0
    for number, line in enumerate(lines, 1):
        for word in [] if line.lstrip().startswith("c") else line.replace("d", "d ").split():
            if word == "0":
                yield ProofStep(deletes, literals, f"line {number}")
                deletes, literals = False, []
            elif word == "d" and not literals and not deletes:
                deletes = True
            elif (
                word.isascii() and word.removeprefix("-").isdigit() and len(word) < 12 and int(word)
            ):
                literals.append(int(word))
            else:
                raise InputError(f"{word!r:.30} is not a literal", line=number)
    if deletes or literals:
        raise InputError("the last step has no closing 0", line=number)


def is_binary(data: bytes) -> bool:
    """Text in UTF-16 has zero bytes too, but it has one in its first character."""
    return bool(_BINARY_STEP.match(data)) and not data.startswith(b"d\0")


def binary_steps(data: bytes) -> Iterator[ProofStep]:
    """A literal is twice its variable, plus 1 if negative, in groups of seven bits, lowest first."""
    start = 0
    while start < len(data):
        if not (step := _BINARY_STEP.match(data, start)):
            raise InputError(f"the binary proof is damaged at byte {start}")
        codes = [
            sum((byte & 127) << 7 * place for place, byte in enumerate(code[:10]))
            for code in _BINARY_LITERAL.findall(step[2])
        ]
        if min(codes, default=2) < 2:
            raise InputError(f"the step at byte {start} names variable 0")
        literals = [-(code >> 1) if code & 1 else code >> 1 for code in codes]
        yield ProofStep(step[1] == b"d", literals, f"byte {start}")
        start = step.end()
