"""The checking emulator, joined to the C compiler that builds it on first use."""

from cartsmith.emulator.watchdog.console import HardwareFault
from cartsmith.emulator.watchdog.machine.binding import Check
from cartsmith.report.profiling import CompiledWatchdog as Watchdog

__all__ = ["Check", "HardwareFault", "Watchdog"]
