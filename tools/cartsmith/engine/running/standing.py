"""Warnings stand until their cause is gone, also in a build that does not run their step."""

from collections.abc import Iterable, Iterator, Sequence

from cartsmith.base.errors import CartsmithError, Problem, display_path
from cartsmith.engine.running.progress import Progress

_FILES_NAMED = 3


def repeat_warnings(problems: Iterable[Problem], progress: Progress, *, strict: bool) -> None:
    """Reports those that this build has not. With `strict`, any warning of the build raises."""
    standing = progress.unsilenced(problems)
    if strict and (count := len({*progress.warnings, *(str(p) for p in standing if p.is_warning)})):
        failure = Problem(f"the build is strict, and has {_counted(count)}")
        raise CartsmithError([*filter(progress.is_new, standing), failure])
    has_shown_the_compilers = not any(progress.is_new(each) for each in standing if each.from_tool)
    own = [each for each in standing if not each.from_tool]
    progress.report(reminders(own if has_shown_the_compilers else standing))


def reminders(problems: Sequence[Problem]) -> Iterator[Problem]:
    """cartsmith's own warnings in full, and a count of the compiler's, which can be hundreds."""
    warnings = [each for each in dict.fromkeys(problems) if each.is_warning]
    yield from (each for each in warnings if not each.from_tool)
    if counted := [each for each in warnings if each.from_tool]:
        files = [*dict.fromkeys(display_path(each.file) for each in counted if each.file)]
        more = f" and {len(files) - _FILES_NAMED} more" if len(files) > _FILES_NAMED else ""
        where = f", in {', '.join(files[:_FILES_NAMED])}{more}" if files else ""
        hint = "`cartsmith build --strict` shows them"
        yield Problem.warning(f"the compiler has {_counted(len(counted))}{where}", hint=hint)


def _counted(count: int) -> str:
    return f"{count:,} warning{'s' * (count != 1)}"
