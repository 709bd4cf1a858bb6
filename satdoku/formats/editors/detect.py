"""Recognising the links, JSON and notation of editors without loading the variant rules."""

import re
from typing import Any

PENPA = r"[\w.-]+\.\w+/penpa-edit\b"
PUZZ_LINK = r"(?:puzz\.link|pzv\.jp)/p\b"
SHORTENER = r"(?:tinyurl\.com|tinypuz\.com|bit\.ly|t\.co|goo\.gl|is\.gd)/\S"
PACKED = "N[4-7]"  # how lz-string begins for text that starts with a brace
LINK = re.compile(
    r"(?:f-puzzles\.com|sudokupad\.[\w.]+|crackingthecryptic\.com|cracking-the-cryptic\.web\.app)/\S"
    rf"|sudokumaker\.app/?\?|[?&]fpuzzles?={PACKED}|^(?:fpuz(?:zles)?)?N4Ig|^(?:scl|ctc){PACKED}"
    rf"|^\s*<?(?:https?://)?(?:www\.)?(?:{PENPA}|{PUZZ_LINK}|{SHORTENER})"
)
#: SudokuPad's shorthand, unpacked: it has bare keys, and `ce` for its cells.
SHORTHAND = re.compile(r"\s*\{(?:\w+:.*,)?ce:\[\[[,{]")


def is_link(line: str, first: bool) -> bool:
    if line.lstrip().startswith(("{", "[", '"')) and not re.match(r"\s*\[[^]]*\]\(http", line):
        return bool(SHORTHAND.match(line))
    return bool(LINK.search(line))


def is_whole_link(field: str) -> bool:
    """Whether a field begins with a link, and has no other line."""
    text = field.strip()
    return "\n" not in text and bool(LINK.search(text[:200].partition(" ")[0]))


def is_lone_address(lines: list[str]) -> bool:
    return len(lines) == 1 and lines[0].lstrip().startswith(("http://", "https://"))


def has_objects_as_cells(grid: Any) -> bool:
    """As the `grid` of f-puzzles has, and the `cells` of SudokuPad."""
    rows = [row for row in grid if isinstance(row, list)] if isinstance(grid, list) else []
    return any(isinstance(cell, dict) for row in rows for cell in row)


def editor_of(data: dict[str, Any]) -> str | None:
    """The editor or player whose JSON this is; or the data set that holds a link in a field."""
    if has_objects_as_cells(data.get("grid")):
        return "f-puzzles"
    if has_objects_as_cells(data.get("cells")):
        return "SudokuPad"
    if isinstance(data.get("encoded_puzzle"), str):
        return "Sudoku-Bench"
    body = data.get("puzzle") or data.get("sudoku") or data
    if isinstance(body, dict) and isinstance(body.get("cells"), list):
        is_flat = all(isinstance(cell, dict | None) for cell in body["cells"])
        if "formatVersion" in data or ("constraints" in body and is_flat):
            return "SudokuMaker"
    return None


ADDRESS = "https://sigh.github.io/Interactive-Sudoku-Solver/?q="
ISS_LINK = re.compile(
    r"""[<"]?((?:https?://)?[\w.:-]+/Interactive-Sudoku-Solver/[^>"]*)[>"]?""", re.I
)
# A line of letters and dots may be a 16x16 grid, so a token shows itself by a ~ or by its name.
_BARE = "NoBoxes|Region|Windoku|Disjoint|Anti|Strict|Global|Dutch|Doppel|Chaos|Container"
CONSTRAINTS = re.compile(
    rf"\s*\.(?:[.\w\s]*~\s*[\w~-]|[A-Z][A-Za-z]*~\S|[.\s]*(?:{_BARE}|(?:Or|And)\b))"
)
_SHORTHAND = re.compile(r"3x3:d?:k:.*|=[0-9A-P.]{16,256}|(?=(?:[^<>^]*[<>^]){3})[\w<>^`',.]{81}")


def is_iss(line: str, first: bool = True) -> bool:
    """Whether a line is ISS's, and cannot be taken for any other format."""
    line = line.strip()
    return bool(CONSTRAINTS.match(line) or ISS_LINK.fullmatch(line) or _SHORTHAND.fullmatch(line))


def is_killer_in_rows(lines: list[str]) -> bool:
    text = "".join("".join(line.split()) for line in lines if not line.startswith("#"))
    return len(text) == 81 and bool(_SHORTHAND.fullmatch(text))
