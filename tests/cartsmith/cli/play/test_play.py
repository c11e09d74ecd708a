"""Shell scripts that note their arguments stand in for the desktop emulators."""

import os
import signal
import subprocess
import sys

import pytest

from cartsmith.cli import main
from cartsmith.emulator.play import desktop
from cartsmith.emulator.play.desktop import find_desktop_emulator
from cartsmith.errors import CartsmithError
from tests.cartsmith.project.tiny import make_tiny, replace
from tests.files import write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins are shell scripts")


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.delenv("CARTSMITH_EMULATOR", raising=False)
    monkeypatch.setattr(desktop, "_USUAL_FOLDERS", ())
    (tmp_path / "my bin").mkdir()

    def install(name, status=0):
        program = tmp_path / "my bin" / name
        program.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > "$0.log"\nexit {status}\n')
        program.chmod(0o755)
        return str(program)

    return install


def test_the_order_of_preference(tmp_path, monkeypatch, install):
    monkeypatch.setenv("PATH", str(tmp_path / "my bin"))
    assert find_desktop_emulator().name == "PyBoy"
    for program, chosen in [
        ("mgba-qt", "mGBA"),
        ("sameboy", "SameBoy"),
        ("Emulicious.jar", "SameBoy"),
        ("java", "Emulicious"),
        ("bgb64.exe", "Emulicious"),
        ("wine", "BGB"),
    ]:
        install(program)
        assert find_desktop_emulator().name == chosen
    monkeypatch.setenv("CARTSMITH_EMULATOR", "emulicious")
    assert find_desktop_emulator().command == (install("java"), "-jar", install("Emulicious.jar"))
    monkeypatch.setenv("CARTSMITH_EMULATOR", "nowhere/emu")
    with pytest.raises(CartsmithError, match="nowhere/emu"):
        find_desktop_emulator()


def test_it_builds_and_opens_the_rom(tmp_path, monkeypatch, install, capsys):
    root, log = make_tiny(tmp_path / "my game"), tmp_path / "my bin/emu.log"
    monkeypatch.setenv("CARTSMITH_EMULATOR", install("emu"))
    assert main(["play", str(root)]) == 0
    assert log.read_text() == f"{root}/build/tiny.gb\n"
    assert main(["play", str(root), "--target", "cgb"]) == 0
    assert log.read_text() == f"{root}/build/tiny.gbc\n"

    assert main(["play", str(root), "--target", "dmg"]) == 1
    install("emu", status=3)
    assert main(["play", str(root)]) == 1
    errors = capsys.readouterr().err
    assert "does not list dmg" in errors
    assert "emu ended with status 3" in errors


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a screen")
def test_pyboy_needs_a_screen(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CARTSMITH_EMULATOR", "pyboy")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    assert main(["play", str(make_tiny(tmp_path))]) == 1
    assert "no screen" in capsys.readouterr().err


# Sends a real signal while PyBoy's compiled code sleeps between two frames.
PLAY_UNTIL_SIGNAL = """
import os, sys, threading, pyboy
from cartsmith.cli import main

class Signalled(pyboy.PyBoy):
    def tick(self):
        assert self.frame_count < 400, "the signal was lost"
        if self.frame_count == 0:
            self.set_emulation_speed(0)
            super().tick(200)
            self.set_emulation_speed(1)
            threading.Timer(0.2, os.kill, (os.getpid(), int(sys.argv[2]))).start()
        return super().tick()

pyboy.PyBoy = Signalled
sys.exit(main(["play", sys.argv[1]]))
"""


def test_pyboy_stops_and_keeps_the_save_at_a_signal(tmp_path, monkeypatch):
    count_boots = (
        "void main(void) { *(volatile char *)0 = 10; ++*(volatile char *)0xA000; for (;;) {} }"
    )
    write(make_tiny(tmp_path), {"src/main.c": count_boots})
    replace(tmp_path / "cart.yaml", "name:", "mapper: MBC5\nram: 8\nbattery: true\nname:")
    for name in ("SDL_VIDEODRIVER", "SDL_AUDIODRIVER"):
        monkeypatch.setenv(name, "dummy")
    monkeypatch.setenv("CARTSMITH_EMULATOR", "pyboy")
    (tmp_path / "build").mkdir()
    (tmp_path / "build/tiny.sav").symlink_to(tmp_path / "synced.sav")
    for boots, number in enumerate([signal.SIGINT, signal.SIGHUP, signal.SIGTERM], 1):
        command = [sys.executable, "-c", PLAY_UNTIL_SIGNAL, tmp_path, str(number.value)]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        assert (tmp_path / "synced.sav").read_bytes() == bytes([boots]).ljust(8192, b"\0")


def test_pyboy_ends_when_the_game_crashes(tmp_path, monkeypatch):
    write(make_tiny(tmp_path), {"src/main.c": 'void main(void) { __asm__(".db 0xD3"); }'})
    for name in ("SDL_VIDEODRIVER", "SDL_AUDIODRIVER"):
        monkeypatch.setenv(name, "dummy")
    monkeypatch.setenv("CARTSMITH_EMULATOR", "pyboy")
    command = [sys.executable, "-m", "cartsmith", "play", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 1
    assert "tiny.gb: the game has crashed" in result.stderr
