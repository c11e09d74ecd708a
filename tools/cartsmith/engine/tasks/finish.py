"""Ends a build. It says "built" only over a ROM that matches its sources."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem, display_path
from cartsmith.engine.running.progress import Progress
from cartsmith.engine.running.standing import reminders, repeat_warnings
from cartsmith.engine.state.last_build import Closing
from cartsmith.engine.tasks.ordered_steps import OrderedSteps


def finish(
    ordered: OrderedSteps, progress: Progress, saved_meanwhile: Sequence[Path], *, has_failed: bool
) -> Closing | None:
    """Returns how it closed, if that is all that another build would have to say and do."""
    builder, final = ordered.builder, ordered.steps[ordered.project.final]
    warnings = [*ordered.graph.warnings, *_made_too_late(ordered)]
    progress.report(warnings)
    summary = builder.settled(final).summary
    # `doit --continue` comes here even after a failure.
    if has_failed or not (summary and all(map(os.path.exists, final.outputs))):
        raise CartsmithError("the ROM was not built")

    names = builder.changed_meanwhile(ordered.graph.left_out)
    said: dict[str, Sequence[Problem]] = {}
    if left_out := ordered.graph.left_out:
        said = {task: summary.warnings for task, summary in left_out.steps.items()}
    changed = [*(ordered.project.root / name for name in names), *saved_meanwhile]
    if disturbed := [file for file in changed if _is_made_by_a_step(file, ordered)]:
        cause = "another build changed it meanwhile"
        raise CartsmithError(cause, file=disturbed[0], hint="build again")
    if changed:
        cause = "it changed during the build, so the ROM may not have that change"
        progress.report([Problem.warning(cause, changed[0], hint="build again")])
    records = {step.task: builder.settled(step) for step in ordered.graph.steps if step.feeds_rom}
    said |= {task: record.warnings for task, record in records.items()}
    warnings += [warning for each in said.values() for warning in each]
    repeat_warnings(warnings, progress, strict=ordered.project.is_strict)
    if changed:
        return None

    lines = f"{', '.join(map(display_path, ordered.graph.roms))}: built with {summary}"
    progress.say(lines)
    if any(record.may_read_more for record in records.values()) or ordered.awaited_by([final.task]):
        return None
    return Closing("\n".join(map(str, reminders(progress.unsilenced(warnings)))), lines)


def _is_made_by_a_step(file: Path, ordered: OrderedSteps) -> bool:
    if left_out := ordered.graph.left_out:
        name = ordered.builder.digests.name(file)
        return any(name in summary.written for summary in left_out.steps.values())
    return ordered.order.makers.get(file) in ordered.steps


def _made_too_late(ordered: OrderedSteps) -> Iterator[Problem]:
    own = ordered.own
    late = {file: name for file, name in own.makers.items() if file not in ordered.order.makers}
    for step in ordered.graph.steps if late else ():
        for file in step.inputs:
            if step.feeds_rom and file in late:
                cause = f"the ROM needs it, but {late[file]} makes it only afterwards"
                yield Problem.warning(cause, file, hint="that task must not depend on the build")
