"""Rules as plain data."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any

from satdoku.errors import InputError, blamed
from satdoku.model.board import Board
from satdoku.model.drawings import bare_name
from satdoku.model.fields import needed_fields, stated_fields
from satdoku.model.primitives import SharedRows
from satdoku.model.rule import Rule, names_of
from satdoku.rules.data import custom
from satdoku.rules.data.plain import plain, require_keys, text_in, written_fields


@cache
def _built_in() -> dict[str, type[Rule]]:
    from satdoku.rules.catalogue import RULES  # slow to import, and most puzzles need none
    from satdoku.rules.scripts.script import Script

    return RULES | {"script": Script}


@cache
def _spellings() -> dict[str, str]:
    known = {"custom": "custom"}
    for name, kind in _built_in().items():
        known |= {bare_name(other): name for other in (name, *names_of(kind).short.split())}
    return known


def rule_name(written: str) -> str:
    """Case, spaces, dashes and a last word `line` make no difference."""
    bare, known = bare_name(written[:100]), _spellings()
    if name := known.get(bare) or known.get(bare.removesuffix("line")):
        return name
    if near := dict.fromkeys(known[x] for x in get_close_matches(bare, known, 2, 0.7)):
        # The keys show where a name needs a setting, as Dutch whispers need a `gap`.
        meant = " or ".join(f"{name} ({', '.join(_keys(name)) or 'no keys'})" for name in near)
        raise InputError(f"{written!r:.40} is unknown; did you mean {meant}?")
    raise InputError(f"{written!r:.40} is unknown; the rules are {', '.join(_built_in())}")


#: The rules of version 1, by their keys, which are written even where they have their defaults.
#: Fingerprints depend on this list, so it is closed.
_IN_VERSION_1 = {
    "": "anti-king anti-knight disjoint-groups",
    "cells": """between box-indexer column-indexer double-arrow entropic even extra-region
        greater-than maximum minimum modular nabner odd palindrome region-sum renban row-indexer
        slow-thermometer thermometer zipper""",
    "cells value": "black-dot white-dot xv",
    "cells gap": "lockout whispers",
    "cells total": "cage",
    "cells others": "clone",
    "cells digits": "quadruple",
    "bulb cells": "arrow",
    "rising": "diagonal",
    "clue value": "sandwich skyscraper x-sum",
    "clue value direction": "little-killer",
    "exempt": "no-xv non-consecutive",
    "exempt ratios": "no-ratio",
    "name parts": "custom",
}
_OLD_KEYS = {name: keys.split() for keys, names in _IN_VERSION_1.items() for name in names.split()}
_FEWEST_SHARED = 12  # rows in a table that is written once, under a name


@cache
def _names() -> dict[type[Rule], str]:
    return {kind: name for name, kind in _built_in().items()}


def _keys(name: str) -> Iterable[str]:
    return custom.KEYS if name == "custom" else stated_fields(_built_in()[name])


def _nested(rules: Iterable[Rule]) -> Iterator[Rule]:
    """The built-in rules among these, at any depth."""
    for rule in rules:
        if type(rule) in _names():
            yield from (rule, *_nested(getattr(rule, "rules", ())))


def shared_tables(rules: Iterable[Rule]) -> dict[SharedRows, str]:
    """A name for each long table that several rules use."""
    fields = (value for rule in _nested(rules) for value in vars(rule).values())
    uses = Counter(x for x in fields if isinstance(x, SharedRows) and len(x) >= _FEWEST_SHARED)
    return {rows: f"t{n}" for n, rows in enumerate((x for x in uses if uses[x] > 1), 1)}


def rule_data(
    rule: Rule, board: Board, tables: Mapping[SharedRows, str] | None = None
) -> dict[str, Any]:
    def field_data(value: Any) -> Any:
        if isinstance(value, SharedRows):
            return (tables or {}).get(value) or list(map(list, value))
        if isinstance(value, tuple) and value and isinstance(value[0], Rule):
            return [rule_data(inner, board, tables) for inner in value]
        return plain(value)

    if name := _names().get(type(rule)):
        fields = written_fields(rule, _OLD_KEYS.get(name, ()))
        data = {"rule": name, **{key: field_data(value) for key, value in fields}}
    else:
        data = {"rule": "custom", "meaning": rule.sentence(board)} | custom.custom_data(rule, board)
    if rule.called:
        data["called"] = rule.called
    return data | {"allowed": []} if _says_no_pairs(data["rule"], data) else data


def _says_no_pairs(name: str, fields: dict[str, Any]) -> bool:
    return name == "pair" and not fields.get("relation") and "allowed" not in fields


def is_of_version_1(data: dict[str, Any]) -> bool:
    keys = _OLD_KEYS.get(data["rule"])
    if keys is None or data.keys() - {"rule", "meaning", *keys}:
        return False
    return not any(
        part["kind"] in ("Count", "Connected", "AnyOf") or "branching" in part
        for part in data.get("parts", ())
    )


def rules_from(listed: Any, tables: Mapping[str, Any], inside: str = "") -> list[Rule]:
    """`inside` is the place of the rule that holds these: the second in the third is rule 3.2."""
    if not isinstance(listed, list):
        place = f"rule {inside[:-1]}: " if inside else ""
        raise InputError(f"{place}`rules` is a list of tables, each with a `rule`")
    if inside.count(".") > custom.DEEPEST:
        raise InputError(
            f"rule {inside.split('.')[0]}: rules nest over the limit of {custom.DEEPEST} deep"
        )
    return [_rule_from(data, tables, f"{inside}{n}") for n, data in enumerate(listed, 1)]


def _rule_from(data: Any, tables: Mapping[str, Any], number: str) -> Rule:
    if not isinstance(data, dict) or not isinstance(data.get("rule"), str):
        raise InputError(f'rule {number} has no name, as in rule = "cage"')
    with blamed(f"rule {number}"):
        name = rule_name(data["rule"])
    kind, keys = _built_in().get(name), ["rule", *_keys(name), "called"]
    fields = {key: value for key, value in data.items() if key not in ("rule", "called")}
    if "rules" in keys and "rules" in fields:
        fields["rules"] = rules_from(fields["rules"], tables, f"{number}.")
    with blamed(f"rule {number} ({name})", f"it takes {', '.join(keys)}"):
        require_keys(data, keys, needed_fields(kind))
        if _says_no_pairs(name, fields):
            raise InputError('it needs `allowed`, or a relation = "a < b"')
        for key in "moves", "allowed":
            if isinstance(fields.get(key), str):
                if fields[key] not in tables:
                    raise InputError(f"`{key}` is {fields[key]!r:.30}, a name not in `tables`")
                fields[key] = tables[fields[key]]
        return (kind or custom.custom_from)(**fields).named(text_in(data, "called"))


def slips_in(rules: Iterable[Rule], inside: str = "") -> Iterator[str]:
    """Warnings of what is allowed in a rule, but is more often a slip of the hand."""
    for number, rule in enumerate(rules, 1):
        if slip := rule.slip():
            yield f"rule {inside}{number} ({rule.family}): {slip}"
        yield from slips_in(getattr(rule, "rules", ()), f"{inside}{number}.")
