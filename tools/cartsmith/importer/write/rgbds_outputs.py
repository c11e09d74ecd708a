"""Decides where each converter of an all-assembly game writes.

rgbasm looks in build/generated first, so an output keeps its path there. A converter that chooses
its own outputs cannot be moved. It runs in place, and so does all that it reads from.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cartsmith.importer.follow.conversions import NOT_FOR_THE_ROM, Conversions, can_run
from cartsmith.importer.follow.includes import follow_includes
from cartsmith.importer.model.commands import Command
from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.products import Conversion, File, Link, MadeFile, Name, path_of
from cartsmith.importer.write.flags import include_folders
from cartsmith.importer.write.in_place import InPlace, script_text
from cartsmith.importer.write.rules import Folders

# A macro's argument or a symbol's value, in a file's name.
_FILLED_IN = re.compile(r"\\[1-9]|\{[^}]*\}")


class Outputs(NamedTuple):
    """`moved` become rules. `guessed` are the tasks' targets whose names no source spells out."""

    moved: list[Conversion]
    folders: Folders
    tasks: list[InPlace]
    guessed: list[Path]


def plan_outputs(link: Link, conversions: Conversions) -> Outputs:
    disk = link.disk
    spellings, searched = _spellings(link, conversions)
    used, missing = _included(spellings, searched, conversions, disk)
    earlier = conversions.all[: link.conversion_count]
    # A name that a macro puts together cannot be followed, so all that is there by now counts.
    there = [
        file
        for path, file in disk.made.items()
        if isinstance(file, MadeFile) and path.suffix not in NOT_FOR_THE_ROM
        if all(can_run(command, disk) for command in file.maker.commands)
    ]
    copies = [*_copies(disk, used)]
    guessed = {each: [*_named_after_inputs(each, spellings, searched, disk)] for each in earlier}
    unnamed = _with_unnamed_outputs(guessed, missing, conversions, disk)
    helpers = [*(e for e in link.edits if isinstance(e, Conversion)), *copies, *unnamed]
    helpers += (made for unit in link.units for _, made in unit.measures)
    files = [*(unit.file for unit in link.units), *(name.file for name in link.files)]
    files += [*used.values(), *there, *(file for each in helpers for file in each.inputs)]
    needed = {*_makers(files, disk), *unnamed}

    stuck = [each for each in needed if each in unnamed or _cannot_move(each, disk)]
    in_place = {*stuck, *_makers((file for each in stuck for file in _reads(each, disk)), disk)}
    ordered = [each for each in conversions.all if each in needed | in_place]
    folders: dict[Conversion, PurePosixPath | None] = dict.fromkeys(in_place)
    writers = {path: each for each in ordered for path in each.outputs}
    for number, each in enumerate(ordered):
        # Several recipes may use one temporary name.
        if each not in in_place and any(writers[path] is not each for path in each.outputs):
            folders[each] = PurePosixPath(f"step{number}")
    tasks = _tasks([each for each in ordered if each in in_place], unnamed)
    moved, spelt = [each for each in ordered if each not in in_place], {*used, *missing}
    unspelt = [path for paths in guessed.values() for path in paths if path not in spelt]
    return Outputs([*moved, *copies], folders, tasks, unspelt)


def _spellings(link: Link, conversions: Conversions) -> tuple[list[str], list[Path]]:
    """The names after INCLUDE and INCBIN, and the folders that are searched for them."""
    sources = [(u.file, include_folders(u)) for u in link.units if isinstance(u.file, Path)]
    includes = follow_includes(sources, link.disk, conversions, all_assembly=True)
    folders = [link.disk.root, *(folder for _, searched in sources for folder in searched)]
    names = [*includes.binaries, *includes.missing, *(name for _, name in includes.resolved)]
    return list(dict.fromkeys(names)), list(dict.fromkeys(folders))


def _included(
    spellings: Sequence[str], searched: Sequence[Path], conversions: Conversions, disk: Disk
) -> tuple[dict[Path, File], list[Path]]:
    """What the sources name: each file by its place, and the likeliest place of a missing one."""
    used, missing = dict[Path, File](), []
    for spelling in (each for each in spellings if not {"{", "\\"} & {*each}):
        places = [disk.path(spelling, folder) for folder in searched]
        known = [path for path in places if path in disk.made or os.path.isfile(path)]
        found = ((path, conversions.file_at(path, disk)) for path in known[:1] or places)
        if pair := next(((p, file) for p, file in found if known or file != p), None):
            used.update([pair])
        else:
            missing.append(
                next((path for path in places if disk.is_folder(path.parent)), places[0])
            )
    return used, missing


