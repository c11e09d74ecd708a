"""The tasks that a game's author wrote in dodo.py: what each reads, makes and waits for."""

import fnmatch
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from inspect import isgenerator
from pathlib import Path

from doit.loader import flat_generator
from doit.task import DelayedLoader, Task

from cartsmith.engine.project import Project


class OwnTasks:
    """doit matches files by their spelling, and this by their place."""

    def __init__(self, project: Project, tasks: Sequence[Task]) -> None:
        self._project, self._root = project, project.root
        self.tasks = {task.name: task for task in tasks}
        self.reads = {task.name: [*map(self.path, task.file_dep)] for task in tasks}
        # Those of `@create_after`, which stand for tasks that doit has yet to create.
        self.delayed: dict[str, DelayedLoader] = {
            task.name: task.loader for task in tasks if task.loader
        }
        self.find_targets()

    def find_targets(self) -> None:
        tasks = self.tasks.values()
        self.makers = {self.path(name): task.name for task in tasks for name in task.targets}
        self.waits = {task.name: self._waits(task) for task in tasks}
        after_rom = self.downstream_of(
            name
            for name, waits in self.waits.items()
            if self._project.needs_rom(
                (each for each in waits if each not in self.tasks),
                (file for file in self.reads[name] if file not in self.makers),
            )
        )
        for name in self.delayed.keys() - after_rom:
            self.makers |= dict.fromkeys(self._foreseen_targets(name), name)
        # No step may wait for the others.
        self.before_rom = {
            file: name for file, name in self.makers.items() if name not in after_rom
        }

    def _foreseen_targets(self, name: str) -> list[Path]:
        """Calls the creator early, as `doit list` does. It may fail, or know only some so far."""
        loader, targets = self.delayed[name], list[Path]()
        with suppress(Exception):
            made = loader.creator(**(loader.kwargs or {}))
            for task, _ in flat_generator(made) if isgenerator(made) else [(made, "")]:
                fields = vars(task) if isinstance(task, Task) else task
                files = [*map(self.path, fields.get("file_dep", ()))]
                if self._project.needs_rom(fields.get("task_dep", ()), files):
                    return []
                if not loader.creates or fields.get("basename", name) == name:
                    targets += map(self.path, fields.get("targets", ()))
        return targets

    def path(self, name: str) -> Path:
        path = Path(os.path.normpath(self._root / name))
        # The root's own name has no symbolic link in it, but the task's spelling may.
        return path if path.is_relative_to(self._root) else path.parent.resolve() / path.name

    def downstream_of(self, names: Iterable[str]) -> set[str]:
        """Those tasks, and all that wait for one of them."""
        found = set(names)
        while more := {
            name
            for name, waits in self.waits.items()
            if name not in found and found.intersection(waits)
        }:
            found |= more
        return found

    def _waits(self, task: Task) -> list[str]:
        names = [*task.task_dep, *task.setup_tasks, *task.calc_dep]
        names += [name for pattern in task.wild_dep for name in fnmatch.filter(self.tasks, pattern)]
        names += [self.makers[file] for file in self.reads[task.name] if file in self.makers]
        return [*names, *task.wild_dep]
