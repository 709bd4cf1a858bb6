"""The words of a step: numbers, lists and candidates, and what a player calls each clue."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from typing import NamedTuple

from satdoku.model.board import Board
from satdoku.model.cell import CELL_NAME, digits_of, listed_in_words
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule, Unit, distinctions, own_cells
from satdoku.rules import (
    XV,
    Arrow,
    Cage,
    ColumnIndexer,
    Either,
    Even,
    GreaterThan,
    LittleKiller,
    Minimum,
    Odd,
    Product,
    Quadruple,
    Sandwich,
    XSum,
)
from satdoku.rules.choices import Compound
from satdoku.rules.dots import Dot
from satdoku.rules.outside import Outside
from satdoku.rules.patterns import Pattern, is_unexplained

_NUMBERS = "no one two three four five six seven eight nine".split()


def in_words(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def plural(count: int, noun: str) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{in_words(count)} {plural(count, noun)}"


def agreeing(verb: str, subjects: Sized) -> str:
    """`leaves` after one subject, and `leave` after several."""
    return f"{verb}s" if len(subjects) == 1 else verb


def capital(words: str) -> str:
    """The start of a sentence. A cell's name stays as it is."""
    return words if CELL_NAME.search(words.partition(" ")[0]) else words[:1].upper() + words[1:]


def clauses(parts: Sequence[str]) -> str:
    """Statements in a list. Where they have commas of their own, semicolons part them."""
    *first, last = parts or [""]
    joined = " ".join(parts)
    if len(parts) == 2 and not any(word in joined for word in (",", " or ", " and ")):
        return " and ".join(parts)
    return ("; " if "," in joined else ", ").join([*first, f"and {last}"]) if first else last


def therefore(reason: str, effect: str) -> str:
    """The effect gets a sentence of its own, unless it and the reason's last sentence are short."""
    last = reason.rpartition(". ")[2]
    is_long = (
        ";" in last + effect
        or ", so " in last
        or last.startswith("Then ")
        or ", and " in last + effect
    )
    return f"{reason}{'. So' if is_long else ', so'} {effect}."


def either(mask: int, symbol: Callable[[int], str]) -> str:
    """`1, 2 or 5`, or `3 to 8` for a long run."""
    digits = digits_of(mask)
    if len(digits) > 3 and digits[-1] - digits[0] + 1 == len(digits):
        return f"{symbol(digits[0])} to {symbol(digits[-1])}"
    return listed_in_words(map(symbol, digits), "or")


def house_name(rule: Rule) -> str:
    """`row 1`, but `the rising diagonal`."""
    return str(rule) if isinstance(rule, Unit) else f"the {rule}"


def what_is_left(puzzle: Puzzle, before: Sequence[int], left: Mapping[int, int]) -> list[str]:
    """`r1c1 and r1c2 are 1 or 2`; or `r1c3 is not 5`, where much is left and little has gone."""
    told = {}
    for cell, mask in left.items():
        lost, told[cell] = before[cell] & ~mask, either(mask, puzzle.symbol)
        if mask.bit_count() > 4 and lost.bit_count() <= 2:
            if len(left) == 1 or " to " not in told[cell]:
                told[cell] = f"not {either(lost, puzzle.symbol)}"
    return statements(puzzle, told)


def limit(puzzle: Puzzle, mask: int, enough: int, every: int) -> str:
    """The shortest true thing to say of a cell with this mask, if it matters only that the cell
    is within `enough`, of `every` digit that comes into question."""
    lacking, symbol = every & ~enough, puzzle.symbol
    if mask.bit_count() <= min(2, lacking.bit_count() + 1):
        return either(mask, symbol)
    if lacking.bit_count() > 1 and not mask & ~every:
        if lacking & -lacking > enough:
            return f"at most {symbol(digits_of(enough)[-1])}"
        if enough & -enough > lacking:
            return f"at least {symbol(digits_of(enough)[0])}"
    if mask.bit_count() <= lacking.bit_count() + 1:
        return either(mask, symbol)
    return f"not {listed_in_words(map(symbol, digits_of(lacking)), 'or')}"


