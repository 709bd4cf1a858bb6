"""Names in files, the manual's table and random instances all follow from the list of rules."""

from dataclasses import dataclass, fields
from importlib import import_module
from pkgutil import iter_modules
from random import Random

import satdoku
from satdoku import Board, Puzzle
from satdoku.generator.random_rules import guess
from satdoku.model.fields import DERIVED, Number, field_types
from satdoku.model.rule import names_of
from satdoku.rules import cages
from satdoku.rules.catalogue import RULES
from tools.rule_table import PAGE, with_table


def test_the_manual_has_todays_table():
    page = PAGE.read_text(encoding="utf-8")
    assert page == with_table(page), "run: python tools/rule_table.py"


def test_no_two_rules_share_a_name_in_another_format():
    declared = [names_of(kind) for kind in RULES.values()]
    for names in (
        [names.iss.partition("~{")[0] for names in declared if names.iss],
        [names.fpuzzles for names in declared if names.fpuzzles],
        [names.sudokumaker for names in declared if names.sudokumaker],
    ):
        assert names and len(set(names)) == len(names)


def test_every_finished_rule_is_in_the_list():
    written = {
        kind
        for module in iter_modules(satdoku.rules.__path__)
        for kind in vars(import_module(f"satdoku.rules.{module.name}")).values()
        if isinstance(kind, type) and issubclass(kind, satdoku.Rule)
        if not kind.__abstractmethods__ and kind.__module__.startswith("satdoku.rules.")
        if not kind.__name__.startswith("_")
    }
    assert (
        written == set(RULES.values()) == {getattr(satdoku.rules, n) for n in satdoku.rules.__all__}
    )


def test_a_new_rule_gets_random_instances_from_its_fields():
    @dataclass(frozen=True)
    class LongTotal(cages.Cage):
        least: Number = -1
        fewest = 4

    made = [guess(LongTotal, Board(6), Random(seed)) for seed in range(20)]
    assert all(len(rule.cells) >= 4 and rule.least >= 0 for rule in made)
    assert len(Puzzle(Board(6), set(made)).rules) == 20


def test_every_field_of_every_rule_has_a_type_that_is_checked():
    for kind in RULES.values():
        stated = {field.name for field in fields(kind) if field.metadata != DERIVED}
        assert stated == set(field_types(kind)), kind
