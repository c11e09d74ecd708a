"""Finds an emulator with a window, for `play` and `doctor`."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.play import flatpak, windows_folders

EMULATOR_VARIABLE = "CARTSMITH_EMULATOR"
WATCHDOG = "watchdog"

# In order of preference, with the files that each goes by.
_PROGRAMS = {
    "BGB": ("bgb64", "bgb", "bgb64.exe", "bgb.exe"),
    "Emulicious": ("Emulicious", "emulicious", "Emulicious.jar", "Emulicious.exe"),
    "SameBoy": ("sameboy", "sameboy.exe", "SameBoy.app"),
    "mGBA": ("mgba-qt", "mgba", "mGBA.exe", "mGBA.app"),
}
# Where programs are installed without being on PATH.
_USUAL_FOLDERS = ("/usr/games", "/Applications", "~/Applications")


@dataclass(frozen=True)
class DesktopEmulator:
    """The watchdog has no `command`: it runs in this process."""

    name: str
    command: tuple[str, ...]
    is_flatpak: bool = False

    def opening(self, rom: Path) -> list[str]:
        """The command that opens `rom`, when it is run in the ROM's folder."""
        if self.is_flatpak:
            *run, application = self.command
            folder = rom.parent.resolve()
            return [*run, flatpak.access_to(folder), application, str(folder / rom.name)]
        # A program under Wine understands the bare name too, whatever letters the folders have.
        is_for_windows = self.command[-1].lower().endswith(".exe")
        return [*self.command, rom.name if is_for_windows else str(rom)]


def find_desktop_emulator() -> DesktopEmulator:
    """The one that CARTSMITH_EMULATOR names, else the first that is installed, else our own."""
    own = DesktopEmulator("cartsmith's own window", ())
    # `set NAME="C:\a b"` on Windows keeps the quotes.
    setting = os.environ.get(EMULATOR_VARIABLE, "").strip().strip('"')
    if not setting:
        return next(filter(None, (_installed(*each) for each in _PROGRAMS.items())), own)
    if setting.lower() == WATCHDOG:
        return own
    known = [(name, files) for name, files in _PROGRAMS.items() if name.lower() == setting.lower()]
    if known:
        emulator = _installed(*known[0])
    else:
        emulator = _program(Path(setting).stem, (setting,)) or _flatpak(setting, setting)
    if emulator:
        return emulator
    raise CartsmithError(
        f"{EMULATOR_VARIABLE} is '{setting}', and no such program can be run",
        hint="set it to a program's path, a Flatpak's ID or one of "
        f"{', '.join([*_PROGRAMS, WATCHDOG])}; "
        "a .jar needs java, and an .exe needs wine outside Windows",
    )


def _installed(name: str, files: tuple[str, ...]) -> DesktopEmulator | None:
    return _program(name, files) or _flatpak(name, flatpak.APPLICATION_IDS.get(name, ""))


def _flatpak(name: str, application: str) -> DesktopEmulator | None:
    command = flatpak.command_for(application)
    return DesktopEmulator(f"{name} (Flatpak)", command, is_flatpak=True) if command else None


def _program(name: str, files: tuple[str, ...]) -> DesktopEmulator | None:
    own_folders = windows_folders.folders_of(name) if name in _PROGRAMS else ()
    folders = [*os.get_exec_path(), *_USUAL_FOLDERS, *map(str, own_folders)]
    for file in map(os.path.expanduser, files):
        places = [Path(file)] if os.path.dirname(file) else [Path(each, file) for each in folders]
        for place in places:
            if command := _command_for(Path(os.path.expanduser(place)).absolute()):  # noqa: PTH111
                return DesktopEmulator(name, command)
    return None


def _command_for(program: Path) -> tuple[str, ...] | None:
    runners: dict[str, tuple[str, ...]] = {".jar": ("java", "-jar"), ".app": ("open", "-a")}
    if os.name != "nt":
        runners[".exe"] = ("wine",)
    if runner := runners.get(program.suffix.lower()):
        found = shutil.which(runner[0])
        return (found, *runner[1:], str(program)) if found and os.access(program, os.R_OK) else None
    endings = ("", ".exe", ".bat", ".cmd") if os.name == "nt" else ("",)
    found = next(filter(None, (shutil.which(f"{program}{ending}") for ending in endings)), None)
    return (found,) if found else None
