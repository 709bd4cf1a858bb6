"""The names that an input gives its rules."""

import json

import satdoku
from satdoku.render.notes import notes_of
from satdoku.rules import Either, Pair, StateMachine, Thermometer
from satdoku.rules.data.puzzles import fingerprint_data
from tests.support import run

NAME = "<b>up.~ é"
MOVES = [("start", "1", "one"), ("one", "2 3", "end")]
RULES = [
    StateMachine("r1c1 r1c2", MOVES, "end").named(NAME),
    Pair("r2c1 r2c2", "a > b").named("down"),
    Pair("r3c1 r3c2", "a > b").named("down"),
    Pair("r4c1 r4c2", "a > b"),
]
ISS = satdoku.convert(satdoku.Puzzle(satdoku.Board(4), RULES), "iss")


def names_in(text):
    return [rule.called for rule in satdoku.parse(text).rules]


def test_iss_keeps_names_and_one_serves_several_lines():
    assert ISS.count("~_down~") == 1
    assert names_in(ISS) == [NAME, "down", "down", ""]


def test_steps_conflicts_and_keys_use_the_name(tmp_path):
    assert f'the "{NAME}" line from r1c1 to r1c2' in run("explain", ISS).stdout
    assert f'automaton "{NAME}" from r1c1' in run("diagnose", ISS + ".~R1C1_2").stdout
    key = " ".join(note.text for note in notes_of(satdoku.parse(ISS)))
    assert f'obey the rule "{NAME}"' in key
    run("explain", ISS, "-o", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text()
    assert "&lt;b&gt;up" in page and "<b>" not in page


def test_a_key_puts_the_name_before_a_sentence():
    puzzle = satdoku.Puzzle(satdoku.Board(4), [RULES[1], Thermometer("r1c1 r1c2").named("up")])
    key = [note.text for note in notes_of(puzzle)]
    assert key[1].startswith('"down": For each digit') and key[2].startswith('"up": Digits')


def test_the_native_format_keeps_names_and_fingerprints_do_not():
    named = satdoku.Puzzle(satdoku.Board(4), [RULES[0], Either(RULES[1:3])])
    for form in "toml", "json":
        first, choice = satdoku.parse(satdoku.convert(named, form)).rules
        assert (first.called, choice.rules[0].called) == (NAME, "down")
    assert "called" not in str(fingerprint_data(named))


def test_sudokumaker_names_its_constraints():
    lines = {"type": 300, "name": "Snakes", "thermometers": [[0, 1]]}
    puzzle = {"size": 4, "cells": [{}] * 16, "constraints": [{"type": 0}, {"type": 1}, lines]}
    text = json.dumps({"formatVersion": "1.5.0", "puzzle": puzzle})
    assert 'the "Snakes" thermometer from r1c1' in run("explain", text).stdout


def test_a_rule_that_depends_on_others_keeps_its_name_inside_a_choice():
    rules = satdoku.rules
    inner = [rules.AllOf([]), Either([]), rules.NoRatio(), rules.Modular("r1c1 r1c2", 3)]
    named = [rule.named(NAME) for rule in inner]
    (choice,) = satdoku.Puzzle(satdoku.Board(4), [Either(named)]).rules
    assert [rule.called for rule in choice.rules] == [NAME] * 4
    assert [rule.among(()).called for rule in named] == [NAME] * 4
