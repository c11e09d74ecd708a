"""In most of these tests, a Python script stands in for `cartsmith watch`."""

import argparse
import os
import socket
import subprocess
import sys

import pytest

from cartsmith.base.errors import Problem
from cartsmith.cli import main
from cartsmith.cli.play.rebuilds import WATCH, Rebuilds
from cartsmith.cli.shared.build_result import BuildResult, as_record
from cartsmith.cli.shared.built_rom import last_plan
from cartsmith.cli.shared.games import game_in_file
from tests.cartsmith.project.tiny import make_tiny
from tests.files import write

PATIENCE = 120


def printing(*lines):
    return [sys.executable, "-c", f"print(*{lines!a}, sep='\\n')"]


def test_each_build_gives_a_result_and_its_output_is_passed_on(capsys):
    words = "Failed; waiting for a change."
    error = Problem("warning: é", "a.png", at=(1, 2), hint="y")
    failure = BuildResult(1, [Problem.warning("z", "b.c", 1), error])
    command = printing(words, "no line end" + as_record(BuildResult(0)), as_record(failure))
    with Rebuilds(command, lambda: "the cartridge") as rebuilds:
        built, failed, stopped = (rebuilds.results.get(timeout=PATIENCE) for _ in range(3))
    assert (built, failed) == ("the cartridge", str(error))
    assert "has stopped" in stopped
    assert capsys.readouterr().out == f"{words}\nno line end"


def test_the_real_watch_sends_a_compilers_error_without_its_warnings(tmp_path):
    write(make_tiny(tmp_path), {"src/new.c": "#warning careful\nint broken = ;\n"})
    with Rebuilds([*WATCH, str(tmp_path)], lambda: "the cartridge") as rebuilds:
        failed = rebuilds.results.get(timeout=PATIENCE)
        assert "new.c:2: " in failed and "careful" not in failed
        (tmp_path / "src/new.c").unlink()
        assert rebuilds.results.get(timeout=PATIENCE) == "the cartridge"


def test_a_rom_that_the_next_build_has_removed_is_no_error(tmp_path):
    command = printing(as_record(BuildResult(0)))
    with Rebuilds(command, lambda: game_in_file(tmp_path / "gone.gb")) as rebuilds:
        assert "has stopped" in rebuilds.results.get(timeout=PATIENCE)


def test_the_rom_is_found_by_its_new_name(rom):
    cart = rom.parents[1] / "cart.yaml"
    cart.write_text(cart.read_text().replace("walker", "runner") + "variants: {de: {version: 1}}")
    plan = last_plan(argparse.Namespace(dir=cart.parent, profile=None, variant="de"))
    assert list(plan.roms) == [rom.with_name("runner-de.gb")]


# A watch and its compiler, which both ignore Ctrl-C, and hold a socket for as long as they live.
STUBBORN = """
import os, signal, socket, sys, time
signal.signal(signal.SIGINT, signal.SIG_IGN)
held = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
if os.fork() == 0:
    held.send(b"!")
time.sleep(300)
"""
STARTER = """
import sys, time
from cartsmith.cli.play.rebuilds import Rebuilds
with Rebuilds(sys.argv[1:], None):
    time.sleep(300)
"""


@pytest.mark.skipif(os.name == "nt", reason="the stand-in forks")
def test_no_build_outlives_a_killed_player():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        watch = [sys.executable, "-c", STUBBORN, str(server.getsockname()[1])]
        with subprocess.Popen([sys.executable, "-c", STARTER, *watch]) as player:
            try:
                held, _ = server.accept()
                held.settimeout(PATIENCE)
                assert held.recv(1) == b"!"
            finally:
                player.kill()
        with held:
            assert held.recv(1) == b""


def test_mistakes_stop_play_before_a_window_opens(rom, monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "none such")
    root, save = rom.parents[1], rom.with_suffix(".sav")
    for arguments, message in [
        ([root, "--record", save], "walker.sav: this is a saved game"),
        ([root / "src", "--live"], "cart.yaml"),
        ([root, "--live", "--target", "cgb"], "does not list cgb"),
        ([root, "--live"], "cannot open a window"),
    ]:
        assert main(["play", *map(str, arguments)]) == 1
        assert message in capsys.readouterr().err
