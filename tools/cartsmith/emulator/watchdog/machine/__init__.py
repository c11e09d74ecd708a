"""The console's C, and watchdog.wasm, which `./doit machine` builds from it."""

from pathlib import Path
from typing import get_args

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.names import Model
from cartsmith.rom import Mapper

MODULE_FILE = Path(__file__).with_name("watchdog.wasm")


def power_on_arguments(cartridge: Cartridge, model: Model) -> list[int]:
    """Those of `watchdog_power_on`, which Python and the web page both call."""
    if cartridge.mapper is None:
        raise CartsmithError(
            "the watchdog does not know this cartridge's mapper",
            file=cartridge.path,
            hint="it runs MBC1, MBC2, MBC3, MBC5 and plain ROMs",
        )
    return [
        get_args(Model).index(model),
        len(cartridge.image),
        list(Mapper).index(cartridge.mapper),
        cartridge.sram_size,
        int(cartridge.has_battery),
        int(cartridge.has_clock),
    ]
