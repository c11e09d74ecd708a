"""One planning of a build: its graph, the order of its tasks, and the builder that runs them."""

from collections.abc import Iterable
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.engine.project import Project
from cartsmith.engine.running.builder import Builder
from cartsmith.engine.running.progress import Progress
from cartsmith.engine.state.awaited_tasks import AwaitedTasks, remember_awaited
from cartsmith.engine.state.records import RECORDS_FOLDER
from cartsmith.engine.step import Graph, Step, TaskTargets, failing_step
from cartsmith.engine.tasks.actions import BUILD
from cartsmith.engine.tasks.order import Order, place_of
from cartsmith.engine.tasks.own_tasks import OwnTasks


class OrderedSteps:
    """A project that cannot be planned gets steps that fail with the `error`, so that `doit list`,
    `doit clean` and `doit watch` outlive a broken cart.yaml.

    `awaited` are the game's own tasks that a step waits for. Those in `needed_first` make
    something that decides which steps there are, so the build is planned again after them.
    """

    def __init__(self, project: Project, own: OwnTasks, progress: Progress) -> None:
        self.project, self.own = project, own
        self.error: CartsmithError | None = None
        targets = TaskTargets(frozenset(own.before_rom))
        try:
            self._adopt(project.graph(targets), progress)
        except (CartsmithError, OSError) as error:
            self.error = for_the_user(error, project)
            steps = [failing_step(group, self.error) for group in project.groups]
            self._adopt(Graph(steps, project.groups), progress)
        after_steps = own.downstream_of(
            name for name in own.tasks if any(map(self.owns, self.order.waits[name]))
        )
        needed = {own.makers[path] for path in targets.needed}
        needed.update(*(own.delayed.keys() & self.order.before(name) for name in self.graph.groups))
        self.needed_first = sorted(needed - after_steps)
        self.awaited = self.awaited_by(self.graph.groups)

    def owns(self, name: str) -> bool:
        return name in self.steps or name in self.graph.groups or name == BUILD

    def awaited_by(self, names: Iterable[str]) -> set[str]:
        names = [self.project.final if name == BUILD else name for name in names]
        before = set(self.needed_first).union(*map(self.order.before, (*names, *self.needed_first)))
        return before & self.own.tasks.keys()

    def remember_awaited(self) -> None:
        if not self.error:
            reads = [file for name in self.awaited for file in self.own.reads[name]]
            targets = [file for file, name in self.own.makers.items() if name in self.awaited]
            remember_awaited(self.project.build_dir, AwaitedTasks([*self.awaited], reads, targets))

    def _adopt(self, graph: Graph, progress: Progress) -> None:
        self.graph, progress.silence = graph, graph.silence
        self.steps = {step.task: step for step in graph.steps}
        self.builder = Builder(self.project, graph.steps, progress)
        self.order = Order(graph, self.own, self._last_read)

    def _last_read(self, step: Step) -> list[str]:
        # A listing of the root would call for nearly every task.
        root, path = place_of(str(self.project.root)), self.builder.digests.path
        places = (place_of(path(name)) for name in self.builder.record(step).inputs)
        return [place for place in places if place != root]


def for_the_user(error: CartsmithError | OSError, project: Project) -> CartsmithError:
    """A full disk or a read-only folder is the user's to mend, too."""
    if isinstance(error, CartsmithError):
        return error
    cause, file = error.strerror or str(error), Path(error.filename or project.build_dir)
    if file.is_relative_to(project.build_dir / RECORDS_FOLDER):
        return CartsmithError(f"cannot write in this folder: {cause}", file=project.build_dir)
    return CartsmithError(cause, file=file)
