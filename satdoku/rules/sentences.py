"""A puzzle's rules in sentences, for a player."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from satdoku.model.board import Board
from satdoku.model.cell import CELL_NAME, Cell, cells_in_brief, is_a_block, listed_in_words, span
from satdoku.model.marks import EdgeMark
from satdoku.model.puzzle import Puzzle, stated_candidates
from satdoku.model.rule import Rule, units
from satdoku.rules.choices import AllOf
from satdoku.rules.connectivity import SHADE
from satdoku.rules.dots import Negative, not_all_given
from satdoku.rules.unclear_marks import Marks, family, in_doubt, marks_of, misleads

NOT_ALL_GIVEN = "Not all {} are necessarily given."


class Statement(NamedTuple):
    """A sentence, and the clues that it is about. Those that it `names` are not plain to see."""

    text: str
    rules: Sequence[Rule] = ()
    names: bool = False


def _house_sentences(board: Board) -> Iterator[str]:
    houses, digits = units(board), span(board.digits)
    boxes = [house.cells for house in houses if house.kind == "box"]
    are_boxes = all(map(is_a_block, boxes))
    kinds = ["row", "column"] if board.grids else []
    if boxes:
        kinds.append("box" if are_boxes else "outlined region")
    are_full = bool(houses) and all(len(house.cells) == len(board.digits) for house in houses)
    if board.grids and not board.is_one_grid:
        corners = (
            f"{Cell(top, left)} to {Cell(top + down - 1, left + across - 1)}"
            for top, left, down, across in board.grids
        )
        each = f"each of {len(board.grids)} grids" if board.grids[1:] else "the grid"
        yield f"Rows and columns count only within {each}: {listed_in_words(corners)}."
    if are_full:
        is_normal = (
            board.is_one_grid and boxes and board.box and board.digits == range(1, board.size + 1)
        )
        if is_normal:
            yield f"Normal sudoku rules apply: {digits} once in every row, column and box."
        else:
            yield f"Put the digits {digits} once each in every {listed_in_words(kinds)}."
    else:
        yield f"Put one of the digits {digits} in each cell."
        if kinds:
            yield f"No digit repeats in a {listed_in_words(kinds, 'or')}."
    if not board.grids:
        yield "Digits may repeat in a row or a column, unless a rule forbids it."
    elif board.is_one_grid and board.holes:
        yield "A row or a column runs on across a gap."


def board_sentences(puzzle: Puzzle) -> Iterator[str]:
    """What holds even without a rule."""
    board = puzzle.board
    yield from _house_sentences(board)
    boxes = [house.cells for house in units(board) if house.kind == "box"]
    for box in boxes:
        if not board.connected(box):
            yield f"These cells are one region: {cells_in_brief(box)}."
    free = [cell for cell in board.cells if board.region(cell) is None]
    if boxes and free:
        yield f"These cells are in no region: {cells_in_brief(free)}."
    for layer in board.layers:
        if not layer.from_rule:
            yield f'Also fill the grid "{layer.name}", each cell with one of {span(layer.values)}.'
    if stated_candidates(puzzle):
        yield "A cell with small digits holds one of them."


def _each(rules: Sequence[Rule]) -> Iterator[Rule]:
    for rule in rules:
        yield from _each(rule.rules) if isinstance(rule, AllOf) else [rule]


def _topic(rule: Rule, marks: Marks) -> type:
    if isinstance(rule, Negative) or any(isinstance(mark, EdgeMark) for mark in marks):
        return EdgeMark
    return family(rule, marks)


def _look_alike(groups: Collection[list[Rule]], clues: dict[Rule, Marks]) -> set[type]:
    """The kinds of clue that have several sentences, and no marks that tell which is meant."""
    looks = Counter[tuple[type, object]]()
    for group in groups:
        kind = type(group[0])
        if kind.key_sentence:  # its marks tell, but only to one who has that sentence
            looks[kind, None] += 1
        else:
            looks.update({(kind, tuple(replace(m, cells=()) for m in clues[x])) for x in group})
    return {kind for (kind, _), count in looks.items() if count > 1}


def statements(
    puzzle: Puzzle, undrawn: Collection[Rule] = (), keyed: Collection[Rule] = ()
) -> list[Statement]:
    """Each different sentence of the rules, with the cells wherever a picture leaves them in doubt.

    That holds for the `undrawn` rules in any case. A key tells apart those that are `keyed`.
    The sentences on cages stand together, and so do those on dots.
    """
    board = puzzle.board
    clues = {rule: marks_of(rule, board) for rule in _each(puzzle.rules)}
    groups = defaultdict(list)
    for rule in clues:
        groups[type(rule), rule.sentence(board)].append(rule)
    alike = _look_alike(groups.values(), clues)
    doubtful = in_doubt(clues, board).union(undrawn)
    doubtful.update(x for x in clues if type(x) in alike and x not in keyed and x.named_cells())
    topics = defaultdict(list)
    for (_, text), group in groups.items():
        named = [rule for rule in group if rule in doubtful]
        places = "; ".join(filter(None, (rule.place_in_words(board) for rule in named)))
        if places:
            lead = "Cells" if len(named) == len(group) else "These include"
            if all(x in undrawn and not all(mark.has_a_place for mark in clues[x]) for x in named):
                lead += " (not drawn)"
            text += f" {lead}: {places}."
        topics[_topic(group[0], clues[group[0]])].append(Statement(text, group, bool(named)))
    # Players know both customs, so the rules say when a missing mark tells nothing.
    if optional := not_all_given({kind for kind, _ in groups}):
        topics[EdgeMark].append(Statement(NOT_ALL_GIVEN.format(listed_in_words(optional))))
    return [said for topic in topics.values() for said in topic]


def beyond_the_marks(puzzle: Puzzle) -> list[str]:
    """Sentences for the rules that an app does not draw, or draws on the wrong cells."""
    board, unmarked, places = puzzle.board, [], defaultdict(list)
    for rule in _each(puzzle.rules):
        marks = marks_of(rule, board)
        if not (marks or rule.named_cells()):
            unmarked.append(rule.sentence(board))
        elif any(map(misleads, marks)) and rule.place_in_words(board):
            places[rule.sentence(board)].append(rule.place_in_words(board))
    said = list(dict.fromkeys(unmarked))
    said += [f"{text} These include: {'; '.join(cells)}." for text, cells in places.items()]
    return [*said, *notation(board, said)]


def notation(board: Board, sentences: Collection[str]) -> Iterator[str]:
    """How to read the names of cells, if the sentences have any."""
    text = " ".join(sentences)
    if CELL_NAME.search(text):
        run = ""
        if re.search(r"\d-r\d", text):
            run = ", and r1c1-r1c3 is those two and the cells between"
        yield f"r1c2 is the cell in row 1 from the top and column 2 from the left{run}."
    for layer in board.layers:
        if f"{layer.name}:r" in text:
            meaning = f'that cell of the grid "{layer.name}"'
            if layer == SHADE:
                meaning = "1 if r1c2 is shaded, and 0 if not"
            elif layer.regions:
                meaning = "the number of r1c2's region; regions are numbered as they first appear"
            yield f"{layer.name}:r1c2 is {meaning}."


def rule_sentences(puzzle: Puzzle) -> list[str]:
    """What the board demands, and then each different sentence of its rules."""
    sentences = [*board_sentences(puzzle), *(said.text for said in statements(puzzle))]
    return list(dict.fromkeys([*sentences, *notation(puzzle.board, sentences)]))


def rules_text(puzzle: Puzzle) -> str:
    """The setter's own words and what no mark shows; or else the sentences, one to a line."""
    own = puzzle.description
    if not own:
        return "\n".join(rule_sentences(puzzle))
    return "\n".join([own, *(text for text in beyond_the_marks(puzzle) if text not in own)])
