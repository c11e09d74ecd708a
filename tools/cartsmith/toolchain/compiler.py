"""One C or assembly source in, one object out."""

import codecs
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from cartsmith.base.atomic import write_atomic
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.toolchain import gbdk_only
from cartsmith.toolchain.dependencies import files_of_assembly, files_of_rule, normal
from cartsmith.toolchain.diagnostics import warnings_of
from cartsmith.toolchain.flags import sort_flags
from cartsmith.toolchain.installation import GBDK, RUNTIME, Toolchain
from cartsmith.toolchain.objects import module_name, read_output, with_notes
from cartsmith.toolchain.origin import Origin
from cartsmith.toolchain.process import Finished, run, scratch_folder

ASSEMBLY_SUFFIXES = (".s", ".asm")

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


@dataclass(frozen=True)
class Compiled:
    """The files that were read, as absolute paths, and the warnings.

    The source is among them. The compiler's own standard headers are left to its identity.
    """

    dependencies: tuple[Path, ...]
    warnings: tuple[Problem, ...]


def compile_source(
    toolchain: Toolchain, source: Path, output: Path, options: CompileOptions
) -> Compiled:
    """Writes the object `output` in one step, and no other file. Errors carry file and line."""
    source, options = source.absolute(), replace(options, root=options.root.absolute())
    root, content = options.root, _read_source(source)
    includes = [root / folder for folder in options.includes]
    dependencies, warnings = [normal(source)], []
    with scratch_folder(root) as (scratch, scratch_name):
        # Debug symbols are named after this file.
        assembly = Path(f"{module_name(source)}.asm")
        is_c = source.suffix.lower() not in ASSEMBLY_SUFFIXES
        if is_c:
            (scratch / "defines.h").write_bytes(_defines_header(options.defines))
            command = _c_command(toolchain, source, scratch_name / assembly, options)
            explain = partial(gbdk_only.explain_compiler_message, toolchain)
            warnings += warnings_of(run(command, root), root, source, explain)
            rule = files_of_rule(scratch / assembly.with_suffix(".d"), root)
            dependencies += [file for file in rule if file.parent != scratch]
            content = (scratch / assembly).read_bytes()
        else:
            (scratch / assembly).write_bytes(content)

        search = [source.parent, *includes]
        flags = [f"-I{_relative(folder, root)}" for folder in search]
        flags += [*sort_flags(options.flags).assembler, *(["-y"] if options.debug and is_c else [])]
        if toolchain.name == GBDK:
            search.append(toolchain.start_up.parent)
        included = files_of_assembly(content, [root, *search])
        step = assemble(toolchain, scratch_name / assembly, root, flags)
        if step.status:  # Only a listing tells which included file an error is in.
            assemble(toolchain, scratch_name / assembly, root, [*flags, "-l"])
        origin = Origin(toolchain, scratch / assembly, source, root, is_c, included)
        warnings += warnings_of(step, root, source, origin.locate)
        dependencies += included
        write_atomic(output, object_text(scratch / assembly, _relative(source, root)))
    return Compiled(tuple(dict.fromkeys(dependencies)), tuple(warnings))


def assemble(toolchain: Toolchain, source: Path, folder: Path, flags: Sequence[str]) -> Finished:
    """Leaves an object and a listing of symbols beside `source`, for `object_text`."""
    output, flags = source.with_suffix(".o"), ["-sw", *flags]
    if toolchain.name == GBDK:
        passed_on = [f"-Wa{flag}" for flag in flags]
        return run([toolchain.lcc, *passed_on, "-c", "-o", output, source], folder)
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
        "-MMD",
        # In a file, a define is safe from the quoting of lcc and of the shell that SDCC starts.
        # It must stay one word: a preprocessor that finds a stray operand overwrites the source.
        f"-Wp-include{scratch / 'defines.h'}",
        *(f"-I{_relative(root / folder, root)}" for folder in options.includes),
        *(["--debug"] if options.debug else []),
        *sort_flags(options.flags).compiler,
    ]
    files: list[str | Path] = ["-S", "-o", assembly, _relative(source, root)]
    if toolchain.name == GBDK:
        return [toolchain.lcc, *(f"-Wf{flag}" for flag in flags), *files]
    flags += ["-msm83", "--fsigned-char", *_PLATFORM, f"-I{RUNTIME / 'include'}"]
    return [toolchain.program("sdcc"), *flags, *files]


def _defines_header(defines: tuple[tuple[str, str], ...]) -> bytes:
    lines = ["#pragma GCC system_header\n"]  # No warning for redefining the date.
    for name, value in (*_FIXED_TIME, *defines):
        if "\n" in value or "\r" in value:
            raise CartsmithError(f"the value of the define {name} has a line break")
        # The comment keeps a final backslash from joining the next line.
        lines.append(f"#undef {name.partition('(')[0]}\n#define {name} {value} /**/\n")
    return "".join(lines).encode()


def _read_source(source: Path) -> bytes:
    try:
        content = source.read_bytes()
    except OSError as error:
        raise CartsmithError(f"cannot read it: {error.strerror}", file=source) from error
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise CartsmithError(
            "the compiler cannot read UTF-16", file=source, line=1, hint="save it as UTF-8"
        )
    return content.removeprefix(codecs.BOM_UTF8)


def _relative(path: Path, root: Path) -> str:
    try:
        name = Path(os.path.relpath(path, root))
    except ValueError:  # It is on another drive.
        return path.as_posix()
    if (root / name).resolve() != path.resolve():  # `..` out of a symbolic link
        return path.as_posix()
    return f"./{name.as_posix()}" if str(name).startswith("-") else name.as_posix()


@cache
def _deferring_flag(assembler: Path) -> str:
    """Leaves global constants to the linker, so that bank numbers can change. SDCC renamed it."""
    found = re.search(r"(-\w)\s+Don't resolve global", run([assembler]).output)
    return found[1] if found else "-N"
