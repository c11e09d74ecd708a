"""Names a set of files in as few patterns as match just them."""

from collections.abc import Callable, Collection, Iterable, Iterator
from enum import Enum, auto
from itertools import islice
from pathlib import Path

from cartsmith.importer.model.disk import Disk
from cartsmith.project.files.globs import escape, is_pattern

# A pattern with exceptions must stand for this many files for each one that it leaves out.
_FILES_AN_EXCEPTION = 3
# The files in a folder that have a suffix, and whether those below it count.
Find = Callable[[Path, str, bool], list[Path]]


class Order(Enum):
    """How much of the files' order to keep. With `BETWEEN_PATTERNS`, each may sort its own."""

    EXACT = auto()
    BETWEEN_PATTERNS = auto()
    ANY = auto()


def exact_cover(files: Iterable[Path], disk: Disk) -> list[str]:
    return cover(files, disk, None, Order.ANY)[0]


def cover(
    files: Iterable[Path],
    disk: Disk,
    wanted_elsewhere: Collection[Path] | None,
    order: Order,
    find: Find | None = None,
) -> tuple[list[str], list[Path]]:
    """Patterns in the files' order, and the files that must be excluded for them to be exact.

    With no `wanted_elsewhere`, none is. As in `sources`, a file takes the place of its first match.
    `find` is for files that are not on the disk.
    """
    chosen = dict.fromkeys(files)
    left = dict(chosen)
    names: list[str] = []
    excluded: list[Path] = []
    while left:
        file = next(iter(left))
        best, taken, unwanted = disk.shown(file), [file], []
        for pattern, found in _patterns(file, disk, find or disk.real_files):
            extra = [each for each in found if each not in chosen]
            gain = [each for each in found if each in left]
            may_exclude = wanted_elsewhere is not None and not any(
                each in wanted_elsewhere for each in extra
            )
            is_fit = not extra or (may_exclude and len(gain) >= _FILES_AN_EXCEPTION * len(extra))
            # A deeper pattern is worth it only where it is exact.
            is_better = len(gain) > len(taken) and not (extra and "**" in pattern)
            if file in found and is_fit and is_better and _comes_next(gain, left, order):
                best, taken, unwanted = pattern, gain, extra
        names.append(best)
        excluded += unwanted
        for each in taken:
            del left[each]
    return names, excluded


def _comes_next(files: list[Path], left: Iterable[Path], order: Order) -> bool:
    coming = list(islice(left, len(files)))
    if order is Order.EXACT:
        return files == coming
    return order is Order.ANY or {*files} == {*coming}


def _patterns(file: Path, disk: Disk, find: Find) -> Iterator[tuple[str, list[Path]]]:
    """Each with the files that it matches now, from the narrowest."""
    suffix = escape(file.suffix.lower())
    for folder in file.parents:
        name = disk.shown(folder)
        if not suffix or is_pattern(name):
            return
        lead = "" if name == "." else f"{name}/"
        is_top = disk.root.is_relative_to(folder)
        if folder == file.parent:
            yield f"{lead}*{suffix}", find(folder, file.suffix.lower(), False)
        if is_top or not (folder.is_relative_to(disk.root) or folder == file.parent):
            return
        below = find(folder, file.suffix.lower(), True)
        if folder == file.parent.parent and not is_pattern(file.name):
            namesakes = (each for each in below if each.name.lower() == file.name.lower())
            yield (
                f"{lead}*/{file.name}",
                [each for each in namesakes if each.parent.parent == folder],
            )
        yield f"{lead}**/*{suffix}", below
