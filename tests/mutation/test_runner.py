import os
from pathlib import Path

import pytest

from cartsmith.errors import CartsmithError
from tests.mutation import workshop
from tests.mutation.mutants import Mutant, mutants_of
from tests.mutation.runner import (
    EXPLANATIONS,
    PROJECT,
    judge_all,
    read_explanations,
    sample,
    summarise,
)
from tests.mutation.workshop import CORE, Fate, Verdict


def test_operators_bounds_and_statements_are_mutated_but_not_comments_or_dead_code():
    source = """\
#include <stdint.h>
    uint8_t *p = q; /* a + 1 */
    *p = a->b < 0x0F;
#ifdef MS_USE_ASM
    f(1);
#else
    return a && !b;
#endif
"""
    assert [(m.line, m.kind, m.after.strip()) for m in mutants_of("a.c", source)] == [
        (3, "statement", ";"),
        (3, "bound", "*p = a->b <= 0x0F;"),
        (3, "bound", "*p = a->b < 16;"),
        (7, "operator", "return a || !b;"),
        (7, "operator", "return a && b;"),
    ]


SOURCE = "int answer(void)\n{\nreturn 42;\n}\n"
CHECK = """\
import ctypes, os
def test_answer():
    assert ctypes.CDLL(os.environ["MINESWEEPER_CORE"]).answer() >= 42
"""


@pytest.fixture
def project(tmp_path):
    for name, text in {"gb/core/a.c": SOURCE, "tests/test_a.py": CHECK}.items():
        (tmp_path / "project" / name).parent.mkdir(parents=True)
        (tmp_path / "project" / name).write_text(text)
    return tmp_path / "project"


def test_each_fate_is_told_apart_and_the_sources_are_left_alone(project, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setattr(workshop, "_SLACK_SECONDS", 2)
    fates = {
        "for (volatile int i = 1; i;) {} return 0;": Fate.HUNG,
        # On Windows, ctypes turns a crash into an exception.
        "return *(volatile int *)8;": Fate.FAILED if os.name == "nt" else Fate.CRASHED,
        "return 41;": Fate.FAILED,
        "return +;": Fate.BROKEN,
        "return 052;": Fate.SAME,
        "return 43;": Fate.SURVIVED,
    }
    if os.name == "nt":
        del fates["return 052;"]  # A DLL has a time stamp, so no two are the same.
    mutants = [Mutant("a.c", 3, "bound", "return 42;", line) for line in fates]
    verdicts = list(judge_all(project, mutants, [Path("tests/test_a.py")], 2, tmp_path))
    assert [verdict.fate for verdict in verdicts] == list(fates.values())
    assert summarise(verdicts, {})[0].endswith("caught 3 of 4 (75.0%)")
    assert (project / CORE / "a.c").read_text() == SOURCE


def test_a_test_that_always_fails_catches_nothing(project, tmp_path):
    (project / "tests/test_a.py").write_text(CHECK.replace("42", "43"))
    with pytest.raises(CartsmithError, match="fails without any mutant"):
        list(judge_all(project, [], [Path("tests/test_a.py")], 1, tmp_path))


@pytest.mark.parametrize(
    ("caught", "explained", "passes"), [(19, True, True), (18, True, False), (19, False, False)]
)
def test_passing_takes_95_percent_and_a_reason_for_each_survivor(caught, explained, passes):
    mutant = Mutant("a.c", 1, "bound", "0", "1")
    verdicts = [Verdict(mutant, Fate.FAILED)] * caught + [Verdict(mutant, Fate.SURVIVED)]
    assert summarise(verdicts, {mutant.change: "why"} if explained else {})[1] == passes


def test_every_explanation_is_of_a_mutant_that_still_exists():
    changes = {mutant.change for mutant in sample(PROJECT / CORE, seed=0, count=10**6)}
    assert len(changes) > 200
    assert read_explanations(EXPLANATIONS).keys() - changes == set()
