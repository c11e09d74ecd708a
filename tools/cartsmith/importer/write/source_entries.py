"""Writes `sources`: in link order, with one entry for all the files that have the same flags."""

from collections.abc import Callable, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from cartsmith.importer.model.disk import Disk
from cartsmith.importer.write.patterns import Order, cover
from cartsmith.importer.write.recipe import Use


class _Group(NamedTuple):
    names: list[str]
    use: Use


class _Layout(NamedTuple):
    entries: list[str | _Group]
    excluded: list[Path]

    def length(self) -> int:
        sizes = (1 if isinstance(each, str) else len(each.names) for each in self.entries)
        return sum(sizes) + len(self.excluded)


def source_entries(
    uses: Mapping[Path | str, Use], order: Order, disk: Disk, *, may_exclude: bool
) -> tuple[list[object], list[Path]]:
    """Also the files that `exclude` must name."""
    files = {file: use for file, use in uses.items() if isinstance(file, Path)}
    linked = [file for file, use in uses.items() if not use.in_library]
    wanted = files if may_exclude else None

    def cover_run(run: list[Path | str]) -> tuple[list[str], list[Path]]:
        own = [file for file in run if isinstance(file, Path)]
        return cover(own, disk, wanted, order) if own else (list(map(str, run)), [])

    def layout(key: Callable[[Path | str], object]) -> _Layout:
        runs = groupby(linked, lambda file: (isinstance(file, Path), key(file)))
        covers = [cover_run(list(run)) for _, run in runs]
        entries: list[str | _Group] = [name for names, _ in covers for name in names]
        excluded = [file for _, unwanted in covers for file in unwanted]
        for use in dict.fromkeys(uses.values()):
            if use == Use():
                continue
            generated = [file for file in uses if isinstance(file, str) and uses[file] == use]
            own = [file for file in files if files[file] == use]
            names, unwanted = cover(own, disk, wanted, order)
            # A group takes the place of its names. If those lie apart, it follows them all.
            if (place := _place_of([*names, *generated], entries)) is None:
                names, unwanted = cover(own, disk, wanted, Order.ANY)
                place = slice(len(entries), None)
            entries[place] = [_Group([*names, *generated], use)]
            excluded += unwanted
        return _Layout(entries, list(dict.fromkeys(excluded)))

    # Patterns may stop where the flags change, or take in all the files. The shorter way wins.
    best = min(layout(uses.get), layout(lambda _: None), key=_Layout.length)
    return list(map(_as_yaml, best.entries)), best.excluded


def _place_of(names: list[str], entries: list[str | _Group]) -> slice | None:
    places = (slice(at, at + len(names)) for at in range(len(entries)))
    return next((place for place in places if names and entries[place] == names), None)


def _as_yaml(entry: str | _Group) -> object:
    if isinstance(entry, str):
        return entry
    names, use = entry
    keys = {"flags": list(use.flags), "library": use.in_library}
    keys["measure"] = {name: list(command) for name, command in use.measures}
    return {"path": names if names[1:] else names[0], **{k: v for k, v in keys.items() if v}}
