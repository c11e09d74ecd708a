"""The public name of the checking emulator's exception, for a game's tests."""

from cartsmith.emulator.watchdog.faults import HardwareFault

__all__ = ["HardwareFault"]
