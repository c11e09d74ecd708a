"""Reads `sources` and `exclude` into the list of files to compile and link."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import Problem
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import BOOLEAN, TEXTS, Key, Keys, Named, read_value
from cartsmith.project.cart.values import (
    Layers,
    matches_nothing,
    read_command,
    read_flags,
    read_glob,
)
from cartsmith.project.files.future import ProjectFiles
from cartsmith.project.files.globs import Glob
from cartsmith.project.files.layout import ASSEMBLY_SUFFIXES, MAP_WORD, SOURCE_SUFFIXES
from cartsmith.toolchain.programs.flags import PREBUILT_SUFFIXES

SOURCE_KEYS: Keys = {
    "path": Key(TEXTS, "Folders, files and patterns.", required=True),
    "flags": Key(TEXTS, "Flags for these files alone."),
    "library": Key(
        BOOLEAN, "Links each file only if it defines a name that is still wanted.", default=False
    ),
    "measure": Key(
        Named(TEXTS), "With RGBDS: defines that a command prints from a first link's {map}."
    ),
}
_FOR_C = (".c", *PREBUILT_SUFFIXES)


@dataclass(frozen=True)
class Source:
    """A file, with flags of its own. One that is `in_library` is linked only if it is used."""

    path: Path
    flags: tuple[str, ...] = ()
    in_library: bool = False
    measures: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @property
    def is_prebuilt(self) -> bool:
        return self.path.suffix.lower() in PREBUILT_SUFFIXES


class Exclusions:
    """The `exclude` keys of some layers."""

    def __init__(self, layers: Layers, files: ProjectFiles, warnings: list[Problem]) -> None:
        self._globs: list[list[Glob]] = []
        self._files = files
        for layer in layers:
            self._globs.append([])
            for item in layer["exclude"].items(required=False):
                glob = files.glob(item.text().strip())
                is_generated = glob.folder.is_relative_to(files.generated)
                if item.ok and not (is_generated or glob.parts or files.exists(glob.folder)):
                    warnings.append(matches_nothing(item))
                self._globs[-1].append(glob)

    def for_entry(self, layer: int, entry: Glob) -> list[Glob]:
        """An entry brings back what it names, if only an earlier layer left that out."""
        earlier = [glob for globs in self._globs[:layer] for glob in globs]
        kept = [glob for glob in earlier if not glob.matches(entry.folder, or_a_parent=True)]
        kept = [glob for glob in kept if (glob.folder, glob.parts) != (entry.folder, entry.parts)]
        return [*kept, *(glob for globs in self._globs[layer:] for glob in globs)]

    def __contains__(self, generated: Path) -> bool:
        usual = self._files.root / self._files.shown(generated)
        globs = [glob for globs in self._globs for glob in globs]
        return _is_excluded(generated, globs) or _is_excluded(usual, globs)


class _Item(NamedTuple):
    """One entry of `sources`, and every file that it matches, of whatever sort."""

    where: Node
    fields: Mapping[str, Node]
    is_one_file: bool
    is_pattern: bool
    files: list[Path]
    excluded: list[Glob]

    def suffixes(self, *, is_assembly: bool) -> tuple[str, ...]:
        """Assembly may have any suffix that the entry names."""
        typed = Path(self.where.text().strip().lower()).suffix
        named = (typed,) if self.is_one_file or (self.is_pattern and typed[1:].isalnum()) else ()
        if is_assembly:
            return (*SOURCE_SUFFIXES, *ASSEMBLY_SUFFIXES, *named)
        # A Makefile leaves objects lying about, so they count only where they are asked for.
        asks_for_prebuilt = self.is_one_file or typed in PREBUILT_SUFFIXES
        return SOURCE_SUFFIXES + (PREBUILT_SUFFIXES if asks_for_prebuilt else ())

    def matches(self, *, is_assembly: bool) -> list[Path]:
        suffixes = self.suffixes(is_assembly=is_assembly)
        return [file for file in self.files if file.suffix.lower() in suffixes]

    def kept(self, *, is_assembly: bool) -> list[Path]:
        found = self.matches(is_assembly=is_assembly)
        return [file for file in found if not _is_excluded(file, self.excluded)]


class SourceList:
    """Each layer's `sources`. Which files count depends on the toolchain, and that on the files."""

    def __init__(
        self, nodes: Sequence[Node | None], exclusions: Exclusions, files: ProjectFiles
    ) -> None:
        self._items: list[_Item] = []
        for layer, node in enumerate(nodes):
            for item in node.items(required=False) if node else ():
                fields = item.fields(*SOURCE_KEYS) if item.is_mapping else {}
                paths = fields.get("path", item)
                for where in paths.items() if fields and paths.is_list else [paths]:
                    glob = read_glob(where, files)
                    is_one_file = not glob.parts and not files.is_folder(glob.folder)
                    found = files.matching(glob) if where.ok else []
                    excluded = exclusions.for_entry(layer, glob)
                    self._items.append(
                        _Item(where, fields, is_one_file, bool(glob.parts), found, excluded)
                    )
        first = next(filter(None, nodes))
        if not self._items and first.ok:
            cause = "'sources' is empty" if first.present else "'sources' is missing"
            first.problem(cause, "list the folders that hold the game's code")

    def assembly_alone(self) -> list[Path] | None:
        """The files that an assembly game would have. None if any is for the C toolchain."""
        found: list[Path] = []
        for item in self._items:
            found += (kept := item.kept(is_assembly=True))
            if any(file.suffix.lower() in _FOR_C for file in kept):
                return None
        return found

    def sources(self, warnings: list[Problem], *, is_assembly: bool = False) -> tuple[Source, ...]:
        """In link order: as listed, and by name within a folder."""
        found: dict[Path, Source] = {}
        for item in self._items:
            where, fields = item.where, item.fields
            if where.ok and not item.matches(is_assembly=is_assembly):
                if item.is_one_file:
                    suffixes = ", ".join(item.suffixes(is_assembly=is_assembly))
                    cause = f"{shown(item.files[0].name)} is not a {suffixes} file"
                    where.problem(cause, "with `toolchain: rgbds`, a source may have any suffix")
                elif item.is_pattern:
                    warnings.append(matches_nothing(where))
            flags = read_flags(fields["flags"]) if fields else ()
            in_library = bool(fields) and read_value(SOURCE_KEYS, fields, "library")
            late = fields["measure"].entries(required=False) if fields else {}
            measures = tuple((name, read_command(node, MAP_WORD)) for name, node in late.items())
            kept = item.kept(is_assembly=is_assembly)
            _check_toolchain(item, kept, in_library=in_library, is_assembly=is_assembly)
            for file in kept:
                old = found.get(file, Source(file))
                found[file] = Source(
                    file, old.flags + flags, old.in_library or in_library, old.measures + measures
                )
        return tuple(found.values())


def _check_toolchain(item: _Item, kept: list[Path], *, in_library: bool, is_assembly: bool) -> None:
    if not is_assembly:
        if item.fields and item.fields["measure"].present:
            item.fields["measure"].problem("'measure' is only for `toolchain: rgbds`")
    elif in_library:
        item.fields["library"].problem("rgblink has no libraries", "leave 'library' out")
    elif other := next((file for file in kept if file.suffix.lower() == ".c"), None):
        hint = "leave it out with `exclude`; a game with C needs another `toolchain`"
        item.where.problem(f"rgbasm cannot assemble {shown(other.name)}", hint)


def _is_excluded(file: Path, globs: Sequence[Glob]) -> bool:
    return any(glob.matches(file, or_a_parent=True) for glob in globs)
