"""A counterexample or a missed deduction, with a box for each literal of the inputs."""

from satdoku.render.shapes import INK, PAPER, Picture, Shape, Text, rectangle
from satdoku.study.checking.check import EncodingCheck
from satdoku.study.checking.specification import is_boolean

TRUE, FALSE, MISSED = "#a8dcae", "#dddddd", "#ffc94d"
BOX, GAP, ROW = 0.9, 0.4, 1.6


def check_picture(found: EncodingCheck) -> Picture | None:
    """None if there is neither."""
    case, missed = found.case, found.missed
    if not case or not case.cells or not (missed or found.counterexample):
        return None
    true = missed.found if missed else case.literals(found.counterexample or ())
    step = GAP + BOX * max(1 if is_boolean(cell) else len(cell) for cell in case.cells)
    shapes: list[Shape] = []
    for place, (name, cell) in enumerate(zip(case.names, case.cells, strict=True)):
        left, top = GAP + step * (place % case.width), 0.7 + ROW * (place // case.width)
        shapes.append(Text((left, top - 0.25), name, 0.34, left=True))
        shown = {"": cell[True]} if is_boolean(cell) else cell
        for column, (value, x) in enumerate(shown.items()):
            colour, word = PAPER, ""
            if x in true or -x in true:
                colour, word = (TRUE, "true") if x in true else (FALSE, "false")
            elif missed and missed.deduction in (x, -x):
                colour, word = MISSED, "?"
            box = rectangle(left + BOX * column, top, BOX, BOX, colour)._replace(stroke=INK)
            centre = left + BOX * (column + 0.5), top + BOX / 2
            shapes += box, Text(centre, str(value)[:4] or word, 0.36)
    key, y = {TRUE: "true", FALSE: "false"}, top + BOX + GAP
    if missed:
        key |= {PAPER: "open", MISSED: "missed"}
    for place, (colour, word) in enumerate(key.items()):
        left = GAP + 1.6 * place
        shapes.append(rectangle(left, y, 0.36, 0.36, colour)._replace(stroke=INK))
        shapes.append(Text((left + 0.5, y + 0.18), word, 0.32, left=True))
    width = GAP + max(step * min(case.width, len(case.cells)), 1.6 * len(key) + 0.2)
    return Picture(width, y + 0.7, [rectangle(0, 0, width, y + 0.7, PAPER), *shapes])
