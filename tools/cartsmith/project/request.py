"""What a user asked to build, and the graph of steps that follows from it."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cartsmith.engine.step import Graph, Project, Step, TaskTargets
from cartsmith.project.files.future import ProjectFiles
from cartsmith.project.files.layout import BUILD_FOLDER, PROFILES
from cartsmith.project.plan import Plan
from cartsmith.project.steps import (
    COMPILE,
    LINK,
    Provider,
    aliases,
    assets,
    compile,
    host,
    link,
    rules,
    schemas,
    templates,
    tidy,
)
from cartsmith.project.variables import asks_for_strict, inherited_variables

_PROVIDERS = (
    tidy.PROVIDER,
    rules.PROVIDER,
    assets.PROVIDER,
    templates.PROVIDER,
    aliases.PROVIDER,
    compile.PROVIDER,
    compile.CLANGD_PROVIDER,
    schemas.PROVIDER,
    host.PROVIDER,
    link.PROVIDER,
)
_TASKS_WITH_ROM = (COMPILE, LINK, "build", "report", "play", "watch")
_LINK_SUFFIXES = (".gb", ".gbc", ".sym", ".map", ".cdb", ".html")


class BuildRequest(Project):
    """With no `profile` or `variant`, it takes those of the doit run that started this process.

    `more` are providers from the layers above, such as the report's.
    """

    final = LINK
    plan: Plan

    def __init__(
        self,
        root: Path | str,
        profile: str | None = None,
        variant: str | None = None,
        *,
        strict: bool = False,
        build_dir: Path | str | None = None,
        defines: Mapping[str, object] | None = None,
        more: Sequence[Provider] = (),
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
        self._defines, self._uses_cache = defines, uses_cache
        self._providers = [*_PROVIDERS, *more]
        self.groups = {each.group: each.doc for each in self._providers if not each.is_optional}

    def graph(self, targets: TaskTargets) -> Graph:
        files = ProjectFiles(self.root, self.build_dir, targets)
        profile = self.variables.get("profile") or PROFILES[0]
        self.plan = plan = Plan(
            files, profile, self.final_version or None, self._defines, uses_cache=self._uses_cache
        )
        steps = [step for provider in self._providers for step in provider.steps(plan)]
        _check_distinct(steps)
        used = {step.group for step in steps}
        groups = {
            each.group: each.doc for each in self._providers if each.group in {*used, *self.groups}
        }
        return Graph(
            steps,
            groups,
            roms=list(plan.roms),
            generated=plan.generated_files,
            warnings=plan.cart.warnings,
            silence=plan.cart.silence,
            # A rule may run at every build, and its outputs are gone meanwhile.
            alone=plan.cart.variants_generate or bool(plan.cart.rules),
        )

    def needs_rom(self, tasks: Iterable[str], files: Iterable[Path]) -> bool:
        return any(name.partition(":")[0] in _TASKS_WITH_ROM for name in tasks) or any(
            file.parent == self.build_dir and file.suffix in _LINK_SUFFIXES for file in files
        )


def _check_distinct(steps: Sequence[Step]) -> None:
    """Windows and macOS take names that differ only in case for one file."""
    placed = [step for step in steps if step.place]
    makers: dict[str, Step] = {}
    for step in placed:
        for output in step.outputs:
            if (other := makers.setdefault(str(output).lower(), step)) is not step:
                raise step.error(
                    f"the {other.group} {other.name} makes {output.name} too", "rename one of them"
                )
    for step in placed:
        for folder in {folder for output in step.outputs for folder in output.parents}:
            if maker := makers.get(str(folder).lower()):
                cause = f"{maker.task} makes the file {folder.name}, where this needs a folder"
                raise step.error(cause, "rename one of them")
