"""Works out what waits for what, among a graph's steps and the tasks of dodo.py."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from cartsmith.base.errors import CartsmithError, display_path
from cartsmith.engine.step import Graph, Step
from cartsmith.engine.tasks.own_tasks import OwnTasks


def place_of(path: str) -> str:
    """One spelling for a file. A Path would do, but takes too long to make for thousands."""
    return os.path.normcase(os.path.normpath(path))


class Order:
    """`waits` gives each task's direct predecessors. Raises CartsmithError at a circle."""

    def __init__(
        self, graph: Graph, own: OwnTasks, last_read: Callable[[Step], Iterable[str]]
    ) -> None:
        self._steps = {step.task: step for step in graph.steps}
        outputs = {file: step.task for step in graph.steps for file in step.outputs}
        self.makers = own.before_rom | outputs
        self._by_place = {place_of(str(file)): maker for file, maker in self.makers.items()}
        self.waits: dict[str, list[str]] = {group: [] for group in graph.groups}
        for step in graph.steps:
            makers = self.makers_of(step.inputs)
            others = [name for name in makers if self._group(name) not in step.after]
            self.waits[step.task] = [*step.after, *others]
            if step.name:
                self.waits[step.group].append(step.task)
        for name, waits in own.waits.items():
            self.waits[name] = [*waits, *self.makers_of(own.reads[name])]
        self._before: dict[str, set[str]] = {}
        self._check_for_circles()
        self._add_likely_inputs([*own.before_rom, *graph.generated], last_read)

    def makers_of(self, files: Iterable[Path]) -> list[str]:
        return list(dict.fromkeys(self.makers[file] for file in files if file in self.makers))

    def maker_at(self, path: str) -> str | None:
        return self._by_place.get(place_of(path))

    def before(self, name: str) -> set[str]:
        """Every task that runs before this one."""
        if name not in self._before:
            found, pending = set(), [name]
            while pending:
                new = [each for each in self.waits.get(pending.pop(), ()) if each not in found]
                found.update(new)
                pending += new
            self._before[name] = found
        return self._before[name]

    def could_run_late(self, maker: str, step: Step) -> bool:
        """Whether the step does not wait for that task, though it could."""
        if maker == step.task or self._group(maker) in step.after or maker in self.waits[step.task]:
            return False
        return step.task not in self.before(maker) and maker not in self.before(step.task)

    def _add_likely_inputs(
        self, files: Sequence[Path], last_read: Callable[[Step], Iterable[str]]
    ) -> None:
        """`last_read` gives the places of the files and folders in a step's record."""
        by_place = defaultdict(list)
        for file in files:
            by_place[place := place_of(str(file))].append(file)
            by_place[os.path.dirname(place)].append(file)

        # Many steps share these two answers.
        @cache
        def candidates(after: tuple[str, ...]) -> list[Path]:
            return [file for file in files if self._group(self.makers[file]) not in after]

        @cache
        def likely(may_read: Callable[[Path], bool], after: tuple[str, ...]) -> list[Path]:
            return list(filter(may_read, candidates(after)))

        for step in self._steps.values():
            if step.may_read and candidates(after := tuple(step.after)):
                known = [file for place in last_read(step) for file in by_place.get(place, ())]
                for maker in self.makers_of([*likely(step.may_read, after), *known]):
                    if self.could_run_late(maker, step):
                        self._add(step.task, maker)

    def _add(self, name: str, earlier: str) -> None:
        self.waits[name].append(earlier)
        added = {earlier, *self.before(earlier)}
        for later, before in self._before.items():
            if later == name or name in before:
                before |= added

    def _group(self, name: str) -> str:
        return self._steps[name].group if name in self._steps else ""

    def _check_for_circles(self) -> None:
        try:
            TopologicalSorter(self.waits).prepare()
        except CycleError as error:
            circle = error.args[1][:0:-1]
            if steps := [self._steps[name] for name in circle if name in self._steps]:
                raise self._circle_error(circle, steps) from None

    def _circle_error(self, circle: list[str], steps: list[Step]) -> CartsmithError:
        first = min(steps, key=lambda step: step.place is None)
        start = circle.index(first.task)
        names = [*circle[start:], *circle[:start], first.task]
        needed = [display_path(file) for file in first.inputs if self.makers.get(file) == names[1]]
        return first.error(
            f"these steps wait for each other in a circle: {' -> '.join(names)}",
            hint=f"{first.task} reads {needed[0]}, which can be made only after it"
            if needed
            else None,
        )
