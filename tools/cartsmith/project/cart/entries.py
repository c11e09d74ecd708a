"""What `rules` and `templates` share: an entry makes files, once or for each file of a pattern."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import TypeVar

from cartsmith.base.errors import Problem
from cartsmith.base.files.paths import name_inside
from cartsmith.base.text.yamlfile import Node
from cartsmith.project.cart.values import Layers, fill_in, matches_nothing, read_glob
from cartsmith.project.files.future import ProjectFiles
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
        self.excluded: Sequence[Node] = ()
        self.outputs: set[Path] = set()
        # The items of `each` that gave no file.
        self.unmatched: list[Node] = []

    def expand(self) -> bool:
        """Returns whether that changed anything."""
        before, files = self.runs, self.files
        found = {
            item: files.matching(files.glob(item.text().strip()), in_folders=False)
            for item in self.each
            if item.ok
        }
        self.unmatched = [item for item, matches in found.items() if not matches]
        globs = (files.glob(item.text().strip()) for item in self.excluded)
        left_out = self.outputs.union(*map(files.matching, globs))
        sources = (file for file in chain(*found.values()) if file not in left_out)
        self.runs = {
            source: before.get(source) or self._outputs(source)
            for source in (sources if self.each else [None])
        }
        if is_changed := self.runs != before:
            self.outputs = set(chain(*self.runs.values()))
        return is_changed

    def values(self, source: Path | None) -> dict[str, str]:
        """For the placeholders that an output's name may have."""
        if source is None:
            return {}
        name = self.files.shown(source).removeprefix(f"{GENERATED_NAME}/")
        return {"stem": source.stem, "folder": name.rpartition("/")[0] or "."}

    def _outputs(self, source: Path | None) -> tuple[Path, ...]:
        values = self.values(source)
        names = dict.fromkeys([fill_in(name, values) for name in self.names])
        return tuple(map(self.files.output, names))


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
        changed = []
        for entry in entries:
            if len(files.outputs) <= MAX_OUTPUTS and entry.expand():
                changed.append(entry)
                files.expect(entry.outputs)
        if files.outputs != (outputs := set[Path]().union(*(each.outputs for each in entries))):
            files.expect_only(outputs)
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
    for entry in entries:
        for item in entry.each:
            read_glob(item, files)
        warnings += (matches_nothing(item) for item in entry.unmatched if item.ok)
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
                if source and not name:
                    cause = f"{files.shown(source)} is outside the project, so it has no {{folder}}"
                    entry.node.problem(cause, "name the output's folder")
                elif other is not entry:
                    entry.node.problem(f"the entry on line {other.node.line} makes {name} too")
                elif its_source and source and its_source != source:
                    both = f"{files.shown(its_source)} and {files.shown(source)}"
                    hint = "put {stem} in each output's name, and give the files different names"
                    entry.node.problem(f"{both} would both make {name}", hint)
