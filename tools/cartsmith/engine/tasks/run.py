"""A project's steps as doit tasks, in one graph with the tasks of its dodo.py."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from doit.dependency import DependencyStatus
from doit.exceptions import BaseFail, TaskError, TaskFailed
from doit.task import DelayedLoader, Task

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.engine.project import Project
from cartsmith.engine.running.progress import Progress
from cartsmith.engine.running.shortcut import sum_up
from cartsmith.engine.running.standing import repeat_warnings
from cartsmith.engine.state.digests import digest_file
from cartsmith.engine.step import Step
from cartsmith.engine.tasks.actions import BUILD, BuildTask, CleanAction
from cartsmith.engine.tasks.finish import finish
from cartsmith.engine.tasks.ordered_steps import OrderedSteps, for_the_user
from cartsmith.engine.tasks.own_tasks import OwnTasks
from cartsmith.engine.tasks.recall import Recall

_BUILD_DOC = "build the ROMs (the default); takes profile=debug, variant=NAME and strict=1"
_PREPARE = "_prepare"


class BuildRun:
    """The state that one doit run shares between its tasks."""

    def __init__(
        self,
        project: Project,
        own: Sequence[Task],
        progress: Progress,
        *,
        recall: Recall | None = None,
        print_errors: bool = True,
    ) -> None:
        self.ordered = OrderedSteps(project, OwnTasks(project, own), progress)
        self.failures: list[Exception] = []
        self._recall = recall
        self._project, self._progress, self._print_errors = project, progress, print_errors
        self._is_running = self._rom_has_failed = False
        # The digests of each running awaited task's `file_dep`, and the files saved meanwhile.
        self._as_started: dict[str, dict[Path, str]] = {}
        self._saved_meanwhile: list[Path] = []

    def tasks(self, *, running: bool) -> list[Task]:
        """`running`: doit is about to run tasks, and not to list or clean them."""
        self._is_running, ordered = running, self.ordered
        if not (running and ordered.needed_first):
            return list(self._tasks())
        self._order_own_tasks(trust_plan=False)
        # doit runs the tasks that are needed first, then replaces these stand-ins.
        loader = DelayedLoader(
            self._plan_again, target_regex=re.escape(self._project.build_dir.name)
        )
        named = [name for waits in ordered.own.waits.values() for name in waits if "*" not in name]
        steps = [name for name in named if name.partition(":")[0] in self._project.groups]
        names = dict.fromkeys([BUILD, *self._project.groups, *steps])
        return [Task(name, None, task_dep=ordered.needed_first, loader=loader) for name in names]

    def _plan_again(self) -> Iterator[Task]:
        self.ordered.own.find_targets()
        self.ordered = OrderedSteps(self._project, self.ordered.own, self._progress)
        self.ordered.remember_awaited()
        yield from self._tasks()

    def _order_own_tasks(self, *, trust_plan: bool) -> None:
        own = self.ordered.own
        for name, task in own.tasks.items():
            makers = self.ordered.order.makers_of(own.reads[name]) if trust_plan else []
            # Without a plan the ROM has no known maker, but must not be taken as it is.
            if not trust_plan and self._project.needs_rom((), own.reads[name]):
                makers.append(self._project.final)
            task.task_dep += [each for each in makers if each not in (name, *task.task_dep)]

    def _tasks(self) -> Iterator[Task]:
        self._order_own_tasks(trust_plan=self.ordered.error is None)
        graph, waits = self.ordered.graph, self.ordered.order.waits
        name_of = self.ordered.builder.digests.name
        for group, doc in graph.groups.items():
            if group not in self.ordered.steps:
                yield Task(group, None, task_dep=waits[group], has_subtask=True, doc=doc)
        if graph.left_out and len(graph.steps) > 1:
            waits[self._project.final].append(_PREPARE)
            yield BuildTask(_PREPARE, self._prepare)
        for step in graph.steps:
            yield BuildTask(
                step.task,
                partial(self._guarded, partial(self._update, step)),
                # Only for show: doit's way of comparing them would miss a file saved meanwhile.
                file_dep=[] if self._is_running else [*map(name_of, step.inputs)],
                targets=[*map(name_of, step.outputs)],
                task_dep=waits[step.task],
                subtask_of=step.group if step.name else None,
                doc=None if step.name else graph.groups[step.group],
            )
        # doit wakes waiting tasks in any order. If all else is done before it meets the compiles,
        # as `setup`, they never wait, and start in the graph's order.
        first = dict.fromkeys(each for step in graph.steps if step.name for each in step.after)
        yield BuildTask(
            BUILD,
            partial(self._guarded, self._finish),
            task_dep=[*first, *sorted(self.ordered.awaited_by([BUILD]))],
            setup=[self._project.final],
            clean=[CleanAction(self._project.build_dir)],
            doc=_BUILD_DOC,
        )

    # The tasks' actions.

    def _prepare(self, _: BuildTask) -> None:
        for step in self.ordered.graph.steps:
            # Whatever is wrong, the step itself will meet it and say so.
            with suppress(CartsmithError, OSError):
                if step.prepare:
                    step.prepare()

    def _update(self, step: Step, task: BuildTask) -> None:
        order, builder = self.ordered.order, self.ordered.builder
        for file in filter(self.ordered.own.before_rom.__contains__, step.inputs):
            if order.makers[file] not in self.ordered.steps and not file.exists():
                raise CartsmithError(f"the task {order.makers[file]} did not write it", file=file)
        # doit runs a step that is current only for `doit --always-execute`.
        for name in builder.update(step, force=task.was_current):
            maker = order.maker_at(builder.digests.path(name))
            if maker and order.could_run_late(maker, step):
                raise step.error(
                    f"{step.task} read {name} without waiting for the task {maker}, which makes it",
                    hint="build again: that is known now",
                )
        # The task `build` sees to the ROM's steps, after them all.
        if not step.feeds_rom and (warnings := builder.settled(step).warnings):
            repeat_warnings(warnings, self._progress, strict=self._project.is_strict)

    def _finish(self, _: BuildTask) -> None:
        ordered = self.ordered
        closing = finish(
            ordered, self._progress, self._saved_meanwhile, has_failed=self._rom_has_failed
        )
        if closing and self._recall:
            final = self._project.final
            before = ordered.order.before(final) | {final}
            steps = [step for step in ordered.graph.steps if step.task in before]
            # An edit could include a file that a task makes, which only a plan would wait for.
            can_remake = not ordered.own.before_rom
            last = sum_up(ordered.graph, steps, ordered.builder, closing, can_remake=can_remake)
            self._recall.save(last, ordered.builder.digests)

    def _guarded(self, work: Callable[[BuildTask], None], task: BuildTask) -> BaseFail | None:
        """Prints the user's errors as `file:line: cause`, where doit would print a traceback."""
        try:
            work(task)
        except (CartsmithError, OSError) as error:
            self._progress.report(self.ordered.graph.warnings)  # One of them may be the cause.
            self.failures.append(failure := for_the_user(error, self._project))
            if self._print_errors:
                self._progress.report(failure.problems)
            return TaskFailed(str(failure), report=False)
        except Exception as error:
            self.failures.append(error)
            return TaskError(f"cartsmith failed in {task.name}", error)
        return None

    # What doit's database asks.

    def owns(self, name: str) -> bool:
        return self.ordered.owns(name)

    def waits_for(self, name: str) -> bool:
        return name in self.ordered.awaited

    def status(self, task: Task, status: DependencyStatus) -> None:
        task.dep_changed, builder = [], self.ordered.builder
        if (step := self.ordered.steps.get(task.name)) is None:
            status.set_reason("has_no_dependencies", True)
            return
        try:
            if status.get_log:
                self._explain(step, task, status)
            elif builder.is_current(step) and (
                step.feeds_rom or not builder.settled(step).warnings
            ):
                task.was_current = True
            else:
                status.status = "run"
        except (CartsmithError, OSError) as error:
            # A step that cannot even be checked is run, which reports why.
            status.add_reason("changed_file_dep", f"({error})")

    def _explain(self, step: Step, task: Task, status: DependencyStatus) -> None:
        builder = self.ordered.builder
        record = builder.record(step)
        found = [name for name, digest in record.inputs.items() if digest]
        task.file_dep = list(dict.fromkeys([*map(builder.digests.name, step.inputs), *found]))
        for change, what in dict.fromkeys(builder.differences(step, record)):
            status.add_reason(str(change), what)

    def skip(self, task: Task) -> None:
        cause = f"the task {task.name} is ignored, so its targets are used as they are"
        self._progress.report([Problem.warning(cause, hint=f"`doit forget {task.name}` ends that")])

    def starts(self, task: Task) -> bool:
        """Whether doit is about to run this awaited task, which it has found out of date."""
        if self._is_running:
            files = map(self.ordered.own.path, task.file_dep)
            self._as_started[task.name] = {file: digest_file(file) for file in files}
        return self._is_running

    def was_disturbed(self, task: Task) -> bool:
        """doit looks at `file_dep` only afterwards, and would take a later save as done."""
        before = self._as_started.pop(task.name, {})
        saved = [file for file, digest in before.items() if digest_file(file) != digest]
        self._saved_meanwhile += saved
        return bool(saved)

    def succeeded(self, task: Task) -> None:
        if step := self.ordered.steps.get(task.name):
            # Under `doit -P process`, another process has written them.
            self.ordered.builder.digests.forget(step.outputs)
        elif self.waits_for(task.name):
            self.ordered.builder.look_again()

    def failed(self, task: Task) -> None:
        ordered, final = self.ordered, self._project.final
        needed = {BUILD, final, *ordered.order.before(final), *ordered.awaited_by([BUILD])}
        if task.name in needed or ((step := ordered.steps.get(task.name)) and step.feeds_rom):
            self._rom_has_failed = True
            with suppress(OSError):
                ordered.builder.withdraw_roms()

    def forget(self, name: str | None) -> None:
        """None stands for every step."""
        for step in self.ordered.graph.steps:
            if name in (None, step.task) or (name == BUILD and step.feeds_rom):
                try:
                    self.ordered.builder.forget(step)
                except (CartsmithError, OSError) as error:
                    raise SystemExit(str(for_the_user(error, self._project))) from error
