"""Runs a cartridge in an emulator, for tests. docs/reference/pytest.md is the manual.

pytest imports this package at every start, so the emulators load only when `boot` asks for one.
"""

from cartsmith.emulator.console import Button, Console, Model
from cartsmith.emulator.recording import Recording, read_recording
from cartsmith.testing.emulators import boot

__all__ = ["Button", "Console", "Model", "Recording", "boot", "read_recording"]
