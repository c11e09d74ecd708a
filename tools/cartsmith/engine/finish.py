"""Ends a build. It says "built" only over a ROM that matches its sources."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem, display_path
from cartsmith.engine.planned import Planned
from cartsmith.engine.progress import Progress


def finish(
    planned: Planned, progress: Progress, saved_meanwhile: Sequence[Path], *, has_failed: bool
) -> str | None:
    """Returns the closing lines, if they are all that another build would have to say and do."""
    builder, final = planned.builder, planned.steps[planned.project.final]
    warnings = [*planned.graph.warnings, *_made_too_late(planned)]
    progress.report(warnings)
    summary = builder.record(final).summary
    # `doit --continue` comes here even after a failure.
    if has_failed or not (summary and all(map(os.path.exists, final.outputs))):
        raise CartsmithError("the ROM was not built")

    changed = [planned.project.root / what for _, what in builder.changed_meanwhile()]
    if changed := [*changed, *saved_meanwhile]:
        if disturbed := [
            file for file in changed if planned.order.makers.get(file) in planned.steps
        ]:
            builder.withdraw_roms()
            cause = "another build changed it meanwhile"
            raise CartsmithError(cause, file=disturbed[0], hint="build again")
        cause = "it changed during the build, so the ROM may not have that change"
        progress.report([Problem.warning(cause, changed[0], hint="build again")])
        return None

    lines = f"{', '.join(map(display_path, planned.graph.roms))}: built with {summary}"
    progress.say(lines)
    return None if warnings or planned.feeders_of([final.task]) else lines


def _made_too_late(planned: Planned) -> Iterator[Problem]:
    own = planned.own
    late = {file: name for file, name in own.makers.items() if file not in planned.order.makers}
    for step in planned.graph.steps if late else ():
        for file in step.inputs:
            if step.feeds_rom and file in late:
                cause = f"the ROM needs it, but {late[file]} makes it only afterwards"
                yield Problem.warning(cause, file, hint="that task must not depend on the build")
