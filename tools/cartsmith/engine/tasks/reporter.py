"""What doit prints about a run."""

import io

from doit.exceptions import BaseFail, UnmetDependency
from doit.reporter import ExecutedOnlyReporter
from doit.task import Task

from cartsmith.base.errors import Problem
from cartsmith.engine.running.progress import Progress
from cartsmith.engine.tasks.actions import BuildTask

DODO_FILE = "dodo.py"


class Reporter(ExecutedOnlyReporter):  # type: ignore[misc]
    """Leaves out the tasks that announce themselves, and the knock-on failures."""

    def execute_task(self, task: Task) -> None:
        if not isinstance(task, BuildTask):
            super().execute_task(task)
            self.outstream.flush()

    def add_failure(self, task: Task, fail: BaseFail) -> None:
        if not isinstance(fail, UnmetDependency):
            super().add_failure(task, fail)


class CollectingReporter(Reporter):
    """Keeps the failures of dodo.py's tasks, for a caller that raises them."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(io.StringIO(), {})
        self._progress = progress
        self.problems: list[Problem] = []

    def write(self, text: str) -> None:
        self._progress.say(text.rstrip("\n"))

    def add_failure(self, task: Task, fail: BaseFail) -> None:
        if isinstance(task, BuildTask) or isinstance(fail, UnmetDependency):
            return
        unseen = [action.err for action in task.actions if action.err and not task.verbosity]
        cause = "\n".join([f"the task {task.name} failed: {fail.get_msg().strip()}", *unseen])
        self.problems.append(Problem(cause.strip(), DODO_FILE))

    def runtime_error(self, msg: str) -> None:
        self.problems.append(Problem(msg, DODO_FILE))
