"""Works out which files a converter reads and writes, from its words and from what is used."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from cartsmith.importer.follow import rgbgfx
from cartsmith.importer.model.commands import Command, Operator
from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.notes import Notes
from cartsmith.importer.model.products import Conversion, File, MadeFile, Name, path_of
from cartsmith.importer.scripts.shell_tools import text_now
from cartsmith.project.generate.programs import TOOLCHAIN_PROGRAMS

CODE_SUFFIXES = (".c", ".h", ".s", ".asm", ".inc")
HEADER_SUFFIXES = (".h", ".inc")
# What make and debuggers read, and no source does.
NOT_FOR_THE_ROM = (".d", ".mk", ".dep", ".deps", ".dbg", ".bat")

# rgbgfx takes a format before a name, as in `gpl:hero.gpl`, and dd has `if=` and `of=`.
_LEAD = re.compile(r"--?[\w-]+=|[a-z]{3}:(?!//)|[io]f=|-[oI](?=.*[./\\])|@|")
_NAMES_THE_OUTPUT = re.compile(r"(-o|--?out(put)?([-_]?(file|dir))?)=?", re.IGNORECASE)
_FILE_NAME = re.compile(r"[^<>|*?\n]*\.[A-Za-z0-9]*[A-Za-z][A-Za-z0-9]*|[^<>|*?\s]*[/\\][\w./\\-]*")
_BUILD_FOLDER = re.compile(r"objs?|build|bin|gen|generated|out|tmp", re.IGNORECASE)
_PNG2ASSET_BINARIES = ("_map.bin", "_tiles.bin", "_map_attributes.bin")


def base_name(path: Path) -> str:
    return path.name.partition(".")[0]


def can_run(command: Command, disk: Disk) -> bool:
    if command.program in (*TOOLCHAIN_PROGRAMS, "python"):
        return True
    own = disk.path(command.words[0], command.folder)
    if own in disk.made or os.path.isfile(own):
        return own.suffix.lower() != ".exe" or sys.platform == "win32"
    return bool(shutil.which(command.program))


class Conversions:
    """All those of one build, in order. `by_target` has the programs that make runs for each."""

    def __init__(self, disk: Disk, notes: Notes) -> None:
        self.all: list[Conversion] = []
        self.by_target: dict[Path, list[Command]] = {}
        self._disk, self._notes = disk, notes
        # Those that name each folder, or a file in it.
        self._naming: dict[Path, dict[Conversion, None]] = {}

    def describe(self, command: Command) -> Conversion:
        """What its words name. It is not yet one of the build's conversions."""
        made, words = Conversion([command]), list(command.words)
        made.words = [[self._word(made, words, at) for at in range(len(words))]]
        return made

    def add(self, command: Command) -> None:
        if command.program == "png2asset" and command.arguments:
            command = self._spelt_out(command)
        elif command.program == "rgbgfx":
            command = rgbgfx.spelt_out(command)
        made, words = self.describe(command), command.words
        if command.program == "png2asset" and made.outputs:
            source = made.outputs[-1]
            ends = _PNG2ASSET_BINARIES[: 2 + ("-use_map_attributes" in words)]
            made.outputs = [] if "-bin" in words else [source]
            for end in ends if "-bin" in words else [".h"]:
                made.outputs.append(source.with_name(base_name(source) + end))
        if command.program == "echo" and len(command.stages) == 1 and not _substitutes(words):
            made.text = " ".join(command.arguments) + "\n"

        is_done = made.outputs and all(map(os.path.isfile, made.outputs))
        if is_done and not can_run(command, self._disk):
            self._notes.warn(command, "it cannot run here, so what it last wrote is used")
            for path in made.outputs:
                self._disk.add(path)
            return
        if edited := self._edited_by(made):
            edited.commands += made.commands
            edited.words.append([_as_part_of(edited, made, word) for word in made.words[0]])
            edited.outputs += [path for path in made.outputs if path not in edited.outputs]
            edited.text = None if made.text is None else (edited.text or "") + made.text
        else:
            self.all.append(made)
        maker = edited or made
        for path in maker.outputs:
            self._disk.add(path, MadeFile(maker, path))
        for path in (path_of(name.file) for name in made.names):
            for folder in (path, path.parent):
                self._naming.setdefault(folder, {})[maker] = None

    def use(self, path: Path) -> File:
        """What one of the toolchain's programs finds there now."""
        if isinstance(file := self.file_at(path, self._disk), MadeFile):
            file.maker.is_used = True
        return file

    def file_at(self, path: Path, disk: Disk) -> File:
        """What a compiler finds there. Converters often write more than they are told to."""
        if isinstance(made := disk.made.get(path), Path | MadeFile):
            return made
        exists = os.path.isfile(path)
        if exists and not (path.suffix.lower() in HEADER_SUFFIXES and self._looks_generated(path)):
            return path
        for maker in reversed(self._naming.get(path.parent, {})):
            named = [path_of(name.file) for name in maker.names if _is_output_of(name, maker)]
            if any(_is_beside(path, each) for each in named) or (
                not exists and _writes_into(maker, path)
            ):
                maker.outputs += [path] if path not in maker.outputs else []
                return MadeFile(maker, path)
        return path

    def _spelt_out(self, command: Command) -> Command:
        """A call of png2asset, with all that it would take from beside its picture."""
        program, typed, *rest = command.words
        picture = self._disk.path(typed, command.folder)
        if "-use_metafile" in rest:
            at = rest.index("-use_metafile")
            rest[at : at + 1] = text_now(Path(f"{picture}.meta"), self._disk, self._notes).split()
        if "-rel_paths" in rest:
            rest = [
                str(self._disk.path(word, picture.parent)) if before.endswith("_tileset") else word
                for before, word in pairwise(["", *rest])
                if word != "-rel_paths"
            ]
        named = [] if {"-c", "-o"} & {*rest} else ["-c", str(picture.with_suffix(".c"))]
        return replace(command, words=(program, typed, *named, *rest))

    def _word(self, made: Conversion, words: list[str], at: int) -> str | Name:
        word, before, command = words[at], words[at - 1] if at else "", made.commands[0]
        lead = found[0] if (found := _LEAD.match(word)) else ""
        typed = word[len(lead) :]
        if isinstance(word, Operator) or typed[:1] in ("", "-") or "\n" in typed:
            return word
        stage = replace(command, words=command.words[: at + 1]).stages[-1]
        is_text = stage.program in ("echo", "printf") and not _substitutes(words[:at])
        if is_text and not isinstance(before, Operator):
            return word
        path = self._disk.path(typed, command.folder)
        is_there = self._disk.exists(path) or os.path.exists(path)
        is_told = bool(_NAMES_THE_OUTPUT.fullmatch(lead or before)) or (
            before == ("-c" if command.program == "png2asset" else ">")
        )
        is_told |= command.program == "rgbgfx" and before in rgbgfx.OUTPUT_OPTIONS
        if len(stage.words) == 1 and stage.program in (*TOOLCHAIN_PROGRAMS, "python"):
            return word
        if self._disk.is_folder(path):
            is_path = is_told or re.search(r"[./\\]", typed) or path in _parents(command.target)
            return Name(lead, typed, path) if at and is_path else word
        is_written = is_told or (path == command.target and path not in self._disk.made)
        if before == ">>":
            is_written = not is_there
        is_last = at == len(words) - 1 > 1 and not (made.outputs or path in command.needs)
        if is_last and _FILE_NAME.fullmatch(typed) and path.suffix and path not in self._disk.made:
            is_written |= self._writes_its_last_word(command, path)
        if at and (is_written or (not is_there and _FILE_NAME.fullmatch(typed))):
            if not is_written and (earlier := self.file_at(path, self._disk)) != path:
                return Name(lead, typed, earlier)
            if path.suffix or (is_told and command.program in ("gcc", "cc", "g++", "clang")):
                made.outputs += [path] if path not in made.outputs else []
            return Name(lead, typed, MadeFile(made, path))
        if is_there and path.is_relative_to(self._disk.root.parent.parent.parent):
            return Name(lead, typed, self.file_at(path, self._disk))
        return word

    def _writes_its_last_word(self, command: Command, last: Path) -> bool:
        """For a command that names no other output. Its last result may still lie there."""
        made = self._disk.made
        paths = [self._disk.path(word, command.folder) for word in command.words[1:-1]]
        data = [path for path in paths if path.suffix.lower() not in CODE_SUFFIXES]
        # The first word may be a script.
        own = [path for path in data if path != paths[0] and os.path.isfile(path)]
        if own and last.suffix.lower() in CODE_SUFFIXES:  # python convert.py level.tmx level.c
            return True
        if _edits_in_place(command) or any(isinstance(word, Operator) for word in command.words):
            return False
        if command.program in ("gbcompress", "rgbgfx"):
            return command.program == "gbcompress"
        # In `pack level.raw level.packed`, the second is not a further output of the first's maker.
        if any(path in made and _is_beside(last, path) for path in data):
            return True
        return not os.path.exists(last) and any(path in made or path in own for path in data)

    def _edited_by(self, made: Conversion) -> Conversion | None:
        """The conversion whose output this one changes in place."""
        outputs = [file for file in made.inputs if isinstance(file, MadeFile)]
        command = made.commands[0]
        if rewritten := [each for each in outputs if each.path in (*made.outputs, command.target)]:
            return rewritten[-1].maker
        if not made.outputs and (twice := [each for each in outputs if outputs.count(each) > 1]):
            return twice[0].maker  # As its input and as its output.
        return (
            outputs[-1].maker if outputs and _edits_in_place(command) and not made.outputs else None
        )

    def _looks_generated(self, path: Path) -> bool:
        folders = Path(self._disk.shown(path.parent)).parts
        with path.open("rb") as stream:
            return (
                any(map(_BUILD_FOLDER.fullmatch, folders)) or b"generat" in stream.read(300).lower()
            )


