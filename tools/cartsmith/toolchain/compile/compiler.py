"""One C or assembly source in, one object out.

Every edit comes this way, so what only some compiles need is imported where it is used.
"""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.toolchain.compile.c_compiler import Assembly, CCompiler
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.compile.peephole import mended_rules
from cartsmith.toolchain.compile.reuse.assembly import assembly_of
from cartsmith.toolchain.programs.dependencies import (
    Compiled,
    header_searches,
    included_by,
    normal,
    refuse_wide_text,
    relative,
)
from cartsmith.toolchain.programs.flags import (
    files_named,
    forced_includes,
    include_folders,
    sort_flags,
)
from cartsmith.toolchain.programs.installation import GBDK, Toolchain
from cartsmith.toolchain.programs.process import Finished, scratch_folder

ASSEMBLY_SUFFIXES = (".s", ".asm")


def prepare_to_compile(toolchain: Toolchain) -> None:
    """Loads what the compile of an edited file needs, while the preprocessor runs."""
    mended_rules(toolchain)
    import_module("cartsmith.toolchain.compile.reuse.splice")


def compile_source(
    toolchain: Toolchain, source: Path, output: Path, options: CompileOptions
) -> Compiled:
    """Writes the object `output` in one step. Errors carry file and line."""
    source, options = source.absolute(), options._replace(root=options.root.absolute())
    refuse_wide_text([source])
    with scratch_folder(options.root) as (scratch, scratch_name):
        compiler_for = partial(
            CCompiler, toolchain, source, scratch=scratch, scratch_name=scratch_name
        )
        is_c = source.suffix.lower() not in ASSEMBLY_SUFFIXES
        c = _compile_c(toolchain, compiler_for(options), source, output, options) if is_c else None
        # By now, another core has imported this while the compiler ran.
        from cartsmith.toolchain.compile.assembler import FromC, make_object

        from_c = FromC(*c, compiler_for) if c else None
        compiled = make_object(toolchain, source, output, options, scratch, scratch_name, from_c)
    return compiled or compile_source(toolchain, source, output, options._replace(cache=None))


def _compile_c(
    toolchain: Toolchain, compiler: CCompiler, source: Path, output: Path, options: CompileOptions
) -> tuple[Assembly, Compiled, bytes]:
    root, flags = options.root, sort_flags(options.flags).compiler
    folders = [*(root / folder for folder in options.includes), *include_folders(flags, root)]
    if braced := [folder for folder in folders if "{" in relative(folder, root)]:
        raise CartsmithError("SDCC cannot search a folder with { in its name", file=braced[0])
    if options.cache:
        text, step = compiler.preprocess()
        if not step.status:
            made = assembly_of(compiler, text, options.cache, output)
            step = made.step._replace(output=step.output + made.step.output)
    else:
        text, made = b"", compiler.compile_source()
        step = made.step
    has_spoken = step.status or step.output
    warnings = _warnings_of_c(toolchain, step, root, source, folders) if has_spoken else []
    read = [normal(source), *compiler.headers()]
    if toolchain.name != GBDK:
        from cartsmith.toolchain.fallback.differences.sources import source_warnings

        warnings += source_warnings(toolchain, read, dict(options.defines))
    searches = [*header_searches(read, folders), forced_includes(flags, [root, *folders])]
    compiled = Compiled((*read, *files_named(flags, root)), tuple(warnings), tuple(searches))
    return made, compiled, text


def _warnings_of_c(
    toolchain: Toolchain, step: Finished, root: Path, source: Path, folders: Sequence[Path]
) -> list[Problem]:
    from cartsmith.toolchain.fallback import gbdk_only
    from cartsmith.toolchain.programs.diagnostics import warnings_of

    suspects = included_by(source, folders) if step.status else []
    refuse_wide_text(suspects)
    try:
        return warnings_of(
            step, root, source, partial(gbdk_only.explain_compiler_message, toolchain)
        )
    except CartsmithError as error:
        explained = CartsmithError(gbdk_only.without_echoes(error.problems))
        explained.suspects = suspects
        raise explained from None
