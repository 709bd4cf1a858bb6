"""Recognising f-puzzles input without loading the variant rules, which most runs do not need."""

from __future__ import annotations

import re
from typing import Any

LINK = re.compile(
    r"(?:f-puzzles\.com|sudokupad\.[\w.]+|crackingthecryptic\.com)/\S|^(?:fpuz(?:zles)?)?N4Ig"
)


def is_fpuzzles(data: dict[str, Any]) -> bool:
    grid = data.get("grid")
    return isinstance(grid, list) and any(
        isinstance(row, list) and any(isinstance(cell, dict) for cell in row) for row in grid
    )
