"""Writing the evidence for "unique" or "no solution"."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import Deadline
from satdoku.encodings.exchange.dimacs import clause_line
from satdoku.errors import OptionError, OutOfTime, SolverError
from satdoku.files.writing import PathLike, replacing, require_writable
from satdoku.formats.native import to_toml
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, require_board
from satdoku.proofs import encoder
from satdoku.rules.data.puzzles import from_data, to_data
from satdoku.solvers.auto import Auto
from satdoku.solvers.sat.engine import PysatEngine
from satdoku.solvers.solving import Verdict, decide

FORMULA, PROOF, PUZZLE, SOLUTION = "formula.cnf", "proof.drat", "puzzle.toml", "solution.txt"
FILES = FORMULA, PROOF, PUZZLE, SOLUTION
STAMP, VERSION = "c satdoku-proof", 3
_CHECKSUM = re.compile(rb"^c sha256 \S+ \S+\n", re.MULTILINE)


def folder_of(directory: PathLike) -> Path:
    try:
        return Path(directory)
    except TypeError:
        raise OptionError(f"{directory!r:.40} is not the path of a directory") from None


def _checksum(name: str, content: bytes) -> bytes:
    """A comment for the formula. The formula's own leaves these comments out."""
    digest = hashlib.sha256(_CHECKSUM.sub(b"", content) if name == FORMULA else content)
    return f"c sha256 {name} {digest.hexdigest()}\n".encode()


def _bytes(lines: list[str]) -> bytes:
    return "\n".join([*lines, ""]).encode(errors="replace")


def _solution_lines(grid: Grid) -> Iterator[str]:
    """The rows, with `#` for a hole, and then each layer's rows under a line `name:`."""
    parts = [("", grid.digits, grid.board.width)]
    for layer in grid.board.layers:
        parts.append((layer.name, grid.layers[layer.name], layer.width or grid.board.width))
    for name, values, width in parts:
        if name:
            yield f"{name}:"
        words = ["#" if value is None else str(value) for value in values]
        yield from (" ".join(words[i : i + width]) for i in range(0, len(words), width))


def refutation(clauses: list[list[int]], deadline: Deadline) -> list[str] | None:
    """The lines of a DRAT proof; None if the clauses have a model."""
    # Of PySAT's solvers, a fresh cadical195 is one whose proofs the checkers accept.
    with PysatEngine(clauses, deadline, "cadical195", proof=True) as engine:
        if engine.solve((), deadline):
            return None
        steps: list[str] = engine.native.get_proof()
    return steps if steps[-1:] == ["0"] else [*steps, "0"]


def _evidence(puzzle: Puzzle, solution: Grid | None, deadline: Deadline) -> dict[str, bytes]:
    """The content of each file."""
    stored = from_data(to_data(puzzle))  # a user's rule is kept as its primitives
    clauses = encoder.clauses(stored, solution, deadline)
    steps = refutation(clauses, deadline)
    if steps is None:
        raise SolverError("the proof's encoding has a model that the solver had missed")
    top = max(abs(literal) for clause in clauses for literal in clause)
    claim = "the last clause blocks solution.txt" if solution else "there is no solution"
    numbering = "A variable per cell and value, in row order: the board, then its layers by name"
    head = _bytes([f"{STAMP} {VERSION}", f"c {numbering}; {claim}."])
    body = _bytes([f"p cnf {top} {len(clauses)}", *map(clause_line, clauses)])
    files = {
        FORMULA: head + body,
        PROOF: _bytes(steps),
        PUZZLE: _bytes([to_toml(puzzle).rstrip()]),
    }
    if solution:
        files[SOLUTION] = _bytes(list(_solution_lines(solution)))
    checksums = b"".join(_checksum(name, content) for name, content in files.items())
    return files | {FORMULA: head + checksums + body}


def was_altered(formula: list[str]) -> bool:
    """Whether a formula records a checksum of itself, and no longer has it."""
    content = _bytes(formula)
    recorded = _CHECKSUM.findall(content)
    return bool(recorded) and _checksum(FORMULA, content) not in recorded


def _earlier_checksums(folder: Path) -> list[bytes]:
    """Of what `prove` wrote here."""
    formula = (folder / FORMULA).read_bytes() if (folder / FORMULA).is_file() else b""
    return _CHECKSUM.findall(formula) if formula.startswith(STAMP.encode()) else []


def _require_replaceable(folder: Path, checksums: list[bytes]) -> None:
    if folder.exists() and not folder.is_dir():
        raise OptionError(f"{folder} is a file, not a directory")
    for path in filter(os.path.lexists, (folder / name for name in FILES)):
        is_plain = path.is_file() and not path.is_symlink()
        if not is_plain or _checksum(path.name, path.read_bytes()) not in checksums:
            raise OptionError(
                f"{path} is not known to be an unchanged part of an earlier proof; "
                "move it away, or choose another directory"
            )
        require_writable(path)


def refuse_own_input(is_input: Callable[[str], bool], directory: PathLike) -> None:
    for path in (folder_of(directory) / name for name in FILES):
        if path.is_file() and is_input(str(path)):
            raise OptionError(f"{path} is the input, and would be lost; choose another directory")


def prove(puzzle: PuzzleLike, directory: PathLike, *, timeout: float | None = None) -> Verdict:
    """Decide uniqueness; if the verdict is `unique` or `none`, write the evidence to `directory`.

    Only the unchanged files of an earlier proof are replaced.
    """
    given, puzzle = puzzle, to_puzzle(puzzle)
    require_board(puzzle, "a stored proof")
    folder, deadline = folder_of(directory), Deadline(timeout)
    if isinstance(given, os.PathLike):
        refuse_own_input(Path(given).samefile, folder)
    verdict = Verdict(puzzle, "unknown", None)
    try:
        checksums = _earlier_checksums(folder)
        if checksums:  # to write the same puzzle again loses nothing
            checksums.append(_checksum(PUZZLE, _bytes([to_toml(puzzle).rstrip()])))
        _require_replaceable(folder, checksums)
        verdict = decide(puzzle, Auto(), deadline)
        if verdict.status not in ("unique", "none"):
            return verdict
        files = _evidence(puzzle, verdict.solution, deadline)
    except OutOfTime:
        return Verdict(puzzle, "unknown", verdict.solution)
    _require_replaceable(folder, checksums)  # again, since proving can take hours
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as drafts:  # no file takes its place until all are written
        for name, content in files.items():
            drafts.enter_context(replacing(folder / name)).write(content)
    if not verdict.solution:
        (folder / SOLUTION).unlink(missing_ok=True)
    return verdict
