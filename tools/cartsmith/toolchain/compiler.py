"""One C or assembly source in, one object out."""

import codecs
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from cartsmith.base.atomic import write_atomic
from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain import gbdk_only
from cartsmith.toolchain.assembly_includes import find_includes, without_marks
from cartsmith.toolchain.debug import with_plain_line_symbols
from cartsmith.toolchain.dependencies import (
    Compiled,
    files_of_rule,
    header_searches,
    included_by,
    normal,
    read_input,
    refuse_wide_text,
)
from cartsmith.toolchain.diagnostics import warnings_of
from cartsmith.toolchain.differences.sources import source_warnings
from cartsmith.toolchain.flags import files_named, forced_includes, include_folders, sort_flags
from cartsmith.toolchain.installation import GBDK, RUNTIME, Toolchain
from cartsmith.toolchain.objects import module_name, read_output, with_notes
from cartsmith.toolchain.origin import Origin
from cartsmith.toolchain.process import Finished, in_code_page, run, scratch_folder
from cartsmith.toolchain.rgbds.dialect import is_rgbds

ASSEMBLY_SUFFIXES = (".s", ".asm")

_RULE = "headers.d"
# What lcc always defines. It also makes `char` signed.
_PLATFORM = ("-D__PORT_sm83", "-D__TARGET_gb")
# A ROM must not depend on when it was built.
_FIXED_TIME = (
    ("__DATE__", '"Jan  1 1970"'),
    ("__TIME__", '"00:00:00"'),
    ("__TIMESTAMP__", '"Thu Jan  1 00:00:00 1970"'),
)
_SDCC_KEYWORDS = (
    "__banked= __nonbanked= __critical= __interrupt= __naked= __reentrant= __at(a)= "
    "__sdcccall(a)= __preserves_regs(...)= __z88dk_fastcall= __z88dk_callee= __sfr=char"
)


@dataclass(frozen=True)
class CompileOptions:
    """`root` is the project's folder. The compiler works there and is given paths relative to it,
    so `__FILE__` is the same wherever the project is, and `.incbin` paths count from there.

    `defines` are for C alone. `flags` may be spelt SDCC's way or lcc's, on either toolchain.
    """

    root: Path
    includes: tuple[Path, ...] = ()
    defines: tuple[tuple[str, str], ...] = ()
    flags: tuple[str, ...] = ()
    debug: bool = False


def compile_source(
    toolchain: Toolchain, source: Path, output: Path, options: CompileOptions
) -> Compiled:
    """Writes the object `output` in one step, and no other file. Errors carry file and line."""
    source, options = source.absolute(), replace(options, root=options.root.absolute())
    root, flags = options.root, sort_flags(options.flags)
    refuse_wide_text([source])
    is_c = source.suffix.lower() not in ASSEMBLY_SUFFIXES
    folders = [source.parent, *(root / folder for folder in options.includes)]
    if not is_c and is_rgbds(read_input(source).removeprefix(codecs.BOM_UTF8)):
        from cartsmith.toolchain.rgbds.assembler import assemble_rgbds

        names = [_relative(folder, root) for folder in folders]
        text, compiled = assemble_rgbds(root, _relative(source, root), names, flags)
        write_atomic(output, text)
        return compiled
    with scratch_folder(root) as (scratch, scratch_name):
        # Debug symbols are named after this file.
        assembly = Path(f"{module_name(source)}.asm")
        if is_c:
            c = _compile_c(toolchain, source, scratch / assembly, scratch_name, options)
            content = with_plain_line_symbols((scratch / assembly).read_bytes())
        else:
            c = Compiled((normal(source),), ())
            content = read_input(source).removeprefix(codecs.BOM_UTF8)

        arguments = [f"-I{_relative(folder, root)}" for folder in folders]
        arguments += [*flags.assembler, *(["-y"] if options.debug and is_c else [])]
        folders += include_folders(flags.assembler, root)
        folders += [toolchain.start_up.parent] if toolchain.name == GBDK else []
        includes = find_includes(content, [root, *folders])
        (scratch / assembly).write_bytes(without_marks(content, includes, scratch, scratch_name))

        step = assemble(toolchain, scratch_name / assembly, root, arguments)
        if step.status:
            refuse_wide_text(includes.texts)
            # Only a listing tells which included file an error is in.
            assemble(toolchain, scratch_name / assembly, root, [*arguments, "-l"])
        origin = Origin(toolchain, scratch / assembly, source, root, is_c, list(includes.texts))
        warnings = warnings_of(step, root, source, origin.locate)
        write_atomic(output, object_text(scratch / assembly, _relative(source, root)))
    return Compiled(
        tuple(dict.fromkeys([*c.dependencies, *includes.files])),
        (*c.warnings, *warnings),
        (*c.searches, includes.search),
    )


