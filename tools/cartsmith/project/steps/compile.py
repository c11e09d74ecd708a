"""A step for each source, and one that tells clangd how they are compiled."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import zip_longest
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.files.atomic import write_if_changed
from cartsmith.engine.step import Outcome, Step
from cartsmith.project.cart.sources import Source
from cartsmith.project.code import COMPILE
from cartsmith.project.code.compile import compile_settings, compile_step
from cartsmith.project.files.guess_includes import may_include
from cartsmith.project.plan import Plan
from cartsmith.project.steps import COMPILE_COMMANDS, TIDY, Provider, generators
from cartsmith.toolchain.compile.editor import clangd_arguments
from cartsmith.toolchain.compile.options import CompileOptions


def _steps(plan: Plan) -> Iterator[Step]:
    if not plan.sources and not plan.cart.sources:
        empty = Problem("'sources' holds no C or assembly file", plan.cart.file)
        raise CartsmithError([*plan.cart.warnings, empty])
    texts = [
        *(source.path for source in plan.sources),
        *(each.template for each in plan.cart.templates),
    ]
    code, after = plan.code, generators(plan)
    flags = [*code.flags, *(flag for source in plan.sources for flag in source.flags)]
    may_read = may_include(plan.files, texts, code.include, flags)
    for source in _in_starting_order(plan.sources):
        name = plan.files.shown(source.path)
        yield compile_step(code, name, source.path, source.flags, after, may_read)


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

    if not sources:
        return

    def write() -> Outcome:
        # The arguments end with the source, and are otherwise the same for the same flags.
        @cache
        def arguments(options: CompileOptions) -> list[str]:
            return clangd_arguments(plan.code.compiler, Path(), options)[:-1]

        root = str(plan.cart.root)
        entries = [
            {
                "directory": root,
                "file": str(each.path),
                "arguments": [
                    *arguments(plan.code.compile_options(each.flags, each.path)),
                    str(each.path),
                ],
            }
            for each in sources
        ]
        write_if_changed(output, "[\n" + ",\n".join(map(json.dumps, entries)) + "\n]\n")
        return Outcome()

    def settings() -> dict[str, object]:
        return {
            **compile_settings(plan.code, ()),
            "the sources": [(str(each.path), each.flags) for each in sources],
        }

    yield Step(COMPILE_COMMANDS, "", (), [output], settings, write, after=[TIDY], feeds_rom=False)


PROVIDER = Provider(COMPILE, "compile the C and assembly sources", _steps)
CLANGD_PROVIDER = Provider(
    COMPILE_COMMANDS, "write build/compile_commands.json, for clangd", _clangd_steps
)
