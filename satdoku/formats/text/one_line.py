"""A whole puzzle on one line, perhaps with an id, a rating, a solution or a comment beside it."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from satdoku.errors import InputError
from satdoku.formats.prose import states_a_rule
from satdoku.formats.record import Hints, Record
from satdoku.formats.sizes import HOW_TO_WRITE, size_for
from satdoku.formats.symbols import (
    BLANKS,
    NoRule,
    delimiter_of,
    from_pencil_marks,
    from_symbols,
    is_cell,
    is_pencil_marks,
    refuse_scientific,
    split_comment,
)
from satdoku.formats.text.known_layouts import layout_of
from satdoku.formats.text.overlapping import from_cells
from satdoku.formats.text.regions import on_board, region_map, suits
from satdoku.model.board import boxed_board
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, Unread, with_details

WIDEST_ROW = 40  # with more cells than this, a line cannot be a row of a grid
LONGEST_PUZZLE = 1 << 16  # characters

CLASSIC = re.compile("[0-9.]{81}")
_FIELD = re.compile(r"""[^\s,;:|"'=\[\]()/]+""")
# A line of its library has a technique, the digits it is about, the grid and deleted candidates.
HODOKU = re.compile(r"\s*:([0-9]{4}[-0-9x]*:[^:]*):([^:]*):?([^:]*)")
_DIGITS_AND_BLANKS = re.compile(f"[1-9{re.escape(BLANKS)}]{{81}}")
_NOT_CELLS = str.maketrans("", "", "123456789" + BLANKS)


class Span(NamedTuple):
    """Cells as they stand on a line: their symbols, their columns, and where they end."""

    symbols: Sequence[str]
    columns: Sequence[int]
    end: int


class Spans(NamedTuple):
    """The puzzle on a line, what may be its solution or regions, and the words around them."""

    puzzle: Span
    others: Sequence[Span]
    title: str


def looks_like_cells(word: str) -> bool:
    if len(word) >= 100:  # large boards use letters
        blanks = sum(map(word.count, BLANKS))
        shaped = math.isqrt(len(word)) ** 2 == len(word) or blanks * 10 > len(word)
        return shaped and blanks + sum(map(str.isalnum, word)) > 0.9 * len(word)
    return len(word.translate(_NOT_CELLS)) * 4 <= len(word)


def _characters(text: str) -> list[Span]:
    """The longest words that are made of cells. A shorter one is an id, a hash or a rating."""
    words = (m for m in _FIELD.finditer(text) if len(m[0]) >= 14 and looks_like_cells(m[0]))
    spans = [Span(word[0], range(word.start() + 1, word.end() + 1), word.end()) for word in words]
    longest = max((len(span.symbols) for span in spans), default=0)
    # A puzzle that was cut short must not leave its solution to be taken for the puzzle.
    return [
        span
        for span in spans
        if len(span.symbols) >= 0.85 * longest
        or (span.symbols.count(".") + span.symbols.count("0")) * 3 > len(span.symbols) > 20
    ]


def _words(text: str) -> list[Span]:
    """Long runs of cells with a space or a delimiter after each."""
    delimiter = delimiter_of(text, bars=False)
    if text.count(delimiter) >= 15:
        pattern = rf"(?:^|(?<={delimiter}))[^{delimiter}]*"
        words = [(m[0].strip(" \"'[]()"), m.start(), m.end()) for m in re.finditer(pattern, text)]
        if not words[-1][0] and math.isqrt(len(words) - 1) ** 2 == len(words) - 1:
            words.pop()
    else:
        found = re.finditer(r"""[,;\t]|[^\s,;|"'\[\]()]+""", text)
        words = [(",," if m[0] in ",;\t" else m[0], *m.span()) for m in found]
    runs: list[list[tuple[str, int, int]]] = [[]]
    for index, word in enumerate(words):
        # One foreign word in the midst of cells is an error to report, not the end of the run.
        between = len(runs[-1]) > 1 and word[0].strip(",;") and index + 2 < len(words)
        between = between and math.isqrt(len(runs[-1])) ** 2 != len(runs[-1])
        if is_cell(word[0]) or (between and is_cell(words[index + 1][0])):
            runs[-1].append(word)
        else:
            runs.append([])
    return [
        Span([word for word, _, _ in part], [start + 1 for _, start, _ in part], part[-1][2])
        for run in runs
        if len(run) >= 15
        for part in _parts(run)
    ]


