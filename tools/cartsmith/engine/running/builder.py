"""Decides whether a step is out of date, and runs it. The order of steps is doit's job."""

import itertools
import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, nullcontext, suppress
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError, display_path
from cartsmith.base.files import in_use
from cartsmith.engine.project import Project
from cartsmith.engine.running.progress import Progress
from cartsmith.engine.state.clean import remove_output
from cartsmith.engine.state.digests import ABSENT, Digests, digest_text, own_code
from cartsmith.engine.state.last_build import LastBuild, last_build_path
from cartsmith.engine.state.records import (
    Record,
    RecordFile,
    open_record,
    read_record,
    record_path,
)
from cartsmith.engine.step import Outcome, Step, record_key


class Change(StrEnum):
    """The values are doit's names for them."""

    CHANGED = "changed_file_dep"
    ADDED = "added_file_dep"
    REMOVED = "removed_file_dep"
    MISSING_OUTPUT = "missing_target"


class Difference(NamedTuple):
    """`what` is a file's name from the root, or some words in brackets."""

    change: Change
    what: str


_MAY_READ_MORE = Difference(Change.CHANGED, "(what it reads cannot be followed)")


def withdraw_roms(project: Project, others: Iterable[Path] = ()) -> None:
    """Removes the last link's ROMs, which must not outlive a build that fails or is killed."""
    _remove_all({*_last_linked(project), *others})


def _last_linked(project: Project) -> list[Path]:
    key = record_key(project.final, project.final_version)
    names = read_record(record_path(project.build_dir, key)).outputs
    return [project.build_dir / name for name in names]


def _remove_all(files: Iterable[Path]) -> None:
    # One that an emulator holds open must not keep the others.
    with ExitStack() as removals:
        for file in files:
            removals.callback(in_use.remove, file)


