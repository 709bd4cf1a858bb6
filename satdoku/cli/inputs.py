"""The INPUT arguments: files, standard input, or puzzles themselves."""

import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import field
from typing import IO

import click

from satdoku.cli.output import check_output, tell
from satdoku.errors import InputError, OptionError
from satdoku.files.reading import opened
from satdoku.formats.editors.detect import LINK, is_iss
from satdoku.formats.reading import only, records, text_records
from satdoku.formats.record import Hints, Record
from satdoku.formats.table import FORMATS
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.puzzle import Puzzle

_FILE_NAME = re.compile(r".*[^.]\.[A-Za-z][A-Za-z0-9]{1,9}")


def is_literal(argument: str) -> bool:
    """Whether an argument is a puzzle, good or bad, and not the name of a file that is missing."""
    if argument == "-" or os.path.exists(argument):
        return False
    if "\n" in argument or "://" in argument or LINK.search(argument):
        return True
    if argument.lstrip().startswith(("[", "{")) or is_iss(argument):
        return True
    is_solo = FORMATS["solo"].recognise
    if is_solo and is_solo(argument, True):
        return True
    cells = sum(char in "0123456789.-_*?x ,|" for char in argument)
    if len(argument) >= 81 and not _FILE_NAME.fullmatch(argument) and "/" not in argument:
        return True
    return cells * 4 >= len(argument) * 3 and not (_FILE_NAME.fullmatch(argument) and cells < 40)


def warnings_of(record: Record) -> list[str]:
    return [f"{record.place}: warning: {warning}" for warning in record.warnings]


@frozen_dataclass
class Inputs:
    arguments: tuple[str, ...]
    hints: Hints
    as_read: bool = field(default=False, kw_only=True)

    def __iter__(self) -> Iterator[Record]:
        for record in self._records():
            if self.as_read and isinstance(record.content, Puzzle):
                record = record._replace(content=record.content.as_read())
            yield record

    def _records(self) -> Iterator[Record]:
        if not self.arguments and sys.stdin.isatty():
            raise click.UsageError("give a file, a puzzle, or - for standard input")
        for number, argument in enumerate(self.arguments or ("-",), 1):
            if argument == "-":
                yield from records(sys.stdin.buffer, self.hints, "standard input")
            elif is_literal(argument):
                yield from text_records(argument, self.hints, f"argument {number}")
            else:
                yield from records(argument, self.hints)

    def one(self) -> Puzzle:
        """The puzzle, for a command that takes exactly one."""
        record = only(self)
        tell(*warnings_of(record))
        return record.puzzle

    def good(self, statuses: list[str]) -> Iterator[Record]:
        """The records that hold a puzzle. Each other one is told, and adds `invalid` to the list."""
        for record in self:
            if isinstance(record.content, InputError):
                tell(str(record.content))
                statuses.append("invalid")
            else:
                tell(*warnings_of(record))
                yield record

    def all_for(self, output: str, writes: list[str]) -> list[Record]:
        """The records for a file that would be no use with a puzzle missing."""
        check_output(output, writes, self)
        failures: list[str] = []
        found = list(self.good(failures))
        if failures:
            raise OptionError(f"{output} was not written")
        return found

    def includes(self, path: str) -> bool:
        """Whether this file is one of the inputs."""
        return os.path.isfile(path) and any(
            os.path.samestat(os.stat(path), f) for f in self._files()
        )

    def _files(self) -> Iterator[os.stat_result]:
        """The inputs that are regular files, standard input among them if it is one."""
        for argument in self.arguments or ("-",):
            with suppress(OSError, ValueError):
                found = os.fstat(sys.stdin.fileno()) if argument == "-" else os.stat(argument)
                if stat.S_ISREG(found.st_mode):
                    yield found

    @property
    def is_stream(self) -> bool:
        """Whether some input can be read only once."""
        return not self.arguments or any(
            a == "-" or (os.path.exists(a) and not os.path.isfile(a)) for a in self.arguments
        )

    def rough_count(self) -> int:
        """How many puzzles the files would hold at one a line. A pipe counts for nothing."""
        return sum(found.st_size for found in self._files()) // 82

    def estimate(self) -> int | None:
        """About how many puzzles there are, judged from the start of each file."""
        total = 0.0
        for argument in self.arguments or ("-",):
            if not os.path.isfile(argument):
                return None
            with open(argument, "rb") as file:
                head = file.read(1 << 16)
            if head.startswith((b"\x1f\x8b", b"PK", b"PAR1")):
                return None
            sample = sum(1 for _ in text_records(head.decode(errors="replace"), self.hints))
            total += sample * os.path.getsize(argument) / max(len(head), 1)
        return round(total)


@contextmanager
def stream_of(argument: str) -> Iterator[IO[bytes]]:
    """A file, or for `-` standard input, named in any `InputError` raised while it is open."""
    if argument != "-":
        with opened(argument) as stream:
            yield stream
        return
    try:
        yield sys.stdin.buffer
    except InputError as error:
        raise error.at("standard input") from None
