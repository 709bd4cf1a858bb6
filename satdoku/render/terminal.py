"""Boards as plain text. satdoku reads one back, unless a line above it says what it leaves out."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.formats.symbols import NOT_CLASSIC
from satdoku.model.board import Board
from satdoku.model.cell import Cell, span
from satdoku.model.grid import Grid
from satdoku.model.layer import Layer
from satdoku.model.puzzle import Puzzle
from satdoku.render.contents import Contents, extent
from satdoku.render.stories import Story, View

_BOLD, _MARKED, _INVERSE, _RESET = "\x1b[1m", "\x1b[1;31m", "\x1b[7m", "\x1b[0m"
SHADED = "*"
WIDTH, MOST_LINES, LONGEST_CLUE = 80, 40, 400  # in the list of clues


def _drawn(view: View, colour: bool) -> str:
    if view.puzzle.board.is_model:
        return "\n".join(model_lines(view))
    contents = Contents(view)
    board, shade = contents.board, contents.shade
    found = contents.regions if contents.regions and contents.is_full(contents.regions) else None
    walls = None if board.boxes else found
    lines = list(_grid(contents, "", walls, colour))
    apart = contents.apart([found.name] if found and not walls else [])
    if shade and any(contents.under(shade, cell) for cell in board.cells):
        lines.append(f"{SHADED} marks the cells where {shade.name} is 1")
    if walls:
        lines.append(f"the walls show the layer {walls.name}")
    for layer in apart:
        own = found if layer == found else None
        lines += [f"layer {layer.name}:", *_grid(contents, layer.name, own, colour)]
    return "\n".join(lines)


def model_lines(view: View) -> Iterator[str]:
    """A line for each variable, with its value or its values; and with no solution, the rules."""
    board, grid = view.puzzle.board, view.grid
    candidates = view.candidates or map(board.values_of, board.cells)
    for variable, values in zip(board.cells, candidates, strict=True):
        if grid and grid.filled(variable):
            line = f"{variable} = {grid[variable]}"
        else:
            line = f"{variable}: {span(values) if values else 'no value'}"
        yield f"[{line}]" if variable in view.marked else line
    if not grid and not view.candidates:
        yield from map(str, view.puzzle.rules)


def _entry(contents: Contents, cell: Cell, as_list: bool) -> str:
    """A cell's value, or all that it may have."""
    if not as_list:
        return contents.symbol(cell, contents.values[cell]) if cell in contents.values else "."
    known = contents.board.values_of(cell)
    usual = [contents.values[cell]] if cell in contents.values else known
    symbols = (contents.symbol(cell, value) for value in contents.marks.get(cell, usual))
    return ("" if known[-1] <= 9 else "/").join(symbols) or "#"


def _texts(contents: Contents, name: str, colour: bool) -> tuple[dict[Cell, str], int]:
    """What stands at each place, and how wide it is on the screen."""
    view, places = contents.view, contents.places(name)
    has_marks = not contents.marks.keys().isdisjoint(places.values())
    as_lists = has_marks and (view.candidates is not None or view.grid is None)
    texts = {place: _entry(contents, cell, as_lists) for place, cell in places.items()}
    longest, marked = max(map(len, texts.values())), {c for c in view.marked if c.layer == name}
    shaded = {place for place in places if not name and contents.under(contents.shade, place)}
    for place, cell in places.items():
        text = texts[place].ljust(longest) if as_lists else texts[place].rjust(longest)
        if shaded:
            text += SHADED if place in shaded else " "
        if marked:
            text = f"[{text}]" if cell in marked else f" {text} "
        style, width = _BOLD if cell in contents.givens and not as_lists else "", len(text)
        if cell in marked:
            style = _MARKED
        if place in shaded:
            style += _INVERSE
        texts[place] = f"{style}{text}{_RESET}" if colour and style else text
    return texts, width


def _grid(contents: Contents, name: str, walls: Layer | None, colour: bool) -> Iterator[str]:
    board, (texts, width) = contents.board, _texts(contents, name, colour)
    if walls:
        return _frame(texts, width, (1, 1), lambda place: contents.under(walls, place))
    if name and board.layer(name).count:
        return _frame(texts, width, extent(texts))
    if board.box and 1 not in board.box:
        return _frame(texts, width, board.box)
    if not board.holes and (not board.boxes or (board.box and board.is_classic)):
        return _frame(texts, width, extent(texts))

    def region(place: Cell) -> Hashable:
        return place if board.boxes and board.region(place) is None else board.region(place)

    return _frame(texts, width, (1, 1), region)