def _parts(run: list[tuple[str, int, int]]) -> list[list[tuple[str, int, int]]]:
    """A run without an id or a rating that cannot be a digit, and split from its solution."""
    for halves in 1, 2:
        size = math.isqrt(len(run) // halves)
        spare = len(run) - halves * size * size
        lead = 0
        while lead < spare and run[lead][0].isdecimal() and int(run[lead][0]) > size:
            lead += 1
        cells, after = run[lead : len(run) - spare + lead], run[len(run) - spare + lead :]
        if spare <= 3 and all(len(word) > 1 and word[0] != "0" for word, _, _ in after):
            if size <= 9 or not after:
                return [cells[i : i + size * size] for i in range(0, len(cells), size * size)]
    return [run]


def _groups(text: str) -> list[Span]:
    """Rows or boxes of characters, set apart by spaces, bars or slashes."""
    groups = list(_FIELD.finditer(text))
    if len(groups) < 3 or len({len(match[0]) for match in groups}) != 1 or len(groups[0][0]) < 3:
        return []
    joined = "".join(match[0] for match in groups)
    if len(joined) <= WIDEST_ROW or not looks_like_cells(joined) or is_pencil_marks(joined * 9):
        return []
    if all(match[0].isdecimal() and sorted(match[0].strip("0")) == [*match[0]] for match in groups):
        return []  # a row of a candidate grid
    columns = [column + 1 for match in groups for column in range(*match.span())]
    return [Span(joined, columns, groups[-1].end())]


def find_spans(text: str) -> Spans | None:
    """The cells on a line, if it has enough of them to be meant as a puzzle."""
    if len(text) > LONGEST_PUZZLE:
        raise InputError(f"the line is too long for a puzzle: over {LONGEST_PUZZLE:,} characters")
    body, comment = split_comment(text)
    spans = _characters(body) or _groups(body) or _words(body)
    if not spans:
        return None
    before = body[: spans[0].columns[0] - 1]
    after = body[spans[:2][-1].end :]
    title = " ".join(filter(None, (part.strip(" \t,;:|\"'=[]()/") for part in (before, after))))
    if comment:
        kind = str if states_a_rule(title) else NoRule
        title = kind(f"{title} {comment}".strip())
    return Spans(spans[0], spans[1:], title)


def puzzle_from(span: Span, hints: Hints, title: str = "") -> Puzzle:
    symbols = span.symbols

    def locate(index: int) -> tuple[int, int]:
        return 0, span.columns[index]

    if overlapping := from_cells(symbols, hints):
        return with_details(overlapping, title=title)
    if len(symbols) == 729 and isinstance(symbols, str) and hints.size != 27:
        if hints.size == 9 or is_pencil_marks(symbols) or not symbols.translate(_NOT_CELLS):
            return from_pencil_marks(symbols, hints.board(9), locate, title)
    board = hints.board(size_for(len(symbols), hints, symbols))
    return from_symbols(symbols, board, hints.alphabet, locate, title)


def _from_hodoku(line: re.Match[str], hints: Hints) -> Puzzle:
    """HoDoKu writes `+4` for a player's move, which is no given, and `418` for no 4 in r1c8."""
    cells = re.findall(r"\+?.", line[2])
    symbols = ["." if cell[0] == "+" else cell for cell in cells]
    board = hints.board(size_for(len(cells), Hints(size=9)))
    left = [set(board.digits) for _ in cells]
    for code in line[3].split():
        if not re.fullmatch("[1-9]{3}", code):
            raise InputError(f"the deleted candidate {code!r:.20} is not a digit, row and column")
        index = 9 * (int(code[1]) - 1) + int(code[2]) - 1
        if cells[index][0] != "+":  # where a move stands, candidates are past
            left[index].discard(int(code[0]))
    return Puzzle(board, (), from_symbols(symbols, board).givens, left, title=line[1])


def hints_for_solution(puzzle: Puzzle) -> Hints:
    board = puzzle.board
    if len(board.grids) > 1:
        return Hints(None, len(board.digits), board.box, puzzle.alphabet, layout=layout_of(board))
    return Hints(size=puzzle.size, alphabet=puzzle.alphabet or None)


def _solution_from(span: Span, puzzle: Puzzle) -> Grid | InputError:
    """A recorded solution. If it is damaged, that matters only to those who ask for it."""
    try:
        return on_board(puzzle_from(span, hints_for_solution(puzzle)), puzzle.board).givens
    except InputError as error:
        return InputError(f"in the solution: {error.cause}", column=error.column)


def _refuse_digit_zero(symbols: Sequence[str], puzzle: Puzzle) -> None:
    """A solution in the values 0 to N-1 looks like a puzzle that lacks only its Ns."""
    size, digits = puzzle.size, puzzle.givens.digits
    if symbols.count("0") != size or digits.count(0) != size or size in digits:
        return
    if all(row.count(0) == 1 for row in puzzle.givens.rows):
        advice = f"pass --alphabet 0-{size - 1}" if size <= 10 else "use satdoku's own format"
        raise InputError(
            f"there is no {size}, and one 0 in each row; if 0 is a digit, {advice}, "
            "and if it is a blank, write a dot for it"
        )


def _with_map(puzzle: Puzzle, others: Sequence[Span]) -> tuple[Puzzle, Sequence[Span]]:
    """The puzzle on a map that stands among the other spans or in its title; and the spans left."""
    words = puzzle.title.replace(",", " ").split()
    for labels in [*(span.symbols for span in others), *words]:
        board = region_map(labels) if len(labels) == puzzle.size**2 else None
        if board and suits(board, puzzle):
            jigsaw = with_details(
                on_board(puzzle, board), title="" if labels in words else puzzle.title
            )
            return jigsaw, [span for span in others if span.symbols != labels]
    return puzzle, others


def record_from(spans: Spans, hints: Hints) -> Record:
    puzzle, others = _with_map(puzzle_from(spans.puzzle, hints, spans.title), spans.others)
    if not others:
        if not hints.alphabet:
            _refuse_digit_zero(spans.puzzle.symbols, puzzle)
        return Record(puzzle)
    solution = _solution_from(others[0], puzzle)
    if isinstance(solution, Grid) and not solution.is_full:
        if not puzzle.givens.is_full:
            cause = "there are two puzzles on this line; give each its own"
            raise InputError(cause, column=others[0].columns[0])
        second = on_board(puzzle_from(others[0], hints, puzzle.title), puzzle.board)
        puzzle, solution = second, puzzle.givens
    unread = [
        Unread("block", f"the text from column {span.columns[0]}", " ".join(span.symbols))
        for span in (others[1:] if isinstance(solution, Grid) else others)
    ]
    return Record(puzzle, solution=solution).with_unread(unread)


def classic_line(text: str, hints: Hints) -> Puzzle | None:
    """The puzzle, if the text is just 81 digits and blanks: the usual case, made quick."""
    if hints.size in (None, 9) and not hints.alphabet and _DIGITS_AND_BLANKS.fullmatch(text):
        if "9" in text or text.count("0") != 9:  # or it may be a solution in 0 to 8
            return from_symbols(text, hints.board(9))
    return None


def read_line(text: str, hints: Hints) -> Record:
    """The puzzle on a line that must hold one."""
    if puzzle := classic_line(text, hints):
        return Record(puzzle)
    if library_line := HODOKU.match(text):
        return Record(_from_hodoku(library_line, hints))
    word = text.strip()
    if hints.alphabet and len(word) == len(hints.alphabet) ** 2:
        return Record(puzzle_from(Span(word, range(1, len(word) + 1), len(word)), hints))
    if spans := find_spans(text):
        return record_from(spans, hints)
    refuse_scientific(text)
    cells = "".join(_FIELD.findall(text))
    foreign = cells.translate(_NOT_CELLS)
    if not foreign or looks_like_cells(cells):
        return Record(puzzle_from(Span(cells, [0] * len(cells), 0), hints))
    raise InputError(
        f"not a puzzle: {text.strip()[:30]!r}; {HOW_TO_WRITE}; if letters are the digits, "
        "pass them in order, as in --alphabet A-I",
        column=text.index(foreign[0]) + 1,
    )


def plain_record(text: str, line: int, source: str = "") -> Record:
    return Record(from_symbols(text, boxed_board(9)), line, source=source)


def expanded(record: Record) -> Iterator[Record]:
    """A record, and one for each of the lines that it carries."""
    yield record._replace(following=())
    for line, text in enumerate(record.following, record.line + 1):
        yield plain_record(text, line, record.source)
