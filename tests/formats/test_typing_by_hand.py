"""Short names, ranges and slips in satdoku's own format."""

import pytest

import satdoku
from satdoku import rules
from satdoku.model.rule import names_of
from satdoku.rules.catalogue import RULES
from tests.support import run


def rule(fields):
    return satdoku.parse(f"satdoku = 1\nsize = 9\nrules = [{{ {fields} }}]").rules[0]


@pytest.mark.parametrize("name", ["thermo", "Thermo", "THERMOMETER", "thermo line"])
def test_a_short_name(name):
    assert rule(f'rule = "{name}", cells = "r1c1 r1c2"') == rules.Thermometer("r1c1 r1c2")


def test_every_short_name_is_of_a_rule_and_hides_none():
    short = [name for kind in RULES.values() for name in names_of(kind).short.split()]
    assert len(set(short) - RULES.keys()) == len(short) > 0
    assert rule('rule = "killer", cells = "r1c1-r1c2", total = 3') == rules.Cage("r1c1 r1c2", 3)
    assert rule('rule = "anti_knight"') == rules.AntiKnight()


@pytest.mark.parametrize(
    "name, words",
    [
        ("thermometre", "did you mean thermometer"),
        ("kiler", "did you mean cage"),
        ("kropki", "did you mean white-dot .* or black-dot"),
        ("dutch-whispers", r"did you mean whispers \(cells, gap"),
        ("qqq", "the rules are adjacent, all-of"),
    ],
)
def test_an_unknown_name(name, words):
    with pytest.raises(satdoku.InputError, match=f"rule 1: .*{words}"):
        rule(f'rule = "{name}"')


@pytest.mark.parametrize(
    "kind, text, cells",
    [
        (rules.Renban, "r1c3-r1c1 r2c1", "r1c3 r1c2 r1c1 r2c1"),
        (rules.Renban, "R1C1 \N{EN DASH} R3C3", "r1c1 r2c2 r3c3"),
        (rules.Renban, "r1c1-r1c2-r3c4", "r1c1 r1c2 r2c3 r3c4"),
        (rules.Cage, "r2c2-r1c1", "r2c2 r2c1 r1c2 r1c1"),
        (rules.Cage, "r1c1-r1c2-r2c2", "r1c1 r1c2 r2c2"),
        (rules.Cage, "shade:r1c1-r1c2", "shade:r1c1 shade:r1c2"),
    ],
)
def test_a_range(kind, text, cells):
    assert kind(text) == kind(cells) == kind([text.replace(" r2c1", "-r2c1")])


@pytest.mark.parametrize("text", ["r1c1-r2c3", "r1c1-", "r1c1-r1c9999", "a:r1c1-b:r1c2", "r1c1-5"])
def test_a_bad_range(text):
    with pytest.raises(satdoku.InputError, match="rule 1"):
        rule(f'rule = "thermo", cells = "{text}"')


@pytest.mark.parametrize(
    "fields, words",
    [
        ('rule = "renban", cells = "r1c1 r1c2 r1c4"', "jumps from r1c2 to r1c4"),
        ('rule = "arrow", bulb = "r1c1", cells = "r3c3 r4c4"', "jumps from r1c1 to r3c3"),
        ('rule = "white-dot", cells = "r1c1 r2c2"', "r1c1 and r2c2 do not touch"),
    ],
)
def test_a_slip_is_read_with_a_warning(fields, words):
    with pytest.warns(satdoku.SatdokuWarning, match=words):
        rule(fields)


@pytest.mark.filterwarnings("error")
def test_an_arrow_may_leave_either_end_of_its_pill():
    assert rule('rule = "arrow", bulb = "r1c1-r1c3", cells = "r2c1-r4c3"').cells[1] == (2, 1)


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ('rule = "thermometre", cells = "r1c1 r1c2"', "rule 1: 'thermometre' is unknown"),
        ('rule = "arrow", cells = "r1c1 r1c2"', "it lacks `bulb`"),
        ('rule = "sandwich"', "it lacks `clue` and `value`"),
        ('rule = "entropic", cells = "r1c1 r1c2", modulus = 3', "unknown key 'modulus'"),
        ('rule = "arrow", bulb = "r1c1", cells = "r1c1-r1c3"', "r1c1 is in `bulb` and in `cells`"),
        ('rule = "arrow", bulb = "r1c1", cells = "r1c2 r1c2 r1c3"', "r1c2 twice in a row"),
    ],
)
def test_a_fault_in_a_rule_is_named_and_gets_no_false_line(rule, said):
    told = run("solve", "-", stdin=f"satdoku = 2\nsize = 4\nrules = [{{ {rule} }}]").stderr
    assert said in told and "line 1" not in told
