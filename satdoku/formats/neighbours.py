"""What stands beside a puzzle, in any format: a map of regions, stray lines, and bad entries."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator

from satdoku.errors import InputError
from satdoku.files.reading import Line
from satdoku.formats.prose import states_a_rule
from satdoku.formats.record import Record, failure, never
from satdoku.formats.text.one_line import expanded
from satdoku.formats.text.regions import map_in, with_regions
from satdoku.formats.unread import StrayClues, StrayLines, StrayRows, unread_in
from satdoku.model.puzzle import Puzzle, Unread

MOST_HELD = 10_000  # errors before the first puzzle, or lines beside one; the rest are not kept
_WINDOW = 100  # records that wait, since a closing sentence may speak of them all
_BETWEEN = "a map between two puzzles was given to the first; to be sure, use the fields `puzzle` and `regions`"
_TOO_LATE = "this belongs to puzzles that were answered before it came; put it above them"


def settled(found: Iterable[Record], is_awaited: Callable[[int], bool] = never) -> Iterator[Record]:
    """Records, with the maps and the lines beside them taken in.

    `is_awaited` says of a line that a pipe's writer waits for its answer, so it cannot be held.
    """
    window = _Window()
    try:
        for record in found:
            if isinstance(record.content, StrayLines):
                window.lines += record.content.lines[: MOST_HELD - len(window.lines)]
                continue
            window.add(record)
            if not record.regions and is_awaited(record.line):
                yield from window.release(0)
            elif len(record.following) > _WINDOW:
                yield from window.release(2)
            elif len(window.held) >= 2 * _WINDOW:
                yield from window.release(_WINDOW)
    except InputError:  # what was read before the file broke off still counts
        yield from window.release(0)
        raise
    window.close()
    yield from window.release(0)


class _Window:
    """The latest records, to which what follows may yet belong."""

    def __init__(self) -> None:
        self.held: deque[Record] = deque()
        self.lines: list[Line] = []  # stray ones, since the last record
        self.heading: list[Unread] = []  # the rules that stand above the first puzzle
        self.answered: Record | None = None  # the last puzzle that was let go
        self.failed = False  # the last record that was let go is an error

    def release(self, keep: int) -> Iterator[Record]:
        while len(self.held) > keep:
            record = self.held.popleft()
            is_spare = record.regions and self.failed  # its puzzle's error speaks for a map too
            self.failed = isinstance(record.content, InputError)
            if is_spare:
                continue
            if record.map_below and self.held:
                if with_regions(self.held[0], record._replace(regions=record.map_below)):
                    record, self.held[0] = record.guessed(_BETWEEN), self.held[0].guessed(_BETWEEN)
            if not self.failed:
                self.answered = record
            if self.heading:
                yield from (one.with_unread(self.heading) for one in expanded(record))
            else:
                yield record

    def add(self, record: Record) -> None:
        doubts, record = record.warnings, map_in(record)
        if self.lines:
            record = self._share_lines(record)
        if not self.held:
            is_late = self.answered and with_regions(self.answered, record)
            self.held.append(failure(record.line, _TOO_LATE) if is_late else record)
        elif joined := _joined(self.held[-1], record):
            self.held[-1] = joined._replace(map_below=record.regions if joined.has_map else None)
        else:
            if record.warnings != doubts:  # a map with a slip
                slip = Unread("block", f"the map from line {record.line}", str(record.content))
                self.held[-1] = self.held[-1].with_unread([slip])
            self.held.append(record)

    def _share_lines(self, record: Record) -> Record:
        """Lines between two puzzles go with the first. A rule there may be meant for either."""
        lines, self.lines = self.lines, []
        rules = unread_in(line for line in lines if states_a_rule(line[1]))
        if self.held and isinstance(self.held[-1].content, Puzzle):
            self.held[-1] = self.held[-1].with_unread(unread_in(lines))
            return record.with_unread(rules)
        if self.answered and not self.held and rules:
            self.held.append(failure(lines[0][0], _TOO_LATE))
        elif not self.answered and not self.held and rules:
            self.heading = unread_in(lines)
        return record.with_unread(unread_in(lines))

    def close(self) -> None:
        """Lines after the last puzzle go with it, or with all puzzles if they state a rule."""
        if not self.lines:
            return
        (number, text), items = self.lines[0], unread_in(self.lines)
        if not (self.held or self.answered):
            self.held.append(failure(number, f"{text.strip()[:30]!r} is no part of a puzzle"))
        elif any(states_a_rule(text) for _, text in self.lines) or (items and not self.held):
            every = [one for record in self.held for one in expanded(record)]
            self.held = deque(record.with_unread(items) for record in every)
            if self.answered:
                self.held.append(failure(number, _TOO_LATE))
        elif self.held:
            self.held[-1] = self.held[-1].with_unread(items)


def _joined(first: Record, second: Record) -> Record | None:
    """The one record of two that belong together."""
    if first.regions or second.regions:
        if jigsaw := with_regions(first, second) or with_regions(second, first):
            return jigsaw
    puzzle, rows = first.content, second.content
    if first.following or second.following:
        return None
    if isinstance(rows, StrayClues):  # `has_map` marks that the clues have found their grid
        is_more = isinstance(puzzle, StrayClues)
        return first if is_more else Record(rows, first.line, has_map=True)
    if isinstance(puzzle, StrayClues):
        return None if first.has_map else first._replace(has_map=True)
    if isinstance(rows, StrayRows) and isinstance(puzzle, Puzzle):
        return first.with_unread(unread_in(rows.lines))
    return None


def _summary(errors: list[InputError], count: int, last: int) -> Record:
    """The likely cause is the commonest."""

    def kind(error: InputError) -> str:
        return re.sub(r"'[^']*'|[0-9]+", "", error.cause)

    kinds, causes = Counter(map(kind, errors)), Counter(error.cause for error in errors)
    likely = max(errors, key=lambda error: (kinds[kind(error)], causes[error.cause]))
    span = f" up to line {last}" if last else ""
    cause = f"{likely.cause} (none of the {count:,} entries{span} could be read)"
    return Record(InputError(cause, likely.source, likely.line, likely.column), likely.line)


def one_error(found: Iterator[Record], is_awaited: Callable[[int], bool]) -> Iterator[Record]:
    """Errors wait for the first puzzle. If there is none, one of them speaks for all."""
    held: list[Record] = []
    count = last = 0
    first = None
    for record in found:  # if the input breaks off, that is the one cause
        if not isinstance(record.content, InputError) or is_awaited(record.line):
            first = record
            break
        count, last = count + 1, record.line
        if count <= MOST_HELD:
            held.append(record)
    if count > (MOST_HELD if first else 1):
        errors = [r.content for r in held if isinstance(r.content, InputError)]
        held = [_summary(errors, count, last)]
    yield from held
    if first:
        yield first
        yield from found
