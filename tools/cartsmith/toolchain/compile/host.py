"""Builds a game's portable C for this computer, as a shared library that ctypes can load."""

import importlib.util
import os
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.atomic import write_atomic
from cartsmith.base.files.search import Search
from cartsmith.toolchain.programs.dependencies import (
    Compiled,
    files_of_rule,
    header_searches,
    included_by,
    refuse_wide_text,
)
from cartsmith.toolchain.programs.diagnostics import warnings_of
from cartsmith.toolchain.programs.flags import (
    files_named,
    forced_includes,
    include_folders,
    values_of,
)
from cartsmith.toolchain.programs.process import run, scratch_folder

SHARED_LIBRARY_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
ZIG_REQUIREMENT = "ziglang>=0.13"

_COMPILERS = ("cc", "gcc", "clang")
_WINDOWS_PROCESSORS = {"win-amd64": "x86_64", "win-arm64": "aarch64", "win32": "i.86"}
_FLAGS = ("-std=c11", "-O2", "-fsigned-char", "-Wall", "-Wextra", "-Wno-unknown-pragmas")


def find_host_compiler() -> list[str] | None:
    """The command of the compiler that `CC` names, else of one on PATH, else of ziglang's."""
    if chosen := os.environ.get("CC", "").strip():
        words = [chosen] if shutil.which(chosen) else shlex.split(chosen, posix=os.name != "nt")
        if program := shutil.which(words[0].strip('"')):
            return [str(Path(program).absolute()), *words[1:]]
        raise CartsmithError(f"CC is {chosen!r}, which is no program", hint="correct or unset it")
    for name in _COMPILERS:
        if (program := shutil.which(name)) and _suits_this_python(program):
            return [program]
    zig = importlib.util.find_spec("ziglang")
    program = shutil.which("zig", path=Path(zig.origin).parent) if zig and zig.origin else None
    return [program, "cc"] if program else None


@cache
def _suits_this_python(compiler: str) -> bool:
    """On Windows, Python cannot load the DLL of a 32-bit MinGW or of Cygwin, and that of a clang
    for Visual Studio exports nothing.
    """
    processor = _WINDOWS_PROCESSORS.get(sysconfig.get_platform())
    if processor is None:
        return True
    target = run([compiler, "-dumpmachine"]).output.strip()
    return re.fullmatch(rf"{processor}-.*(mingw32|windows-gnu)", target) is not None


def host_compiler_identity() -> str:
    """Changes when the compiler does. It installs nothing."""
    command = find_host_compiler()
    if command is None or command[1:] == ["cc"]:
        return ZIG_REQUIREMENT  # The same before and after the first build installs it.
    info = Path(command[0]).stat()
    return f"{' '.join(command)} {info.st_size} {info.st_mtime_ns}"


def build_shared_library(
    sources: Iterable[Path],
    includes: Iterable[Path],
    defines: Mapping[str, object],
    output: Path,
    flags: Iterable[str] = (),
    *,
    root: Path | None = None,
) -> Compiled:
    """Compiles with warnings on and `flags` last, and writes `output` in one step. Paths in the
    flags count from `root`, by default the current folder.

    On a computer with no C compiler, this first installs the `ziglang` wheel with pip.
    """
    sources, root, flags = [source.absolute() for source in sources], root or Path.cwd(), [*flags]
    includes = [Path(folder).absolute() for folder in includes]
    command = [*(find_host_compiler() or _install_zig()), *_FLAGS]
    command += [] if sys.platform == "win32" else ["-fPIC"]
    command += [f"-I{folder}" for folder in includes]
    command += [*(f"-D{name}={value}" for name, value in defines.items()), *flags]
    includes += include_folders(flags, root)
    read, warnings = dict.fromkeys(sources), []
    with scratch_folder() as (scratch, _):
        objects = [scratch / f"{number}.o" for number in range(len(sources))]
        for source, target in zip(sources, objects, strict=True):
            rule = target.with_suffix(".d")
            # Without -x, MAIN.C would be C++.
            language = ["-x", "c"] if source.suffix == ".C" else []
            step = run([*command, "-MD", "-MF", rule, "-c", "-o", target, *language, source], root)
            if step.status:
                refuse_wide_text(included_by(source, includes))
            warnings += warnings_of(step, root, source)
            read |= dict.fromkeys(files_of_rule(rule, root))
        library = scratch / output.name
        step = run([*command, "-shared", "-o", library, *objects], root)
        warnings += warnings_of(step, root, output)
        write_atomic(output, library.read_bytes())
    searches = (*header_searches([*read], includes), forced_includes(flags, [root, *includes]))
    folders = tuple(str(root / folder) for folder in values_of(flags, "-L"))
    names = tuple(f"lib{name}.a" for name in values_of(flags, "-l"))
    archives = filter(Path.is_file, (Path(folder, name) for folder in folders for name in names))
    return Compiled(
        (*read, *files_named(flags, root), *archives),
        tuple(dict.fromkeys(warnings)),
        (*searches, Search(folders, names)),
    )


def _install_zig() -> list[str]:
    hint = f'install gcc or clang, or run `pip install "{ZIG_REQUIREMENT}"`'
    if sys.prefix == sys.base_prefix:  # Only a virtual environment is ours to change.
        raise CartsmithError("this computer has no C compiler", hint=hint)
    print("No C compiler was found: installing the ziglang wheel", file=sys.stderr, flush=True)
    step = run([sys.executable, "-m", "pip", "install", "--quiet", ZIG_REQUIREMENT])
    importlib.invalidate_caches()
    if command := find_host_compiler():
        return command
    raise CartsmithError(f"pip could not install ziglang: {step.output.strip()}", hint=hint)
