"""The step that compiles one source."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from cartsmith.engine.step import Outcome, Step
from cartsmith.project.code import COMPILE
from cartsmith.project.code.settings import CodeSettings
from cartsmith.project.code.toolchains import toolchain_of
from cartsmith.project.files.layout import OBJECTS_FOLDER, OLD_HEADER
from cartsmith.toolchain.programs.dependencies import Compiled


def compile_step(
    code: CodeSettings,
    name: str,
    file: Path | str,
    own_flags: tuple[str, ...],
    after: Sequence[str] = (),
    may_read: Callable[[Path], bool] | None = None,
) -> Step:
    """`name` is the source as users write it."""
    source, output = file if isinstance(file, Path) else Path(file), object_of(code, name)
    toolchain = toolchain_of(code)
    return Step(
        COMPILE,
        name,
        [source],
        [output],
        partial(compile_settings, code, own_flags, source),
        lambda: outcome_of(toolchain.compile(source, own_flags, output)),
        after=after,
        may_read=may_read,
        version=code.version,
        prepare=toolchain.prepare_to_compile,
        remake=partial(compile_step, code, name, str(file), own_flags),
    )


def object_of(code: CodeSettings, name: str) -> Path:
    inside = name.replace("../", "__/").replace(":", "")
    return code.build_dir.joinpath(OBJECTS_FOLDER, code.version, f"{inside}.o")


def outcome_of(compiled: Compiled) -> Outcome:
    # A task that makes a file names it without the symbolic link that led the compiler to it.
    beyond_links = [file.resolve() for file in compiled.dependencies if ".." in file.parts]
    read: list[Path | str] = [*compiled.dependencies, *beyond_links, *compiled.many_more]
    return Outcome(read, searches=compiled.searches, warnings=compiled.warnings)


def compile_settings(
    code: CodeSettings, own_flags: tuple[str, ...], source: Path | None = None
) -> dict[str, object]:
    return {
        "the toolchain": toolchain_of(code).identity(source),
        "its flags": code.flags + own_flags,
        "the defines": code.defines,
        "the include folders": [*map(str, code.include)],
        "whether a header may hide a generated one": OLD_HEADER in code.silence,
        # A record that lacks this is out of date, while one that has it serves any build.
        **({} if code.uses_cache else {"--no-cache": ""}),
    }
