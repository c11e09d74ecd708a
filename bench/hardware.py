"""Counts the public test ROMs that the watchdog and PyBoy pass.

CARTSMITH_TEST_ROMS names a folder laid out as `testroms` in gbdev/GBEmulatorShootout.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing import Process
from pathlib import Path

import numpy as np
from PIL import Image

from cartsmith.emulator.debugger import Debugger
from cartsmith.emulator.names import Check, Model
from cartsmith.emulator.watchdog.console import Watchdog
from cartsmith.testing import boot

FOLDER_VARIABLE = "CARTSMITH_TEST_ROMS"
SUITES = {
    "Blargg: CPU and timing": ("blargg/*.gb", "blargg/cpu_instrs/*.gb", "blargg/mem_timing*/*.gb"),
    "Blargg: sound": ("blargg/*_sound/*.gb",),
    "Blargg: OAM corruption": ("blargg/oam_bug/*.gb",),
    "Mooneye: acceptance": ("mooneye/acceptance/**/*.gb",),
    "Mooneye: mappers": ("mooneye/emulator-only/**/*.gb",),
    "dmg-acid2, cgb-acid2": ("acid/*-acid2.gb*",),
    "rtc3test": ("ax6/*.gb",),
}
# Mooneye names the models that a test is for. These are not among ours.
_OTHER_MODELS = re.compile(r"-(S|dmg0|mgb|sgb2?)$")
_MOONEYE_PASS = (3, 5, 8, 13, 21, 34)
_SECONDS = 40
_GIVE_UP_SECONDS = 60


def _shapes(picture: Image.Image) -> list[int]:
    """Numbers each colour as it first appears, since a reference has a palette of its own."""
    seen: dict[int, int] = {}
    pixels = np.asarray(picture.convert("RGB"), np.int32) @ (1 << 16, 1 << 8, 1)
    return [seen.setdefault(pixel, len(seen)) for pixel in pixels.ravel().tolist()]


def _has_passed(console: Debugger, rom: Path) -> bool:
    if "mooneye" in rom.parts:
        r = console.registers
        return (r.b, r.c, r.d, r.e, r.h, r.l) == _MOONEYE_PASS
    if "blargg" in rom.parts:  # Its tiles are numbered as ASCII.
        return b"Passed" in console.vram()[0x1800:0x1C00]
    return _shapes(console.screenshot()) == _shapes(Image.open(rom.with_suffix(".png")))


def _exit_with_verdict(rom: Path, emulator: str) -> None:
    in_colour = re.search("cgb|interrupt_time|ax6", "/".join(rom.parts[-2:]))
    model: Model = "cgb" if in_colour else "dmg"
    console = boot(rom, model) if emulator == "watchdog" else boot(rom, model, emulator="pyboy")
    if isinstance(console, Watchdog):
        console.allow(*Check)
    for _ in range(_SECONDS):
        console.tick(60)
        if _has_passed(console, rom):
            os._exit(0)
    os._exit(1)


def passes(rom: Path, emulator: str) -> bool:
    """In a process of its own, since a ROM can hang PyBoy."""
    child = Process(target=_exit_with_verdict, args=(rom, emulator))
    child.start()
    child.join(_GIVE_UP_SECONDS)
    child.kill()
    return child.exitcode == 0


def _roms(folder: Path, patterns: tuple[str, ...]) -> Iterator[Path]:
    for pattern in patterns:
        yield from (
            rom for rom in sorted(folder.glob(pattern)) if not _OTHER_MODELS.search(rom.stem)
        )


def main() -> None:
    if not (folder := os.environ.get(FOLDER_VARIABLE)):
        print(f"Skipped: {FOLDER_VARIABLE} is not set")
        return
    with suppress(ImportError):  # Once, and not in each child.
        import cartsmith.emulator.pyboy  # noqa: F401
    print(f"{'test ROMs':24}{'of':>4}{'watchdog':>10}{'PyBoy':>7}  not passed (* by PyBoy it is)")
    for suite, patterns in SUITES.items():
        roms = list(_roms(Path(folder), patterns))
        ours, theirs = ({rom for rom in roms if passes(rom, e)} for e in ("watchdog", "pyboy"))
        failed = ", ".join(rom.stem + "*" * (rom in theirs) for rom in roms if rom not in ours)
        print(f"{suite:24}{len(roms):4}{len(ours):10}{len(theirs):7}  {failed}", flush=True)


if __name__ == "__main__":
    main()
