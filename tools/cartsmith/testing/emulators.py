"""Chooses an emulator by name, and imports only that one."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args, overload

from cartsmith.base.cores import on_another_core
from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.console import Console, Model
from cartsmith.emulator.debugger import Debugger

if TYPE_CHECKING:
    from cartsmith.emulator.libretro.super_game_boy import SuperGameBoy
    from cartsmith.emulator.watchdog.console import Watchdog

Emulator = Literal["watchdog", "pyboy", "gambatte", "sgb"]


@overload
def boot(
    rom: Path | str,
    model: Model = ...,
    *,
    emulator: Literal["pyboy"],
    sram: bytes | None = ...,
    noise: int | None = ...,
) -> Debugger: ...
@overload
def boot(
    rom: Path | str,
    model: Model = ...,
    *,
    emulator: Literal["watchdog"] = ...,
    sram: bytes | None = ...,
    noise: int | None = ...,
) -> "Watchdog": ...
@overload
def boot(
    rom: Path | str,
    model: Model = ...,
    *,
    emulator: Literal["sgb"],
    sram: bytes | None = ...,
    noise: int | None = ...,
) -> "SuperGameBoy": ...
@overload
def boot(
    rom: Path | str,
    model: Model = ...,
    *,
    emulator: Emulator,
    sram: bytes | None = ...,
    noise: int | None = ...,
) -> Console: ...
def boot(
    rom: Path | str,
    model: Model = "dmg",
    *,
    emulator: Emulator = "watchdog",
    sram: bytes | None = None,
    noise: int | None = None,
) -> Console:
    """Switches a console on. No frame has run yet, and there is no boot logo to wait for.

    WRAM, HRAM and OAM start as zeros, or as noise from the seed `noise`; so does SRAM, unless
    `sram` gives it.
    """
    if emulator == "watchdog":
        from cartsmith.emulator.watchdog.machine.binding import compiled_module

        with on_another_core(compiled_module):
            from cartsmith.emulator.watchdog.console import Watchdog

            cartridge = _read(rom)
        return Watchdog(cartridge, model, sram, noise)
    cartridge = _read(rom)
    if emulator == "pyboy":
        if find_spec("pyboy") is None:
            raise CartsmithError(
                "PyBoy is not installed: it comes with the extra `cartsmith[pyboy]`",
                hint='in cartsmith\'s folder, run `pip install ".[pyboy]"`',
            )
        from cartsmith.emulator.pyboy import PyBoyConsole

        return PyBoyConsole(cartridge, model, sram, noise)
    if emulator == "gambatte":
        from cartsmith.emulator.libretro.gambatte import GambatteConsole

        return GambatteConsole(cartridge, model, sram, noise)
    if emulator == "sgb":
        from cartsmith.emulator.libretro.super_game_boy import SuperGameBoy

        return SuperGameBoy(cartridge, model, sram, noise)
    raise CartsmithError(f"no emulator is named {emulator!r}", hint=", ".join(get_args(Emulator)))


def _read(rom: Path | str) -> Cartridge:
    from cartsmith.project.debug_info import read_cartridge

    return read_cartridge(Path(rom))
