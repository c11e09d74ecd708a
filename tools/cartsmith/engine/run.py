"""A project's steps as doit tasks, in one graph with the tasks of its dodo.py."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NoReturn

from doit.dependency import DependencyStatus
from doit.exceptions import BaseFail, TaskError, TaskFailed
from doit.task import DelayedLoader, Task

from cartsmith.base.errors import CartsmithError, Problem, display_path
from cartsmith.engine.actions import BUILD, BuildTask, CleanAction
from cartsmith.engine.builder import Builder
from cartsmith.engine.digests import Digests
from cartsmith.engine.feeders import Feeders, remember_feeders
from cartsmith.engine.order import Order, OwnTasks
from cartsmith.engine.progress import Progress
from cartsmith.engine.step import Graph, Project, Step, TaskTargets

_BUILD_DOC = "build the ROMs (the default); takes profile=debug and variant=NAME"


class BuildRun:
    """The state that one doit run shares between its tasks.

    A project that cannot be planned gets steps that fail with the reason, so that `doit list`,
    `doit clean` and `doit watch` outlive a broken cart.yaml.
    """

    def __init__(
        self,
        project: Project,
        own: Sequence[Task],
        progress: Progress,
        *,
        print_errors: bool = True,
    ) -> None:
        self.project = project
        self.failures: list[Exception] = []
        self.planning_error: CartsmithError | None = None
        # Told the digests and the closing lines of a build that only its own steps had a part in.
        self.when_built: Callable[[Digests, str], None] | None = None
        self._own = OwnTasks(project, own)
        self._progress = progress
        self._print_errors = print_errors
        self._needed_first = self._plan()

    def tasks(self, *, running: bool) -> list[Task]:
        """`running`: doit is about to run tasks, and not to list or clean them."""
        if not (running and self._needed_first):
            return list(self._tasks(running))
        # Which steps there are depends on what these tasks make. doit replaces the stand-ins.
        loader = DelayedLoader(self._plan_again)
        for name, files in self._own.reads.items():
            if name in self._own.after_rom and self.project.needs_rom((), files):
                self._own.tasks[name].task_dep.append(self.project.final)
        names = [BUILD, *self.project.groups]
        return [Task(name, None, task_dep=self._needed_first, loader=loader) for name in names]

    def own_tasks_before(self, names: Iterable[str]) -> set[str]:
        before = {each for name in names for each in self._order.before(name)}
        before.update(*map(self._order.before, self._needed_first), self._needed_first)
        return before & self._own.tasks.keys()

    def remember_feeders(self) -> None:
        if not self.planning_error:
            reads = [file for name in self._feeders for file in self._own.reads[name]]
            targets = [file for file, name in self._own.makers.items() if name in self._feeders]
            remember_feeders(self.project.build_dir, Feeders([*self._feeders], reads, targets))

    # What the database asks.

    def owns(self, name: str) -> bool:
        return name in self._steps or name in self.graph.groups or name == BUILD

    def waits_for(self, name: str) -> bool:
        return name in self._feeders

    def status(self, task: Task, status: DependencyStatus) -> None:
        task.dep_changed = []
        if (step := self._steps.get(task.name)) is None:
            status.set_reason("has_no_dependencies", True)
            return
        try:
            if status.get_log:
                self._explain(step, task, status)
            elif self._builder.is_current(step):
                task.was_current = True
            else:
                status.status = "run"
        except (CartsmithError, OSError) as error:
            # A step that cannot even be checked is run, which reports why.
            status.add_reason("changed_file_dep", f"({error})")

    def skip(self, task: Task) -> None:
        cause = f"warning: the task {task.name} is ignored, so its targets are used as they are"
        self._progress.report([Problem(cause, hint=f"`doit forget {task.name}` ends that")])

    def succeeded(self, task: Task) -> None:
        if task.name in self._steps:
            self._builder.digests.forget(self._steps[task.name].outputs)
        elif task.name in self._feeders:
            self._builder.look_again()

    def failed(self, task: Task) -> None:
        step = self._steps.get(task.name)
        if step.feeds_rom if step else task.name in self.own_tasks_before([self.project.final]):
            with suppress(OSError):
                self._builder.withdraw_roms()

    def forget(self, name: str | None) -> None:
        """None stands for every step."""
        for step in self.graph.steps:
            if name in (None, step.task) or (name == BUILD and step.feeds_rom):
                try:
                    self._builder.forget(step)
                except (CartsmithError, OSError) as error:
                    raise SystemExit(str(self._for_the_user(error))) from error

    # Planning.

    def _plan(self) -> list[str]:
        """Returns the tasks that must run before the plan can be trusted."""
        own = self._own
        targets = TaskTargets(
            frozenset(file for file, name in own.makers.items() if name not in own.after_rom)
        )
        try:
            self._adopt(self.project.graph(targets))
            self.planning_error = None
        except (CartsmithError, OSError) as error:
            self.planning_error = self._for_the_user(error)
            self._adopt(_failing_graph(self.project, self.planning_error))
        after_steps = own.downstream_of(
            name
            for name, waits in self._order.waits.items()
            if name in own.tasks and any(map(self.owns, waits))
        )
        self._needed_first = sorted({own.makers[path] for path in targets.needed} - after_steps)
        self._feeders = self.own_tasks_before(self.graph.groups)
        return self._needed_first

    def _adopt(self, graph: Graph) -> None:
        self.graph = graph
        self._steps = {step.task: step for step in graph.steps}
        self._builder = Builder(self.project, graph.steps, self._progress)
        self._order = Order(graph, self._own, self._last_read)

    def _plan_again(self) -> Iterator[Task]:
        self._plan()
        self.remember_feeders()
        yield from self._tasks(running=True)

    def _last_read(self, step: Step) -> Callable[[Path], bool]:
        digests, record = self._builder.digests, cache(partial(self._builder.record, step))

        def was_read(file: Path) -> bool:
            inputs = record().inputs
            is_listed = (
                file.parent != self.project.root and digests.listing_name(file.parent) in inputs
            )
            return digests.name(file) in inputs or is_listed

        return was_read

    def _tasks(self, running: bool) -> Iterator[Task]:
        waits, name_of = self._order.waits, self._builder.digests.name
        for name, task in self._own.tasks.items():
            makers = self._order.makers_of(self._own.reads[name])
            # With no plan, the ROM has no known maker, but must not be taken as it is.
            if self.planning_error and self.project.needs_rom((), self._own.reads[name]):
                makers.append(self.project.final)
            task.task_dep += [each for each in makers if each not in (name, *task.task_dep)]

        for group, doc in self.graph.groups.items():
            if group not in self._steps:
                yield Task(group, None, task_dep=waits[group], has_subtask=True, doc=doc)
        for step in self.graph.steps:
            yield BuildTask(
                step.task,
                partial(self._guarded, partial(self._update, step)),
                # Only for show: doit's way of comparing them would miss a file saved meanwhile.
                file_dep=[] if running else [*map(name_of, step.inputs)],
                targets=[*map(name_of, step.outputs)],
                task_dep=waits[step.task],
                subtask_of=step.group if step.name else None,
                doc=None if step.name else self.graph.groups[step.group],
            )
        final = self.project.final
        # doit wakes waiting tasks in any order. If all else is done before it meets the compiles,
        # as `setup`, they never wait, and start in the graph's order.
        first = {
            each: None
            for step in self.graph.steps
            if step.feeds_rom and step.name
            for each in step.after
        }
        yield BuildTask(
            BUILD,
            partial(self._guarded, self._finish),
            task_dep=[*first, *sorted(self.own_tasks_before([final]))],
            setup=[final],
            clean=[CleanAction(self.project.build_dir)],
            doc=_BUILD_DOC,
        )

    # Running.

    def _explain(self, step: Step, task: Task, status: DependencyStatus) -> None:
        record = self._builder.record(step)
        found = [name for name, digest in record.inputs.items() if digest]
        task.file_dep = list(dict.fromkeys([*map(self._builder.digests.name, step.inputs), *found]))
        for change, what in dict.fromkeys(self._builder.differences(step, record)):
            status.add_reason(str(change), what)

    def _update(self, step: Step, task: BuildTask) -> None:
        # doit runs a step that is current only for `doit --always-execute`.
        for name in self._builder.update(step, force=task.was_current):
            maker = self._order.makers.get(self.project.root / name)
            if maker and self._order.could_run_late(maker, step):
                raise step.error(
                    f"{step.task} read {name} without waiting for the task {maker}, which makes it",
                    hint="build again: that is known now",
                )

    def _finish(self, _: BuildTask) -> None:
        """Says "built", but only over a ROM that matches its sources."""
        final, builder = self._steps[self.project.final], self._builder
        warnings = [*self.graph.warnings, *self._made_too_late()]
        self._progress.report(warnings)
        summary = builder.record(final).summary
        if self.failures or not (summary and all(map(os.path.exists, final.outputs))):
            raise CartsmithError("the ROM was not built")
        if changed := [self.project.root / what for _, what in builder.changed_meanwhile()]:
            outputs = {output for step in self.graph.steps for output in step.outputs}
            if disturbed := [file for file in changed if file in outputs]:
                builder.withdraw_roms()
                raise CartsmithError(
                    "another build changed it meanwhile", file=disturbed[0], hint="build again"
                )
            cause = "warning: it changed during the build, so the ROM may not have that change"
            self._progress.report([Problem(cause, changed[0], hint="build again")])
            return
        lines = f"{', '.join(map(display_path, self.graph.roms))}: built with {summary}"
        self._progress.say(lines)
        if self.when_built and not (warnings or self.own_tasks_before([final.task])):
            for name in self._order.before(final.task) & self._steps.keys():
                for output in self._steps[name].outputs:
                    builder.digests.of(builder.digests.name(output))
            self.when_built(builder.digests, lines)

    def _made_too_late(self) -> Iterator[Problem]:
        own = self._own
        late = {file: name for file, name in own.makers.items() if name in own.after_rom}
        for step in self.graph.steps if late else ():
            for file in step.inputs:
                if step.feeds_rom and file in late and file not in self._order.makers:
                    cause = f"warning: the ROM needs it, but {late[file]} makes it only afterwards"
                    yield Problem(cause, file, hint="that task must not depend on the build")

    def _guarded(self, work: Callable[[BuildTask], None], task: BuildTask) -> BaseFail | None:
        """Prints the user's errors as `file:line: cause`, where doit would print a traceback."""
        try:
            work(task)
        except (CartsmithError, OSError) as error:
            self.failures.append(failure := self._for_the_user(error))
            if self._print_errors:
                self._progress.report(failure.problems)
            return TaskFailed(str(failure), report=False)
        except Exception as error:
            self.failures.append(error)
            return TaskError(f"cartsmith failed in {task.name}", error)
        return None

    def _for_the_user(self, error: CartsmithError | OSError) -> CartsmithError:
        """A full disk or a read-only folder is the user's to mend, too."""
        if isinstance(error, CartsmithError):
            return error
        return CartsmithError(
            error.strerror or str(error), file=error.filename or self.project.build_dir
        )


def _failing_graph(project: Project, error: CartsmithError) -> Graph:
    def fail() -> NoReturn:
        raise error

    return Graph([Step(group, "", (), (), fail, fail) for group in project.groups], project.groups)