def _copies(disk: Disk, used: dict[Path, File]) -> Iterator[Conversion]:
    """`cp` and `mv` were followed as other names for a file, and here such a name is needed."""
    for path, file in disk.made.items():
        is_wanted = isinstance(file, MadeFile) or path in used
        if isinstance(file, Path | MadeFile) and path_of(file) != path and is_wanted:
            copy = Conversion([Command(("cp",), disk.root)], outputs=[path])
            copy.words = [["cp", Name("", "", file), Name("", "", MadeFile(copy, path))]]
            yield copy


def _named_after_inputs(
    made: Conversion, spellings: Sequence[str], searched: Sequence[Path], disk: Disk
) -> Iterator[Path]:
    """`convert.py cave.json` is taken to write the cave.inc beside it, if a source may want one."""
    if made.outputs or not script_text(made.commands[0], disk):
        return
    for given in map(path_of, made.inputs[1:]):
        names = (given.stem.join(_FILLED_IN.split(each)) for each in spellings)
        for path in (disk.path(n, folder) for n in names if given.stem in n for folder in searched):
            is_beside = path.with_suffix("") == given.with_suffix("")
            if is_beside and path != given and path not in disk.made:
                yield path


def _with_unnamed_outputs(
    guessed: dict[Conversion, list[Path]],
    missing: Sequence[Path],
    conversions: Conversions,
    disk: Disk,
) -> dict[Conversion, list[Path]]:
    """Those whose words do not name what they make, each with what it is taken to make."""
    found: dict[Conversion, list[Path]] = {}
    silent = []
    for each in (each for each in guessed if can_run(each.commands[0], disk)):
        target = each.commands[0].target
        is_file = target and target.suffix not in ("", *NOT_FOR_THE_ROM)
        # With VPATH, make is content if the file appears in another folder.
        if target and is_file and target not in disk.made and not _has_namesake(each, target):
            if conversions.file_at(target, disk) == target:
                found[each] = [target]
        elif guessed[each]:
            found[each] = guessed[each]
        elif not each.outputs:
            silent.append(each)
    if unexplained := [p for p in missing if not any(p in paths for paths in found.values())]:
        found |= {each: [] for each in silent}
        for each in [*found][-1:]:
            found[each] += unexplained
    return found


def _has_namesake(made: Conversion, target: Path) -> bool:
    return any(path.name == target.name for path in made.outputs)


def _cannot_move(made: Conversion, disk: Disk) -> bool:
    """It writes outside the project, or it may use a made file that no word names."""
    if not all(path.is_relative_to(disk.root) for path in made.outputs):
        return True
    if made.commands[0].program == "rgbasm":
        return True
    if any(re.search(r"(?m)^\s*rgbgfx\s+-", script_text(each, disk)) for each in made.commands):
        return True
    unnamed = [path_of(file) for file in _reads(made, disk) if file not in made.inputs]
    return any(
        path.name in script_text(command, disk) for path in unnamed for command in made.commands
    )


def _reads(made: Conversion, disk: Disk) -> list[File]:
    needs = (disk.made.get(path) for command in made.commands for path in command.needs)
    return [*made.inputs, *(file for file in needs if isinstance(file, MadeFile))]


def _makers(files: Iterable[File], disk: Disk) -> set[Conversion]:
    makers, pending = set[Conversion](), list(files)
    for file in pending:  # This list grows as it is walked.
        if isinstance(file, MadeFile) and file.maker not in makers:
            makers.add(file.maker)
            pending += _reads(file.maker, disk)
    return makers


def _tasks(in_place: Sequence[Conversion], unnamed: dict[Conversion, list[Path]]) -> list[InPlace]:
    """One for each folder that commands run in, so that they keep their order."""
    tasks = []
    by_folder = sorted(in_place, key=lambda each: each.commands[0].folder)
    for _, group in groupby(by_folder, key=lambda each: each.commands[0].folder):
        members = tuple(group)
        commands = tuple(command for each in members for command in each.commands)
        targets = (path for each in members for path in (*unnamed.get(each, ()), *each.outputs))
        tasks.append(InPlace(members, commands, tuple(dict.fromkeys(targets))))
    return [task for task in tasks if task.targets]
