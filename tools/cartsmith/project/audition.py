"""Builds a ROM that plays one asset and does nothing else, for `cartsmith wav`.

It takes no C of the game's, so a song can be heard while the game does not compile.
"""

from pathlib import Path

from cartsmith.assets.kind import Audition
from cartsmith.base.errors import CartsmithError
from cartsmith.codegen import source
from cartsmith.project.plan import Plan
from cartsmith.rom.header import Header, Target
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.install.find import find_toolchain
from cartsmith.toolchain.link.linker import link
from cartsmith.toolchain.programs.flags import library_flags
from cartsmith.toolchain.programs.installation import RGBDS

# The ROM sets this variable to 1, and starts to play when it is cleared.
WAITING = "audition_is_waiting"
_MAIN = f"""
volatile uint8_t {WAITING};
void main(void) {{
    NR52_REG = 0; /* Ends the start-up chime. */
    NR52_REG = 0x80;
    NR51_REG = 0xFF;
    NR50_REG = 0x77;
    {WAITING} = 1;
    while ({WAITING}) {{}}
    disable_interrupts();
    audition_start();
    IF_REG = 0;
    enable_interrupts();
    while (1) vsync();
}}
"""


def build_audition(audition: Audition, plan: Plan | None, folder: Path) -> Path:
    """Returns the ROM, in `folder`. The asset must be unbanked. Only a driver needs a `plan`."""
    compiler = plan.code.compiler if plan else find_toolchain()
    texts = {"main.c": audition.program + _MAIN, "data.s": source.assembly(audition.made.data)}
    objects = [folder / f"{name}.o" for name in texts]
    for (name, text), output in zip(texts.items(), objects, strict=True):
        (folder / name).write_text(text, encoding="utf-8")
        compile_source(compiler, folder / name, output, CompileOptions(folder))
    flags = _driver_flags(plan, audition.driver, folder) if plan and audition.driver else []
    rom = folder / "audition.gb"
    root = plan.cart.root if plan else folder
    try:
        link(compiler, objects, {rom: Header(target=Target.DMG)}, flags=flags, root=root)
    except CartsmithError as error:
        if plan and audition.driver and any(audition.driver in p.cause for p in error.problems):
            raise CartsmithError(
                f"no assembly source, object or library of the game has {audition.driver}",
                file=plan.cart.file,
                hint=f"{audition.driver_hint}. If a rule makes it, build the game first",
            ) from error
        raise
    return rom


def _driver_flags(plan: Plan, driver: str, folder: Path) -> list[str]:
    """Offers the linker, as libraries, all that may hold the driver. It takes what it needs."""
    files = [each.path for each in plan.cart.sources if each.is_prebuilt and each.path.is_file()]
    is_rgbds = plan.code.toolchain.name == RGBDS
    for_c = ("-Wa-DGBDK",) * is_rgbds  # With this, hUGEDriver has its entry points for C.
    for number, each in enumerate(plan.sources):
        is_assembly = each.path.suffix.lower() != ".c" and each.path.is_file()
        if is_assembly and f"{driver}::".encode() in each.path.read_bytes():
            files.append(folder / f"driver{number}.o")
            flags = plan.code.flags + each.flags + for_c
            options = CompileOptions(plan.cart.root, plan.code.include, plan.code.defines, flags)
            compile_source(plan.code.compiler, each.path, files[-1], options)
    named = [*plan.code.flags, *(flag for each in plan.sources for flag in each.flags)]
    libraries = [] if is_rgbds else library_flags(named)  # rgblink's -l names a script.
    return [*(f"-Wl-l{file}" for file in files), *dict.fromkeys(libraries)]
