"""From ISS's texts and links to puzzles: blocks, repeats, and what depends on other tokens.

A text is one puzzle, however many lines it has, and comes with a warning if it looks like several.
Each link is a puzzle. So is each line in a list of shorthands, which ISS itself would refuse.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, product

from satdoku import rules
from satdoku.errors import InputError, PuzzleError
from satdoku.files.reading import MAX_LINE, Line, plain
from satdoku.formats.editors.detect import CONSTRAINTS, ISS_LINK
from satdoku.formats.iss.automata import BY_NUMBER, ignores_labels
from satdoku.formats.iss.constraints import NOT_RAW, ON_CELLS, OUTSIDE, TYPES, rules_for
from satdoku.formats.iss.keys import places_in
from satdoku.formats.iss.layout import Layout, Place
from satdoku.formats.iss.shorthands import spelled_out
from satdoku.formats.iss.tokens import BLOCKS, MOST_TOKENS, Token, tokens_in
from satdoku.formats.record import Hints, Record, attempt, whole
from satdoku.model.cell import Cell
from satdoku.model.puzzle import Puzzle, Unread
from satdoku.model.rule import Rule
from satdoku.rules.base import require

MOST_ARGUMENTS = 500_000  # of all tokens together, with each copy that `Replicate` makes
_STRICT = {"WhiteDot": "StrictKropki", "BlackDot": "StrictKropki", "X": "StrictXV", "V": "StrictXV"}


def _outermost(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        yield from _outermost(token.children) if token.type == "Container" else [token]


def _check_types(tokens: Sequence[Token], layout: Layout, around: Sequence[str] = ()) -> None:
    """Each type exists, and may stand where it does."""
    for token in tokens:
        kind = token.type
        if kind not in TYPES and kind not in BLOCKS:
            from difflib import get_close_matches

            near = get_close_matches(kind[:40].title(), [*TYPES, *BLOCKS], 1)
            raise token.error("this type is unknown" + "".join(f"; try {name}" for name in near))
        nests = kind in ON_CELLS or kind in ("Or", "And", "Replicate")
        if around and not (nests or (kind in OUTSIDE and "Replicate" not in around)):
            block = "Replicate" if kind in OUTSIDE else around[-1]
            raise token.error(f"it cannot stand in `{block}`")
        if layout.shape.raw and kind in NOT_RAW:
            raise token.error("it needs a Sudoku grid, and this one is Raw")
        if "Or" in around and _STRICT.get(kind) in layout.last:
            raise token.error(f"it cannot stand in `Or` in a puzzle with `{_STRICT[kind]}`")
        spare = token.arguments[2:] if kind == "Replicate" else token.arguments
        if kind in BLOCKS and any(spare):
            raise token.error("it has too many arguments")
        _check_types(token.children, layout, [*around, kind])


def _shifts(token: Token, layout: Layout, outer: Place | None = None) -> list[Place]:
    """How far `Replicate` moves each copy, if the one around it moves it by `outer`."""
    with token.blamed():
        key, name, *_ = *token.arguments, "", ""
        origin = layout.place(name or "R1C1")
        group = layout.groups[origin.layer]
        after = group[group.index(origin) :]
        targets = [after[index] for index in places_in(key, len(after))]
        is_inside = not outer or outer.layer == origin.layer
        require(is_inside, "its origin is not in the group that is replicated")
    return [target.moved(*origin.towards(outer or Cell(0, 0))) for target in targets]


def _size(tokens: Iterable[Token], layout: Layout) -> int:
    size = 0
    for token in tokens:
        copies = len(_shifts(token, layout)) if token.type == "Replicate" else 1
        size += 1 + len(token.arguments) + copies * _size(token.children, layout)
        if size > MOST_ARGUMENTS:
            raise token.error(f"with all copies, the puzzle has over {MOST_ARGUMENTS:,} arguments")
    return size


def _slot(token: Token, rule: Rule) -> Hashable | None:
    """The place that a clue takes, if a later clue there replaces it."""
    if token.type == "Quad":
        return token.type, token.arguments[0].upper()
    if token.type in OUTSIDE:
        return token.type, getattr(rule, "clue", None), getattr(rule, "direction", None)
    return None


class _Builder:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.made: list[tuple[Token, Rule]] = []  # so that a faulty rule can be traced
        self.warnings: list[str] = []

    def together(self, tokens: Iterable[Token], shift: Place | None = None) -> list[Rule]:
        found: dict[Hashable, Rule] = {}
        for token in tokens:
            for rule in self.rules_of(token, shift):
                slot = _slot(token, rule) or len(found)
                if found.get(slot, rule) != rule:
                    words = f"`{token}` on line {token.line} replaces an earlier clue in its place"
                    self.warnings.append(words)
                found[slot] = rule
        return list(found.values())

    def rules_of(self, token: Token, shift: Place | None) -> list[Rule]:
        if token.type in ("And", "Container"):
            return self.together(token.children, shift)
        if token.type == "Replicate":
            copies = _shifts(token, self.layout, shift)
            return [rule for own in copies for rule in self.together(token.children, own)]
        if token.type == "Or":
            branches = [self.rules_of(c, shift) for c in token.children if not _is_empty(c)]
            if not all(branches):
                return []
            made: list[Rule] = [rules.Either(tuple(map(_as_one, branches)))]
        else:
            with token.blamed():
                made = rules_for(token.type, token.arguments, self.layout, shift)
        self.made += ((token, rule) for rule in made)
        return made


def _is_empty(token: Token) -> bool:
    """Whether a token stands for no constraint at all, and so is no branch of an `Or`."""
    kind, arguments = token.type, token.arguments
    if kind in ("Pair", "PairX", "NFA", "Regex") or kind in OUTSIDE:
        return all(text[:1] in ("", "_") for text in arguments[1:])
    return kind == "Given" and not arguments


def _as_one(parts: Sequence[Rule]) -> Rule:
    return parts[0] if len(parts) == 1 else rules.AllOf(tuple(parts))


def _at_dots(found: Sequence[Rule], values: range) -> Iterator[Rule]:
    """`AntiConsecutive` holds at dots too, where our `NonConsecutive` does not."""
    apart = tuple((x, y) for x, y in product(values, values) if abs(x - y) != 1)
    for rule in found:
        if isinstance(rule, rules.WhiteDot | rules.BlackDot) and not rule.cells[0].layer:
            yield rules.Pair(rule.cells, apart)


def _puzzle(layout: Layout, found: Sequence[Rule]) -> Puzzle:
    """Rules that only limit cells become givens and candidates."""
    kept = [rule for rule in found if type(rule) is not rules.Candidates]
    board = layout.board
    if {"ChaosConstruction", "Doppelganger"} & set(layout.last):
        board = Puzzle(board, [rule for rule in kept if rule.layers(board)]).board
    limits: dict[Cell, set[int]] = {}
    for rule in found:
        if type(rule) is rules.Candidates:
            for cell in rule.cells:
                limits.setdefault(cell, set(board.values_of(cell))).intersection_update(rule.digits)
    givens = {cell: min(values) for cell, values in limits.items() if len(values) == 1}
    candidates = {cell: values for cell, values in limits.items() if cell not in givens}
    return Puzzle(layout.board, kept, givens, candidates or None)


def puzzle_of(tokens: Sequence[Token]) -> tuple[Puzzle, list[str]]:
    """The puzzle in which all the tokens hold, and what its author should know."""
    outermost = list(_outermost(tokens))
    layout = Layout(outermost)
    _check_types(outermost, layout)
    _size(outermost, layout)
    builder = _Builder(layout)
    found = builder.together(tokens)
    if "AntiConsecutive" in layout.last:
        found += list(_at_dots(found, layout.values))
    if {"AntiConsecutive", "StrictKropki"} <= set(layout.last):
        found.remove(rules.NonConsecutive())
    try:
        puzzle = _puzzle(layout, found)
    except PuzzleError:
        declaring = [r for t, r in builder.made if t.type in ("ChaosConstruction", "Doppelganger")]
        for token, rule in sorted(builder.made, key=lambda made: made[1] not in declaring):
            with token.blamed():
                Puzzle(layout.board, [rule] if rule in declaring else [*declaring, rule])
        raise
    if "ChaosConstruction" in layout.last:
        for token, rule in builder.made:
            if not ignores_labels(rule, puzzle.board):
                raise token.error(BY_NUMBER)
    return puzzle, builder.warnings[:1]


_MERGED = (
    "lines {} and {} each look like a whole puzzle, but an ISS text is one puzzle, so all its lines "
    "were read together; for several puzzles, give a file or a link for each"
)


def _sections(lines: Iterable[Line]) -> list[list[Line]]:
    kept = (line for line in lines if not line[1].lstrip().startswith("#"))
    return [list(run) for filled, run in groupby(kept, lambda x: bool(x[1].strip())) if filled]


def _is_shorthand(lines: Sequence[Line]) -> bool:
    """Whether lines are a shorthand of 4x4 or more, be it good or bad."""
    text = whole(lines)
    with suppress(PuzzleError):
        return len(text.strip()) >= 16 and not CONSTRAINTS.match(text) and bool(spelled_out(text))
    return True


def _is_list(section: Sequence[Line]) -> bool:
    """Whether it is shorthands, one to a line, and not the 16 rows of one."""
    is_square = len(section) == len(section[0][1].strip()) == 16
    return len(section) > 1 and not is_square and all(_is_shorthand([x]) for x in section[:2])


def _tokens(section: Sequence[Line]) -> list[Token]:
    try:
        spelled = spelled_out(whole(section))
    except PuzzleError as error:
        raise InputError(str(error), line=section[0][0]) from None
    if spelled is None:
        return tokens_in(section)
    return [token._replace(column=0) for token in tokens_in([(section[0][0], spelled)])]


def _like_puzzles(tokens: Sequence[Token]) -> list[int]:
    """Two or more lines that could each be a puzzle; or none.

    One puzzle has a token to a line, or else indents the lines after its first.
    """
    weights, margins = Counter[int](), dict[int, int]()
    for token in tokens:
        margins.setdefault(token.line, token.column)
        is_grid = token.type in ("", "Given") and len(token.arguments) > 3
        weights[token.line] += 2 if is_grid else token.type not in BLOCKS
    shaped = {token.line for token in tokens if token.type == "Shape"}
    margin = min(filter(None, margins.values()), default=0)  # a shorthand has no columns
    crowded = {line for line, n in weights.items() if n > 1 and margins[line] in (0, margin)}
    return next((sorted(lines) for lines in (shaped, crowded) if len(lines) > 1), [])


def _from_text(sections: Sequence[Sequence[Line]]) -> Record:
    tokens: list[Token] = []
    for section in sections:
        tokens += _tokens(section)
        if len(tokens) > MOST_TOKENS:
            raise InputError(f"there are over {MOST_TOKENS:,} tokens", line=section[0][0])
    puzzle, warnings = puzzle_of(tokens)
    listed = [number for section in sections if _is_list(section) for number, _ in section]
    record = Record(puzzle, warnings=warnings)
    several = listed or _like_puzzles(tokens)
    return record.guessed(_MERGED.format(*several)) if several else record


def _from_link(link: str) -> Record:
    from urllib.parse import parse_qs

    query = parse_qs(link.partition("?")[2].partition("#")[0])
    if len(query.get("q", ())) != 1:
        raise InputError("a link holds its puzzle after one `q=`, and this one does not")
    try:
        record = _from_text(_sections(enumerate(query["q"][0].splitlines(), 1)))
    except InputError as error:
        place = f" (line {error.line}, column {error.column} of the link's text)"
        raise InputError(error.cause + place if error.column else error.cause) from None
    scripts = [Unread("block", "the link's script", code) for code in query.get("code", ())]
    return record.with_unread(scripts)


def _is_only_a_list(section: Sequence[Line]) -> bool:
    with suppress(PuzzleError):
        return _is_list(section) and not spelled_out(whole(section))
    return _is_list(section)


def read(lines: Iterator[Line], hints: Hints) -> Iterator[Record]:
    text, length = list[Line](), 0
    for number, line in lines:
        line = plain(line)
        if link := ISS_LINK.fullmatch(line.strip()):
            yield attempt(number, _from_link, link[1])
            line = ""
        if text or line.strip():
            text.append((number, line))
        length += len(line) + bool(text)
        if length > MAX_LINE:
            raise InputError(f"the text is over the limit of {MAX_LINE >> 20} MB", line=number)
    sections = _sections(text)
    if len(sections) == 1 and _is_only_a_list(sections[0]):
        yield from (attempt(line[0], _from_text, [[line]]) for line in sections[0])
    elif sections:
        yield attempt(sections[0][0][0], _from_text, sections)