def statements(puzzle: Puzzle, told: Mapping[int, str]) -> list[str]:
    """What each cell is. Cells of which the same is said share a statement."""
    alike: dict[str, list[int]] = {}
    for cell, words in told.items():
        alike.setdefault(words, []).append(cell)
    facts = []
    for words, cells in alike.items():
        names = listed_in_words(puzzle.board.variables[cell] for cell in sorted(cells))
        facts.append(f"{names} {'is' if len(cells) == 1 else 'are'} {words}")
    return facts


LONGEST_RULE = 200  # characters; a longer rule is only named
_MARKS = Odd, Even, Minimum, ColumnIndexer  # each of their cells is a clue of its own
_SIDES = {(0, 1): "to the left of", (0, -1): "to the right of", (1, 0): "above", (-1, 0): "below"}


class Name(NamedTuple):
    """`sandwich`, `of 12` and `in row 8`."""

    kind: str
    number: str = ""
    place: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, ["the", *self]))


def _has_bare_name(rule: Rule) -> bool:
    """`anti king`, with no place or number after it."""
    return str(rule) == rule.family


def _mention(rule: Rule, sentence: str) -> re.Match[str] | None:
    """Where the rule's sentence says `a thermometer`, or `an X-sum clue`."""
    kind = re.escape(rule.family).replace(r"\ ", "[ -]")
    return re.search(
        rf"\b(?:an?|the|each) ({kind}(?: line| clue| cell)?)\b(?! digit)", sentence, re.IGNORECASE
    )


def _beside(board: Board, rule: Outside) -> str:
    cells, step = rule.scope(board), rule.step(board)
    if step not in _SIDES or len(board.grids) > 1:
        return f"from {cells[0]} to {cells[-1]}" if len(cells) > 1 else f"on {cells[0]}"
    line = f"column {cells[0].column + 1}" if step[0] else f"row {cells[0].row + 1}"
    return f"{'in' if isinstance(rule, Sandwich) else _SIDES[step]} {line}"


def name_of(board: Board, rule: Rule) -> Name:
    name = _usual_name(board, rule)
    if not rule.called:
        return name
    kind = "line" if isinstance(rule, Pattern) else name.kind
    return name._replace(kind=f'"{rule.called}" {kind}')


def _usual_name(board: Board, rule: Rule) -> Name:
    if isinstance(rule, Compound):
        return _compound_name(board, rule)
    if _has_bare_name(rule):
        return Name(f"{rule} rule")
    if not str(rule).startswith(rule.family):
        return Name(str(rule))
    found = _mention(rule, rule.sentence(board))
    kind, place = found[1] if found else rule.family, str(rule).removeprefix(rule.family).strip()
    if isinstance(rule, Odd | Even):
        kind += " cell"
    if isinstance(rule, _MARKS) and len(rule.cells) != 1:
        return Name(f"{kind}s")
    match rule:
        case Sandwich() | LittleKiller() | XSum():
            return Name(kind.removesuffix(" clue"), f"of {rule.value}", _beside(board, rule))
        case Outside():
            return Name(kind, f"of {rule.value}", _beside(board, rule))
        case Arrow():
            return Name(kind, "", f"from {rule.start} to {rule.cells[-1]}")
        case Cage(total=int(), modulus=int()):
            return Name(kind, f"of {rule.total} mod {rule.modulus}", place)
        case Cage(total=int()) | Product():
            return Name(kind, f"of {rule.total}", place)
        case Quadruple():
            return Name(kind, f"of {listed_in_words(rule.digits)}", place)
        case Dot():
            return Name(*_dot_name(rule, kind), f"between {listed_in_words(rule.cells)}")
    return Name(kind, "", place)


