"""Keeps a header that a converter once left beside the sources from hiding the one made now.

`#include "hero.h"` looks beside the source first, and no flag changes that.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError, Problem, raise_errors, unsilenced
from cartsmith.project.code.settings import CodeSettings
from cartsmith.project.files.layout import GENERATED_FOLDER, GENERATED_NAME, OLD_HEADER
from cartsmith.toolchain.c_text import without_comments
from cartsmith.toolchain.programs.dependencies import Compiled, read_input

_NOTICE = re.compile(rb"(?i)generated|made by cartsmith")
_NOTICE_BYTES = 200
_GUARD = re.compile(r"\s*#\s*ifndef\s+(\w+)\s*#\s*define\s+\1\s*$", re.MULTILINE)
# A name and what it stands for: a macro, a constant of assembly, or a variable's size and data.
_FACTS = (
    re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(\S.*)", re.MULTILINE),
    re.compile(r"^[ \t]*(?:DEF[ \t]+)?(\w+)[ \t]*(?:==?|[ \t]EQU[ \t])(.*)", re.MULTILINE),
    re.compile(r"(\w+)\s*(\[[^];]+\]\s*(?=;)|(?:\[[^];]*\]\s*)+=[^;]+)"),
)


class _Namesake(NamedTuple):
    """`old` was included, where `made` could have been."""

    old: Path
    made: Path

    def has_notice(self) -> bool:
        return bool(_NOTICE.search(read_input(self.old)[:_NOTICE_BYTES]))

    def gives_way(self) -> bool:
        """Whether a converter wrote it, and it adds nothing once `made` has been included."""
        old, made = (_GUARD.match(without_comments(file)) for file in self)
        return bool(old and made and old[1] == made[1]) and self.has_notice()

    def disagreement(self) -> str | None:
        old, made = map(_facts, self)
        return next((name for name in made if old.get(name, made[name]) != made[name]), None)


def compile_with_new_headers(
    code: CodeSettings, compile: Callable[[Sequence[Path]], Compiled]
) -> Compiled:
    """`compile` takes the headers to include before the source's first line."""
    try:
        compiled = compile(())
        namesakes = list(_namesakes(code, compiled.dependencies))
    except CartsmithError as error:
        # The old header may lack a name that the source now uses.
        namesakes = list(_namesakes(code, error.suspects))
        if not any(each.gives_way() for each in namesakes):
            raise
    if first := [each.made for each in namesakes if each.gives_way()]:
        compiled = compile(first)
    found = [_problem(code, each, is_passed_over=each.made in first) for each in namesakes]
    problems = unsilenced(filter(None, found), code.silence)
    raise_errors(problems)
    return compiled._replace(
        dependencies=(*compiled.dependencies, *(each.made for each in namesakes)),
        warnings=(*compiled.warnings, *problems),
    )


def new_headers(code: CodeSettings, read: Iterable[Path]) -> list[Path]:
    """Those to include first, in a source that has `read` these files."""
    return [each.made for each in _namesakes(code, read) if each.gives_way()]


def _namesakes(code: CodeSettings, read: Iterable[Path]) -> Iterator[_Namesake]:
    generated = code.build_dir / GENERATED_FOLDER
    for file in read:
        for made in code.generated_headers.get(file.name, ()):
            if code.build_dir not in file.parents and made.is_file():
                namesake, spelling = _Namesake(file, made), made.relative_to(generated).parts
                has_its_spelling = file.parts[-len(spelling) :] == spelling
                if has_its_spelling or made.parent in code.include or namesake.gives_way():
                    yield namesake


def _problem(code: CodeSettings, namesake: _Namesake, *, is_passed_over: bool) -> Problem | None:
    inside = namesake.made.relative_to(code.build_dir / GENERATED_FOLDER)
    made = f"{GENERATED_NAME}/{inside.as_posix()}"
    if is_passed_over:
        cause = f"this looks like an old copy of {made}, which is used in its place"
        return Problem.warning(cause, namesake.old, hint="delete it", check=OLD_HEADER)
    if name := namesake.disagreement():
        cause = f"this hides {made}, where {name} is different"
        hint = f"delete or rename it. If that is meant, add `silence: [{OLD_HEADER}]` to cart.yaml"
        return Problem(cause, namesake.old, hint=hint, check=OLD_HEADER)
    return None


def _facts(header: Path) -> dict[str, str]:
    text = without_comments(header)
    return {name: "".join(value.split()) for fact in _FACTS for name, value in fact.findall(text)}
