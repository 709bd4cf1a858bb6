"""Chapter 15: queens, colouring, symmetry and exact cover."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, permutations, product
from typing import Any

from satdoku import (
    AllDifferent,
    Board,
    Cell,
    Count,
    Model,
    Stroke,
    Symbol,
    solutions,
)
from satdoku.course.counterexamples import decorated
from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import items_of
from satdoku.model.marks import INK, RED, Mark
from satdoku.render.stories import View

Values = tuple[int, ...]
Edge = tuple[int, int]
VERTICES = "ABCDEF"
PLACES = [Cell(0, 2), Cell(1, 4), Cell(3, 4), Cell(4, 2), Cell(3, 0), Cell(1, 0)]
FILLS = ["#ffd27f", "#a8d5ff", "#b8e6b0", "#f3b6d8"]


def _model(names: Iterable[object], values: int) -> Model:
    model = Model()
    for name in names:
        model.variable(str(name), range(values))
    return model


def _solutions(model: Model, added: Any) -> Iterator[Values]:
    """With some more primitives, which may be a reader's."""
    model.add(*items_of(added, "primitives"))
    found = solutions(model, "sat", timeout=20)
    return (tuple(each[variable] for variable in model.variables) for each in found)


def _chessboard(n: int, queens: Sequence[Cell], attack: Sequence[Cell] = ()) -> View:
    line: list[Mark] = [Stroke(tuple(attack), RED, 0.08)] if attack else []
    pieces = [Symbol((queen,), "♛", size=0.7) for queen in queens]
    return View(decorated(Board(n, box="none"), line + pieces))


def _attacks(queens: Sequence[Cell]) -> Iterator[tuple[Cell, Cell]]:
    for a, b in combinations(queens, 2):
        down, across = abs(a.row - b.row), abs(a.column - b.column)
        if down == 0 or across in (0, down):
            yield a, b


def _same_placements(n: int, placements: Iterable[list[Cell]]) -> None:
    seen = []
    for queens in placements:
        for a, b in _attacks(queens):
            words = f"Your answer allows this, but the queens on {a} and {b} attack each other."
            raise Mistake(words, _chessboard(n, queens, (a, b)))
        if len(queens) != n:
            raise Mistake(f"Your answer allows fewer than {n} queens.", _chessboard(n, queens))
        if queens in seen:
            raise Mistake("Two of your covers give this placement.", _chessboard(n, queens))
        seen.append(queens)
    for columns in permutations(range(n)):
        queens = list(map(Cell, range(n), columns))
        if queens not in seen and not any(_attacks(queens)):
            words = "Your answer forbids this placement, in which no queen attacks another."
            raise Mistake(words, _chessboard(n, queens))


@exercise
def check_queen_tables(answer: Any) -> None:
    for n in range(4, 8):
        model = _model((f"queen{row}" for row in range(n)), n)
        found = _solutions(model, answer(list(model.variables)))
        _same_placements(n, (list(map(Cell, range(n), columns)) for columns in found))


@exercise
def check_queen_options(answer: Any) -> None:
    for n in range(4, 8):
        options, squares = answer(n), Board(n, box="none").cells
        if not isinstance(options, Mapping) or not all(cell in options for cell in squares):
            raise Mistake("Give a dictionary with an option for each square (row, column).")
        names = [*squares, *(name for name in options if name not in squares)]
        model, takers = _model(range(len(names)), 2), dict[Any, list[Cell]]()
        for name, taken in zip(names, model.variables, strict=True):
            for item in dict.fromkeys(items_of(options[name], "items")):
                takers.setdefault(item, []).append(taken)
        covers = _solutions(model, [Count(each, [1], 1, 1) for each in takers.values()])
        _same_placements(n, ([x for i, x in enumerate(squares) if cover[i]] for cover in covers))


def _graph(colours: Values, edges: Iterable[Edge], wrong: Edge | None = None) -> View:
    marks: list[Mark] = []
    for a, b in edges:
        ink, width = (RED, 0.16) if (a, b) == wrong else (INK, 0.05)
        marks.append(Stroke((PLACES[a], PLACES[b]), ink, width))
    for name, place, colour in zip(VERTICES, PLACES, colours, strict=True):
        marks.append(Symbol((place,), f"{name}={colour}", "circle", fill=FILLS[colour], size=0.3))
    return View(decorated(Board(5, box="none"), marks))


@exercise
def check_timetable(answer: Any) -> None:
    for students, slots in (["ABC", "CD", "DEF", "FA"], 3), (["FBDA", "E", "CE", "BD", "EAB"], 4):
        sat = (sorted(map(VERTICES.index, exams)) for exams in students)
        edges = sorted({edge for exams in sat for edge in combinations(exams, 2)})
        model, allowed = _model(VERTICES, slots), set()
        slot = dict(zip(VERTICES, model.variables, strict=True))
        for colours in _solutions(model, answer(slot, list(map(list, students)))):
            for a, b in edges:
                if colours[a] == colours[b]:
                    words = f"You allow {VERTICES[a]} and {VERTICES[b]} in one slot, but a student"
                    raise Mistake(f"{words} takes both.", _graph(colours, edges, (a, b)))
            allowed.add(colours)
        for colours in product(range(slots), repeat=len(VERTICES)):
            if colours not in allowed and all(colours[a] != colours[b] for a, b in edges):
                words = "You forbid this timetable, in which no student has two exams at once."
                raise Mistake(words, _graph(colours, edges))


def _family(colours: Values) -> Values:
    """It is the same for two colourings just when one is a renaming of the other."""
    return tuple(map(colours.index, colours))


@exercise
def check_one_of_each(answer: Any) -> None:
    path = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5)]
    for edges, k in (path, 3), (path, 4), ([], 2), ([], 3), ([], 4):
        model, kept = _model(VERTICES, k), dict[Values, Values]()
        model.add(*(AllDifferent([model.variables[i] for i in edge]) for edge in edges))
        for colours in _solutions(model, answer(list(model.variables), k)):
            other = kept.setdefault(_family(colours), colours)
            if other != colours:
                words = f"With {k} colours you keep both of these, but one renames the other."
                raise Mistake(words, _graph(other, edges), _graph(colours, edges))
        for colours in product(range(k), repeat=len(VERTICES)):
            if _family(colours) not in kept and all(colours[a] != colours[b] for a, b in edges):
                words = f"With {k} colours you lose this colouring, and every renaming of it."
                raise Mistake(words, _graph(colours, edges))
