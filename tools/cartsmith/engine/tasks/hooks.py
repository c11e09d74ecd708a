"""The changes that cartsmith makes to doit, when a dodo.py imports `cartsmith.tasks`.

doit shows no task creator the other tasks, and lets none answer `info`, `forget` or `ignore`.
Its `-P process` can run cartsmith's steps only where Python forks.

doit's plugins cannot do these jobs. A loader is chosen before dodo.py is read, so every game would
need a doit.cfg. A backend only stores values, and a command would change every project's doit.
pyproject.toml holds doit to the versions that these changes were tested with.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any, NamedTuple

from doit import cmd_base, cmd_run, loader
from doit.runner import MRunner
from doit.task import Task

from cartsmith.engine.tasks.database import Database
from cartsmith.engine.tasks.threads import ThreadRunner


class Loading(NamedTuple):
    """`goals` are the tasks that doit will run if they are out of date. It is None if doit will
    list or clean them instead, and empty if it is not known.
    """

    own: Sequence[Task]
    goals: Sequence[str] | None


_load_tasks = loader.load_tasks
_LATE = "create_after_the_others"


def install(creator: Callable[..., object], late: Callable[[Loading], list[Task]]) -> None:
    """Wherever a dodo.py has `creator`, `late` is called instead, and returns all the tasks."""
    setattr(creator, _LATE, late)
    loader.load_tasks = _load_with_late_creators
    cmd_base.Dependency = Database
    cmd_run.MRunner, cmd_run.MThreadRunner = _ProcessesOrThreads, ThreadRunner


class _ProcessesOrThreads(MRunner):  # type: ignore[misc]
    """Windows and macOS start a worker afresh, and a step cannot be sent to it."""

    def __new__(cls, *arguments: object) -> Any:
        import multiprocessing

        can_fork = multiprocessing.get_start_method() == "fork"
        return (MRunner if can_fork else ThreadRunner)(*arguments)


def load_own_tasks(namespace: Mapping[str, object], *arguments: Any, **options: Any) -> list[Task]:
    """As doit's `load_tasks`, for all but cartsmith's."""
    others = {name: value for name, value in namespace.items() if not _late_for(value)}
    return list(_load_tasks(others, *arguments, **options))


def _load_with_late_creators(
    namespace: Mapping[str, object],
    command_names: Sequence[str] = (),
    allow_delayed: bool = False,
    *arguments: Any,
    **options: Any,
) -> list[Task]:
    own = load_own_tasks(namespace, command_names, allow_delayed, *arguments, **options)
    for name, value in namespace.items():
        if name.startswith(loader.TASK_STRING) and (late := _late_for(value)):
            return list(late(Loading(own, _goals(namespace, options) if allow_delayed else None)))
    return own


def config_of(namespace: Mapping[str, object], files: Mapping[str, Any]) -> dict[str, Any]:
    """DOIT_CONFIG, over the settings that doit read from pyproject.toml and doit.cfg."""
    return {**files.get("GLOBAL", {}), **files.get("run", {}), **loader.load_doit_config(namespace)}


def _goals(namespace: Mapping[str, object], options: Mapping[str, Any]) -> Sequence[str]:
    config = config_of(namespace, options.get("config") or {})
    if config.get("always") or any(word.startswith("-") for word in sys.argv[1:]):
        return ()
    return list(options.get("args") or config.get("default_tasks") or ())


def _late_for(value: object) -> Any:
    return getattr(value, _LATE, None) if isinstance(value, FunctionType) else None
