"""Fails a run in which a test was skipped for a reason that a list does not give."""

from fnmatch import fnmatchcase

import pytest


class SkipCheck:
    """A pytest plugin. Under xdist it belongs in the main process, which gets every report."""

    def __init__(self, listing):
        lines = map(str.strip, listing.read_text(encoding="utf-8").splitlines())
        self._expected = [line for line in lines if line and not line.startswith("#")]
        self._listing = listing
        self._unexpected = {}

    def pytest_runtest_logreport(self, report):
        # pytest counts an expected failure as skipped too.
        if report.skipped and not hasattr(report, "wasxfail"):
            reason = report.longrepr[2].removeprefix("Skipped: ")
            if not any(fnmatchcase(reason, pattern) for pattern in self._expected):
                self._unexpected.setdefault(reason, report.nodeid)

    pytest_collectreport = pytest_runtest_logreport

    def pytest_sessionfinish(self, session):
        if self._unexpected and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter):
        if self._unexpected:
            terminalreporter.section(f"skips that {self._listing} does not expect", red=True)
        for reason, first_test in self._unexpected.items():
            terminalreporter.line(f"{first_test}: {reason}")
