"""cartsmith as doit tasks. A game's dodo.py needs one line:

from cartsmith.tasks import DOIT_CONFIG, task_cartsmith
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, NoReturn

from doit import doit_cmd
from doit.exceptions import InvalidDodoFile, TaskFailed
from doit.globals import Globals
from doit.task import Task

from cartsmith import report
from cartsmith.base.cores import core_count
from cartsmith.base.interpreter import tune_for_builds
from cartsmith.engine.running.progress import Progress
from cartsmith.engine.tasks import hooks
from cartsmith.engine.tasks.actions import BUILD, BuildTask, with_stand_ins
from cartsmith.engine.tasks.database import DATABASE_FILE
from cartsmith.engine.tasks.recall import Recall
from cartsmith.engine.tasks.reporter import Reporter
from cartsmith.project.request import BuildRequest
from cartsmith.project.variables import asks_for_strict, pass_on_variables

__all__ = ["DOIT_CONFIG", "commands_task", "python_task", "task_cartsmith"]

DOIT_CONFIG: dict[str, Any] = {
    "default_tasks": [BUILD],
    "num_process": core_count(),
    "par_type": "thread",
    "reporter": Reporter,
    "verbosity": 2,
    "backend": "json",
    "dep_file": DATABASE_FILE,
}

_OUR_VARIABLES = ("profile=", "variant=", "strict=")


def task_cartsmith() -> NoReturn:
    """Every task that follows from the cart.yaml beside dodo.py."""
    # doit takes the hook below in its place. A caller could not tell it dodo.py's other tasks.
    raise InvalidDodoFile(
        "dodo.py calls task_cartsmith(), so the build could not wait for its other tasks\n"
        "  hint: only import it, with `from cartsmith.tasks import DOIT_CONFIG, task_cartsmith`"
    )


def python_task(name: str, *arguments: str, doc: str, task_dep: Sequence[str] = ()) -> Task:
    """A task that runs Python with `arguments`, then with all that follows `name` as typed."""
    # doit keeps NAME=VALUE words for itself, so only sys.argv has them all.
    is_typed = name in sys.argv[1:]

    def run(selected: list[str] | None = None) -> TaskFailed | None:
        typed = sys.argv[sys.argv.index(name, 1) + 1 :] if selected is not None else []
        extra = [word for word in typed if not word.startswith(_OUR_VARIABLES)]
        environment = os.environ | pass_on_variables(Path.cwd().resolve(), _variables())
        failed = subprocess.run([sys.executable, *arguments, *extra], env=environment).returncode
        return TaskFailed(f"{name} failed", report=False) if failed else None

    return _OptionlessTask(
        name,
        [run],
        task_dep=list(task_dep),
        # In `default_tasks`, the names after it are more tasks.
        pos_arg="selected" if is_typed else None,
        doc=doc,
        # doit captures output by swapping sys.stdout, which is not safe among threads.
        io={"capture": False},
        verbosity=0,
    )


def commands_task(
    *commands: Sequence[str], targets: Sequence[str], folder: str = "."
) -> dict[str, Any]:
    """A task for commands that write into the project itself, which a rule cannot do.

    They run in `folder` at every build. Their programs are found as a rule's are.
    """

    def run() -> TaskFailed | None:
        from cartsmith.project.cart import toolchain_of
        from cartsmith.project.generate.programs import programs_for

        root = Path.cwd()
        programs = programs_for(commands, root / folder, toolchain_of(root))
        for target in targets:
            Path(target).parent.mkdir(parents=True, exist_ok=True)
        for word, *arguments in commands:
            if (program := programs.find(word)) is None:
                return TaskFailed(f"there is no program '{word}'")
            environment = os.environ | {"PATH": programs.search_path}
            if subprocess.run([program, *arguments], cwd=folder, env=environment).returncode:
                return TaskFailed(f"`{' '.join([word, *arguments])}` failed")
        return None

    return {"actions": [run], "targets": list(targets), "io": {"capture": False}}


def _all_tasks(loading: hooks.Loading) -> list[Task]:
    chosen, own = _variables(), loading.own
    request = BuildRequest(
        Path.cwd(),
        chosen.get("profile"),
        chosen.get("variant"),
        strict=asks_for_strict(chosen),
        more=report.providers,
    )
    recall = Recall(request, own, only_roms=loading.goals == [BUILD])
    if closing := recall.closing():
        return with_stand_ins([BuildTask(BUILD, lambda _: Progress().close(closing))], own)
    from cartsmith.engine.tasks.run import BuildRun

    sys.excepthook = _quiet_about_interrupts
    edited, running = recall.edited_project(), loading.goals is not None
    run = BuildRun(edited or request, [] if edited else own, Progress(), recall=recall)
    if Globals.dep_manager is not None:
        Globals.dep_manager.steps = run
    if edited:
        return with_stand_ins(run.tasks(running=True), own)
    if running:
        run.ordered.remember_awaited()
    command = ("-m", "cartsmith")
    commands = [
        python_task("web", *command, "web", doc="build, then write a page that plays the game"),
        python_task("play", *command, "play", doc="build, then open the ROM in an emulator"),
        python_task(
            "watch", *command, "watch", "--doit", doc="build again whenever a file is saved"
        ),
    ]
    # A game's own task keeps its name.
    taken = {task.name for task in own}
    return [*run.tasks(running=running), *(t for t in commands if t.name not in taken), *own]


def _variables() -> dict[str, str]:
    """The command line's NAME=VALUE words. doit's `get_var` gives only one at a time."""
    return dict(doit_cmd._CMDLINE_VARS or {})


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


tune_for_builds()
hooks.install(task_cartsmith, _all_tasks)