class Builder:
    """Serves one build, from any number of threads. Other processes may build at the same time."""

    def __init__(self, project: Project, steps: Sequence[Step], progress: Progress) -> None:
        self.digests = Digests(project.root, project.build_dir)
        self._project = project
        self._steps = steps
        self._final = next(step for step in steps if step.task == project.final)
        self._progress = progress
        self._settled: dict[Step, Record] = {}
        self._last_build = last_build_path(project.build_dir)
        self._any_ran = False
        self._made = {self.digests.name(output) for step in steps for output in step.outputs}
        self._process = os.getpid()
        self._totals = Counter(step.group for step in steps)
        self._counters = {group: itertools.count(1) for group in self._totals}
        self._positions: dict[Step, int] = {}

    def record(self, step: Step) -> Record:
        return read_record(self._record_path(step))

    def settled(self, step: Step) -> Record:
        """Its record, read at most once after this build has dealt with it."""
        return self._settled.get(step) or self.record(step)

    def is_current(self, step: Step) -> bool:
        record = self.record(step)
        if current := bool(record.settings) and next(self.differences(step, record), None) is None:
            self._settle(step, record)
        return current

    def differences(self, step: Step, record: Record) -> Iterator[Difference]:
        return self._differences(step, record, self._settings(step))

    def update(self, step: Step, *, force: bool = False) -> Iterable[str]:
        """Runs the step, unless another process just has. Returns the inputs that it found."""
        if os.getpid() != self._process:  # Under `doit -P process`, other workers change files.
            self.look_again()
        settings = self._settings(step)
        self._any_ran = True
        with open_record(self._record_path(step)) as file:
            self.digests.forget(step.outputs)
            reason = next(self._differences(step, file.before, settings), None)
            if not (reason or force):
                self._settle(step, file.before)
                return ()
            # Such a step mostly writes the same bytes. If not, the next step removes the ROMs.
            outdated = [*self._roms] if step.feeds_rom and reason != _MAY_READ_MORE else []
            if step.group in self._final.after and not step.remake:
                # It may leave a file that the last build never saw, and only a plan tidies up.
                outdated.append(self._last_build)
            if outdated := [each for each in outdated if os.access(each, os.F_OK)]:
                _remove_all(outdated)
            is_hidden = step.group.startswith("_")
            with nullcontext() if is_hidden else self._progress.running(self._title(step)):
                return self._run(step, settings, file)

    def withdraw_roms(self) -> None:
        withdraw_roms(self._project, self._final.outputs)

    def forget(self, step: Step) -> None:
        """Makes the step run in the next build."""
        in_use.remove(self._last_build)
        if self.record(step).settings:
            with open_record(self._record_path(step)) as file:
                file.replace(Record(outputs=file.before.outputs))

    def look_again(self) -> None:
        """For when any file may have changed."""
        self.digests = Digests(self._project.root, self._project.build_dir)

    def changed_meanwhile(self, left_out: LastBuild | None) -> list[str]:
        """What is no longer as the ROM's steps saw it, those that were `left_out` included."""
        steps = [step for step in self._steps if step.feeds_rom]
        if not (self._any_ran or left_out) and all(step in self._settled for step in steps):
            return []
        self.look_again()
        names = []
        if left_out:
            names = left_out.changed_files(self.digests) + left_out.changed_finds(self.digests)
        for step in steps:
            names += (name for _, name in self._changed_files(step, self.settled(step)))
        return names

    def written_by(self, step: Step) -> dict[str, str]:
        """The digests of its outputs, by the names that inputs have."""
        outputs, name_of = self.settled(step).outputs, self.digests.name
        return {name_of(file): outputs[self._name(file)] for file in step.outputs}

    @cached_property
    def _roms(self) -> set[Path]:
        return {*_last_linked(self._project), *self._final.outputs}  # Its record may be lost.

    def _settle(self, step: Step, record: Record) -> None:
        self._settled[step] = record
        self._count(step)

    def _differences(
        self, step: Step, record: Record, settings: dict[str, str]
    ) -> Iterator[Difference]:
        if not record.settings:
            yield Difference(Change.CHANGED, "(there is no record of a finished run)")
            return
        for what, digest in settings.items():
            if record.settings.get(what) != digest:
                yield Difference(Change.CHANGED, f"({what})")
        yield from self._changed_files(step, record)
        if record.may_read_more:
            yield _MAY_READ_MORE

    def _run(self, step: Step, settings: dict[str, str], file: RecordFile) -> Iterable[str]:
        digests = self.digests
        inputs = {name: digests.of(name) for name in map(digests.name, step.inputs)}
        claimed = self._claim(step, file)
        started = time.time_ns()
        try:
            outcome = step.action()
        except CartsmithError as error:
            # So that `watch` knows where the cure may be saved.
            blamed = [digests.name(each.file) for each in error.problems if each.file]
            blamed += map(digests.name, error.suspects)
            suspects = dict.fromkeys([*inputs, *blamed], ABSENT)
            with suppress(OSError):
                file.follow_with(Record(inputs=suspects, outputs=claimed))
            raise
        self._progress.report(outcome.warnings)
        if outcome.printed:
            self._progress.say(outcome.printed)
        digests.forget(step.outputs)

        own = set(map(digests.name, step.outputs))
        found = [*map(digests.name, outcome.read), *map(digests.listing_name, outcome.listed)]
        found += map(digests.variable_name, outcome.variables)
        found = [name for name in found if name not in inputs and name not in own]
        # Those that were not seen before the action can be judged only by their time stamps,
        # unless a step made them.
        doubtful = [name for name in found if not digests.knows(name)]
        inputs |= {name: digests.of(name) for name in found}
        searches = self._searches(step, outcome, inputs)
        doubtful += [name for _, _, others in searches for name in others]
        # A file saved while the step ran may or may not be in its outputs. No digest equals the
        # one that it gets here, so the step stays out of date.
        saved = digests.changed_by_now(inputs)
        saved += [
            name
            for name in doubtful
            if name not in self._made and digests.changed_since(name, started)
        ]
        inputs |= dict.fromkeys(saved, "saved meanwhile")
        outputs = claimed | {
            self._name(each): digests.of(digests.name(each))
            for each in (*step.outputs, *outcome.also_wrote)
        }
        self._settled[step] = Record(
            settings,
            inputs,
            searches,
            outputs,
            outcome.summary,
            outcome.warnings,
            outcome.may_read_more,
        )
        file.follow_with(self._settled[step])
        return found

    def _claim(self, step: Step, file: RecordFile) -> dict[str, str]:
        """Notes the outputs beforehand, so that even after a kill it is known what to remove."""
        build_dir, before = self._project.build_dir, file.before
        claimed = dict.fromkeys(map(self._name, (*step.outputs, *step.byproducts)), ABSENT)
        for name in before.outputs.keys() - claimed.keys():
            if build_dir / name not in self._in_use:
                remove_output(build_dir, build_dir / name, only_if=before.outputs[name])
        file.replace(Record(outputs=claimed))
        for output in step.outputs:
            if not os.path.isdir(os.path.dirname(output)):
                output.parent.mkdir(parents=True, exist_ok=True)
        return claimed

    @cached_property
    def _in_use(self) -> set[Path]:
        return {file for step in self._steps for file in (*step.inputs, *step.outputs)}

    def _searches(
        self, step: Step, outcome: Outcome, inputs: dict[str, str]
    ) -> list[list[list[str]]]:
        searches = []
        for search in filter(all, outcome.searches):
            folders = list(map(self.digests.name, search.folders))
            others = self._others(step, folders, search.names, inputs)
            searches.append([folders, list(search.names), others])
        return searches

    def _others(
        self, step: Step, folders: Sequence[str], names: Sequence[str], inputs: dict[str, str]
    ) -> list[str]:
        """The files at a search's places that the step neither read nor wrote."""
        others = self.digests.found(folders, names, but=inputs)
        own = set(map(self.digests.name, step.outputs)) if others else ()
        return [name for name in others if name not in own]

    def _changed_files(self, step: Step, record: Record) -> Iterator[Difference]:
        digests = self.digests
        for name, before in record.inputs.items():
            if (now := digests.of(name)) != before:
                change = Change.CHANGED if before else Change.ADDED
                yield Difference(change if now else Change.REMOVED, name)
        for folders, names, before_others in record.searches:
            others = self._others(step, folders, names, record.inputs)
            for name in sorted({*others} ^ {*before_others}):
                yield Difference(Change.ADDED if name in others else Change.REMOVED, name)
        for output in step.outputs:
            name = digests.name(output)
            if (now := digests.of(name)) != record.outputs.get(self._name(output)):
                yield Difference(Change.CHANGED if now else Change.MISSING_OUTPUT, name)

    def _settings(self, step: Step) -> dict[str, str]:
        files = [str(path) for path in (self._project.root, *step.inputs, *step.outputs)]
        settings = {"the list of its files": files, "cartsmith": own_code(), **step.settings()}
        return {what: digest_text(repr(value)) for what, value in settings.items()}

    def _name(self, output: Path) -> str:
        return str(output)[len(str(self._project.build_dir)) + 1 :].replace(os.sep, "/")

    def _record_path(self, step: Step) -> str:
        return record_path(self._project.build_dir, step.key)

    def _title(self, step: Step) -> str:
        if not step.name:
            return f"{step.group} {display_path(step.outputs[0])}"
        if os.getpid() == self._process:
            position = self._count(step)
        else:  # Forked workers share no counter.
            position = [each for each in self._steps if each.group == step.group].index(step) + 1
        return f"{step.group} {position}/{self._totals[step.group]} {step.name}"

    def _count(self, step: Step) -> int:
        """Its place in its group's progress. One that is current and yet run counts once."""
        if step not in self._positions:
            self._positions[step] = next(self._counters[step.group])
        return self._positions[step]
