"""The step that compiles one source."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from cartsmith.engine.step import Outcome, Step
from cartsmith.project.code import COMPILE
from cartsmith.project.code.old_headers import compile_with_new_headers
from cartsmith.project.code.settings import CodeSettings
from cartsmith.project.files.layout import OBJECTS_FOLDER, OLD_HEADER, STEM
from cartsmith.toolchain.compile.compiler import compile_source, prepare_to_compile
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.programs.dependencies import Compiled, relative


def compile_step(
    code: CodeSettings,
    name: str,
    file: Path | str,
    own_flags: tuple[str, ...],
    rgbasm: str | None,
    after: Sequence[str] = (),
    may_read: Callable[[Path], bool] | None = None,
) -> Step:
    """`name` is the source as users write it. For assembly, `rgbasm` identifies that program."""
    source, output = file if isinstance(file, Path) else Path(file), object_of(code, name)

    def compile_file(first: Sequence[Path]) -> Compiled:
        options = compile_options(code, own_flags, source, first)
        return compile_source(code.compiler, source, output, options)

    return Step(
        COMPILE,
        name,
        [source],
        [output],
        lambda: compile_settings(code, own_flags) | ({"rgbasm": rgbasm} if rgbasm else {}),
        partial(run_compiler, code, compile_file),
        after=after,
        may_read=may_read,
        version=code.version,
        prepare=lambda: prepare_to_compile(code.compiler),
        remake=partial(compile_step, code, name, str(file), own_flags, rgbasm),
    )


def object_of(code: CodeSettings, name: str) -> Path:
    inside = name.replace("../", "__/").replace(":", "")
    return code.build_dir.joinpath(OBJECTS_FOLDER, code.version, f"{inside}.o")


def run_compiler(code: CodeSettings, compile: Callable[[Sequence[Path]], Compiled]) -> Outcome:
    compiled = compile_with_new_headers(code, compile)
    # A task that makes a file names it without the symbolic link that led the compiler to it.
    beyond_links = [file.resolve() for file in compiled.dependencies if ".." in file.parts]
    read = [*compiled.dependencies, *beyond_links]
    return Outcome(read, searches=compiled.searches, warnings=compiled.warnings)


def compile_settings(code: CodeSettings, own_flags: tuple[str, ...]) -> dict[str, object]:
    return {
        "the toolchain": code.compiler.identity,
        "its flags": code.flags + own_flags,
        "the defines": code.defines,
        "the include folders": [*map(str, code.include)],
        "whether a header may hide a generated one": OLD_HEADER in code.silence,
        # A record that lacks this is out of date, while one that has it serves any build.
        **({} if code.uses_cache else {"--no-cache": ""}),
    }


def compile_options(
    code: CodeSettings, own_flags: tuple[str, ...], source: Path, first: Sequence[Path] = ()
) -> CompileOptions:
    """`first` are the headers to include before the source's first line."""
    forced = (f"-Wp-include{relative(header, code.root)}" for header in first)
    defines = tuple((name, value.replace(STEM, source.stem)) for name, value in code.defines)
    flags = (*code.flags, *own_flags, *forced)
    return CompileOptions(code.root, code.include, defines, flags, code.is_debug, code.cache)
