"""Runs a project's tasks on doit's scheduler, for `cartsmith build`, pytest and Python callers."""

import os
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from doit.control import TaskControl
from doit.dependency import JsonDB
from doit.exceptions import InvalidCommand, InvalidDodoFile, InvalidTask
from doit.globals import Globals
from doit.task import Stream

from cartsmith.base.cores import core_count
from cartsmith.base.errors import CartsmithError, Severity
from cartsmith.base.files.lock import locked
from cartsmith.engine.project import Project
from cartsmith.engine.running.builder import withdraw_roms
from cartsmith.engine.running.progress import Progress
from cartsmith.engine.state.awaited_tasks import last_awaited
from cartsmith.engine.state.records import RECORDS_FOLDER
from cartsmith.engine.tasks.actions import BUILD, with_stand_ins
from cartsmith.engine.tasks.database import DATABASE_FILE, Database
from cartsmith.engine.tasks.dodo import Dodo, as_under_doit, load_dodo, may_feed_the_build
from cartsmith.engine.tasks.recall import Recall
from cartsmith.engine.tasks.reporter import DODO_FILE, CollectingReporter
from cartsmith.engine.tasks.run import BuildRun
from cartsmith.engine.tasks.threads import ThreadRunner

# Holds the process and the root whose dodo.py is at work. That code may itself start a build,
# which must neither run it again nor wait for it.
_AT_WORK = "CARTSMITH_DODO_AT_WORK"
# The current folder belongs to the whole process.
_one_dodo_at_a_time = threading.RLock()


def run_tasks(
    project: Project,
    goals: Sequence[str],
    progress: Progress,
    *,
    jobs: int | None = None,
    variables: Mapping[str, str] | None = None,
) -> None:
    """Runs the goals and all that they wait for, or raises CartsmithError with every problem.

    `variables` are what dodo.py gets from doit's `get_var`.
    """
    with ExitStack() as stack:
        is_nested, dodo = _is_nested(project), Dodo()
        if not is_nested and (project.root / DODO_FILE).is_file():
            stack.enter_context(_dodo_at_work(project, variables or {}))
            dodo = _load_or_warn(project, progress)
        recall, own = Recall(project, dodo.tasks, only_roms=[*goals] == [BUILD]), []
        if closing := recall.closing():
            return progress.close(closing)
        if not (edited := recall.edited_project()):
            # A dodo.py that does not import cartsmith's tasks may use their names for its own.
            ours = {BUILD, *project.groups}
            own = [task for task in dodo.tasks if task.name.partition(":")[0] not in ours]
        run = BuildRun(edited or project, own, progress, recall=recall, print_errors=False)
        awaits_own_tasks = bool(run.ordered.awaited_by(goals))
        if run.ordered.error and not awaits_own_tasks:
            with suppress(OSError):
                withdraw_roms(project)
            raise run.ordered.error
        tasks = run.tasks(running=True)
        for task in tasks:
            task.targets = []  # One of the game's own may name the ROM as its target.
        if not is_nested:
            run.ordered.remember_awaited()
        if not awaits_own_tasks:
            stack.close()
        if (awaits_own_tasks or run.ordered.graph.alone) and not is_nested:
            # Unlike steps, the game's own tasks have no locks. With no room for one, none can run.
            with suppress(OSError):
                stack.enter_context(locked(project.build_dir / RECORDS_FOLDER / "build.lock"))
        if awaits_own_tasks:
            database = Globals.dep_manager = dodo.open_database()
        else:
            database = Database(JsonDB, DATABASE_FILE)
        database.steps = run
        reporter = CollectingReporter(progress)
        stream = Stream(0, force_global=True) if progress.quiet else Stream(2)
        runner = ThreadRunner(database, reporter, stream=stream, num_process=jobs or core_count())
        try:
            control = TaskControl(with_stand_ins(tasks, own if awaits_own_tasks else []))
            control.process(list(goals))
            runner.run_all(control.task_dispatcher())
        except (InvalidCommand, InvalidDodoFile, InvalidTask) as error:
            reporter.runtime_error(str(error))
            with suppress(OSError):
                withdraw_roms(project)

    problems = [replace(each, file=project.root / DODO_FILE) for each in reporter.problems]
    for failure in run.failures:
        if not isinstance(failure, CartsmithError):
            raise failure
        problems += failure.problems
    if problems:
        raise CartsmithError(dict.fromkeys(problems))


def _load_or_warn(project: Project, progress: Progress) -> Dodo:
    try:
        return load_dodo(project.root)
    except CartsmithError as error:
        if last_awaited(project.build_dir).names or may_feed_the_build(project.root):
            with suppress(OSError):
                withdraw_roms(project)
            raise
        problem = error.problems[0]
        hint = "the build goes on without its tasks"
        progress.report([replace(problem, severity=Severity.WARNING, hint=hint)])
        if progress.quiet:  # pytest shows these.
            warnings.warn(str(replace(problem, hint=hint)), stacklevel=1)
        return Dodo()


def _is_nested(project: Project) -> bool:
    process, thread, root = [*os.environ.get(_AT_WORK, "").split(" ", 2), "", ""][:3]
    if process != str(os.getpid()):
        return root == str(project.root)
    is_worker = isinstance(threading.current_thread(), ThreadRunner.Child)
    return is_worker or thread == str(threading.get_ident())


@contextmanager
def _dodo_at_work(project: Project, variables: Mapping[str, str]) -> Iterator[None]:
    with _one_dodo_at_a_time, as_under_doit(project.root, variables):
        before = os.environ.get(_AT_WORK, "")
        os.environ[_AT_WORK] = f"{os.getpid()} {threading.get_ident()} {project.root}"
        try:
            yield
        finally:
            os.environ[_AT_WORK] = before
