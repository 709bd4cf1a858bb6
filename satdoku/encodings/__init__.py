"""From a puzzle to a CNF formula, a CP-SAT model or an integer program."""
