"""What `rules` and `templates` share: an entry makes files, once or for each file of a pattern."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from cartsmith.base.errors import Problem
from cartsmith.base.files.paths import name_inside
from cartsmith.base.text.yamlfile import Node
from cartsmith.project.cart.values import Layers, fill_in, matches_nothing, read_glob
from cartsmith.project.files.future import ProjectFiles
from cartsmith.project.files.globs import Glob
from cartsmith.project.files.layout import GENERATED_NAME

MAX_OUTPUTS = 20_000


class Entry:
    """`each` are its patterns, and `names` its outputs as typed. `runs` gives the outputs for
    each file, or for None if it runs once.
    """

    def __init__(
        self, node: Node, each: Sequence[Node], names: list[str], files: ProjectFiles
    ) -> None:
        self.node, self.each, self.names, self.files = node, each, names, files
        self.runs: dict[Path | None, tuple[Path, ...]] = {}
        self.excluded: Sequence[Glob] = ()

    def expand(self) -> bool:
        """Returns whether that changed anything."""
        before, files = self.runs, self.files
        own = {output for outputs in before.values() for output in outputs}
        globs = [files.glob(item.text().strip()) for item in self.each if item.ok]
        found = [file for glob in globs for file in files.matching(glob, in_folders=False)]
        found = [f for f in found if not any(g.matches(f, or_a_parent=True) for g in self.excluded)]
        self.runs = {file: self._outputs(self.values(file)) for file in found if file not in own}
        if not self.each:
            self.runs[None] = self._outputs({})
        return self.runs != before

    def values(self, source: Path) -> dict[str, str]:
        """For the placeholders that an output's name may have."""
        name = self.files.shown(source).removeprefix(f"{GENERATED_NAME}/")
        return {"stem": source.stem, "folder": name.rpartition("/")[0] or "."}

    def _outputs(self, values: Mapping[str, str]) -> tuple[Path, ...]:
        names = [fill_in(name, values) for name in self.names]
        return tuple(dict.fromkeys(self.files.generated / name for name in names))


_E = TypeVar("_E", bound=Entry)


def read_entries(
    layers: Layers, key: str, read: Callable[[Node, ProjectFiles], _E], files: ProjectFiles
) -> list[_E]:
    """A variant's entry replaces one that has the same outputs."""
    entries: list[_E] = []
    for layer in layers:
        added = [read(item, files) for item in layer[key].items(required=False)]
        replaced = [entry.names for entry in added]
        entries = [*(entry for entry in entries if entry.names not in replaced), *added]
    return entries


def expand_all(entries: Sequence[Entry], files: ProjectFiles, warnings: list[Problem]) -> None:
    """Sets each entry's `runs`, and `files.outputs`.

    A pattern can match another entry's outputs, whichever is listed first. So this goes round until
    nothing changes. Without a circle, each round settles at least one more entry.
    """
    for _ in range(len(entries) + 1):
        changed = [entry for entry in entries if entry.expand()]
        files.expect(file for entry in entries for run in entry.runs.values() for file in run)
        if not changed or len(files.outputs) > MAX_OUTPUTS:
            break
    if changed:
        if len(files.outputs) > MAX_OUTPUTS:
            changed[0].node.problem(f"the entries are over the limit of {MAX_OUTPUTS:,} outputs")
        else:
            cause = "this is in a circle: its pattern matches files made from its own outputs"
            changed[0].node.problem(cause, "narrow the pattern")
        for entry in entries:
            entry.runs = {}
        return
    for item in (item for entry in entries for item in entry.each):
        glob = read_glob(item, files)
        if item.ok and not files.matching(glob, in_folders=False):
            warnings.append(matches_nothing(item))
    _check_distinct(entries, files)


def _check_distinct(entries: Sequence[Entry], files: ProjectFiles) -> None:
    makers: dict[str, tuple[Entry, Path | None]] = {}
    for entry in entries:
        for source, outputs in entry.runs.items():
            for output in outputs:
                name = name_inside(files.generated, output)
                # Windows and macOS take names that differ only in case for one file.
                other, its_source = makers.setdefault(name.lower(), (entry, source))
                if not entry.node.ok:
                    break
                if source and (not name or ".." in output.parts[len(files.generated.parts) :]):
                    cause = f"{files.shown(source)} is outside the project, so it has no {{folder}}"
                    entry.node.problem(cause, "name the output's folder")
                elif other is not entry:
                    entry.node.problem(f"the entry on line {other.node.line} makes {name} too")
                elif its_source and source and its_source != source:
                    both = f"{files.shown(its_source)} and {files.shown(source)}"
                    hint = "put {stem} in each output's name, and give the files different names"
                    entry.node.problem(f"{both} would both make {name}", hint)
