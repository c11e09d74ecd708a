"""Runs a cartridge in an emulator, for tests. docs/guide/testing.md is the manual.

pytest imports this package at every start, so the emulators load only when `boot` asks for one.
"""

from cartsmith.emulator.console import BUTTONS, Button, Console, EmulatorMissing, Model
from cartsmith.emulator.debugger import Debugger, Registers, Returned
from cartsmith.emulator.recording import Recording, read_recording
from cartsmith.testing.emulators import Emulator, boot

__all__ = [
    "BUTTONS",
    "Button",
    "Console",
    "Debugger",
    "Emulator",
    "EmulatorMissing",
    "Model",
    "Recording",
    "Registers",
    "Returned",
    "boot",
    "read_recording",
]
