"""The second half of a compile: assembly in, one object out."""

import codecs
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.atomic import write_atomic
from cartsmith.toolchain.compile.assembly_includes import find_includes, without_marks
from cartsmith.toolchain.compile.c_compiler import Assembly, CCompiler
from cartsmith.toolchain.compile.facts import Facts, with_facts
from cartsmith.toolchain.compile.facts.gathering import facts_of_c, included_sources
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.compile.rgbds.dialect import is_rgbds
from cartsmith.toolchain.objects.debug import with_plain_line_symbols
from cartsmith.toolchain.objects.object_file import module_name, read_output, with_notes
from cartsmith.toolchain.programs.dependencies import (
    Compiled,
    normal,
    read_input,
    refuse_wide_text,
    relative,
)
from cartsmith.toolchain.programs.diagnostics import warnings_of
from cartsmith.toolchain.programs.flags import (
    include_folders,
    sort_flags,
)
from cartsmith.toolchain.programs.installation import GBDK, Toolchain
from cartsmith.toolchain.programs.process import Finished, run, survive_lcc


class FromC(NamedTuple):
    """What the C compiler made, what it read, and the preprocessed text."""

    assembly: Assembly
    compiled: Compiled
    text: bytes
    compiler_for: Callable[[CompileOptions], CCompiler]


def make_object(
    toolchain: Toolchain,
    source: Path,
    output: Path,
    options: CompileOptions,
    scratch: Path,
    scratch_name: Path,
    from_c: FromC | None,
) -> Compiled | None:
    """Without `from_c`, the source is assembly. None means: compile it again with no cache."""
    root, flags, is_c = options.root, sort_flags(options.flags), from_c is not None
    folders = [source.parent, *(root / folder for folder in options.includes)]
    names, source_name = [relative(folder, root) for folder in folders], relative(source, root)
    if from_c:
        made, c = from_c.assembly, from_c.compiled
        facts = facts_of_c(from_c.compiler_for, options, made.code, from_c.text)
        content, records = with_plain_line_symbols(made.code), made.debug_records
    else:
        c, records, facts = Compiled((normal(source),), ()), b"", Facts()
        content = read_input(source).removeprefix(codecs.BOM_UTF8)
    if not is_c and is_rgbds(content):
        from cartsmith.toolchain.compile.rgbds.assembler import assemble_rgbds

        text, compiled = assemble_rgbds(root, source_name, names, flags)
        facts = Facts(included=included_sources(compiled.dependencies, root))
        write_atomic(output, with_facts(text.encode(), facts))
        return compiled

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
        return None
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
