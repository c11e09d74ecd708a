"""Turns conversions into rules, with one rule for all the files that go the same way."""

import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from cartsmith.importer.model.commands import Command, Operator
from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.products import Conversion, File, MadeFile, Name, path_of
from cartsmith.importer.write.patterns import exact_cover
from cartsmith.project.files.layout import GENERATED_NAME, STEM
from cartsmith.project.generate.programs import GBDK_PROGRAMS, is_converter

_READ_BY_MAKE = re.compile(r".*makefile.*|.*\.mk", re.IGNORECASE)

# Where each conversion writes, counted from the folder of generated files.
Folders = Mapping[Conversion, PurePosixPath]
# None where it is not known what a rule reads, or need not be said.
Inputs = tuple[str, ...] | None


def output_name(output: MadeFile, folders: Folders) -> str:
    """A word that names a whole folder of outputs is that folder."""
    is_folder = any(path.parent == output.path for path in output.maker.outputs)
    return str(folders[output.maker] / ("" if is_folder else output.path.name))


def shown(file: File, folders: Folders, disk: Disk) -> str:
    if isinstance(file, Path):
        return disk.shown(file)
    return str(PurePosixPath(GENERATED_NAME, output_name(file, folders)))


def rules_of(conversions: Sequence[Conversion], folders: Folders, disk: Disk) -> list[object]:
    groups: dict[object, list[tuple[Path | None, dict[str, object]]]] = {}
    for conversion in conversions:
        outputs = [output_name(MadeFile(conversion, path), folders) for path in conversion.outputs]
        words = _command(conversion, folders, disk)
        run = [word.replace(f"{GENERATED_NAME}/{outputs[0]}", "{output}") for word in words]
        source, inputs = _main_input(conversion), _other_inputs(conversion, run, disk)
        if run[0] == "png2asset" and {"-use_structs", "-source_tileset"} <= {*run}:
            inputs = (*(inputs or ()), *_count_tile_sets_from_the_picture(run))
        key: object = conversion
        if source:
            each = [_general(word, disk.shown(source), source.stem) for word in run]
            names = [_general(name, "\0", source.stem) for name in outputs]
            if all(STEM in name for name in names):
                key = tuple(each), tuple(names), inputs
        groups.setdefault(key, []).append((source, _rule(inputs, run, outputs)))

    rules: list[object] = []
    for key, members in groups.items():
        if isinstance(key, tuple) and len(members) > 1:
            files = exact_cover([source for source, _ in members if source], disk)
            rules.append({"each": files, **_rule(key[2], key[0], key[1])})
        else:
            rules += [rule for _, rule in members]
    return rules


def _rule(inputs: Inputs, run: Sequence[str], outputs: Sequence[str]) -> dict[str, object]:
    keys: dict[str, object] = {} if inputs is None else {"inputs": list(inputs)}
    return keys | {"run": list(run), "outputs": list(outputs)}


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


def _other_inputs(conversion: Conversion, run: list[str], disk: Disk) -> Inputs:
    """The prerequisites that no word names. What Python reads is tracked anyway.

    `inputs` promises that the rule reads nothing else, so it is given whole or not at all.
    """
    commands, named = conversion.commands, set(map(path_of, conversion.inputs))
    # make runs the recipe of a phony target every time, so its prerequisites promise nothing.
    if run[0] == "python" or any(each.target not in conversion.outputs for each in commands):
        return None
    named.update(folder for output in conversion.outputs for folder in output.parents)
    needs = dict.fromkeys(path for each in commands for path in each.needs if path not in named)
    if run[0] == "png2asset":  # The words of a .meta file are in the rule by now.
        needs = {path: None for path in needs if path.suffix != ".meta"}
    if any(path in disk.made or not path.is_file() for path in needs):
        return None
    files = tuple(disk.shown(path) for path in needs if not _READ_BY_MAKE.fullmatch(path.name))
    has_list = all(each.needs for each in commands)
    return files if files or (has_list and not is_converter(run)) else None


def _main_input(conversion: Conversion) -> Path | None:
    """The file that its outputs are named after."""
    files = [file for file in conversion.inputs if isinstance(file, Path) and file.is_file()]
    return next((file for file in files if file.stem in conversion.outputs[0].name), None)


def _general(word: str, name: str, stem: str) -> str:
    if word.endswith(name):
        return word.removesuffix(name) + "{input}"
    folder, slash, last = word.rpartition("/")
    return folder + slash + (STEM + last.removeprefix(stem) if last.startswith(stem) else last)


def _command(conversion: Conversion, folders: Folders, disk: Disk) -> list[str]:
    commands = []
    for command, (first, *rest) in zip(conversion.commands, conversion.words, strict=True):
        own = shown(first.file, folders, disk) if isinstance(first, Name) else None
        words = (_word(word, conversion, folders, disk) for word in rest)
        commands.append([*program_words(command, own), *words])
    return one_command(commands)


def program_words(command: Command, own: str | None) -> list[str]:
    """`own` is the program's path, if it is one of the project's."""
    if own is None or command.program in GBDK_PROGRAMS:
        return [command.program]
    runner = {".py": ["python"], ".sh": ["sh"]}.get(PurePosixPath(own).suffix, [])
    return [*runner, own if "/" in own or runner else f"./{own}"]


def one_command(commands: list[list[str]]) -> list[str]:
    """It takes a shell to run several, or one with a pipe or a redirection."""
    if len(commands) == 1 and not any(isinstance(word, Operator) for word in commands[0]):
        return commands[0]
    lines = (
        " ".join(word if isinstance(word, Operator) else shlex.quote(word) for word in words)
        for words in commands
    )
    return ["sh", "-c", " && ".join(lines)]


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
