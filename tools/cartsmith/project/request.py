"""What a user asked to build. Making this costs nothing: the plan comes only if it is needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cartsmith.engine.project import Project
from cartsmith.project.code import COMPILE, LINK
from cartsmith.project.files.layout import BUILD_FOLDER, PROFILES
from cartsmith.project.variables import asks_for_strict, inherited_variables

if TYPE_CHECKING:
    from cartsmith.engine.step import Graph, TaskTargets
    from cartsmith.project.plan import Plan
    from cartsmith.project.steps import Provider

_TASKS_WITH_ROM = (COMPILE, LINK, "build", "report", "play", "watch", "web")
_LINK_SUFFIXES = (".gb", ".gbc", ".sym", ".map", ".cdb", ".html")


class BuildRequest(Project):
    """With no `profile` or `variant`, it takes those of the doit run that started this process.

    `more` gives providers from the layers above, such as the report's.
    """

    final = LINK

    def __init__(
        self,
        root: Path | str,
        profile: str | None = None,
        variant: str | None = None,
        *,
        strict: bool = False,
        build_dir: Path | str | None = None,
        defines: Mapping[str, object] | None = None,
        more: Callable[[], Sequence[Provider]] = tuple,
        uses_cache: bool = True,
    ) -> None:
        self.root = Path(root).resolve()
        self.build_dir = Path(build_dir).resolve() if build_dir else self.root / BUILD_FOLDER
        chosen = {"profile": profile, "variant": variant, "strict": "1" if strict else None}
        # As dodo.py gets them from doit's `get_var`.
        self.variables = inherited_variables(self.root)
        self.variables |= {name: value for name, value in chosen.items() if value is not None}
        self.final_version = self.variables.get("variant", "")
        self.is_strict = asks_for_strict(self.variables)
        self._profile = self.variables.get("profile") or PROFILES[0]
        self._defines, self._uses_cache, self._more = defines, uses_cache, more
        self.asked = (self._profile, self.final_version, dict(defines or {}), uses_cache)

    @property
    def groups(self) -> Mapping[str, str | None]:
        return {each.group: each.doc for each in self._providers() if not each.is_optional}

    @cached_property
    def plan(self) -> Plan:
        """The plan of the build, or a fresh one if the build needed none."""
        return self._make_plan(None)

    def graph(self, targets: TaskTargets) -> Graph:
        from cartsmith.project.steps.graph import graph_of

        self.plan = self._make_plan(targets)
        return graph_of(self.plan, self._providers())

    def _make_plan(self, targets: TaskTargets | None) -> Plan:
        from cartsmith.project.files.future import ProjectFiles
        from cartsmith.project.plan import Plan

        files, variant = ProjectFiles(self.root, self.build_dir, targets), self.final_version
        return Plan(
            files, self._profile, variant or None, self._defines, uses_cache=self._uses_cache
        )

    def _providers(self) -> list[Provider]:
        from cartsmith.project.steps.graph import PROVIDERS

        return [*PROVIDERS, *self._more()]

    def needs_rom(self, tasks: Iterable[str], files: Iterable[Path]) -> bool:
        return any(name.partition(":")[0] in _TASKS_WITH_ROM for name in tasks) or any(
            file.parent == self.build_dir and file.suffix in _LINK_SUFFIXES for file in files
        )
