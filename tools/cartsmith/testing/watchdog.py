"""The public name of the checking emulator's exception, for a game's tests."""

from cartsmith.emulator.watchdog.console import HardwareFault

__all__ = ["HardwareFault"]
