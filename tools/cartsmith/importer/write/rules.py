"""Turns conversions into rules, with one rule for all the files that go the same way."""

import os
import posixpath
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cartsmith.importer.follow.conversions import can_run
from cartsmith.importer.model.commands import Command, Operator
from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.notes import Notes
from cartsmith.importer.model.products import Conversion, File, MadeFile, Name, path_of
from cartsmith.importer.write.patterns import Order, cover
from cartsmith.project.files.layout import BUILD_FOLDER, GENERATED_NAME, STEM
from cartsmith.project.generate.programs import TOOLCHAIN_PROGRAMS, is_converter

_FOLDER = "{folder}"
_READ_BY_MAKE = re.compile(r".*makefile.*|.*\.mk", re.IGNORECASE)

# Where a conversion writes, counted from the folder of generated files. One that is not listed
# keeps its outputs' paths there. One with None writes into the project, as it did.
Folders = Mapping[Conversion, PurePosixPath | None]
# None where it is not known what a rule reads, or need not be said.
Inputs = tuple[str, ...] | None


class _Rule(NamedTuple):
    run: tuple[tuple[str, ...], ...]
    outputs: tuple[str, ...]
    inputs: Inputs

    def changed(self, change: Callable[[str], str]) -> "_Rule":
        run = tuple(tuple(map(change, words)) for words in self.run)
        return _Rule(run, tuple(map(change, self.outputs)), self.inputs)

    def keys(self) -> dict[str, object]:
        keys: dict[str, object] = {} if self.inputs is None else {"inputs": list(self.inputs)}
        run = list(map(list, self.run))
        return keys | {"run": run if run[1:] else run[0], "outputs": list(self.outputs)}


def shown(file: File, folders: Folders, disk: Disk) -> str:
    """A word that names a whole folder of outputs is that folder."""
    if isinstance(file, Path):
        return disk.shown(file)
    if file.maker not in folders:
        return str(PurePosixPath(GENERATED_NAME, disk.shown(file.path)))
    if (folder := folders[file.maker]) is None:
        return disk.shown(file.path)
    is_folder = any(path.parent == file.path for path in file.maker.outputs)
    return str(GENERATED_NAME / folder / ("" if is_folder else file.path.name))


def rules_of(conversions: Sequence[Conversion], folders: Folders, disk: Disk) -> list[object]:
    groups: dict[_Rule, dict[str, _Rule]] = {}
    made: list[Path] = []
    for conversion in conversions:
        rule = _rule_of(conversion, folders, disk)
        made += (disk.root / GENERATED_NAME / name for name in rule.outputs)
        source = shown(file, folders, disk) if (file := _main_input(conversion)) else ""
        general = rule.changed(_Placeholders(source, rule.outputs[0]).put_into) if source else rule
        is_general = all(STEM in name or _FOLDER in name for name in general.outputs)
        groups.setdefault(general if is_general else rule, {})[source] = rule

    @cache
    def find(folder: Path, suffix: str, is_deep: bool) -> list[Path]:
        if not folder.is_relative_to(disk.root / BUILD_FOLDER):
            return disk.real_files(folder, suffix, is_deep)
        lead = os.path.join(folder, "")
        below = (file for file in made if str(file).startswith(lead))
        return [f for f in below if f.suffix.lower() == suffix and (is_deep or f.parent == folder)]

    rules: list[object] = []
    for general, members in groups.items():
        if len(members) > 1:
            sources = (Path(os.path.normpath(disk.root / name)) for name in members)
            each, unwanted = cover(sources, disk, (), Order.ANY, find)
            exclude = {"exclude": [*map(disk.shown, dict.fromkeys(unwanted))]} if unwanted else {}
            rules.append({"each": each, **exclude, **general.keys()})
        else:
            rules += [rule.keys() for rule in members.values()]
    return rules


def note_programs(conversions: Sequence[Conversion], disk: Disk, notes: Notes) -> None:
    for command in (command for each in conversions for command in each.commands):
        if not can_run(command, disk):
            notes.warn(command.program, "a rule needs this program, which cannot run here")
        if any(isinstance(word, Operator) for word in command.words):
            notes.drop("sh", "a rule needs it, so on Windows it must be on PATH, as Git's is")


def _rule_of(conversion: Conversion, folders: Folders, disk: Disk) -> _Rule:
    outputs = [shown(MadeFile(conversion, path), folders, disk) for path in conversion.outputs]
    run = [
        [word.removesuffix(outputs[0]) + "{output}" * word.endswith(outputs[0]) for word in words]
        for words in commands_of(conversion, folders, disk)
    ]
    inputs = _other_inputs(conversion, run, disk)
    if run[0][0] == "png2asset" and {"-use_structs", "-source_tileset"} <= {*run[0]}:
        inputs = (*(inputs or ()), *_count_tile_sets_from_the_picture(run[0]))
    names = (name.removeprefix(f"{GENERATED_NAME}/") for name in outputs)
    return _Rule(tuple(map(tuple, run)), tuple(names), inputs)


class _Placeholders:
    """Those that stand for one source and for what is named after it, or lies beside it."""

    def __init__(self, source: str, output: str) -> None:
        self._source, self._stem = source, PurePosixPath(source).stem
        folder = posixpath.dirname(source.removeprefix(f"{GENERATED_NAME}/"))
        self._folder = folder if folder == posixpath.dirname(output) else ""

    def put_into(self, word: str) -> str:
        if word.endswith(self._source):
            return word.removesuffix(self._source) + "{input}"
        folder, slash, last = word.rpartition("/")
        if self._folder and re.search(rf"(^|[/:=]){re.escape(self._folder)}$", folder):
            folder = folder.removesuffix(self._folder) + _FOLDER
        has_stem = last.startswith(self._stem) and (slash or "." in last or last == self._stem)
        return folder + slash + (STEM + last.removeprefix(self._stem) if has_stem else last)


