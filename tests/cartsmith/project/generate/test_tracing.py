"""Where Python works differently on Windows. These imitate that, so they run anywhere."""

import os
import subprocess
import sys

from cartsmith.project.generate import tracing


def test_a_command_that_is_one_line_names_its_files(tmp_path):
    files = [str(tmp_path / "a b.txt"), str(tmp_path / "c.txt")]
    line = subprocess.list2cmdline(["my tool", *files])
    with tracing.in_this_thread() as events:
        sys.audit("subprocess.Popen", None, line, None, None)
    assert [str(file) for file in tracing.outcome_of(events, tmp_path / "build").read] == files


def test_an_exists_that_does_not_call_stat_is_seen(tmp_path, monkeypatch):
    def exists(path):
        return os.access(path, os.F_OK)

    monkeypatch.setattr(os.path, "exists", exists)
    with tracing.in_this_thread() as events:
        assert not os.path.exists(tmp_path / "later.txt")
    assert tracing.outcome_of(events, tmp_path / "build").searches == [
        ((str(tmp_path),), ("later.txt",))
    ]
    assert os.path.exists is exists
