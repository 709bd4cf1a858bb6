"""From a puzzle to a constraint string or a link, with the same solutions.

A rule goes as ISS's own type if that reads back as the rule, and otherwise as its primitives.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from urllib.parse import quote

from satdoku import rules
from satdoku.errors import InputError, OptionError, PuzzleError, blamed
from satdoku.formats.editors.detect import ADDRESS
from satdoku.formats.iss import keys
from satdoku.formats.iss.automata import BY_NUMBER, folded, ignores_labels
from satdoku.formats.iss.constraints import NOT_RAW, ON_CELLS, OUTSIDE, rules_for
from satdoku.formats.iss.layout import cell_name, heading
from satdoku.formats.iss.spelling import essence, is_misread, normal, primitives, spellings
from satdoku.model.board import Board
from satdoku.model.cell import Cell, digits_of, pieces_of
from satdoku.model.primitives import (
    AllDifferent,
    AnyOf,
    Connected,
    Count,
    Hidden,
    Linear,
    Primitive,
    Table,
)
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule, units
from satdoku.problem.lowering import labelling
from satdoku.rules.base import require
from satdoku.rules.choices import Compound, leaves
from satdoku.rules.dots import Negative

# Types whose meaning hangs on the range of values, and on the regions.
_BY_RANGE = {"Entropic", "EqualityCage", "GlobalEntropy", "FullRank", "FullRankTies"}
_BY_REGIONS = {"RegionSumLine", "DisjointSets", "RegionSameValues"}
_SUMS = rules.Cage, rules.XV, rules.Zipper  # which need not lower to a `Linear`


def _slot(token: str) -> Hashable:
    """The place of a clue of which ISS keeps only the last."""
    kind, *arguments = token[1:].split("~", 3)
    if kind in ("Sandwich", "LittleKiller"):
        return kind, arguments[1]
    if kind in OUTSIDE:
        return kind, arguments[0], not arguments[1]
    return (kind, arguments[0]) if kind == "Quad" else None


def _together(tokens: Iterable[str]) -> str:
    """Tokens that all hold, a line each. Successive ones with one key and name become one."""
    lines, taken = [], set()
    for key, run in groupby(tokens, lambda token: "~".join(token.split("~", 3)[:3])):
        if key.startswith((".Pair", ".NFA")):
            lines.append(f"{key}~" + "~~".join(token.split("~", 3)[3] for token in run))
            continue
        for token in run:
            slot = _slot(token)
            lines.append(_all_of([token]) if slot and slot in taken else token)
            taken.add(slot)
    return "\n".join(lines)


def _all_of(tokens: Sequence[str]) -> str:
    return f".And\n{_together(tokens)}\n.End" if tokens else ".And\n.End"


def _either(branches: Iterable[Sequence[str]]) -> str:
    """A block counts as one token, but stands in an `And` where it is a branch."""
    each = (own[0] if len(own) == 1 and "\n" not in own[0] else _all_of(own) for own in branches)
    return "\n".join([".Or", *each, ".End"])


def _hidden_in(part: Primitive) -> set[Hidden]:
    return {variable for variable in part.cells if isinstance(variable, Hidden)}


def _clusters(parts: Sequence[Primitive]) -> list[list[Primitive]]:
    """The primitives, with those that share hidden variables together."""
    hidden = {place: own for place, own in enumerate(map(_hidden_in, parts)) if own}
    alone = [[part] for place, part in enumerate(parts) if place not in hidden]
    joined = pieces_of(hidden, lambda a: [b for b in hidden if hidden[a] & hidden[b]])
    return alone + [[parts[place] for place in sorted(places)] for places in joined]


def _has_sum(rule: Rule, board: Board) -> bool:
    """Whether ISS may find a plain sum in what is written for a rule."""
    inner = (own for own, _ in leaves([rule]))
    return any(isinstance(own, _SUMS) or any(map(_is_sum, own.lower(board))) for own in inner)


def _is_sum(part: Primitive) -> bool:
    if isinstance(part, AnyOf):  # ISS drops the choice if there is one branch
        return any(_is_sum(own) for branch in part.branches for own in branch)
    return isinstance(part, Linear) and not _hidden_in(part)


class _Writer:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.board = puzzle, puzzle.board
        self.head, self.layout = heading(puzzle)
        self.rules = self._with_sums_apart(puzzle.rules)
        cells = self.layout.cells
        self.names = {
            cells[place]: name if place.layer else cell_name(*place)
            for name, place in self.layout.places.items()
        }
        self.groups = {cells[own[0]].layer: name for name, own in self.layout.groups.items()}
        self.has_regions = self.layout.board.regions == self.board.regions and (
            self.layout.has_boxes or any(self.layout.jigsaws) or not self.board.boxes
        )

    def _with_sums_apart(self, listed: Sequence[Rule]) -> Sequence[Rule]:
        """With values to spare, ISS infers a wrong sum for the few cells that no sum covers.

        It infers nothing from a choice, so there each sum becomes a choice between itself twice.
        """
        board, count = self.board, len(self.layout.values)
        if self.layout.shape.raw or count == board.size:
            return listed
        sums = {rule: rule.scope(board) for rule in listed if _has_sum(rule, board)}
        if len(set(board.cells).difference(*sums.values())) >= count:
            return listed
        return [rules.Either((rule, rule)) if rule in sums else rule for rule in listed]

    def token(self, kind: str, *arguments: object) -> str:
        texts = (self.names[x] if isinstance(x, Cell) else str(x) for x in arguments)
        return "~".join((f".{kind}", *texts))

    def read(self, token: str) -> list[Rule] | None:
        """The rules that a token stands for here, or None if it is an error."""
        kind, *arguments = token[1:].split("~")
        if not (self.layout.shape.raw and kind in NOT_RAW):
            with suppress(PuzzleError):
                return rules_for(kind, arguments, self.layout, None)
        return None

    def given(self, limits: Iterable[tuple[Cell, Iterable[int]]]) -> list[str]:
        values = self.layout.values
        texts = [
            "_".join([self.names[cell], *(str(v) for v in sorted(set(digits)) if v in values)])
            for cell, digits in limits
        ]
        return [self.token("", *texts)] if texts else []

    def all_tokens(self) -> list[str]:
        board, tokens = self.board, list(self.head)
        known = {frozenset(unit.cells) for unit in units(self.layout.board)}
        houses = dict.fromkeys(u.cells for u in units(board) if frozenset(u.cells) not in known)
        tokens += (self.token("AllDifferent", *cells) for cells in houses)
        tokens += self.given(self._limits())
        for layer in board.layers:
            if layer.regions and self.groups[layer.name] != "CC":
                tokens += self.parts([labelling(board, layer)[1]], False)
        for rule in self.puzzle.rules if "CC" in self.layout.groups else ():
            require(ignores_labels(rule, board), f"{rule}: {BY_NUMBER}")
        strict, covered = self._strict()
        tokens += strict
        for rule in self.rules:
            if rule not in covered:
                with blamed(str(rule)):
                    tokens += self.rule(rule, False)
        return tokens

    def _limits(self) -> Iterator[tuple[Cell, Sequence[int]]]:
        board, masks = self.board, self.puzzle.domains()
        for cell, mask, own in zip(board.variables, masks, board.ranges, strict=True):
            group = self.groups[cell.layer]
            require(group != "CC" or mask == own, f"{cell}: {BY_NUMBER}")
            is_implied = group[:1] in ("C", "D") and mask == own
            if not is_implied and digits_of(mask) != tuple(self.layout.values):
                yield cell, digits_of(mask)

    def _strict(self) -> tuple[list[str], list[Rule]]:
        """The tokens for negative rules, where ISS would exempt the same pairs; and those rules."""
        tokens, covered, listed = list[str](), list[Rule](), self.rules
        nested = [own for own, _ in leaves(rule for rule in listed if isinstance(rule, Compound))]
        for token in ".StrictKropki", ".StrictXV", ".AntiConsecutive":
            wanted = [rule for rule in self.read(token) or () if isinstance(rule, Negative)]
            marks = [rule for rule in listed if isinstance(rule, wanted[0].lifted_by)]
            if token == ".AntiConsecutive":
                fits = not marks
            else:
                fits = all(self.own_type(mark, False) for mark in marks)
                fits &= not any(isinstance(rule, wanted[0].lifted_by) for rule in nested)
            needed = [rule.among(listed) for rule in wanted]
            if fits and all(rule in listed and rule not in covered for rule in needed):
                tokens.append(token)
                covered += needed
        return tokens, covered

    def own_type(self, rule: Rule, in_block: bool) -> str | None:
        board = self.board
        for kind, *arguments in spellings(normal(rule, board), board):
            may_stand = kind in ON_CELLS or kind in OUTSIDE or not in_block
            if not kind or not may_stand or self._differs(kind, rule, in_block):
                continue
            token = self.token(kind, *arguments)
            if kind in ("ChaosConstruction", "Doppelganger") and token not in self.head:
                continue
            if kind == "FullRankTies" and self.read(".FullRank~R1") == []:
                return token
            back = [essence(own, self.layout.board) for own in self.read(token) or ()]
            if back == [essence(rule, board)]:
                return token
        return None

    def _differs(self, kind: str, rule: Rule, in_block: bool) -> bool:
        """Whether ISS would take a type otherwise than we do, though it reads back the same."""
        board, values = self.board, tuple(self.layout.values)
        if kind in _BY_REGIONS and not self.has_regions:
            return True
        if kind in _BY_RANGE:
            cells = rule.scope(board) if kind == "Entropic" else ()
            ranges = [board.digits, *map(board.values_of, cells)]
            return any(tuple(own) != values for own in ranges)
        if kind in ("ChaosArrow", "ChaosCount") and "CC" not in self.layout.groups:
            return True
        return is_misread(rule, board, values, in_block)

    def rule(self, rule: Rule, in_block: bool) -> list[str]:
        if token := self.own_type(rule, in_block):
            return [] if token in self.head else [token]
        if type(rule) is rules.Either:
            return [_either(self.rule(branch, True) for branch in rule.rules)]
        if type(rule) is rules.AllOf:
            return [token for own in rule.rules for token in self.rule(own, in_block)]
        if type(rule) is rules.RegionSameValues:  # its own primitives fold into too much
            most = max(len(unit.cells) for unit in units(self.board))
            houses = tuple(unit.cells for unit in units(self.board) if len(unit.cells) == most)
            return self.rule(rules.SameValues(houses), in_block)
        if type(rule) is rules.ConnectedValues and not in_block:
            return [self._connected(rule.layer, rule.digits, *filter(None, [rule.size]))]
        if type(rule) is rules.Pair:
            rows = set(rule.rows(self.board))
            if rule.cells[1:] and not (rule.any_two and rows != {row[::-1] for row in rows}):
                kind = "PairX" if rule.any_two else "Pair"
                return [self._pair(kind, rows, rule.cells, rule.called)]
        if type(rule) is rules.StateMachine and rule.cells:
            with suppress(PuzzleError):
                machine = keys.Machine(rule.moves, rule.accept, rule.start)
                return [self._nfa(machine, rule.cells, rule.breaks, rule.called)]
        return self.parts(primitives(rule, self.board), in_block)

    def _pair(
        self, kind: str, rows: Iterable[Sequence[int]], cells: Sequence[object], name: str = ""
    ) -> str:
        return self.token(kind, keys.pair_key(rows, self.layout.values), _label(name), *cells)

    def _nfa(
        self,
        machine: keys.Machine,
        cells: Sequence[Cell],
        breaks: Sequence[int] = (),
        name: str = "",
    ) -> str:
        line: list[object] = list(cells)
        for place in sorted(breaks, reverse=True):
            line.insert(place, "-")
        require(not breaks or any(m[1] == keys.SEPARATOR for m in machine.moves), "no move breaks")
        return self.token("NFA", keys.machine_key(machine, self.layout.values), _label(name), *line)

    def _connected(self, layer: str, values: Iterable[int], *size: int) -> str:
        listed = "_".join(str(value) for value in sorted(values) if value in self.layout.values)
        token = self.token("ConnectedValues", self.groups[layer], listed, *size)
        require(self.read(token), f"ISS cannot lay out the layer {layer} in the same rows")
        return token

    def _has_member(self, piece: Connected, parts: Iterable[Primitive]) -> bool:
        """Whether a given or a count says that a piece is not empty, as ISS's never are."""
        values = set(self.board.values_of(piece.cells[0]))
        counts = (p for p in parts if isinstance(p, Count) and set(p.cells) <= set(piece.cells))
        return any(self.puzzle.clues.get(cell) in piece.values for cell in piece.cells) or any(
            (count.low > 0 and count.values <= piece.values)
            or (count.high < len(count.cells) and values - count.values <= piece.values)
            for count in counts
        )

    def parts(self, parts: Sequence[Primitive], in_block: bool) -> list[str]:
        tokens = []
        for cluster in _clusters(parts):
            part = cluster[0]
            if isinstance(part, Connected) and not in_block and part.cells:
                layer = part.cells[0].layer
                is_whole = set(part.cells) == set(self.board.cells_of(layer))
                require(is_whole, "ISS connects only the cells of the whole grid, or a whole layer")
                require(self._has_member(part, parts), "in ISS a connected piece cannot be empty")
                tokens.append(self._connected(layer, part.values))
            elif isinstance(part, AnyOf) and len(cluster) == 1:
                tokens.append(_either(self.parts(branch, True) for branch in part.branches))
            else:
                tokens += self._direct(part) or self._folded(cluster)
        return tokens

    def _folded(self, parts: Sequence[Primitive]) -> list[str]:
        cells, machine = folded(parts, self.board)
        if not machine.start:
            return [_either([])]
        return [self._nfa(machine, cells)] if cells else []

    def _direct(self, part: Primitive) -> list[str]:
        cells = [cell for cell in part.cells if isinstance(cell, Cell)]
        if len(cells) < len(part.cells):
            return []
        if isinstance(part, AllDifferent) and 0 < len(cells) <= len(self.layout.values):
            return [self.token("AllDifferent", *cells)]
        if isinstance(part, Table) and len(set(cells)) == 1:
            return self.given([(cells[0], [r[0] for r in part.allowed if len(set(r)) == 1])])
        if isinstance(part, Table) and len(cells) == 2:
            return [self._pair("Pair", part.allowed, cells)]
        if isinstance(part, Linear) and cells and part.low == part.high:
            weights = () if set(part.weights) == {1} else part.weights
            token = self.own_type(rules.Sum(tuple(cells), part.low, weights), True)
            return [token] if token else []
        return []


def _label(name: str) -> str:
    return "_" + quote(name, safe="").replace(".", "%2E").replace("~", "%7E")


def _text(puzzle: Puzzle) -> str:
    try:
        return _together(_Writer(puzzle).all_tokens())
    except (PuzzleError, InputError) as error:
        cause = error.cause if isinstance(error, InputError) else error
        raise OptionError(f"the iss format cannot hold this puzzle: {cause}") from None


def to_iss(puzzle: Puzzle) -> str:
    title = "".join(filter(str.isprintable, " ".join(puzzle.title.split())))
    return f"# {title}\n{_text(puzzle)}" if title else _text(puzzle)


def to_link(puzzle: Puzzle) -> str:
    return ADDRESS + quote(_text(puzzle).replace("\n", ""), safe="")


def is_read_back(back: Puzzle, puzzle: Puzzle) -> bool:
    """Whether the board and its clues came through. Each rule was read back as it was written."""
    limits = zip(puzzle.domains()[: len(puzzle.board.cells)], back.domains(), strict=False)
    shapes = {(x.height, x.width, len(x.variables)) for x in (puzzle.board, back.board)}
    return len(shapes) == 1 and all(not read & ~own for own, read in limits)
