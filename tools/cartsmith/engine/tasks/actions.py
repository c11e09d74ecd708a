"""The doit task and actions that stand for cartsmith's own work."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from doit.action import BaseAction, PythonAction
from doit.exceptions import BaseFail
from doit.task import Task

from cartsmith.base.errors import CartsmithError, display_path
from cartsmith.engine.state.clean import clean

BUILD = "build"


class BuildTask(Task):  # type: ignore[misc]
    """A task that prints its own progress and errors."""

    was_current = False

    def __init__(
        self, name: str, work: "Callable[[BuildTask], BaseFail | None]", **options: Any
    ) -> None:
        super().__init__(name, [_Work(work)], **options)


class _Work(BaseAction):  # type: ignore[misc]
    """doit's own action swaps sys.stdout while it runs, which is not safe among threads."""

    out = err = result = None

    def __init__(self, work: Callable[[BuildTask], BaseFail | None]) -> None:
        self._work = work
        self.values: dict[str, object] = {}

    def execute(self, *_streams: object) -> BaseFail | None:
        return self._work(self.task)


class CleanAction(PythonAction):  # type: ignore[misc]
    def __init__(self, build_dir: Path) -> None:
        super().__init__(self._clean)
        self._build_dir, self._stderr = build_dir, sys.stderr

    def __str__(self) -> str:
        return f"remove what was built from {display_path(self._build_dir)}/"

    def _clean(self) -> None:
        try:
            for warning in clean(self._build_dir):
                print(warning, file=self._stderr)
        except CartsmithError as error:
            # After a failed action, doit would still end with status 0.
            sys.exit(str(error))


def with_stand_ins(ours: Sequence[Task], own: Sequence[Task]) -> list[Task]:
    """doit refuses to start if any task waits for one that is not there, though neither runs."""
    tasks = {task.name: task for task in (*own, *ours)}
    absent = {
        name for task in tasks.values() for name in (*task.task_dep, *task.setup_tasks)
    } - tasks.keys()
    return [*tasks.values(), *(Task(name, [(_no_such_task, [name])]) for name in absent)]


def _no_such_task(name: str) -> None:
    raise LookupError(f"there is no task '{name}'")
