"""Finding an emulator. Empty files stand in for the emulators, and a script for flatpak."""

import os

import pytest

from cartsmith.cli import main
from cartsmith.emulator.play import desktop, flatpak, windows_folders
from cartsmith.emulator.play.desktop import find_desktop_emulator
from cartsmith.errors import CartsmithError
from tests.cartsmith.project.tiny import make_tiny
from tests.files import stand_in, write

FLATPAK = """
import os, sys
if sys.argv[1] == "info":
    sys.exit(sys.argv[2] not in os.environ["INSTALLED"].split())
open("flatpak.log", "w", encoding="utf-8").write("\\n".join(sys.argv[1:]))
"""
on_posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no Flatpak")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """A computer with no emulator. Gives a function that adds a program to it."""
    for variable in ("CARTSMITH_EMULATOR", *windows_folders._PLACES):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(desktop, "_USUAL_FOLDERS", ())
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def install(name):
        write(tmp_path, {name: ""})
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    install("bin/wine")
    return install


@pytest.mark.parametrize(
    ("variable", "file", "name"),
    [
        ("PROGRAMFILES", "mGBA/mGBA.exe", "mGBA"),
        ("LOCALAPPDATA", "Programs/SameBoy/sameboy.exe", "SameBoy"),
        ("USERPROFILE", "Downloads/bgbw64/bgb64.exe", "BGB"),
        ("USERPROFILE", "Desktop/mGBA-0.10.5-win64/mGBA-0.10.5-win64/mGBA.exe", "mGBA"),
        ("USERPROFILE", "scoop/apps/sameboy/current/sameboy.exe", "SameBoy"),
        ("ONEDRIVE", "Documents/BGB/bgb.exe", "BGB"),
        ("SYSTEMDRIVE", "Emulicious-with-Java64/Emulicious.exe", "Emulicious"),
    ],
)
def test_the_usual_folders_of_windows(tmp_path, monkeypatch, install, variable, file, name):
    monkeypatch.setenv(variable, str(tmp_path / "José Luis"))
    assert find_desktop_emulator().command == ()
    program = install(f"José Luis/{file}")
    found = find_desktop_emulator()
    assert found.name == name
    assert os.path.samefile(found.command[-1], program)  # noqa: PTH121
    assert found.opening(tmp_path / "game.gb")[-1] == "game.gb"


def test_the_highest_version_wins_and_a_loose_download_is_not_run(tmp_path, monkeypatch, install):
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    for name in ("bgb64.exe", "mGBA-0.9.3/mGBA.exe", "mGBA-0.10.5/mGBA.exe", "mGBA-0.11.7z"):
        install(f"Downloads/{name}")
    assert "mGBA-0.10.5" in find_desktop_emulator().command[-1]


@on_posix
def test_flatpaks_take_their_place_in_the_order(tmp_path, monkeypatch, install):
    stand_in(tmp_path / "bin/flatpak", FLATPAK)
    for installed, chosen in [
        ("", "cartsmith's own window"),
        ("io.mgba.mGBA", "mGBA (Flatpak)"),
        ("io.mgba.mGBA io.github.sameboy.SameBoy", "SameBoy (Flatpak)"),
        ("io.mgba.mGBA net.emulicious.Emulicious", "Emulicious (Flatpak)"),
    ]:
        monkeypatch.setenv("INSTALLED", installed)
        assert find_desktop_emulator().name == chosen
    monkeypatch.setenv("CARTSMITH_EMULATOR", "mgba")
    assert find_desktop_emulator().name == "mGBA (Flatpak)"
    install("bin/mgba-qt")
    assert find_desktop_emulator().name == "mGBA"
    monkeypatch.setenv("CARTSMITH_EMULATOR", "org.example.Absent")
    with pytest.raises(CartsmithError, match="a Flatpak's ID"):
        find_desktop_emulator()


@on_posix
def test_a_flatpak_gets_the_build_folder(tmp_path, monkeypatch, capsys):
    root, program = make_tiny(tmp_path / "my game"), stand_in(tmp_path / "bin/flatpak", FLATPAK)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    for variable in ("INSTALLED", "CARTSMITH_EMULATOR"):
        monkeypatch.setenv(variable, "org.example.Emu")
    assert main(["play", str(root)]) == 0
    assert (root / "build/flatpak.log").read_text().splitlines() == [
        "run",
        f"--filesystem={root}/build",
        "org.example.Emu",
        f"{root}/build/tiny.gb",
    ]
    assert main(["doctor"]) == 0
    assert "opens org.example.Emu (Flatpak)" in capsys.readouterr().out


@on_posix
def test_a_colon_in_the_folder_is_not_taken_for_a_suffix(tmp_path):
    assert flatpak.access_to(tmp_path / "a:ro\\b") == rf"--filesystem={tmp_path}/a\:ro\\b"
