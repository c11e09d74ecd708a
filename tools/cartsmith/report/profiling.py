"""Profiles a build's ROM, for `cartsmith profile` and for the report."""

from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.console import Model
from cartsmith.emulator.watchdog.console import Watchdog
from cartsmith.emulator.watchdog.timeline import Timeline, measure
from cartsmith.project.plan import Plan
from cartsmith.report.script import Script
from cartsmith.rom import Target
from cartsmith.rom.header import KIB
from cartsmith.toolchain.compile.host import SHARED_LIBRARY_SUFFIX, build_shared_library


class CompiledWatchdog(Watchdog):
    @staticmethod
    def _compile_into(source: Path, folder: Path) -> Path:
        output = folder / f"{source.stem}{SHARED_LIBRARY_SUFFIX}"
        build_shared_library([source], [], {}, output)
        return output


@dataclass(frozen=True)
class Run:
    rom: Path
    model: Model
    script: Script
    timeline: Timeline


def models_for(plan: Plan, script: Script, target: str | None = None) -> list[Model]:
    """The recording's console; else those that the game is made for, the slower first."""
    if script.recording.model:
        return [script.recording.model]
    targets = {Target(target)} if target else {header.target for header in plan.roms.values()}
    unsuited: dict[Model, Target] = {"dmg": Target.CGB, "cgb": Target.DMG}
    return [model for model, other in unsuited.items() if targets != {other}]


def profile_rom(plan: Plan, script: Script, model: Model, target: str | None = None) -> Run:
    rom = _choose_rom(plan, model, target)
    size, recording = plan.roms[rom].ram_kib * KIB, script.recording
    if len(recording.save) > size:
        raise CartsmithError(
            f"its save needs {len(recording.save):,} bytes of RAM; the cartridge has {size:,}",
            file=script.inputs,
            hint="record it again, or delete the `save` lines",
        )
    with CompiledWatchdog(rom, model, recording.sram(size)) as console:
        return Run(rom, model, script, measure(console, recording, script.span))


def _choose_rom(plan: Plan, model: Model, target: str | None) -> Path:
    """The first that the console runs, as `play` opens the first."""
    roms = plan.roms_of(target)
    for rom in roms:
        if model != "dmg" or plan.roms[rom].target != Target.CGB:
            return rom
    raise CartsmithError("it runs only on a CGB", file=roms[0], hint="add --model cgb")
