import shutil
import subprocess
from itertools import product
from random import Random

import pytest

import satdoku
from satdoku.proofs.drat import ProofStep, first_bad_step, text_steps
from tests.support import ROOT, example, run, run_json


def accepts(clauses, text):
    return first_bad_step(clauses, list(text_steps(text.splitlines()))) is None


def satisfiable(clauses, variables):
    models = ({*values} for values in product(*((x, -x) for x in range(1, variables + 1))))
    return any(all(not model.isdisjoint(clause) for clause in clauses) for model in models)


def some_clause(random, variables):
    return [
        random.choice((x, -x))
        for x in random.choices(range(1, variables + 1), k=random.choice((1, 1, 2, 2, 3, 4)))
    ]


def test_no_proof_refutes_a_satisfiable_formula():
    """Each proof grows by whatever the checker lets through, so that it gets a long way."""
    random, lemmas, deletions = Random(1), 0, 0
    for _ in range(400):
        formula = [some_clause(random, 4) for _ in range(random.randint(1, 7))]
        if not satisfiable(formula, 4):
            continue
        proof, present = [], list(formula)
        for _ in range(25):
            deletes = bool(present) and random.random() < 0.3
            literals = random.choice(present) if deletes else some_clause(random, 5)
            step = ProofStep(deletes, literals, "here")
            bad = first_bad_step(formula, [*proof, step])
            assert bad is not None, (formula, [*proof, step])
            if bad is not step:
                proof.append(step)
                present.remove(literals) if deletes else present.append(literals)
                lemmas, deletions = lemmas + (not deletes), deletions + deletes
    assert lemmas > 1000 and deletions > 500


def test_every_unsatisfiable_formula_has_a_proof_that_passes():
    random, seen = Random(2), 0
    tree = [
        values for n in (4, 3, 2, 1, 0) for values in product(*((x, -x) for x in range(1, n + 1)))
    ]
    for _ in range(200):
        formula = [
            [random.choice((x, -x)) for x in random.sample(range(1, 5), 3)] for _ in range(24)
        ]
        refuted = first_bad_step(formula, [ProofStep(False, clause, "") for clause in tree]) is None
        assert refuted == (not satisfiable(formula, 4))
        seen += refuted
    assert 20 < seen < 180


SQUARE = [[1, 2], [1, -2], [-1, 2], [-1, -2]]


@pytest.mark.parametrize(
    "clauses, proof, right",
    [
        ([[-1], [1, 2]], "d 1 2 0\n-2 0\n0", False),
        ([[1]], "d 1 0\n-1 0\n0", False),
        (SQUARE, "1 0\n0", True),
        (SQUARE, "0", False),
        (SQUARE, "d 1 2 0\n1 0\n0", False),
        (SQUARE, "c a new variable\n99999999 0 -99999999\n1 0 0", True),
        ([*SQUARE, [3]], "d 3 0\n-3 0\n3 1 0\n0", True),  # RAT only once the unit is really gone
        ([[3], [-3, 4], *([*c, -4] for c in SQUARE)], "d -3 4 0\n1 0\n0", True),
    ],
)
def test_small_proofs(clauses, proof, right):
    assert accepts(clauses, proof) == right


def test_a_false_proof_that_deletes_a_clause():
    result = run("verify", ROOT / "tests/data/faults/false-proof")
    assert result.exit_code == 1 and "rejected" in result.stdout and "line 4" in result.stdout


@pytest.mark.skipif(not shutil.which("cadical"), reason="needs CaDiCaL")
@pytest.mark.parametrize("flags", [["--no-binary"], []])
def test_a_proof_by_another_solver(tmp_path, flags):
    satdoku.prove(example("hard"), tmp_path)
    proof = tmp_path / "proof.drat"
    subprocess.run(["cadical", "-q", *flags, tmp_path / "formula.cnf", proof], capture_output=True)
    assert satdoku.verify(tmp_path).status == "unique"
    proof.write_bytes(proof.read_bytes()[:3])
    assert satdoku.verify(tmp_path).status == "rejected"


@pytest.mark.parametrize(
    "proof, words",
    [
        ("12014 -5 0 17 903 88 0\n", "LRAT"),
        ("12013 d 4 5 0\n", "LRAT"),
        ("o 1 5 0\n", "FRAT"),
        ("pseudo-Boolean proof version 2.0\n", "VeriPB"),
        ("11 12 11 -13 0\n", "witness"),
    ],
)
def test_what_cannot_be_checked_is_not_called_wrong(tmp_path, proof, words):
    satdoku.prove(example("hard"), tmp_path)
    (tmp_path / "proof.drat").write_text(proof)
    status, (answer,) = run_json("verify", tmp_path)
    assert (status, answer["status"], answer["verified"]) == (3, "unknown", False)
    assert words in answer["reason"]
