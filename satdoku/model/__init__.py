"""Boards, grids, puzzles, rules, and the primitives that rules lower to. No solver runs here."""
