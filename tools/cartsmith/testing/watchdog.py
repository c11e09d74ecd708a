"""The checking emulator, joined to the C compiler that builds it on first use."""

from pathlib import Path

from cartsmith.emulator import watchdog
from cartsmith.emulator.machine.binding import Check
from cartsmith.emulator.watchdog import HardwareFault
from cartsmith.toolchain import SHARED_LIBRARY_SUFFIX, build_shared_library

__all__ = ["Check", "HardwareFault", "Watchdog"]


class Watchdog(watchdog.Watchdog):
    @staticmethod
    def _compile_into(source: Path, folder: Path) -> Path:
        output = folder / f"{source.stem}{SHARED_LIBRARY_SUFFIX}"
        build_shared_library([source], [], {}, output)
        return output
