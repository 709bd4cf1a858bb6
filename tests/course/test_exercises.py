"""Each exercise against wrong answers and other right ones. The course's own test covers the stubs
and the worked answers."""

import importlib
import pkgutil
import signal
from collections import Counter

import pytest

from satdoku.course.grading import COURSE, checks
from satdoku.notebook import grade
from tests.course import attempts

for module in pkgutil.iter_modules(attempts.__path__):
    importlib.import_module(f"{attempts.__name__}.{module.name}")


def topic(function):
    return function.__module__.rpartition(".")[2]


EXERCISES = {name: f for name, f in checks().items() if f.__module__.startswith(COURSE)}


@pytest.mark.parametrize(
    "name, answer, words",
    attempts.ATTEMPTS,
    ids=[f"{topic(answer)}-{name}-{answer.__name__}" for name, answer, _ in attempts.ATTEMPTS],
)
def test_an_attempt(name, answer, words):
    feedback = grade(answer, name)
    assert feedback.passed == (words is None), feedback
    assert (words or "Correct") in repr(feedback)
    assert feedback._repr_html_()


@pytest.mark.parametrize("name", EXERCISES, ids=[f"{topic(f)}-{n}" for n, f in EXERCISES.items()])
def test_an_exercise_has_three_wrong_attempts_and_a_right_one(name):
    passes = Counter(words is None for n, _, words in attempts.ATTEMPTS if n.lower() == name)
    assert passes[False] >= 3 and passes[True] >= 1


@pytest.mark.parametrize("name", EXERCISES, ids=[f"{topic(f)}-{n}" for n, f in EXERCISES.items()])
@pytest.mark.parametrize("result", [None, "r1c1", [1, 2], [[0]]], ids=str)
def test_nonsense_fails_without_a_traceback(name, result):
    assert not grade(lambda *arguments, **keywords: result, name)


def test_an_endless_loop_is_stopped_and_its_call_is_told(monkeypatch):
    def luby(i):
        while i > 2:
            try:
                sum(range(100))
            except Exception:
                continue
        return 1

    monkeypatch.setattr("satdoku.course.grading.MOST_SECONDS", 0.2)
    feedback = grade(luby)
    assert not feedback and "Does a loop never end? The call was luby(3)." in repr(feedback)
    assert signal.getitimer(signal.ITIMER_VIRTUAL) == (0, 0)
    assert signal.getsignal(signal.SIGVTALRM) == signal.SIG_DFL
