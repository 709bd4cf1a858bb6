"""Whatever takes part in a cross-check, as a source of grids that nobody has checked yet."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

from satdoku.deadline import Deadline
from satdoku.encodings.exchange.answers import gives_up, read_grid
from satdoku.errors import InputError, OutOfTime, PuzzleError, SolverError
from satdoku.formats.reading import parse
from satdoku.formats.writing import puzzle_line
from satdoku.model.board import Board
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.solvers.base import Backend
from satdoku.solvers.loop import solve_and_block
from satdoku.solvers.predicates import fit_for


@dataclass(frozen=True)
class Command:
    """A program for the harness. It reads a puzzle line, and prints a solution line or `none`.

    With `all_solutions` it prints every solution, one a line, and is stopped once there are enough.
    A hole is `#`, and layers follow the digits, as in `1221 shade=0110`. The line that
    `satdoku solve --json` prints is an answer too.
    """

    command: str
    all_solutions: bool = False

    def __post_init__(self) -> None:
        from satdoku.solvers.programs import split_command

        split_command(self.command)


Entrant = Backend | Command | Callable[[Puzzle], Any]
Grids = Generator[Grid, None, bool]  # returns whether it claims that there are no more


def grids_of(entrant: Entrant, puzzle: Puzzle, deadline: Deadline, warm: bool = True) -> Grids:
    if isinstance(entrant, Backend):
        return _from_backend(fit_for(puzzle, entrant), puzzle, deadline, warm)
    if isinstance(entrant, Command):
        return _from_command(entrant, puzzle, deadline)
    return _from_function(entrant, puzzle, deadline)


def _from_backend(backend: Backend, puzzle: Puzzle, deadline: Deadline, warm: bool) -> Grids:
    search = (warm and backend.open_warm(puzzle, deadline)) or backend.open(puzzle, deadline)
    yield from solve_and_block(search)
    return True


def _read(answer: Any, board: Board) -> Grid:
    if isinstance(answer, dict) and "solution" in answer:
        return Grid(board, answer["solution"], answer.get("layers"))
    if board.is_model and isinstance(answer, Mapping):
        return Puzzle(board, givens=answer).givens
    if board.is_classic:
        return Grid(board, parse(answer, size=board.size).givens.digits)
    if isinstance(answer, Grid | Puzzle) or str(answer).lstrip().startswith("{"):
        grid = answer if isinstance(answer, Grid) else parse(answer).givens
        if (grid.board.height, grid.board.width) != (board.height, board.width):
            raise PuzzleError(f"it is {grid.board.height}x{grid.board.width}")
        return grid.on(board)
    if isinstance(answer, str):
        return read_grid(answer, board)
    rows = answer if isinstance(answer, Iterable) else [answer]
    return Grid(board, [x for row in rows for x in (row if isinstance(row, Iterable) else [row])])


def _as_grid(answer: Any, puzzle: Puzzle) -> Grid:
    try:
        grid = _read(answer, puzzle.board)
    except InputError as error:
        raise SolverError(f"its answer is not a grid: {error.cause}") from None
    except PuzzleError as error:
        raise SolverError(f"its answer is not a grid: {error}") from None
    for layer in puzzle.board.layers:
        if not any(map(grid.filled, puzzle.board.cells_of(layer.name))):
            raise SolverError(
                f"its answer lacks the layer {layer.name}; give a Grid with its layers, "
                f"or a line with {layer.name}=... after the digits"
            )
    return grid


def _from_function(solver: Callable[[Puzzle], Any], puzzle: Puzzle, deadline: Deadline) -> Grids:
    answer = solver(puzzle)
    if isinstance(answer, list) and all(isinstance(item, Grid) for item in answer):
        answer = iter(answer)
    if isinstance(answer, Iterator):
        for item in answer:
            yield _as_grid(item, puzzle)
            deadline.check()
        return True
    if answer is not None:
        yield _as_grid(answer, puzzle)
    return answer is None


def _reply(line: str) -> dict[str, Any]:
    """The fields of a line from `satdoku solve --json`; none for any other line."""
    with suppress(ValueError):
        fields = json.loads(line) if line.startswith("{") else {}
        if "status" in fields:
            return dict(fields)
    return {}


def _from_command(entrant: Command, puzzle: Puzzle, deadline: Deadline) -> Grids:
    from satdoku.solvers.programs import output_lines, split_command

    words, found = split_command(entrant.command), False
    with closing(output_lines(words, deadline, puzzle_line(puzzle) + "\n", ok=(0, 1))) as lines:
        for line in filter(None, map(str.strip, lines)):
            reply = _reply(line)
            said = str(reply.get("status", line))
            if gives_up(said):
                raise OutOfTime
            if said.lower() == "none":
                return True
            # One solution may be drawn as a board, over several lines.
            text = line if entrant.all_solutions else line + "\n" + "".join(lines)
            yield _as_grid(reply or text, puzzle)
            found = True
    if not found:
        raise SolverError("it printed neither a solution nor 'none'")
    return entrant.all_solutions
