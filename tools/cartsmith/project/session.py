"""One run of doit, as the steps see it: by their outline if that still holds, else by a plan."""

from __future__ import annotations

import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cartsmith.base.errors import CartsmithError
from cartsmith.project.outline import load_outline, save_outline
from cartsmith.project.progress import Progress
from cartsmith.project.step import EXTRAS, Group, Step

if TYPE_CHECKING:
    from cartsmith.project.builder import Builder

# File systems stamp files by a clock that lags a little.
_CLOCK_LAG_NS = 20_000_000


class Session:
    def __init__(self, root: Path, profile: str) -> None:
        self.progress = Progress()
        self._root, self._profile = root, profile
        self._started = time.time_ns() - _CLOCK_LAG_NS
        self._outline = load_outline(root, profile)
        self._found_current: set[tuple[Group, str]] = set()

    @cached_property
    def steps(self) -> list[tuple[str, str, list[str]]]:
        """Each step's group, name and outputs. One that cannot work fails only when it runs,
        so that `doit list`, `doit clean` and `doit watch` outlive a broken cart.yaml.
        """
        try:
            if self._outline is not None:
                steps = self._outline.steps
            else:
                steps = [step.outline(self._root) for step in self._builder.plan.steps]
        except CartsmithError:
            return [(group, "", []) for group in Group]
        has_host = any(group == Group.HOST for group, _, _ in steps)
        return steps if has_host else [*steps, (Group.HOST, "", [])]

    def is_current(self, group: Group, name: str) -> bool:
        # A step that cannot even be checked is run, which reports why.
        with suppress(CartsmithError, OSError):
            by_outline = group not in EXTRAS and self._nothing_changed
            if by_outline or self._builder.is_current(self._step(group, name)):
                self._found_current.add((group, name))
        return (group, name) in self._found_current

    def update(self, group: Group, name: str) -> None:
        from cartsmith.project.runner import no_rom_after_failure

        with no_rom_after_failure(self._builder.plan.build_dir, [group]):
            # doit runs a step that is current only for `doit --always-execute`.
            force = (group, name) in self._found_current
            self._builder.update(self._step(group, name), force=force)

    def finish(self) -> None:
        """Follows the link, whether or not that had to run."""
        if self._outline is not None and self._nothing_changed:
            self.progress.say(self._outline.closing_lines)
        else:
            save_outline(self._builder, self._started)
            self.progress.say(self._builder.closing_lines())

    @cached_property
    def _nothing_changed(self) -> bool:
        return self._outline is not None and self._outline.roms_are_current()

    @cached_property
    def _builder(self) -> Builder:
        from cartsmith.project.builder import Builder
        from cartsmith.project.runner import make_plan

        return Builder(make_plan(self._root, self._profile), self.progress)

    @cached_property
    def _by_name(self) -> dict[tuple[Group, str], Step]:
        return {(step.group, step.name): step for step in self._builder.plan.steps}

    def _step(self, group: Group, name: str) -> Step:
        from cartsmith.project.runner import no_host_error

        if (group, name) in self._by_name:
            return self._by_name[group, name]
        if group is Group.HOST:
            raise no_host_error(self._builder.plan)
        raise CartsmithError("the project changed as the build started", hint="build again")
