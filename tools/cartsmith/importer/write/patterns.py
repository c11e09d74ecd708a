"""Names a set of files in as few patterns as match just them."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from cartsmith.importer.model.disk import Disk
from cartsmith.project.files.globs import escape, is_pattern

# A pattern with exceptions must stand for this many files for each one that it leaves out.
_FILES_AN_EXCEPTION = 3


def exact_cover(files: Iterable[Path], disk: Disk) -> list[str]:
    return cover(files, disk, None)[0]


def cover(
    files: Iterable[Path], disk: Disk, wanted_elsewhere: Collection[Path] | None
) -> tuple[list[str], list[Path]]:
    """Patterns in the files' order, and the files that must be excluded for them to be exact.

    With no `wanted_elsewhere`, none is.
    """
    chosen = dict.fromkeys(files)
    names: list[str] = []
    excluded: list[Path] = []
    covered: set[Path] = set()
    for file in (file for file in chosen if file not in covered):
        best, matched = disk.shown(file), [file]
        for pattern, found in _patterns(file, disk) if len(chosen) > 1 else ():
            extra = [each for each in found if each not in chosen]
            gain = [each for each in found if each in chosen and each not in covered]
            may_exclude = wanted_elsewhere is not None and not any(
                each in wanted_elsewhere for each in extra
            )
            is_fit = not extra or (may_exclude and len(gain) >= _FILES_AN_EXCEPTION * len(extra))
            # A deeper pattern is worth it only where it is exact.
            is_better = len(gain) > sum(each in chosen for each in matched)
            if file in found and is_fit and is_better and not (extra and "**" in pattern):
                best, matched = pattern, found
        names.append(best)
        covered.update(matched)
        excluded += [each for each in matched if each not in chosen]
    return names, excluded


def _patterns(file: Path, disk: Disk) -> Iterator[tuple[str, list[Path]]]:
    """Each with the files that it matches now, from the narrowest."""
    suffix = escape(file.suffix.lower())
    for folder in file.parents:
        name = disk.shown(folder)
        if not suffix or is_pattern(name):
            return
        lead = "" if name == "." else f"{name}/"
        is_top = disk.root.is_relative_to(folder)
        if folder == file.parent:
            yield f"{lead}*{suffix}", disk.real_files(folder, file.suffix.lower(), False)
        if is_top or not (folder.is_relative_to(disk.root) or folder == file.parent):
            return
        yield f"{lead}**/*{suffix}", disk.real_files(folder, file.suffix.lower(), True)
