"""Runs doit's tasks on threads."""

import threading

from doit.control import ExecNode, TaskDispatcher
from doit.dependency import JsonDB
from doit.exceptions import InvalidDodoFile
from doit.runner import MThreadRunner

_NONE_IS_READY = "hold on"


class ThreadRunner(MThreadRunner):  # type: ignore[misc]
    """Each thread takes its next task itself. doit's own threads wait for the main thread to hand
    them one, and that leaves a core idle for longer than a small step takes.
    """

    _stop_running: bool

    def run_tasks(self, task_dispatcher: TaskDispatcher) -> None:
        if not isinstance(self.dep_manager.backend, JsonDB):  # SQLite serves only one thread.
            return super().run_tasks(task_dispatcher)  # type: ignore[no-any-return]
        self._dispatcher, self._turn, self._busy = task_dispatcher, threading.Condition(), 0
        self._errors: list[BaseException] = []
        threads = [self.Child(target=self._work) for _ in range(self.num_process)]
        try:
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
        finally:
            self._stop_running = True  # For Ctrl-C.
        if self._errors:
            raise self._errors[0]

    def _work(self) -> None:
        node = failure = None
        try:
            while True:
                with self._turn:
                    if node:
                        self._busy -= 1
                        self.process_task_result(node, failure)
                    self._turn.notify_all()
                    if (node := self._next_after(node)) is None:
                        return
                    self._busy += 1
                failure = self.execute_task(node.task)
        except BaseException as error:
            with self._turn:
                self._errors.append(error)
                self._stop_running = True
                self._turn.notify_all()

    def _next_after(self, node: ExecNode | None) -> ExecNode | None:
        """Waits for a task that must run. None if there will be no more."""
        while not self._stop_running:
            try:
                node = self._dispatcher.generator.send(node)
            except StopIteration:
                break
            if node == _NONE_IS_READY:
                if not self._busy:
                    raise InvalidDodoFile("tasks wait for each other in a circle")
                node = None
                self._turn.wait()
            elif self.select_task(node, self._dispatcher.tasks):
                return node
        return None
