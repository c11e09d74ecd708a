"""Boots the ROMs and takes their pictures."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.game import Game
from cartsmith.emulator.names import Check, Model
from cartsmith.emulator.watchdog.console import Watchdog
from cartsmith.rom import Target

_FRAMES_TO_BOOT = 180
_FRAMES_TO_PRESS = 6
_FRAMES_TO_SETTLE = 120
# What each console runs, the best suited first.
_TARGETS: dict[Model, tuple[Target, ...]] = {
    "dmg": (Target.DMG, Target.DUAL),
    "cgb": (Target.CGB, Target.DUAL, Target.DMG),
}


@dataclass(frozen=True)
class Screenshot:
    """`png` is None if the console had crashed by then."""

    rom: str
    console: str
    moment: str
    png: bytes | None


def take_screenshots(game: Game) -> Iterator[Screenshot]:
    cartridges = {cartridge.target: cartridge for cartridge in game.cartridges}
    for model, targets in _TARGETS.items():
        if cartridge := next((cartridges[each] for each in targets if each in cartridges), None):
            with suppress(CartsmithError):  # The profile says why the console refuses it.
                yield from _screenshots_on(cartridge, model)


def _screenshots_on(cartridge: Cartridge, model: Model) -> Iterator[Screenshot]:
    def screenshot(moment: str) -> Screenshot:
        console.screenshot().save(stream := io.BytesIO(), "PNG")
        png = None if console.has_crashed else stream.getvalue()
        return Screenshot(cartridge.path.name, model.upper(), moment, png)

    console = Watchdog(cartridge, model)
    console.allow(*Check)
    console.tick(_FRAMES_TO_BOOT)
    yield (at_boot := screenshot("at boot"))
    console.press("start", frames=_FRAMES_TO_PRESS, gap=_FRAMES_TO_SETTLE)
    if (after_start := screenshot("after Start")).png != at_boot.png:
        yield after_start
