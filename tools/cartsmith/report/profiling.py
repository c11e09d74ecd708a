"""Profiles a game, for `cartsmith profile` and for the report."""

from dataclasses import dataclass
from pathlib import Path

from cartsmith.emulator.game import Game
from cartsmith.emulator.names import Model
from cartsmith.emulator.watchdog.timeline import Timeline, measure
from cartsmith.report.script import Script


@dataclass(frozen=True)
class Run:
    rom: Path
    model: Model
    script: Script
    timeline: Timeline


def profile_game(game: Game, script: Script, model: Model) -> Run:
    with script.console(game, model) as console:
        return Run(console.rom, model, script, measure(console, script.recording, script.span))
