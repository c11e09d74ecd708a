"""Builds without a plan, when only sources and headers have changed since the last good build.

The steps that read those files are made again from what that build kept, and all others are left
out. So an edit costs little more in a large game than in a small one.
"""

import pickle
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from cartsmith.engine.project import Project
from cartsmith.engine.running.builder import Builder
from cartsmith.engine.state.last_build import PLANNING, Closing, LastBuild, StepSummary, joined
from cartsmith.engine.step import Graph, Step, TaskTargets


def sum_up(
    graph: Graph, steps: Iterable[Step], builder: Builder, closing: Closing, *, can_remake: bool
) -> LastBuild:
    """`steps` are those that the ROM waited for. Without `can_remake`, any edit needs a plan."""
    if last := graph.left_out:
        digests, places = dict(last.digests), dict(last.places)
        summaries, kept = dict(last.steps), last.graph
    else:
        digests, places, summaries = {}, {}, {}
        remakes = {step.task: step.remake for step in graph.steps if step.remake and can_remake}
        kept = pickle.dumps((graph._replace(steps=(), generated=(), planned_from=dict), remakes))
    planned_reads, planned_writes = dict(graph.planned_from()), dict[str, str]()
    for step in steps:
        record, written = builder.settled(step), builder.written_by(step)
        digests |= record.inputs
        digests |= written
        places |= {name: True for _, _, others in record.searches for name in others}
        warnings = record.warnings if step.feeds_rom else ()
        if step.remake:
            summaries[step.task] = StepSummary(joined(record.inputs), joined(written), warnings)
        else:
            planned_reads |= record.inputs
            planned_writes |= written
            if warnings:
                summaries[step.task] = StepSummary("", "", warnings)
    summaries.setdefault(PLANNING, StepSummary(joined(planned_reads), joined(planned_writes)))
    # The plan may have seen a file before it was saved, and a step afterwards.
    digests |= graph.planned_from()
    places |= dict.fromkeys(builder.digests.missing(), False)
    return LastBuild(graph.tools, digests, places, summaries, kept, closing)


def after_edit(project: Project, last: LastBuild, changed: Collection[str]) -> Project | None:
    """The project with only the steps that the `changed` files reach. None if that takes a plan."""
    graph, remakes = _unpickled(last.graph)
    stale, reached = set(changed), dict[str, StepSummary]()
    while more := _reading(last.steps, stale, project.final, reached):
        reached |= more
        stale.update(name for summary in more.values() for name in summary.written)
    if not reached.keys() <= remakes.keys():
        return None
    steps = [remakes[task]() for task in last.steps if task in reached]
    # Each reader of a stale file is among the steps, and answers for it.
    digests = dict(last.digests)
    for name in stale:
        digests.pop(name, None)
    groups = {step.group: None for step in steps}
    left_out = last._replace(digests=digests)
    return _Edited(project, graph._replace(steps=steps, groups=groups, left_out=left_out))


@lru_cache(maxsize=1)  # `watch` meets the same one at each edit.
def _unpickled(kept: bytes) -> tuple[Graph, Mapping[str, Callable[[], Step]]]:
    graph, remakes = pickle.loads(kept)
    return graph, remakes


def _reading(
    steps: Mapping[str, StepSummary], stale: set[str], final: str, but: Collection[str]
) -> dict[str, StepSummary]:
    return {
        task: summary
        for task, summary in steps.items()
        if task not in but and (task == final or not stale.isdisjoint(summary.files))
    }


class _Edited(Project):
    def __init__(self, whole: Project, graph: Graph) -> None:
        self.root, self.build_dir, self.asked = whole.root, whole.build_dir, whole.asked
        self.final, self.final_version = whole.final, whole.final_version
        self.is_strict, self._graph = whole.is_strict, graph

    @property
    def groups(self) -> Mapping[str, str | None]:
        return self._graph.groups

    def graph(self, targets: TaskTargets) -> Graph:
        return self._graph

    def needs_rom(self, tasks: Iterable[str], files: Iterable[Path]) -> bool:
        return False
