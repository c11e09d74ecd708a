"""A scratch copy of the project, in which one mutant at a time is built and tested."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from cartsmith.errors import CartsmithError
from minesweeper.native.library import compile_core
from tests.mutation.mutants import Mutant

CORE = Path("gb", "core")

_COPIED = ("assets", "gb", "tests", "tools", "levels.yaml", "pyproject.toml")
# Tests that plant a bug of their own say nothing about a mutant. The 4x4 sweep is merely slow.
_SELECTION = "not planted and not (every_layout and 4-4)"
_PYTEST_FAILED = 1
_PYTEST_ERRORS = range(2, 6)
# A test file hangs once it takes this many times as long as it did without a mutant, plus slack.
_PATIENCE = 2
_SLACK_SECONDS = 5
# Where CPU time can be limited, the clock is only a backstop: a busy machine catches no mutant.
_BACKSTOP = 1 if sys.platform == "win32" else 100

# The limit also ends a hung program that a test started.
_LIMITED_PYTEST = """
import os, sys, time
start = time.monotonic()
seconds = int(sys.argv.pop(1))
if seconds and sys.platform != "win32":
    import resource
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
import pytest
status = pytest.main()
print(time.monotonic() - start if sys.platform == "win32" else sum(os.times()[:4]))
sys.exit(status)
"""


class Fate(StrEnum):
    FAILED = "failed a test"
    CRASHED = "crashed"
    HUNG = "hung"
    SURVIVED = "survived"
    BROKEN = "did not compile"
    SAME = "compiled to the same bytes"


@dataclass(frozen=True)
class Verdict:
    mutant: Mutant
    fate: Fate
    test: Path | None = None


class Workshop:
    def __init__(self, project: Path, folder: Path) -> None:
        self.folder = folder
        folder.mkdir()
        for source in (project / name for name in _COPIED if (project / name).exists()):
            if source.is_dir():
                ignored = shutil.ignore_patterns("__pycache__", "*.egg-info")
                shutil.copytree(source, folder / source.name, ignore=ignored)
            else:
                shutil.copy(source, folder)
        self._library = self._compile()
        self._sound_bytes = self._library.read_bytes()

    def time_without_mutant(self, test: Path) -> float:
        result = self._pytest(test, seconds=0)
        if result.returncode != 0:
            raise CartsmithError(f"it fails without any mutant:\n{result.stdout}", file=test)
        return float(result.stdout.split()[-1])

    def judge(self, mutant: Mutant, tests: Mapping[Path, float]) -> Verdict:
        """Runs the test files in order until one objects. Each maps to its usual seconds."""
        path = self.folder / CORE / mutant.file
        source = path.read_text(encoding="utf-8")
        path.write_text(mutant.applied_to(source), encoding="utf-8")
        try:
            try:
                if self._compile().read_bytes() == self._sound_bytes:
                    return Verdict(mutant, Fate.SAME)
            except CartsmithError:
                return Verdict(mutant, Fate.BROKEN)
            for test, usual in tests.items():
                if (fate := self._fate_in(test, usual)) != Fate.SURVIVED:
                    return Verdict(mutant, fate, test)
            return Verdict(mutant, Fate.SURVIVED)
        finally:
            path.write_text(source, encoding="utf-8")

    def _fate_in(self, test: Path, usual: float) -> Fate:
        try:
            result = self._pytest(test, int(usual * _PATIENCE + _SLACK_SECONDS))
        except subprocess.TimeoutExpired:
            return Fate.HUNG
        if sys.platform != "win32" and result.returncode == -signal.SIGXCPU:
            return Fate.HUNG
        if result.returncode in _PYTEST_ERRORS:
            raise CartsmithError(f"pytest could not run it:\n{result.stdout}", file=test)
        return {0: Fate.SURVIVED, _PYTEST_FAILED: Fate.FAILED}.get(result.returncode, Fate.CRASHED)

    def _compile(self) -> Path:
        return compile_core(self.folder / CORE, self.folder / "build")

    def _pytest(self, test: Path, seconds: int) -> subprocess.CompletedProcess[str]:
        options = ["-x", "-q", "--tb=line", "-k", _SELECTION, f"--basetemp={self.folder / 'tmp'}"]
        settings = {
            "MINESWEEPER_CORE": str(self._library),
            "PYTHONPATH": str(self.folder / "tools"),
        }
        return subprocess.run(
            [sys.executable, "-c", _LIMITED_PYTEST, str(seconds), *options, str(test)],
            cwd=self.folder,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=seconds * _BACKSTOP or None,
        )
