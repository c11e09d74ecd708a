"""Guesses which files the sources may include, before a compiler has said."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from cartsmith.project.files.future import ProjectFiles, walk
from cartsmith.project.files.guess_inputs import NamesInText
from cartsmith.project.files.layout import SOURCE_SUFFIXES
from cartsmith.toolchain.programs.flags import include_folders, paths_named

_HEADER_SUFFIXES = (".h", ".inc")
_CODE_SUFFIXES = (*SOURCE_SUFFIXES, *_HEADER_SUFFIXES, ".j2")
# An include or incbin of C, sdasgb, RGBDS or GBDK; and a #define, which may give one its name.
_NAMING_LINE = re.compile(rb'(?i)(?:[#.][ \t]*(?:inc[lb]|define|embed)|inc(?:lude|bin)\s*["(]).*')


def may_include(
    files: ProjectFiles, sources: Sequence[Path], include: Sequence[Path], flags: Iterable[str]
) -> Callable[[Path], bool]:
    """Says yes to a header in a folder that is searched, and to any file that the code names."""
    return _Guess(files, sources, include, flags).may_include


class _Guess:
    def __init__(
        self,
        files: ProjectFiles,
        sources: Sequence[Path],
        include: Sequence[Path],
        flags: Iterable[str],
    ) -> None:
        self._files, self._sources, self._include = files, sources, include
        self._flags = [flag.removeprefix("-Wf") for flag in flags]
        self._named = NamesInText(self._code, _NAMING_LINE)

    def may_include(self, file: Path) -> bool:
        is_header = file.suffix.lower() in _HEADER_SUFFIXES
        return (
            (is_header and file.parent in self._folders)
            or file in self._named_by_flags
            or self._named.names(file)
        )

    @cached_property
    def _named_by_flags(self) -> set[Path]:
        return set(paths_named(self._flags, self._files.root))

    @cached_property
    def _folders(self) -> set[Path]:
        folders = {*self._include, *include_folders(self._flags, self._files.root)}
        return folders | {source.parent for source in self._sources}

    def _code(self) -> Iterable[Path]:
        tops = [folder for folder in self._folders if self._folders.isdisjoint(folder.parents)]
        names = (name for top in tops for name in walk(top, [self._files.build_dir]))
        return {
            *self._sources,
            *(Path(name) for name in names if name.lower().endswith(_CODE_SUFFIXES)),
        }
