"""A step for each source, and one that tells clangd how they are compiled."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import zip_longest
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.files.atomic import write_if_changed
from cartsmith.engine.state.digests import own_code
from cartsmith.engine.step import Outcome, Step
from cartsmith.project.cart.sources import Source
from cartsmith.project.files.guess_includes import may_include
from cartsmith.project.files.layout import OBJECTS_FOLDER, OLD_HEADER, STEM
from cartsmith.project.plan import Plan
from cartsmith.project.steps import COMPILE, COMPILE_COMMANDS, TIDY, Provider, generators
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.editor import clangd_arguments
from cartsmith.toolchain.compile.object_cache import Cache, objects_folder
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm
from cartsmith.toolchain.programs.dependencies import Compiled

Defines = tuple[tuple[str, str], ...]


def object_of(plan: Plan, source: Source) -> Path:
    """Each profile and variant keeps its own objects, so switching costs at most one link."""
    inside = plan.files.shown(source.path).replace("../", "__/").replace(":", "")
    return plan.build_dir.joinpath(OBJECTS_FOLDER, _version(plan), f"{inside}.o")


def run_compiler(plan: Plan, compile: Callable[[Sequence[Path]], Compiled]) -> Outcome:
    from cartsmith.project.steps.old_headers import compile_with_new_headers

    compiled = compile_with_new_headers(plan, compile)
    # A task that makes a file names it without the symbolic link that led the compiler to it.
    beyond_links = [file.resolve() for file in compiled.dependencies if ".." in file.parts]
    read = [*compiled.dependencies, *beyond_links]
    return Outcome(read, searches=compiled.searches, warnings=compiled.warnings)


def _steps(plan: Plan) -> Iterator[Step]:
    if not plan.sources and not plan.cart.sources:
        empty = Problem("'sources' holds no C or assembly file", plan.cart.file)
        raise CartsmithError([*plan.cart.warnings, empty])
    texts = [
        *(source.path for source in plan.sources),
        *(each.template for each in plan.cart.templates),
    ]
    flags = [*plan.flags, *(flag for source in plan.sources for flag in source.flags)]
    may_read = may_include(plan.files, texts, plan.include, flags)
    settings = cache(partial(_settings, plan))
    rgbasm = cache(find_rgbasm)

    def settings_of(source: Source) -> dict[str, str]:
        is_c = source.path.suffix.lower() == ".c"
        return settings(source.flags) | ({} if is_c else {"rgbasm": str(rgbasm())})

    for source in _in_starting_order(plan.sources):
        yield _step(plan, source, partial(settings_of, source), may_read)


def _step(
    plan: Plan,
    source: Source,
    settings: Callable[[], dict[str, str]],
    may_read: Callable[[Path], bool],
) -> Step:
    output = object_of(plan, source)

    def compile_file(first: Sequence[Path]) -> Compiled:
        forced = (f"-Wp-include{plan.files.relative(header)}" for header in first)
        options = _options(plan, (*source.flags, *forced), _defines(plan, source))
        return compile_source(plan.compiler, source.path, output, options)

    return Step(
        COMPILE,
        plan.files.shown(source.path),
        [source.path],
        [output],
        settings,
        partial(run_compiler, plan, compile_file),
        after=generators(plan),
        may_read=may_read,
        version=_version(plan),
    )


def _settings(plan: Plan, own_flags: tuple[str, ...]) -> dict[str, str]:
    return {
        "the toolchain": plan.compiler.identity,
        "its flags": repr(plan.flags + own_flags),
        "the defines": repr(plan.defines),
        "the include folders": repr(plan.include),
        "whether a header may hide a generated one": repr(OLD_HEADER in plan.cart.silence),
        # A record that lacks this is out of date, while one that has it serves any build.
        **({} if plan.uses_cache else {"--no-cache": ""}),
    }


def _defines(plan: Plan, source: Source) -> Defines:
    stem = source.path.stem
    return tuple((name, value.replace(STEM, stem)) for name, value in plan.defines)


def _options(plan: Plan, own_flags: tuple[str, ...], defines: Defines) -> CompileOptions:
    flags = plan.flags + own_flags
    store = Cache(objects_folder(), own_code()) if plan.uses_cache else None
    return CompileOptions(plan.cart.root, plan.include, defines, flags, plan.is_debug, store)


def _version(plan: Plan) -> str:
    return f"{plan.profile}-{plan.variant}" if plan.variant else plan.profile


def _in_starting_order(sources: Iterable[Source]) -> list[Source]:
    """The slowest go first, so that all cores end together. Assembly goes between them: it is
    mostly Python's work, which two steps cannot do at once.
    """
    costs = {source: _cost(source.path) for source in sources}
    slow = sorted(filter(costs.__getitem__, costs), key=costs.__getitem__, reverse=True)
    quick = [source for source, cost in costs.items() if not cost]
    return [source for pair in zip_longest(slow, quick) for source in pair if source]


def _cost(source: Path) -> int:
    """Assembly costs next to nothing, and a source that is yet to be generated is a table."""
    try:
        return source.stat().st_size if source.suffix.lower() == ".c" else 0
    except OSError:
        return 0


def _clangd_steps(plan: Plan) -> Iterator[Step]:
    output = plan.build_dir / "compile_commands.json"
    sources = [source for source in plan.sources if source.path.suffix.lower() == ".c"]

    def write() -> Outcome:
        # The arguments end with the source, and are otherwise the same for the same flags.
        @cache
        def arguments(flags: tuple[str, ...], defines: Defines) -> list[str]:
            options = _options(plan, flags, defines)
            return clangd_arguments(plan.compiler, Path(), options)[:-1]

        root = str(plan.cart.root)
        entries = [
            {
                "directory": root,
                "file": str(each.path),
                "arguments": [*arguments(each.flags, _defines(plan, each)), str(each.path)],
            }
            for each in sources
        ]
        write_if_changed(output, "[\n" + ",\n".join(map(json.dumps, entries)) + "\n]\n")
        return Outcome()

    def settings() -> dict[str, object]:
        return {
            **_settings(plan, ()),
            "the sources": [(str(each.path), each.flags) for each in sources],
        }

    yield Step(COMPILE_COMMANDS, "", (), [output], settings, write, after=[TIDY], feeds_rom=False)


PROVIDER = Provider(COMPILE, "compile the C and assembly sources", _steps)
CLANGD_PROVIDER = Provider(
    COMPILE_COMMANDS, "write build/compile_commands.json, for clangd", _clangd_steps
)