def _compound_name(board: Board, rule: Compound) -> Name:
    kind, word = ("choice", "or") if isinstance(rule, Either) else ("group", "and")
    if len(rule.rules) in (2, 3) and not any(isinstance(r, Compound) for r in rule.rules):
        return Name(kind, f"of {listed_in_words((name_of(board, r) for r in rule.rules), word)}")
    place = "".join(f"at {cell}" for cell in rule.scope(board)[:1])
    return Name(kind, f"of {len(rule.rules)} {plural(len(rule.rules), 'rule')}", place)


def _dot_name(rule: Dot, kind: str) -> tuple[str, str]:
    """Its kind, and its number unless that is the usual one."""
    if isinstance(rule, XV):
        return {5: ("V", ""), 10: ("X", "")}.get(rule.value, ("sum", f"of {rule.value}"))
    if isinstance(rule, GreaterThan):
        return "inequality sign", ""
    value = getattr(rule, "value", None)
    return kind, "" if value == getattr(type(rule), "value", None) else f"marked {value}"


def title_of(puzzle: Puzzle) -> str:
    """The puzzle's own title, or one such as `9x9 killer Sudoku`."""
    board, kinds = puzzle.board, list(dict.fromkeys(rule.family for rule in puzzle.rules))
    if board.boxes:
        kinds = ["killer" if kind == "cage" else kind for kind in kinds]
    kind = "variant" if len(kinds) > 2 else listed_in_words(kinds)
    words = f"{board.height}x{board.width}", kind, "Sudoku" if board.boxes else "puzzle"
    return puzzle.title or " ".join(filter(None, words))


def without_total(name: Name, rule: Rule) -> Name:
    """For a sentence that gives a cage's total anyway."""
    return name._replace(number="") if isinstance(rule, Cage) else name


def names_of(board: Board, rules: Sequence[Rule]) -> dict[Rule, Name]:
    """A different name for each rule, with or without a cage's total."""
    names = {rule: name_of(board, rule) for rule in rules}
    for rule, added in distinctions(rules, lambda own: without_total(names[own], own)).items():
        names[rule] = names[rule]._replace(place=f"{names[rule].place}{added}".strip())
    return names


def together(names: Iterable[Name]) -> str:
    """`the cages at r1c1 and r1c3`. Only neighbours in the list are joined, so the order stays."""
    runs: list[tuple[Name, list[str]]] = []
    for name in names:
        if not name.place.startswith("at ") or name.number:
            runs.append((name, []))
        elif runs and runs[-1][1] and runs[-1][0].kind == name.kind:
            runs[-1][1].append(name.place.removeprefix("at "))
        else:
            runs.append((name, [name.place.removeprefix("at ")]))
    return listed_in_words(
        f"the {name.kind}s at {listed_in_words(cells)}" if len(cells) > 1 else name
        for name, cells in runs
    )


def rule_in_words(board: Board, rule: Rule, name: Name) -> str:
    """The rule's own sentence, made to speak of this clue where it says `a thermometer`."""
    sentence = rule.named("").sentence(board).removesuffix(".")  # `name` has the setter's
    if is_unexplained(rule) or sentence == str(rule) or len(sentence) > LONGEST_RULE:
        return f"Only some digits fit {name}"
    if _has_bare_name(rule) or isinstance(rule, _MARKS):
        return sentence
    if isinstance(rule, Quadruple):
        return (
            f"By a quadruple, {listed_in_words(rule.cells)} include {listed_in_words(rule.digits)}"
        )
    if isinstance(rule, GreaterThan):
        return f"By the inequality sign, {rule.cells[0]} is greater than {rule.cells[1]}"
    if isinstance(rule, XV):
        return capital(f"{listed_in_words(rule.cells)} add up to {rule.value} ({name.kind})")
    if isinstance(rule, Dot):  # the sentence has its number
        sentence = re.sub(r" marked \d+", "", sentence)
    found = _mention(rule, sentence)
    if not found or not str(rule).startswith(rule.family):
        is_plain = len(own_cells(rule) or ()) == 1 or re.search(r"r\d+c\d+", sentence)
        return sentence if is_plain else f"{sentence} ({str(name).removeprefix('the ')})"
    return capital(f"{sentence[: found.start()]}{name}{sentence[found.end() :]}")
