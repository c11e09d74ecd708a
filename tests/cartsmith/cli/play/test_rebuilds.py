"""Python scripts stand in for `cartsmith watch`."""

import argparse
import os
import socket
import subprocess
import sys

import pytest

from cartsmith.cli import main
from cartsmith.cli.play.rebuilds import BUILT, FAILED, Rebuilds, _without_warnings
from cartsmith.cli.shared.built_rom import last_plan
from cartsmith.emulator.play.playthrough import Cartridge
from tests.cartsmith.cli.play.walker import HEADER

PATIENCE = 120


def test_each_build_gives_a_result_and_its_output_is_passed_on(capsys):
    script = f"import sys; print('{BUILT}'); print('oh', file=sys.stderr); print('{FAILED}')"
    with Rebuilds([sys.executable, "-c", script], lambda: "the cartridge") as rebuilds:
        built, failed, stopped = (rebuilds.results.get(timeout=PATIENCE) for _ in range(3))
    assert built == "the cartridge"
    assert failed in ("oh", "The build failed.")
    assert "has stopped" in stopped
    assert capsys.readouterr().out == f"{BUILT}\n{FAILED}\n"


def test_a_rom_that_the_next_build_has_removed_is_no_error(tmp_path):
    command = [sys.executable, "-c", f"print('{BUILT}')"]
    with Rebuilds(command, lambda: Cartridge.read(tmp_path / "gone.gb", HEADER)) as rebuilds:
        assert "has stopped" in rebuilds.results.get(timeout=PATIENCE)


def test_the_window_shows_errors_and_not_warnings():
    error = "warning.c:2: error 1: x\n  hint: y"
    assert _without_warnings(f"a.c:1: warning 85: z\n  more\nb.png: warning: z\n{error}\n") == error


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
