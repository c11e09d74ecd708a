"""The checking emulator, joined to the C compiler that builds it on first use."""

from cartsmith.emulator.machine.binding import Check
from cartsmith.emulator.watchdog import HardwareFault
from cartsmith.report.profiling import CompiledWatchdog as Watchdog

__all__ = ["Check", "HardwareFault", "Watchdog"]
