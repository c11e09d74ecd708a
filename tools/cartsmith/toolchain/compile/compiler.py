"""One C or assembly source in, one object out.

Every edit comes this way, so what only some compiles need is imported where it is used.
"""

import codecs
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.files.atomic import write_atomic
from cartsmith.toolchain.compile.assembly_includes import find_includes, without_marks
from cartsmith.toolchain.compile.c_compiler import Assembly, CCompiler
from cartsmith.toolchain.compile.facts import Facts, with_facts
from cartsmith.toolchain.compile.facts.gathering import facts_of_c, included_sources
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.compile.peephole import mended_rules
from cartsmith.toolchain.compile.reuse.assembly import assembly_of
from cartsmith.toolchain.compile.rgbds.dialect import is_rgbds
from cartsmith.toolchain.objects.debug import with_plain_line_symbols
from cartsmith.toolchain.objects.object_file import module_name, read_output, with_notes
from cartsmith.toolchain.programs.dependencies import (
    Compiled,
    header_searches,
    included_by,
    normal,
    read_input,
    refuse_wide_text,
    relative,
)
from cartsmith.toolchain.programs.diagnostics import warnings_of
from cartsmith.toolchain.programs.flags import (
    files_named,
    forced_includes,
    include_folders,
    sort_flags,
)
from cartsmith.toolchain.programs.installation import GBDK, Toolchain
from cartsmith.toolchain.programs.process import Finished, run, scratch_folder, survive_lcc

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
    root, flags = options.root, sort_flags(options.flags)
    refuse_wide_text([source])
    is_c = source.suffix.lower() not in ASSEMBLY_SUFFIXES
    folders = [source.parent, *(root / folder for folder in options.includes)]
    names, source_name = [relative(folder, root) for folder in folders], relative(source, root)
    content = b"" if is_c else read_input(source).removeprefix(codecs.BOM_UTF8)
    if not is_c and is_rgbds(content):
        from cartsmith.toolchain.compile.rgbds.assembler import assemble_rgbds

        text, compiled = assemble_rgbds(root, source_name, names, flags)
        facts = Facts(included=included_sources(compiled.dependencies, root))
        write_atomic(output, with_facts(text.encode(), facts))
        return compiled
    with scratch_folder(root) as (scratch, scratch_name):
        c, records, facts = Compiled((normal(source),), ()), b"", Facts()
        if is_c:
            compiler_for = partial(
                CCompiler, toolchain, source, scratch=scratch, scratch_name=scratch_name
            )
            made, c, c_text = _compile_c(toolchain, compiler_for(options), source, output, options)
            facts = facts_of_c(compiler_for, options, made.code, c_text)
            content, records = with_plain_line_symbols(made.code), made.debug_records

        own_flags = [*flags.assembler, *(["-y"] if options.debug and is_c else [])]
        folders += include_folders(flags.assembler, root)
        folders += [toolchain.start_up.parent] if toolchain.name == GBDK else []
        includes = find_includes(content, [root, *folders])
        files = tuple(dict.fromkeys([*c.dependencies, *includes.files]))
        compiled = Compiled(files, c.warnings, (*c.searches, includes.search))
        facts = replace(facts, included=included_sources(files, root))

        # What assembly includes can only be guessed, so such an object is never shared.
        store = None if includes.names else options.cache
        key = store and store.key(toolchain.identity, own_flags, source_name, content, records)
        if store and key and (known := store.get(key)):
            write_atomic(output, with_facts(known[0], facts))
            return compiled

        # Debug symbols are named after this file.
        assembly = scratch / f"{module_name(source)}.asm"
        assembly.write_bytes(without_marks(content, includes, scratch, scratch_name))
        if records:
            assembly.with_suffix(".adb").write_bytes(records)
        arguments = [*(f"-I{name}" for name in names), *own_flags]
        step = assemble(toolchain, scratch_name / assembly.name, root, arguments)
        if (step.status or step.output) and is_c and options.cache:
            # Only a fresh compile's comments tell the line of C that a message is about.
            return compile_source(toolchain, source, output, options._replace(cache=None))
        if step.status:
            refuse_wide_text(includes.texts)
            # Only a listing tells which included file an error is in.
            assemble(toolchain, scratch_name / assembly.name, root, [*arguments, "-l"])
        warnings = []
        if step.status or step.output:
            from cartsmith.toolchain.compile.origin import Origin

            origin = Origin(toolchain, assembly, source, root, is_c, list(includes.texts))
            warnings = warnings_of(step, root, source, origin.locate)
        text = object_text(assembly, source_name)
    write_atomic(output, with_facts(text.encode(), facts))
    if store and key and not warnings:
        store.put(key, text.encode())
    return compiled._replace(warnings=(*c.warnings, *warnings))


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


def assemble(toolchain: Toolchain, source: Path, folder: Path, flags: Sequence[str]) -> Finished:
    """Leaves an object and a listing of symbols beside `source`, for `object_text`."""
    output, flags = source.with_suffix(".o"), ["-sw", *flags]
    if toolchain.name == GBDK:
        if survive_lcc(flags):
            passed_on = [f"-Wa{flag}" for flag in flags]
            return run([toolchain.lcc, *passed_on, "-c", "-o", output, source], folder)
        flags = [f"-I{toolchain.start_up.parent}", *flags]
    assembler = toolchain.program("sdasgb")
    return run([assembler, "-pog", _deferring_flag(assembler), *flags, output, source], folder)


def object_text(assembly: Path, source_name: str) -> str:
    listing, records = read_output(assembly.with_suffix(".sym")), assembly.with_suffix(".adb")
    # The assembler does not notice a failed write. This table is the last thing that it writes.
    if "Area Table" not in listing:
        raise CartsmithError(
            "the assembler's output is cut short", file=assembly.parent, hint="is the disk full?"
        )
    return with_notes(
        read_output(assembly.with_suffix(".o")),
        listing,
        source_name,
        read_output(records).splitlines() if records.exists() else [],
    )


@cache
def _deferring_flag(assembler: Path) -> str:
    """Leaves global constants to the linker, so that bank numbers can change. SDCC renamed it."""
    found = re.search(r"(-\w)\s+Don't resolve global", run([assembler]).output)
    return found[1] if found else "-N"
