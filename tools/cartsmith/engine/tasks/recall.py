"""Compares a project with its last good build, before anything is planned."""

from collections.abc import Sequence

from doit.task import Task

from cartsmith.base.errors import display_path
from cartsmith.engine.project import Project
from cartsmith.engine.state.digests import Digests
from cartsmith.engine.state.last_build import Closing, LastBuild, load_last_build, save_last_build


class Recall:
    """`own` are the tasks of dodo.py. Only a build of `only_roms` can do without a plan."""

    def __init__(self, project: Project, own: Sequence[Task], *, only_roms: bool) -> None:
        tasks = sorted(
            (task.name, task.targets, sorted(task.file_dep), [*task.task_dep, *task.setup_tasks])
            for task in own
        )
        shown = display_path(project.build_dir)
        self._project = project
        self._request = project.root, shown, project.asked, project.is_strict, tasks
        # Loading it also spares a planned build from reading the files that have not changed.
        last = load_last_build(project.build_dir, self._request)
        digests = Digests(project.root, project.build_dir)
        is_known = only_roms and not any(task.loader for task in own)
        self._last = last if last and is_known and not last.changed_finds(digests) else None
        self._changed = self._last.changed_files(digests) if self._last else []

    def closing(self) -> Closing | None:
        """What the last build printed at its end, if nothing has changed since."""
        return self._last.closing if self._last and not self._changed else None

    def edited_project(self) -> Project | None:
        """The project with only the steps that have work to do, if that is known without a plan."""
        from cartsmith.engine.running.shortcut import after_edit

        return self._last and after_edit(self._project, self._last, self._changed)

    def save(self, last: LastBuild, digests: Digests) -> None:
        save_last_build(self._project.build_dir, self._request, last, digests)
