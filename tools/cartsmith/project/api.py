"""Builds a project from Python."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cartsmith.emulator.cartridge import Cartridge
from cartsmith.engine.running.progress import Progress
from cartsmith.engine.tasks.actions import BUILD
from cartsmith.engine.tasks.schedule import run_tasks
from cartsmith.project.code import HOST
from cartsmith.project.request import BuildRequest
from cartsmith.rom import Target


@dataclass(frozen=True)
class Built:
    """What was asked for: a ROM for each target, with .sym and .map beside it; the host library."""

    roms: dict[Target, Path]
    library: Path | None


def build(
    root: Path | str,
    *,
    build_dir: Path | str | None = None,
    defines: Mapping[str, object] | None = None,
    profile: str | None = None,
    variant: str | None = None,
    rom: bool = True,
    host: bool = False,
    cache: bool = True,
    strict: bool = False,
) -> Built:
    """Brings the project in `root` up to date, silently, or raises CartsmithError.

    `defines` adds to cart.yaml's, and a value of None removes one. `profile` is "release", unless a
    doit run with another started this process. Any number of processes may call this at once: they
    share the work, so give each set of `defines` a `build_dir` of its own.
    """
    request = BuildRequest(
        root,
        profile,
        variant,
        strict=strict,
        build_dir=build_dir,
        defines=defines,
        uses_cache=cache,
    )
    goals = [goal for goal, wanted in ((BUILD, rom), (HOST, host)) if wanted]
    run_tasks(request, goals, Progress(quiet=True), variables=request.variables)
    # The source of an assembly game may have chosen the target.
    roms = {Cartridge.read(path).target: path for path in request.plan.roms} if rom else {}
    return Built(roms, request.plan.host_library if host else None)
