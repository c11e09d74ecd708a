"""`cartsmith doctor`: says what was found and what is missing. It installs nothing."""

import argparse
import platform
import sys
from collections.abc import Callable
from pathlib import Path

from cartsmith.base.errors import EXIT_FAILURE, CartsmithError
from cartsmith.emulator.play.desktop import find_desktop_emulator
from cartsmith.project.cart import toolchain_of
from cartsmith.rom import Header
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.host import build_shared_library, find_host_compiler
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.compile.rgbds.program import install_hint, installed_rgbds
from cartsmith.toolchain.fallback.gbdk_only import INSTALL_HINT
from cartsmith.toolchain.install import apt, download, store
from cartsmith.toolchain.install.choice import Choice, in_effect
from cartsmith.toolchain.install.find import find_gbdk, find_sdcc, installed_toolchain
from cartsmith.toolchain.install.stand_in import is_standing_in
from cartsmith.toolchain.install.trial import why_it_cannot_run
from cartsmith.toolchain.link.linker import link
from cartsmith.toolchain.programs.installation import GBDK, RGBDS, SDCC, Toolchain
from cartsmith.toolchain.programs.process import scratch_folder

FOUND, MISSING, BROKEN = "found", "missing", "broken"

Finding = tuple[str, str]


def main(argv: list[str]) -> int:
    argparse.ArgumentParser(
        prog="cartsmith doctor",
        description="Say what was found and what is missing. The exit status is 1 if a part "
        "is broken; a part that is only missing is optional, or a build will install it.",
    ).parse_args(argv)
    checks: dict[str, Callable[[], Finding]] = {
        "Python": lambda: (FOUND, f"{platform.python_version()}, {sys.executable}"),
        "GBDK": lambda: _installed(GBDK, find_gbdk(), f"for all of its library, {INSTALL_HINT}"),
        "SDCC": lambda: _installed(SDCC, find_sdcc(), "needed only without GBDK"),
        "RGBDS": _rgbds,
        "toolchain": _chosen_toolchain,
        "host compiler": _host_compiler,
        "emulator": lambda: (FOUND, f"`doit play` opens {find_desktop_emulator().name}"),
    }
    status = 0
    for name, check in checks.items():
        try:
            verdict, text = check()
        except CartsmithError as error:
            verdict, text = BROKEN, str(error)
        status = EXIT_FAILURE if verdict == BROKEN else status
        lead = f"{verdict:8} {name:14} "
        print(lead + f"\n{'':{len(lead)}}".join(map(str.strip, text.splitlines())), flush=True)
    return status


def _installed(name: str, toolchain: Toolchain | None, otherwise: str) -> Finding:
    if toolchain:
        _check_that_it_runs(toolchain)
        return FOUND, f"{toolchain.version}, {toolchain.programs}"
    copies = map(store.folder, store.GBDK_FOLDERS.values() if name == GBDK else [name])
    if damaged := next(filter(Path.exists, copies), None):
        cure = f"`cartsmith toolchain install {name}` replaces it"
        return MISSING, f"the copy in {damaged} is damaged: {cure}"
    return MISSING, otherwise


def _check_that_it_runs(toolchain: Toolchain) -> None:
    if problem := why_it_cannot_run(toolchain, toolchain.programs.parent):
        raise CartsmithError([problem])


def _rgbds() -> Finding:
    if rgbds := installed_rgbds():
        return FOUND, f"{str(rgbds).removeprefix('RGBDS ')}, {rgbds.rgbasm.parent}"
    return MISSING, f"needed only for RGBDS assembly: {install_hint()}"


def _chosen_toolchain() -> Finding:
    if (project := toolchain_of(Path.cwd())).name == RGBDS:
        rgbds = installed_rgbds()
        return (FOUND, f"builds use {rgbds}") if rgbds else (BROKEN, "this game needs RGBDS")
    choice = in_effect(project)
    toolchain = installed_toolchain(choice) or (None if choice.name else find_sdcc())
    if toolchain is None:
        planned = _planned_install(choice)
        return MISSING, f"the first build will {planned} into {store.cache_folder()}"
    with scratch_folder() as (scratch, _):
        source, target = _write(scratch, "#include <gb/gb.h>\nvoid main(void) { DISPLAY_OFF; }\n")
        compile_source(toolchain, source, target, CompileOptions(scratch))
        link(toolchain, [target], {scratch / "trial.gb": Header()})
    until = ", until one can get GBDK" if not choice.name and is_standing_in(toolchain) else ""
    return FOUND, f"builds use {toolchain}{until}; a trial ROM linked"


def _planned_install(choice: Choice) -> str:
    version = choice.version or download.VERSION
    if choice.name != SDCC:
        try:
            download.pin_to_download(version)
            return f"download GBDK {version}"
        except download.UnavailableError:
            if choice.name == GBDK or not apt.available():
                raise
    apt.require()
    return "unpack SDCC from apt"


def _host_compiler() -> Finding:
    command = find_host_compiler()
    if command is None:
        return MISSING, "only tests of `host` code need one; they will install the ziglang wheel"
    with scratch_folder() as (scratch, _):
        source, target = _write(scratch, "#include <string.h>\nint one(void) { return 1; }\n")
        build_shared_library([source], [], {}, target)
    return FOUND, f"{' '.join(command)}; a trial library linked"


def _write(folder: Path, code: str) -> tuple[Path, Path]:
    (folder / "trial.c").write_text(code, encoding="ascii")
    return folder / "trial.c", folder / "trial.out"
