"""Reads `sources` and `exclude` into the list of files to compile and link."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import Problem
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import BOOLEAN, TEXTS, Key, Keys, read_value
from cartsmith.project.cart.values import Layers, matches_nothing, read_flags, read_glob
from cartsmith.project.files.future import ProjectFiles
from cartsmith.project.files.globs import Glob
from cartsmith.project.files.layout import SOURCE_SUFFIXES
from cartsmith.toolchain.programs.flags import PREBUILT_SUFFIXES

SOURCE_KEYS: Keys = {
    "path": Key(TEXTS, "Folders, files and patterns.", required=True),
    "flags": Key(TEXTS, "Flags for these files alone."),
    "library": Key(
        BOOLEAN, "Links each file only if it defines a name that is still wanted.", default=False
    ),
}


@dataclass(frozen=True)
class Source:
    """A file, with flags of its own. One that is `in_library` is linked only if it is used."""

    path: Path
    flags: tuple[str, ...] = ()
    in_library: bool = False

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


def read_sources(
    nodes: Sequence[Node | None],
    exclusions: Exclusions,
    files: ProjectFiles,
    warnings: list[Problem],
) -> tuple[Source, ...]:
    """Each layer's `sources`, in link order: as listed, and by name within a folder."""
    found: dict[Path, tuple[str, ...]] = {}
    has_items, library = False, set[Path]()
    for layer, node in enumerate(nodes):
        for item in node.items(required=False) if node else ():
            where, flags, in_library, has_items = item, tuple[str, ...](), False, True
            if item.is_mapping:
                fields = item.fields(*SOURCE_KEYS)
                where, flags = fields["path"], read_flags(fields["flags"])
                in_library = read_value(SOURCE_KEYS, fields, "library")
            for path in where.items() if item.is_mapping and where.is_list else [where]:
                glob = read_glob(path, files)
                excluded = exclusions.for_entry(layer, glob)
                for file in _files_of(path, glob, files, warnings):
                    if not _is_excluded(file, excluded):
                        found[file] = found.get(file, ()) + flags
                        library.update([file] if in_library else [])
    first = next(filter(None, nodes))
    if not has_items and first.ok:
        cause = "'sources' is empty" if first.present else "'sources' is missing"
        first.problem(cause, "list the folders that hold the game's code")
    return tuple(Source(path, flags, path in library) for path, flags in found.items())


def _files_of(node: Node, glob: Glob, files: ProjectFiles, warnings: list[Problem]) -> list[Path]:
    if not node.ok:
        return []
    # A Makefile leaves objects lying about, so they count only where they are asked for.
    is_one_file = not glob.parts and not files.is_folder(glob.folder)
    asks_for_prebuilt = is_one_file or node.text().strip().lower().endswith(PREBUILT_SUFFIXES)
    suffixes = SOURCE_SUFFIXES + (PREBUILT_SUFFIXES if asks_for_prebuilt else ())
    found = [file for file in files.matching(glob) if file.suffix.lower() in suffixes]
    if is_one_file and not found:
        node.problem(f"{shown(glob.folder.name)} is not a {', '.join(suffixes)} file")
    elif glob.parts and not found:
        warnings.append(matches_nothing(node))
    return found


def _is_excluded(file: Path, globs: Sequence[Glob]) -> bool:
    return any(glob.matches(file, or_a_parent=True) for glob in globs)
