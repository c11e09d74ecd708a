"""Emulators that Flatpak has installed. Each runs in a sandbox."""

import re
import shutil
import subprocess
from pathlib import Path

# Flathub's names for them.
APPLICATION_IDS = {
    "Emulicious": "net.emulicious.Emulicious",
    "SameBoy": "io.github.sameboy.SameBoy",
    "mGBA": "io.mgba.mGBA",
}

_APPLICATION_ID = re.compile(r"[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*){2,}", re.ASCII)


def command_for(application: str) -> tuple[str, ...] | None:
    """Asks flatpak, which knows the user's installation and all of the system's."""
    if not (_APPLICATION_ID.fullmatch(application) and (flatpak := shutil.which("flatpak"))):
        return None
    try:
        answer = subprocess.run(
            [flatpak, "info", application], stdin=subprocess.DEVNULL, capture_output=True
        )
    except OSError:
        return None
    return None if answer.returncode else (flatpak, "run", application)


def access_to(folder: Path) -> str:
    """The option that lets one run read and write there.

    Flatpak's file forwarding would show the ROM alone, without its .sym and .sav.
    """
    # A bare colon would start a suffix such as `:ro`.
    return "--filesystem=" + re.sub(r"[\\:]", r"\\\g<0>", str(folder))