def _count_tile_sets_from_the_picture(run: list[str]) -> list[str]:
    """png2asset names a struct after its tile set, and gets that wrong if it is given a folder.

    Returns the files, which the words then no longer name.
    """
    places = [at + 1 for at, word in enumerate(run[:-1]) if word.endswith("_tileset")]
    files = [run[at] for at in places]
    for at in places:
        run[at] = posixpath.relpath(run[at], posixpath.dirname(run[1]) or ".")
    run.insert(places[0] - 1, "-rel_paths")
    return files


def _other_inputs(conversion: Conversion, run: list[list[str]], disk: Disk) -> Inputs:
    """The prerequisites that no word names. What Python reads is tracked anyway.

    `inputs` promises that the rule reads nothing else, so it is given whole or not at all.
    """
    commands, named = conversion.commands, set(map(path_of, _made_from(conversion)))
    # make runs the recipe of a phony target every time, so its prerequisites promise nothing.
    if any(each.target not in conversion.outputs for each in commands):
        return None
    named.update(folder for output in conversion.outputs for folder in output.parents)
    needs = dict.fromkeys(path for each in commands for path in each.needs if path not in named)
    if run[0][0] == "png2asset":  # The words of a .meta file are in the rule by now.
        needs = {path: None for path in needs if path.suffix != ".meta"}
    are_followed = all(words[0] == "python" or is_converter(words) for words in run)
    has_made_needs = any(path in disk.made or not path.is_file() for path in needs)
    if all(words[0] == "python" for words in run) or has_made_needs:
        return None
    files = tuple(disk.shown(path) for path in needs if not _READ_BY_MAKE.fullmatch(path.name))
    has_list = all(each.needs for each in commands)
    return files if files or (has_list and not are_followed) else None


def _made_from(conversion: Conversion) -> Iterator[File]:
    """make lists the sources of an intermediate file among the prerequisites of its reader."""
    for file in conversion.inputs:
        yield file
        yield from _made_from(file.maker) if isinstance(file, MadeFile) else ()


def _main_input(conversion: Conversion) -> File | None:
    """The file that its outputs are named after, or else one that lies beside them."""
    output = conversion.outputs[0]
    files = [file for file in conversion.inputs if isinstance(file, MadeFile) or file.is_file()]
    files = [file for file in files if path_of(file).suffix not in ("", ".py", ".sh")]
    named = (file for file in files if path_of(file).stem in output.name)
    beside = (file for file in files if path_of(file).parent == output.parent)
    return next(chain(named, beside), None)


def commands_of(conversion: Conversion, folders: Folders, disk: Disk) -> list[list[str]]:
    commands = []
    for command, (first, *rest) in zip(conversion.commands, conversion.words, strict=True):
        own = shown(first.file, folders, disk) if isinstance(first, Name) else None
        words = [_word(word, conversion, folders, disk) for word in rest]
        names = [word for word, typed in zip(words, rest, strict=True) if isinstance(typed, Name)]
        names += [own] if own and own.startswith(GENERATED_NAME) else []
        commands.append(one_command([*program_words(command, own), *words], names))
    return commands


def program_words(command: Command, own: str | None) -> list[str]:
    """`own` is the program's path, if it is one of the project's."""
    if own is None or command.program in TOOLCHAIN_PROGRAMS:
        return [command.program]
    runner = {".py": ["python"], ".sh": [_shell_of(command)]}.get(PurePosixPath(own).suffix, [])
    return [*runner, own if "/" in own or runner else f"./{own}"]


def _shell_of(command: Command) -> str:
    with suppress(OSError), (command.folder / command.words[0]).open("rb") as script:
        if re.match(rb"#!.*\bbash\b", script.readline(100)):
            return "bash"
    return "sh"


def one_command(words: list[str], names: Sequence[str] = ()) -> list[str]:
    """A pipe or a redirection takes a shell. It gets the `names` of files as its arguments, so that
    no name can be taken for the shell's own signs.
    """
    if not any(isinstance(word, Operator) for word in words):
        return words
    arguments = list(dict.fromkeys(word for word in words if word in names))[:10]
    line = (
        word
        if isinstance(word, Operator)
        else f'"${arguments.index(word)}"'
        if word in arguments
        else shlex.quote(word)
        for word in words
    )
    return ["sh", "-c", " ".join(line), *arguments]


def _word(word: str | Name, conversion: Conversion, folders: Folders, disk: Disk) -> str:
    if not isinstance(word, Name):
        return word
    is_own_folder = any(path.parent == word.file for path in conversion.outputs)
    is_told_more = any(
        n.file != word.file and n.file not in conversion.inputs for n in conversion.names
    )
    if isinstance(word.file, Path) and is_own_folder and not is_told_more:
        name = shown(MadeFile(conversion, word.file), folders, disk)
    elif isinstance(word.file, MadeFile) and not _is_written(word.file):
        return word.lead + word.typed
    else:
        name = shown(word.file, folders, disk)
    return word.lead + name + "/" * word.typed.endswith(("/", "\\"))


def _is_written(output: MadeFile) -> bool:
    """A word may only look like a file's name. A true one has outputs in it or beside it."""
    return any(path.parent in (output.path, output.path.parent) for path in output.maker.outputs)