def _as_part_of(whole: Conversion, part: Conversion, word: str | Name) -> str | Name:
    if isinstance(word, Name) and _is_output_of(word, part):
        return word._replace(file=MadeFile(whole, path_of(word.file)))
    return word


def _substitutes(words: Sequence[str]) -> bool:
    return any(isinstance(word, Operator) and word.endswith("$(") for word in words)


def _edits_in_place(command: Command) -> bool:
    return any(re.fullmatch(r">>|-p?i\S*|--in-place", word) for word in command.words)


def _parents(path: Path | None) -> list[Path]:
    return list(path.parents) if path else []


def _is_output_of(name: Name, maker: Conversion) -> bool:
    return isinstance(name.file, MadeFile) and name.file.maker is maker


def _is_beside(path: Path, named: Path) -> bool:
    same_start = re.match(rf"{re.escape(base_name(named))}[._]", path.name, re.IGNORECASE)
    return named.parent == path.parent and bool(same_start)


def _writes_into(maker: Conversion, path: Path) -> bool:
    """As in `convert level.tmx out/`, for out/level.c."""
    named = [path_of(name.file) for name in maker.names]
    is_named_after = any(_is_beside(path, path.with_name(each.name or "_")) for each in named)
    return path.parent in named and (is_named_after or path == maker.commands[0].target)
