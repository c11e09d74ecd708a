"""doit's database, taught about steps, whose state is in their records instead."""

import json
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from doit.dependency import Dependency, DependencyStatus, JsonDB
from doit.exceptions import InvalidCommand
from doit.task import Task

from cartsmith.base.errors import CartsmithError, report
from cartsmith.base.files.atomic import write_if_changed

DATABASE_FILE = "build/.doit.json"


class Steps(Protocol):
    """The part of `BuildRun` that the database calls."""

    def owns(self, name: str) -> bool: ...
    def waits_for(self, name: str) -> bool: ...
    def status(self, task: Task, status: DependencyStatus) -> None: ...
    def skip(self, task: Task) -> None: ...
    def starts(self, task: Task) -> bool: ...
    def was_disturbed(self, task: Task) -> bool: ...
    def succeeded(self, task: Task) -> None: ...
    def failed(self, task: Task) -> None: ...
    def forget(self, name: str | None) -> None: ...


class Database(Dependency):  # type: ignore[misc]
    """Answers for the tasks that `steps` owns, and leaves the game's own tasks to doit."""

    steps: Steps | None = None

    def __init__(self, db_class: type, backend_name: str, **options: Any) -> None:
        is_ours = backend_name == DATABASE_FILE
        try:
            if is_ours and db_class is JsonDB:
                db_class = _JsonFile
            elif is_ours:  # `--backend` chose another format.
                backend_name = str(Path(DATABASE_FILE).with_suffix(f".{db_class.__name__.lower()}"))
                Path(backend_name).parent.mkdir(exist_ok=True)
            super().__init__(db_class, backend_name, **options)
        except Exception as error:  # Each backend has its own, and doit would print a traceback.
            raise InvalidCommand(f"{backend_name}: cannot open the database: {error}") from error
        self.remove, self.remove_all = self._forget, self._forget_all

    def get_status(self, task: Task, tasks_dict: Any, get_log: bool = False) -> DependencyStatus:
        steps, status = self.steps, DependencyStatus(get_log)
        if steps and steps.owns(task.name):
            steps.status(task, status)
        elif not (steps and steps.waits_for(task.name)):
            status = super().get_status(task, tasks_dict, get_log)
        elif super().status_is_ignore(task):
            steps.skip(task)
        else:
            status = super().get_status(task, tasks_dict, get_log)
            if status.status == "run" and steps.starts(task):
                # Otherwise a target that a kill left half written would count as done.
                self.backend.remove(task.name)
                self._save_now()
        return status

    def status_is_ignore(self, task: Task) -> bool:
        """doit skips all that waits for an ignored task, which would leave a stale ROM."""
        if self.steps and (self.steps.owns(task.name) or self.steps.waits_for(task.name)):
            return False
        return bool(super().status_is_ignore(task))

    def ignore(self, task: Task) -> None:
        if self.steps and self.steps.owns(task.name):
            raise InvalidCommand(
                f"'{task.name}' cannot be ignored, since the ROM would not match its sources.\n"
                "  hint: to leave a source out, list it under `exclude` in cart.yaml"
            )
        super().ignore(task)

    def save_success(self, task: Task, result_hash: str | None = None) -> None:
        if not (self.steps and (self.steps.owns(task.name) or self.steps.was_disturbed(task))):
            super().save_success(task, result_hash)
            self._save_now()  # For the build that a later task, such as `test`, starts.
        if self.steps:
            self.steps.succeeded(task)

    def remove_success(self, task: Task) -> None:
        self.backend.remove(task.name)
        if self.steps:
            self.steps.failed(task)

    def _save_now(self) -> None:
        if isinstance(self.backend, _JsonFile):  # The others can do so only by closing.
            self.backend.dump()

    def _forget(self, name: str) -> None:
        self.backend.remove(name)
        if self.steps:
            self.steps.forget(name)

    def _forget_all(self) -> None:
        self.backend.remove_all()
        if self.steps:
            self.steps.forget(None)


def _read_states(path: Path) -> dict[str, Any]:
    """Each task's state in a JSON database. A damaged one is as good as none."""
    with suppress(OSError, ValueError, RecursionError):
        states = json.loads(path.read_bytes())
        if isinstance(states, dict) and all(isinstance(each, dict) for each in states.values()):
            return states
    return {}


class _JsonFile(JsonDB):  # type: ignore[misc]
    """doit's own JSON backend rewrites its file in place, stops at a damaged one, and overwrites
    what another run has saved meanwhile.
    """

    def __init__(self, name: str, **_: object) -> None:
        self.name, self._path = name, Path(name).absolute()
        self._changed: dict[str, None] = {}

    @cached_property
    def _db(self) -> dict[str, Any]:
        return _read_states(self._path)

    def set(self, task_id: str, dependency: str, value: object) -> None:
        super().set(task_id, dependency, value)
        self._changed[task_id] = None

    def remove(self, task_id: str) -> None:
        super().remove(task_id)
        self._changed[task_id] = None

    def remove_all(self) -> None:
        for task_id in list(self._db):
            self.remove(task_id)

    def dump(self) -> None:
        if not self._changed:
            return
        before = _read_states(self._path)
        states = {name: state for name, state in before.items() if name not in self._changed}
        states |= {
            name: self._db[name] for name in self._changed if _has_state(self._db.get(name, {}))
        }
        self._changed.clear()
        try:
            if states != before:
                write_if_changed(self._path, json.dumps(states))
        except CartsmithError as error:
            report(error)


def _has_state(state: dict[str, Any]) -> bool:
    return any(value for key, value in state.items() if key != "checker:")
