"""cartsmith as doit tasks. A game's dodo.py needs one line:

from cartsmith.tasks import DOIT_CONFIG, task_cartsmith
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any

from doit import get_var
from doit.action import PythonAction
from doit.exceptions import BaseFail, TaskFailed, UnmetDependency
from doit.reporter import ExecutedOnlyReporter
from doit.task import Task

from cartsmith.base.atomic import write_if_changed
from cartsmith.base.cores import core_count
from cartsmith.base.errors import CartsmithError, report
from cartsmith.project.clean import clean
from cartsmith.project.progress import Progress
from cartsmith.project.session import Session
from cartsmith.project.sources import BUILD_FOLDER
from cartsmith.project.step import PROFILES, RUNS_AFTER, Group

__all__ = ["DOIT_CONFIG", "python_task", "task_cartsmith"]

_DATABASE = Path(BUILD_FOLDER, ".doit.json")
_DOCS = {
    Group.TIDY: None,
    Group.ASSET: "convert the pictures",
    Group.TEMPLATE: "render the templates",
    Group.COMPILE: "compile the C and assembly sources",
    Group.COMPILE_COMMANDS: "write build/compile_commands.json, for clangd",
    Group.HOST: "build the portable C as a shared library, for tests",
    Group.LINK: "link the ROMs, then write and check their headers",
    Group.REPORT: "write build/report.html: memory maps, assets and screenshots",
}
# doit captures output by swapping sys.stdout, which is not safe among threads.
_UNCAPTURED: dict[str, Any] = {"io": {"capture": False}, "verbosity": 0}
_OURS = _UNCAPTURED | {"meta": {"announces_itself": True}}


def task_cartsmith() -> Iterator[Task]:
    """Every task that follows from the cart.yaml beside dodo.py."""
    sys.excepthook = _quiet_about_interrupts
    profile = get_var("profile", PROFILES[0]) or PROFILES[0]
    session = Session(Path.cwd().resolve(), profile)
    for group in Group:
        yield from _group_tasks(session, group)
    yield Task(
        "build",
        [_reporting(session.finish, session.progress)],
        # Tasks that had to wait are woken in any order. As `setup`, the compiles never wait, and
        # start in the plan's order.
        task_dep=[str(group) for group in RUNS_AFTER[Group.COMPILE]],
        setup=[str(Group.LINK)],
        clean=[_Clean()],
        doc="build the ROMs (the default); add profile=debug for the debug profile",
        **_OURS,
    )
    command = ("-m", "cartsmith")
    doc = "build, then open the ROM in an emulator"
    yield python_task("play", *command, "play", "--profile", profile, doc=doc)
    doc = "build again whenever a file is saved"
    yield python_task("watch", *command, "watch", "--profile", profile, "--doit", doc=doc)


def python_task(name: str, *arguments: str, doc: str, task_dep: Sequence[str] = ()) -> Task:
    """A task that runs Python with `arguments`, then with all that follows `name` as typed."""

    def run(selected: list[str] | None) -> TaskFailed | None:
        # doit keeps NAME=VALUE words for itself, so only sys.argv has them all.
        typed = sys.argv[sys.argv.index(name) + 1 :] if selected is not None else []
        extra = [word for word in typed if not word.startswith("profile=")]
        failed = subprocess.run([sys.executable, *arguments, *extra]).returncode
        return TaskFailed(f"{name} failed", report=False) if failed else None

    return _OptionlessTask(
        name, [run], task_dep=list(task_dep), pos_arg="selected", doc=doc, **_UNCAPTURED
    )


def _group_tasks(session: Session, group: Group) -> Iterator[Task]:
    steps = [(name, outputs) for each, name, outputs in session.steps if each == group]
    tasks = [_step_task(session, group, name, outputs) for name, outputs in steps]
    if not steps or steps[0][0]:
        names = [task.name for task in tasks]
        yield Task(str(group), None, task_dep=names, has_subtask=True, doc=_DOCS[group])
    yield from tasks


def _step_task(session: Session, group: Group, name: str, outputs: list[str]) -> Task:
    """`file_dep` is not used: doit looks at those only after the action, and so misses a file
    that is saved meanwhile, and it cannot learn of headers from the compiler.
    """
    # '=' and '*' mean something to doit in a task's name.
    escaped = name.replace("=", "%3D").replace("*", "%2A")
    return Task(
        f"{group}:{escaped}" if name else str(group),
        [_reporting(lambda: session.update(group, name), session.progress)],
        targets=outputs,
        task_dep=[str(earlier) for earlier in RUNS_AFTER[group]],
        uptodate=[lambda: session.is_current(group, name)],
        subtask_of=str(group) if name else None,
        doc=None if name else _DOCS[group],
        **_OURS,
    )


def _reporting(action: Callable[[], None], progress: Progress) -> Callable[[], TaskFailed | None]:
    """Prints the user's errors as `file:line: cause`, where doit would print a traceback."""

    def run() -> TaskFailed | None:
        try:
            action()
        except CartsmithError as error:
            progress.report(error.problems)
            return TaskFailed(str(error), report=False)
        return None

    return run


def _quiet_about_interrupts(
    kind: type[BaseException], error: BaseException, traceback: TracebackType | None
) -> None:
    if not issubclass(kind, KeyboardInterrupt):
        sys.__excepthook__(kind, error, traceback)


class _OptionlessTask(Task):  # type: ignore[misc]
    """Leaves words such as `-k` alone, which doit would refuse as unknown options."""

    def init_options(self, args: list[str] | None = None) -> list[str] | None:
        super().init_options()
        return args


class _Clean(PythonAction):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(lambda: clean(Path(BUILD_FOLDER)))

    def __str__(self) -> str:
        return f"remove what was built from {BUILD_FOLDER}/"


class _Reporter(ExecutedOnlyReporter):  # type: ignore[misc]
    """Leaves out the tasks that announce themselves, and the knock-on failures."""

    def execute_task(self, task: Task) -> None:
        if "announces_itself" not in (task.meta or {}):
            super().execute_task(task)
            self.outstream.flush()

    def add_failure(self, task: Task, fail: BaseFail) -> None:
        if not isinstance(fail, UnmetDependency):
            super().add_failure(task, fail)


class _Database:
    """Keeps doit's database, which serves the game's own tasks.

    doit's JSON backend rewrites its file in place and stops at a damaged one. So it is given the
    null device, and this codec does the reading and the writing.
    """

    def decode(self, _: str) -> dict[str, Any]:
        with suppress(OSError, ValueError, RecursionError):
            tasks = json.loads(_DATABASE.read_bytes())
            if isinstance(tasks, dict) and all(isinstance(each, dict) for each in tasks.values()):
                return tasks
        return {}

    def encode(self, tasks: dict[str, Any]) -> str:
        worth_keeping = {name: state for name, state in tasks.items() if _has_state(state)}
        try:
            if worth_keeping or _DATABASE.exists():
                write_if_changed(_DATABASE, json.dumps(worth_keeping))
        except CartsmithError as error:
            report(error)
        return ""


def _has_state(state: dict[str, Any]) -> bool:
    return any(value for key, value in state.items() if key != "checker:")


DOIT_CONFIG: dict[str, Any] = {
    "default_tasks": ["build"],
    "num_process": core_count(),
    "par_type": "thread",
    "reporter": _Reporter,
    "verbosity": 2,
    "backend": "json",
    "dep_file": os.devnull,
    "codec_cls": _Database,
}
