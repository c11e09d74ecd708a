"""Decides whether a step is out of date, and runs it. The order of steps is the caller's job."""

import itertools
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from cartsmith.base.errors import CartsmithError, display_path
from cartsmith.base.lock import locked
from cartsmith.project.plan import Plan
from cartsmith.project.progress import Progress
from cartsmith.project.records import (
    ABSENT,
    Record,
    digest_file,
    digest_text,
    modified_since,
    read_record,
    record_path,
    remove_outputs,
    write_record,
)
from cartsmith.project.step import EXTRAS, LINK_KEY, Group, Step

_FEEDS_THE_ROM = (Group.ASSET, Group.TEMPLATE, Group.COMPILE, Group.LINK)


def withdraw_roms(build_dir: Path) -> None:
    """Removes the last link's ROMs, which must not outlive a build that fails or is killed."""
    remove_outputs(build_dir, read_record(record_path(build_dir, LINK_KEY)))


class Builder:
    """Serves one build, from any number of threads. Other processes may build at the same time."""

    def __init__(self, plan: Plan, progress: Progress) -> None:
        self.plan = plan
        self.progress = progress
        self.digests: dict[str, str] = {}
        self._settled: dict[Step, Record] = {}
        self._totals = Counter(step.group for step in plan.steps)
        self._positions = {group: itertools.count(1) for group in Group}

    def is_current(self, step: Step) -> bool:
        record = read_record(self._record_path(step))
        if current := self._matches(step, record):
            self._settled[step] = record
            next(self._positions[step.group])
        return current

    def update(self, step: Step, *, force: bool = False) -> None:
        """Runs the step, unless another process has just done so."""
        path = self._record_path(step)
        with locked(path.with_suffix(".lock")):
            for output in step.outputs:
                self.digests.pop(str(output), None)
            if not force and self.is_current(step):
                return
            if step.group in _FEEDS_THE_ROM:
                withdraw_roms(self.plan.build_dir)
                for rom in self.plan.roms:  # The link's record may be lost.
                    rom.unlink(missing_ok=True)
            is_silent = step.group is Group.TIDY
            with nullcontext() if is_silent else self.progress.running(self._title(step)):
                self._run(step, path)

    def roms_are_settled(self) -> bool:
        """Whether each step of the ROMs was found current, or ran undisturbed."""
        return all(step in self._settled or step.group in EXTRAS for step in self.plan.steps)

    def closing_lines(self) -> str:
        """Which toolchain made which ROMs, then how full they are."""
        link = next(step for step in self.plan.steps if step.group is Group.LINK)
        summary = self._settled.get(link, Record()).summary
        return f"{', '.join(map(display_path, self.plan.roms))}: built with {summary}"

    def _run(self, step: Step, path: Path) -> None:
        settings = self._settings(step)
        inputs = self._digests_of(step.inputs)
        # Claimed beforehand, so that even after a kill it is known what to remove.
        write_record(path, Record(outputs=dict.fromkeys(self._names(step.outputs), ABSENT)))
        for output in step.outputs:
            output.parent.mkdir(parents=True, exist_ok=True)
            self.digests.pop(str(output), None)
        started = time.time_ns()
        outcome = step.action()
        self.progress.report(outcome.warnings)
        found = [file for file in outcome.inputs if str(file) not in inputs]
        inputs |= self._digests_of(found)
        changed = [file for file, digest in inputs.items() if digest_file(file) != digest]
        changed += [str(file) for file in found if modified_since(file, started)]
        if changed and step.group is Group.LINK:
            raise CartsmithError(
                "another build changed it during the link", file=changed[0], hint="build again"
            )
        # A file saved while the step ran may or may not be in its outputs: leave it out of date.
        if not changed:
            digests = self._digests_of(step.outputs).values()
            outputs = dict(zip(self._names(step.outputs), digests, strict=True))
            self._settled[step] = Record(settings, inputs, outputs, outcome.summary)
            write_record(path, self._settled[step])

    def _matches(self, step: Step, record: Record) -> bool:
        return (
            record.settings == self._settings(step)
            and all(self._digest(file) == digest for file, digest in record.inputs.items())
            and list(self._digests_of(step.outputs).values()) == list(record.outputs.values())
        )

    def _settings(self, step: Step) -> str:
        files = [str(path) for path in (self.plan.cart.root, *step.inputs, *step.outputs)]
        return digest_text(repr((files, step.settings())))

    def _digest(self, file: str) -> str:
        if (digest := self.digests.get(file)) is None:
            digest = self.digests[file] = digest_file(file)
        return digest

    def _digests_of(self, files: Iterable[Path]) -> dict[str, str]:
        return {name: self._digest(name) for name in map(str, files)}

    def _names(self, outputs: Iterable[Path]) -> list[str]:
        return [output.relative_to(self.plan.build_dir).as_posix() for output in outputs]

    def _record_path(self, step: Step) -> Path:
        return record_path(self.plan.build_dir, step.key)

    def _title(self, step: Step) -> str:
        if not step.name:
            return f"{step.group} {display_path(step.outputs[0])}"
        position = next(self._positions[step.group])
        return f"{step.group} {position}/{self._totals[step.group]} {step.name}"
