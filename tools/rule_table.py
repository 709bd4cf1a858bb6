"""Rewrite the table of rules in docs/rules.md from each rule's docstring and fields."""

import dataclasses
import inspect
import re
from pathlib import Path

from satdoku.model.fields import stated_fields
from satdoku.rules.catalogue import RULES

PAGE = Path(__file__).parents[1] / "docs" / "rules.md"
TABLE = re.compile(r"(<!-- Start of the table[^\n]*\n).*?(<!-- End of the table)", re.DOTALL)


def shown(field):
    if field.default is dataclasses.MISSING:
        return f"`{field.name}`"
    return f"[`{field.name}={field.default}`]" if field.default else f"[`{field.name}`]"


def row(name, kind):
    fields = [shown(field) for field in stated_fields(kind).values()]
    meaning = " ".join(inspect.getdoc(kind).split("\n\n")[0].split())
    rule = " ".join([f"**`{name}`**", *fields])
    return f"| {rule} | {meaning} |\n"


def with_table(page):
    rows = "".join(row(name, RULES[name]) for name in sorted(RULES))
    table = f"\n| Rule and fields | Meaning |\n| --- | --- |\n{rows}\n"
    page, found = TABLE.subn(lambda marks: marks[1] + table + marks[2], page)
    if found != 1:
        raise SystemExit(f"{PAGE.name} needs the comments that mark the table's start and end")
    return page


if __name__ == "__main__":
    PAGE.write_text(with_table(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
