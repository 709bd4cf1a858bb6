"""Arithmetic that users type, such as the relation `abs(a - b) != 1`. It is parsed, never run."""

import ast
import operator
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from satdoku.errors import PuzzleError

LONGEST = 300

Term = Callable[[tuple[int, ...]], Any]  # of a value for each name
_PAIR = "a", "b"

_AS_TYPED = str.maketrans(
    {"≤": "<=", "≥": ">=", "≠": "!=", "\u2212": "-", "\u2013": "-", "\xd7": "*"}
)
_WORD = re.compile(r"[0-9]+(?![\w.])|(?:a|b|abs|min|max|and|or|not|in)\b|[-+*/%<>=!(),\[\]{} ]")
_HELP = "it takes a, b, whole numbers, + - * / // %, abs, min, max, comparisons, in, and, or, not"
_FUNCTIONS: dict[str, Callable[..., Any]] = {"abs": abs, "min": min, "max": max}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, *items: item in items,
    ast.NotIn: lambda item, *items: item not in items,
}


def _applied(
    function: Callable[..., Any], nodes: list[ast.expr], names: Sequence[str] = _PAIR
) -> Term:
    terms = [_number(node, names) for node in nodes]
    if len(terms) == 2:  # the usual case, and twice as fast
        left, right = terms
        return lambda values: function(left(values), right(values))
    return lambda values: function(*[term(values) for term in terms])


def _number(node: ast.expr, names: Sequence[str]) -> Term:
    match node:
        case ast.Constant(int(value)):
            return lambda values: value
        case ast.Name(name) if name in names:
            return operator.itemgetter(names.index(name))
        case ast.BinOp(ast.Name() | ast.Constant() as base, ast.Pow(), ast.Constant(2)):
            return _applied(operator.mul, [base, base], names)  # other powers could be huge
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _applied(_OPERATORS[type(op)], [left, right], names)
        case ast.UnaryOp(ast.USub(), operand):
            return _applied(operator.neg, [operand], names)
        case ast.Call(ast.Name(name), given, []) if name in _FUNCTIONS:
            if given and (len(given) == 1) == (name == "abs"):
                return _applied(_FUNCTIONS[name], given, names)
    raise PuzzleError(f"in its relation, {ast.unparse(node)!r:.40} is not a number; {_HELP}")


def arithmetic(text: str, names: Sequence[str]) -> Callable[..., Any]:
    """The function of these names that the text describes."""
    term = _number(ast.parse(text, mode="eval").body, names)
    return lambda *values: term(values)


def _compared(left: ast.expr, op: ast.cmpop, right: ast.expr) -> Term:
    if not isinstance(op, ast.In | ast.NotIn):
        return _applied(_OPERATORS[type(op)], [left, right])
    if not isinstance(right, ast.Tuple | ast.List | ast.Set):
        raise PuzzleError("in its relation, `in` takes a list, as in a + b in [5, 10]")
    return _applied(_OPERATORS[type(op)], [left, *right.elts])


def _condition(node: ast.expr) -> Term:
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            inner = _condition(operand)
            return lambda pair: not inner(pair)
        case ast.BoolOp(op, values):
            join, terms = any if isinstance(op, ast.Or) else all, list(map(_condition, values))
        case ast.Compare(left, ops, rights):
            join, terms = all, list(map(_compared, [left, *rights], ops, rights))
        case _:
            shown = ast.unparse(node)
            raise PuzzleError(f"in its relation, {shown!r:.40} is not a condition such as a < b")
    return lambda pair: join(term(pair) for term in terms)


@lru_cache(maxsize=256)
def relation_test(text: str) -> Callable[[int, int], bool]:
    """The test that the text describes. Two values that make it divide by 0 fail it."""
    if len(text) > LONGEST:
        raise PuzzleError(f"its relation is over the limit of {LONGEST} characters")
    text = re.sub(r"(?<![<>=!])=(?!=)", "==", " ".join(text.lower().translate(_AS_TYPED).split()))
    place = 0
    while word := _WORD.match(text, place):
        place = word.end()
    if text[place:]:
        raise PuzzleError(f"its relation cannot be read from {text[place:]!r:.20}; {_HELP}")
    try:
        condition = _condition(ast.parse(text, mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        raise PuzzleError(f"its relation {text!r:.60} cannot be read; {_HELP}") from None

    def test(a: int, b: int) -> bool:
        try:
            return bool(condition((a, b)))
        except ZeroDivisionError:
            return False

    return test