def _compile_c(
    toolchain: Toolchain, source: Path, assembly: Path, scratch_name: Path, options: CompileOptions
) -> Compiled:
    """Writes `assembly`, in the folder that the compiler knows as `scratch_name`."""
    root, scratch, flags = options.root, assembly.parent, sort_flags(options.flags).compiler
    folders = [*(root / folder for folder in options.includes), *include_folders(flags, root)]
    if braced := [folder for folder in folders if "{" in _relative(folder, root)]:
        raise CartsmithError("SDCC cannot search a folder with { in its name", file=braced[0])
    (scratch / "defines.h").write_bytes(_defines_header(options.defines))
    command = _c_command(toolchain, source, scratch_name / assembly.name, options)
    # SDCC's own -MMD would leave out system headers, and any header can declare itself one.
    step = run(command, root, {"SUNPRO_DEPENDENCIES": f"{scratch_name / _RULE} object"})
    if step.status:
        refuse_wide_text(included_by(source, folders))
    explain = partial(gbdk_only.explain_compiler_message, toolchain)
    warnings = warnings_of(step, root, source, explain)
    if not (scratch / _RULE).exists():
        hint = "leave out any -M flag: cartsmith tracks the headers itself"
        raise CartsmithError("the preprocessor did not list its files", file=source, hint=hint)
    headers = [file for file in files_of_rule(scratch / _RULE, root) if file.parent != scratch]
    read = [normal(source), *headers]
    warnings += source_warnings(toolchain, read, dict(options.defines))
    searches = [*header_searches(read, folders), forced_includes(flags, [root, *folders])]
    return Compiled((*read, *files_named(flags, root)), tuple(warnings), tuple(searches))


def assemble(toolchain: Toolchain, source: Path, folder: Path, flags: Sequence[str]) -> Finished:
    """Leaves an object and a listing of symbols beside `source`, for `object_text`."""
    output, flags = source.with_suffix(".o"), ["-sw", *flags]
    if toolchain.name == GBDK:
        if _survive_lcc(flags):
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


def clangd_arguments(toolchain: Toolchain, source: Path, options: CompileOptions) -> list[str]:
    """The `arguments` of a compile_commands.json entry whose `directory` is `options.root`."""
    first = RUNTIME.with_name("clangd") if toolchain.name == GBDK else RUNTIME / "include"
    return [
        "clang",
        "--target=msp430",  # Not our CPU, but its int and its pointers have 16 bits too.
        "-std=gnu11",
        "-ffreestanding",
        "-fsigned-char",
        "-nostdinc",
        "-Wno-unknown-pragmas",
        "-Wno-main-return-type",
        "-Wno-pointer-to-int-cast",  # BANK() is one.
        *_PLATFORM,
        *(f"-D{keyword}" for keyword in _SDCC_KEYWORDS.split()),
        *(f"-D{name}={value}" for name, value in options.defines),
        *(flag for flag in sort_flags(options.flags).compiler if flag.startswith(("-D", "-I"))),
        *(f"-I{options.root / folder}" for folder in options.includes),
        *(f"-isystem{folder}" for folder in (first, toolchain.home / "include")),
        "-c",
        str(source),
    ]


def _c_command(
    toolchain: Toolchain, source: Path, assembly: Path, options: CompileOptions
) -> list[str | Path]:
    scratch, root = assembly.parent, options.root
    flags = [
        # In a file, a define is safe from the quoting of lcc and of the shell that SDCC starts.
        # It must stay one word: a preprocessor that finds a stray operand overwrites the source.
        f"-Wp-include{scratch / 'defines.h'}",
        *(f"-I{_relative(root / folder, root)}" for folder in options.includes),
        *(["--debug"] if options.debug else []),
        *sort_flags(options.flags).compiler,
    ]
    name = _relative(source, root)
    for word in (name, *flags):
        if not in_code_page(word):
            cause = f"on this Windows, the compiler cannot read the letters of '{word}'"
            raise CartsmithError(cause, file=source, hint="rename that file or folder")
    if "{" in name:  # SDCC would take that for one of its own macros, and drop it.
        (root / scratch / "source.c").write_bytes(b'#include "%b"\n' % os.fsencode(name))
        flags, name = [*flags, "-Wp-iquote."], str(scratch / "source.c")
    files: list[str | Path] = ["-S", "-o", assembly, name]
    if toolchain.name != GBDK:
        flags += [f"-I{RUNTIME / 'include'}"]
    elif source.suffix == ".c" and _survive_lcc([name, *flags]):
        return [toolchain.lcc, *(f"-Wf{flag}" for flag in flags), *files]
    else:  # lcc takes MAIN.C for an object, so this passes what it would have passed.
        first, last = f"-I{toolchain.start_up.parent}", f"-I{toolchain.home / 'include'}"
        flags = ["--no-optsdcc-in-asm", first, *flags, last]
    return [toolchain.program("sdcc"), *flags, "-msm83", "--fsigned-char", *_PLATFORM, *files]


def _survive_lcc(words: Sequence[str]) -> bool:
    """On Windows, lcc passes its arguments on without quotes."""
    return os.name != "nt" or not any(" " in word or '"' in word for word in words)


def _defines_header(defines: tuple[tuple[str, str], ...]) -> bytes:
    lines = ["#pragma GCC system_header\n"]  # No warning for redefining the date.
    for name, value in (*_FIXED_TIME, *defines):
        if "\n" in value or "\r" in value:
            raise CartsmithError(f"the value of the define {name} has a line break")
        # The comment keeps a final backslash from joining the next line.
        lines.append(f"#undef {name.partition('(')[0]}\n#define {name} {value} /**/\n")
    return "".join(lines).encode()


def _relative(path: Path, root: Path) -> str:
    try:
        name = Path(os.path.relpath(path, root))
    except ValueError:  # It is on another drive.
        return path.as_posix()
    # `..` may lead out of a symbolic link.
    if ".." in (*name.parts, *path.parts) and (root / name).resolve() != path.resolve():
        return path.as_posix()
    return f"./{name.as_posix()}" if str(name).startswith("-") else name.as_posix()


@cache
def _deferring_flag(assembler: Path) -> str:
    """Leaves global constants to the linker, so that bank numbers can change. SDCC renamed it."""
    found = re.search(r"(-\w)\s+Don't resolve global", run([assembler]).output)
    return found[1] if found else "-N"
