"""Shell scripts that note their arguments stand in for the desktop emulators."""

import os
import sys

import pytest

from cartsmith.cli import main
from cartsmith.emulator.play import desktop
from cartsmith.emulator.play.desktop import find_desktop_emulator
from cartsmith.errors import CartsmithError
from tests.cartsmith.project.tiny import make_tiny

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
    assert find_desktop_emulator().command == ()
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

    (root / "build/tiny.gb").rename(tmp_path / "any.gb")
    assert main(["play", str(tmp_path / "any.gb")]) == 0
    assert log.read_text() == f"{tmp_path}/any.gb\n"
    assert main(["play", str(tmp_path / "any.gb"), "--live"]) == 1
    assert main(["play", str(tmp_path / "absent.gb")]) == 1
    assert main(["play", str(root), "--target", "dmg"]) == 1
    install("emu", status=3)
    assert main(["play", str(root)]) == 1
    errors = capsys.readouterr().err
    assert "--live needs a project" in errors
    assert "absent.gb: there is no such file" in errors
    assert "does not list dmg" in errors
    assert "emu ended with status 3" in errors


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a screen")
def test_the_own_window_needs_a_screen(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CARTSMITH_EMULATOR", "watchdog")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    assert main(["play", str(make_tiny(tmp_path))]) == 1
    assert "no screen" in capsys.readouterr().err