def _frame(
    texts: dict[Cell, str],
    width: int,
    block: tuple[int, int],
    region: Callable[[Cell], Hashable] = lambda block: block,
) -> Iterator[str]:
    """The places in blocks of so many rows and columns, with walls between those of two regions."""
    down, across = block
    blocks = {Cell(r // down, c // across) for r, c in texts}
    bands, stacks = extent(blocks)

    def wall(a: Cell, b: Cell, mark: str) -> str:
        inside = (a in blocks) + (b in blocks)
        return mark if inside == 1 or (inside and region(a) != region(b)) else " "

    def floor(at: Cell) -> str:
        around = at, at.moved(-1, 0), at.moved(0, -1), at.moved(-1, -1)
        corner = " " if blocks.isdisjoint(around) else "+"
        return corner + wall(at.moved(-1, 0), at, "-") * (across * (width + 1) + 1)

    def cells(at: Cell, row: int) -> str:
        words = (texts.get(Cell(row, at.column * across + c), " " * width) for c in range(across))
        return f"{wall(at.moved(0, -1), at, '|')} {' '.join(words)} "

    for band in range(bands + 1):
        line = [Cell(band, stack) for stack in range(stacks + 1)]
        yield "".join(map(floor, line)).rstrip()
        for row in range(band * down, min(band + 1, bands) * down):
            yield "".join(cells(at, row) for at in line).rstrip()


def _unusual(board: Board) -> list[str]:
    """What sets a board apart, where its walls would not tell."""
    has_lines = bool(board.box and 1 in board.box)
    walls_tell = board.boxes and not has_lines and all(map(board.connected, board.boxes))
    if board.is_standard or board.is_model or (board.is_classic and walls_tell):
        return []
    grids = len(board.grids)
    facts = {
        f"{board.height}x{board.width}": True,
        f"values {span(board.digits)}": True,
        "holes": bool(board.holes) and grids < 2,
        f"{grids} grids": grids > 1,
        "rows and columns may repeat": not grids,
        "no boxes": not board.boxes or (has_lines and board.is_classic),
        "regions in several pieces": not all(map(board.connected, board.boxes)),
        **{f"layer {layer.name}": True for layer in board.layers},
    }
    return [", ".join(fact for fact, holds in facts.items() if holds)]


def _heading(view: View, listed: str) -> list[str]:
    """A line that keeps a board from being read back as another. `listed` is where its rules are."""
    facts = _unusual((view.puzzle.givens if view.grid is None else view.grid).board)
    if listed and view.puzzle.rules and not view.puzzle.board.is_model:
        facts.append(f"its rules are listed {listed}")
    return [f"{NOT_CLASSIC} {'; '.join(facts)}"] if facts else []


def show(item: PuzzleLike) -> str:
    """A puzzle or a grid drawn as a board, for `print`."""
    if isinstance(item, Grid):
        return tell_story([View(Puzzle(item.board), item)])
    return tell_story([View(to_puzzle(item))])


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_CLUE else f"{text[:LONGEST_CLUE]} ..."


def _clue_lines(puzzle: Puzzle) -> Iterator[tuple[str, int]]:
    """Each line, and how many clues it holds. A clue is never split."""
    kinds = defaultdict(list)
    for rule in puzzle.rules:
        kinds[_cut(rule.kind_in_brief())].append(_cut(rule.clue_in_brief()))
    for kind, clues in kinds.items():
        first, *others = [clue for clue in clues if clue] or [""]
        line, count = f"{kind}: {first}" if first else kind, 1
        for clue in others:
            if len(line) + len(clue) + 3 > WIDTH:
                yield f"{line};", count
                line, count = f"  {clue}", 1
            else:
                line, count = f"{line}; {clue}", count + 1
        yield line, count


def _clues(puzzle: Puzzle) -> list[str]:
    """A variant's clues in a few lines, to stand under its board."""
    lines = list(_clue_lines(puzzle))
    shown = [line for line, _ in lines[:MOST_LINES]]
    if rest := sum(count for _, count in lines[MOST_LINES:]):
        shown.append(f"and {rest:,} more; `satdoku convert --to toml` lists them all")
    return shown


def tell_story(story: Story, colour: bool = False) -> str:
    """A variant's clues are listed once, under the first board that is not a solution."""
    parts, listed = list[str](), False
    for part in story:
        if isinstance(part, str):
            parts.append(part)
            continue
        is_solution = bool(part.grid and part.grid.is_full)
        caption = [parts.pop()] if parts[1:] and parts[-1].endswith(":") else []
        where = "above" if listed else "below"
        heading = _heading(part, "" if is_solution else where)
        parts += [*heading, *caption, _drawn(part, colour)]
        if not (is_solution or listed or part.puzzle.board.is_model):
            parts += _clues(part.puzzle)
            listed = True
    return "\n".join(parts)


def _classroom_board(grid: Grid, rule: str, blank: str, joint: str) -> str:
    """One of the two 9x9 layouts that the classic assignments prescribe."""
    lines = [rule]
    for number, row in enumerate(grid, 1):
        boxes = (joint.join(str(d or blank) for d in row[c : c + 3]) for c in (0, 3, 6))
        lines.append(f"| {' | '.join(boxes)} |")
        if number % 3 == 0:
            lines.append(rule)
    return "\n".join(lines)


def prompt_board(grid: Grid) -> str:
    return _classroom_board(grid, "-" * 25, "-", " ")


def lab_board(grid: Grid) -> str:
    return _classroom_board(grid, f"| {'-' * 27} |", "0", "  ")
