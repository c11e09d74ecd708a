import queue
import re

import pytest

from cartsmith.cli import main
from cartsmith.engine.running import progress
from cartsmith.engine.running.progress import Progress
from tests.cartsmith.project.tiny import make_tiny, roms_in


def test_every_listed_command_has_help(capsys):
    assert main(["--help"]) == 0
    commands = re.findall(r"^  (\w+) ", capsys.readouterr().out, re.MULTILINE)
    assert {"new", "build", "gfx", "inspect", "doctor", "toolchain"} <= set(commands)
    for name in commands:
        with pytest.raises(SystemExit) as caught:
            main([name, "--help"])
        assert caught.value.code == 0
        assert capsys.readouterr().out.startswith(f"usage: cartsmith {name}")


def test_a_mistyped_command(capsys):
    assert main(["biuld"]) == 2
    assert "did you mean 'build'?" in capsys.readouterr().err


def test_build_and_clean_a_folder(tmp_path, capsys):
    assert main(["build", str(tmp_path / "game")]) == 1
    assert "no cart.yaml" in capsys.readouterr().err
    assert main(["build", str(make_tiny(tmp_path / "game"))]) == 0
    assert roms_in(tmp_path / "game") == ["tiny.gb", "tiny.gbc"]
    assert capsys.readouterr().out.splitlines()[-1].startswith("ROM ")
    assert main(["clean", str(tmp_path / "game")]) == 0
    assert not (tmp_path / "game/build").exists()


def test_a_long_step_keeps_reporting(monkeypatch):
    monkeypatch.setattr(progress, "REMINDER_SECONDS", 0.001)
    lines = queue.Queue()
    monkeypatch.setattr(Progress, "say", lambda _, line: lines.put(line))
    with Progress().running("compile slow.c"):
        assert lines.get(timeout=60) == "compile slow.c"
        assert lines.get(timeout=60).startswith("compile slow.c (still running, ")
