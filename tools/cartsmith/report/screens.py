"""Boots the ROMs and takes their pictures."""

import io
import queue
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.console import Model
from cartsmith.emulator.pyboy.console import PyBoyConsole
from cartsmith.rom import Target

_FRAMES_TO_BOOT = 180
_FRAMES_TO_PRESS = 6
_FRAMES_TO_SETTLE = 120
_GIVE_UP_SECONDS = 15.0
# What each console runs, the best suited first.
_TARGETS: dict[Model, tuple[Target, ...]] = {
    "dmg": (Target.DMG, Target.DUAL),
    "cgb": (Target.CGB, Target.DUAL, Target.DMG),
}


@dataclass(frozen=True)
class Screenshot:
    """`png` is None if the console had locked up by then."""

    rom: str
    console: str
    moment: str
    png: bytes | None


def take_screenshots(roms: Mapping[Target, Path]) -> Iterator[Screenshot]:
    for model, targets in _TARGETS.items():
        if rom := next((roms[target] for target in targets if target in roms), None):
            yield from _screenshots_on(rom, model)


def _screenshots_on(rom: Path, model: Model) -> Iterator[Screenshot]:
    screens: queue.Queue[Image | Exception | None] = queue.Queue()

    def play() -> None:
        try:
            with PyBoyConsole(rom, model) as console:
                with suppress(CartsmithError):  # The game has crashed.
                    console.tick(_FRAMES_TO_BOOT)
                    screens.put(console.screenshot())
                    console.press("start", frames=_FRAMES_TO_PRESS, gap=_FRAMES_TO_SETTLE)
                    screens.put(console.screenshot())
                screens.put(None)
        except Exception as error:
            screens.put(error)

    # After an illegal opcode PyBoy never ends the frame, so it gets a thread that can be left.
    threading.Thread(target=play, daemon=True).start()
    previous = None
    for moment in ("at boot", "after Start"):
        try:
            screen = screens.get(timeout=_GIVE_UP_SECONDS)
        except queue.Empty:
            screen = None
        if screen is None:
            yield Screenshot(rom.name, model.upper(), moment, None)
            return
        if isinstance(screen, Exception):
            raise screen
        if screen != previous:
            stream, previous = io.BytesIO(), screen
            screen.save(stream, "PNG")
            yield Screenshot(rom.name, model.upper(), moment, stream.getvalue())
