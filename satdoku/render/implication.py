"""The implication graph of a conflict, from the decision at the top to the conflict at the bottom."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

from satdoku.render.shapes import INK, Path, Picture, Point, Shape, Text, rectangle, sheet
from satdoku.solvers.readable.steps import ImplicationGraph

ROW, BOX, GAP, LANE, MARGIN = 1.5, 0.84, 0.25, 0.1, 0.3
CURRENT, EARLIER, UIP, FALSE = "#dcebfa", "#ececec", "#ffd98a", "#f9d0cc"
ARROW, CUT = "#555555", "#c0271b"

# A literal and a row. In the literal's own row it is a box; lower down, a lane for its arrows.
Place = tuple[int, int]


def _rows(graph: ImplicationGraph, causes: dict[int, list[int]]) -> tuple[dict[int, int], int]:
    """Each node's row, counted up from the conflict, and the lowest row above the cut."""
    below = {0}
    for node in causes:
        if node in below:
            below.update(x for x in causes[node] if -x not in graph.learned)
    rows = dict.fromkeys(causes, 0)
    cut = 0
    for node in sorted(causes, key=lambda node: node not in below):
        if node in below:
            cut = max(cut, rows[node] + 1)
        else:
            rows[node] = max(rows[node], cut)
        for cause in causes[node]:
            rows[cause] = max(rows[cause], rows[node] + 1)
    return rows, cut


def _across(links: list[tuple[Place, Place]], widths: dict[Place, float]) -> dict[Place, float]:
    """Where each place stands in its row. Sweeps down and up pull it towards its neighbours."""
    neighbours, rows = defaultdict(list), defaultdict(list)
    for a, b in links:
        neighbours[a].append(b)
        neighbours[b].append(a)
    for place in widths:
        rows[place[1]].append(place)
    x, upward = dict.fromkeys(widths, 0.0), sorted(rows)
    for side in -1, 1, -1, 1, -1, 0, 0:  # the row to look at: below, above or both
        for row in upward[:: -side or 1]:
            wish = {
                p: fmean([x[n] for n in neighbours[p] if side in (0, n[1] - row)] or [x[p]])
                for p in rows[row]
            }
            edge = -float("inf")
            for p in sorted(wish, key=wish.__getitem__):
                x[p] = max(wish[p], edge + widths[p] / 2)
                edge = x[p] + widths[p] / 2 + GAP
            drift = fmean(x[p] - wish[p] for p in wish)
            x.update((p, x[p] - drift) for p in wish)
    left = min(x[p] - widths[p] / 2 for p in x)
    return {p: x[p] - left for p in x}


def _arrowhead(start: Point, end: Point) -> Path:
    tip = complex(*end)
    back = (complex(*start) - tip) / abs(complex(*start) - tip)
    corners = tip, tip + back * (0.2 + 0.07j), tip + back * (0.2 - 0.07j)
    return Path([(z.real, z.imag) for z in corners], None, fill=ARROW, closed=True)


def _label(graph: ImplicationGraph, node: int) -> tuple[str, str, str]:
    """A node's name, the small words under it, and its colour."""
    if node == 0:
        return "conflict", "", FALSE
    level, reason = graph.trail[node]
    notes = [f"level {level}"]
    if reason is None:
        notes.append("decision")
    colour = CURRENT if level == graph.level else EARLIER
    if node == graph.uip:
        notes.append("first UIP")
        colour = UIP
    return graph.formula.name(node).replace("!=", "≠"), ", ".join(notes), colour


def _box(at: Point, width: float, name: str, note: str, colour: str) -> Iterator[Shape]:
    x, y = at
    yield rectangle(x - width / 2, y - BOX / 2, width, BOX, colour)._replace(stroke=INK)
    yield Text((x, y - 0.14 if note else y), name, 0.34, bold=True)
    if note:
        yield Text((x, y + 0.22), note, 0.25)


def implication_picture(graph: ImplicationGraph) -> Picture:
    causes = graph.causes
    rows, cut = _rows(graph, causes)
    labels = {node: _label(graph, node) for node in causes}
    widths = {
        (node, rows[node]): 0.3 + max(0.2 * len(name), 0.12 * len(note))
        for node, (name, note, _) in labels.items()
    }
    routes = [
        [*((cause, row) for row in range(rows[cause], rows[node], -1)), (node, rows[node])]
        for node in causes
        for cause in causes[node]
    ]
    links = list(dict.fromkeys(link for route in routes for link in pairwise(route)))
    widths = {place: LANE for link in links for place in link} | widths
    x, top = _across(links, widths), max(rows.values())
    width = max(x[p] + widths[p] / 2 for p in x) + 2 * MARGIN + 0.7  # with room for the word "cut"
    height = top * ROW + BOX + 2 * MARGIN

    def at(place: Place, down: float = 0) -> Point:
        return MARGIN + x[place], MARGIN + BOX / 2 + (top - place[1]) * ROW + down

    shapes: list[Shape] = []
    for upper, lower in links:
        start, end = at(upper, BOX / 2), at(lower, -BOX / 2)
        if lower[0] == upper[0]:
            shapes.append(Path([start, end, at(lower, BOX / 2)], ARROW, 0.03, rounded=True))
        else:
            reach = 0.4 * widths[lower]  # arrows from different sides land apart
            end = end[0] + max(-reach, min(reach, 0.2 * (start[0] - end[0]))), end[1]
            shapes += Path([start, end], ARROW, 0.03, rounded=True), _arrowhead(start, end)
    for node, label in labels.items():
        place = node, rows[node]
        shapes += _box(at(place), widths[place], *label)
    y = at((0, 0))[1] - (cut - 0.42) * ROW
    shapes.append(Path([(0.1, y), (width - 0.85, y)], CUT, 0.05, dash=0.18))
    shapes.append(Text((width - 0.45, y), "cut", 0.34, CUT, bold=True))
    return sheet(width, height, shapes)
