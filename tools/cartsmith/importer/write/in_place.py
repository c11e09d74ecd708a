"""Writes a dodo.py for the converters that cannot be rules, since their outputs cannot move.

Those are scripts that name their own outputs, and whatever makes a file for INCBIN.
"""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.text.textfile import decode
from cartsmith.importer.follow.conversions import Conversions, can_run
from cartsmith.importer.follow.includes import Includes
from cartsmith.importer.model.commands import Command
from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.products import Conversion, File, MadeFile
from cartsmith.importer.write.rules import one_command, program_words
from cartsmith.importer.write.yaml_text import WIDTH

DODO_FILE = "dodo.py"

_SCRIPT_SUFFIXES = (".py", ".sh", ".js", ".pl")
_PREAMBLE = "from cartsmith.tasks import DOIT_CONFIG, commands_task, task_cartsmith\n"


class InPlace(NamedTuple):
    conversions: tuple[Conversion, ...]
    commands: tuple[Command, ...]
    targets: tuple[Path, ...]


def in_place_tasks(
    sources: Sequence[File], includes: Includes, conversions: Conversions, disk: Disk
) -> list[InPlace]:
    binaries = [disk.path(name, disk.root) for name in includes.binaries]
    binaries_made = [conversions.file_at(path, disk) for path in binaries]
    files = [file for file in (*sources, *includes.resolved.values()) if isinstance(file, Path)]
    used = {*files, *binaries, *(path for paths in includes.missing.values() for path in paths)}
    absent = [
        [file] for file in (*files, *binaries) if not file.is_file() and file not in disk.made
    ]
    absent += includes.missing.values()

    tasks: list[InPlace] = []
    for conversion in conversions.all:
        command = conversion.commands[0]
        targets = [
            f.path for f in binaries_made if isinstance(f, MadeFile) and f.maker is conversion
        ]
        commands, makers = [], list(dict.fromkeys(_with_its_makers(conversion)))
        if not conversion.outputs and can_run(command, disk):
            targets += _named_in_script(command, absent, disk)
            is_file = command.target and command.target.suffix
            if command.target and is_file and (targets or command.target in used):
                targets.insert(0, command.target)
                commands = conversions.by_target[command.target]
        taken = {target for task in tasks for target in task.targets}
        if targets := [target for target in dict.fromkeys(targets) if target not in taken]:
            earlier = [each for maker in makers for each in maker.commands if each not in commands]
            tasks.append(InPlace(tuple(makers), (*earlier, *commands), tuple(targets)))
    return tasks


def _with_its_makers(conversion: Conversion) -> Iterator[Conversion]:
    for file in conversion.inputs:
        if isinstance(file, MadeFile):
            yield from _with_its_makers(file.maker)
    yield conversion


def _named_in_script(command: Command, absent: list[list[Path]], disk: Disk) -> Iterator[Path]:
    """Each missing file that the script spells out, at the likeliest of its possible places."""
    text = script_text(command, disk)
    for places in absent:
        if re.search(rf"(?<![\w.<-]){re.escape(places[0].name)}(?![\w>])", text):
            spelt = (path for path in places if disk.shown(path) in text)
            yield next(spelt, places[0])


def script_text(command: Command, disk: Disk) -> str:
    names = (name + end for name in command.words[:3] for end in ("", ".py"))
    scripts = (disk.path(name, command.folder) for name in names)
    files = (path for path in scripts if path.suffix in _SCRIPT_SUFFIXES and path.is_file())
    return "".join(decode(file.read_bytes()) for file in files)


def dodo_text(tasks: Sequence[InPlace], disk: Disk) -> str:
    text, names = _PREAMBLE, list[str]()
    for task in tasks:
        name = re.sub(r"\W", "_", task.targets[0].name, flags=re.ASCII)
        names.append(f"{name}_{len(names)}" if name in names else name)
        folder = task.commands[-1].folder
        lines = [json.dumps(_words(command, folder, disk)) for command in task.commands]
        lines.append(_targets([disk.shown(target) for target in task.targets]))
        lines += [f"folder={json.dumps(disk.shown(folder))}"] if folder != disk.root else []
        arguments = "".join(f"        {line},\n" for line in lines)
        text += f"\n\ndef task_{names[-1]}():\n    return commands_task(\n{arguments}    )\n"
    return text


def _targets(names: list[str]) -> str:
    if len(line := f"targets={json.dumps(names)}") <= WIDTH - len("        ,"):
        return line
    return "targets=[\n" + "".join(f"            {json.dumps(n)},\n" for n in names) + "        ]"


def _words(command: Command, folder: Path, disk: Disk) -> list[str]:
    def as_seen_from_there(word: str) -> str:
        path = disk.path(word, command.folder)
        is_path = disk.exists(path) or re.fullmatch(r"[^-].*[/\\].*\.\w+", word)
        return disk.shown(path, folder) if word and is_path and type(word) is str else word

    own = disk.path(command.words[0], command.folder)
    is_own = (own.is_file() or own in disk.made) and own.is_relative_to(disk.root)
    program = program_words(command, disk.shown(own, folder) if is_own else None)
    return one_command([*program, *map(as_seen_from_there, command.words[1:])])
