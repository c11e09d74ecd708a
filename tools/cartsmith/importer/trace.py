"""Follows a project's own build from one build file, and keeps the ROMs that it would link."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cartsmith.base.textfile import encoding_of, read_bytes
from cartsmith.importer import batch, make
from cartsmith.importer.commands import Command, UnreadableError
from cartsmith.importer.compilers import Compilers
from cartsmith.importer.conversions import Conversions
from cartsmith.importer.disk import Disk
from cartsmith.importer.notes import Notes
from cartsmith.importer.products import Link
from cartsmith.importer.shell import Shell

MAKE_SAID, LEFT_OUT = "make said so", "left out, since"

_WRAPPERS = ("call", "ccache", "env", "exec", "nice", "start", "sudo", "time", "wine")
_ONLY_PRINT = (
    *("echo", "printf", "cat", "ls", "pwd", "clear", "sleep", "date", "which", "tput", "chmod"),
    *("touch", "rem", "read", "ihxcheck", "sdranlib", "command", "type", "hash"),
)
_BUILDS = re.compile(r"\b(lcc|sdcc|png2asset|make)\b", re.IGNORECASE)
_STAND_IN_NAMES = ("a", "rom", "out", "output")
_DEEPEST_CALL = 10


class Trace:
    def __init__(self, root: Path, runner: make.DryRunner, variables: Mapping[str, str]) -> None:
        self.disk, self.notes = Disk(root), Notes()
        self.conversions = Conversions(self.disk, self.notes)
        self._compilers = Compilers(self, self.conversions)
        self._runner, self._variables, self._depth = runner, variables, 0

    @property
    def links(self) -> list[Link]:
        return self._compilers.links

    def text_of(self, script: Path) -> str:
        data = read_bytes(script)
        text = data.decode(encoding_of(data), "replace").replace("\ufeff", "")
        return re.sub(r"\r+\n?", "\n", text).replace("\0", "").rstrip("\x1a")

    def follow_makefile(self, folder: Path, arguments: Sequence[str]) -> None:
        result = self._runner.run(folder, arguments)
        # Make is strict about letter case, and about a compiler that is somewhere else.
        findable = [
            name
            for name in result.missing
            if "gbdk" in name.lower() or self.disk.exists(self.disk.path(name, folder))
        ]
        if findable:
            result = self._runner.run(folder, [*arguments, *(f"--old-file={n}" for n in findable)])
        for error in result.errors:
            self.notes.warn(error.partition("*** ")[2], MAKE_SAID)
        with self._called():
            for text, at, target in result.lines:
                shell = Shell(self, at, self._variables, target=self.disk.path(target, at))
                try:
                    shell.follow(text)
                except UnreadableError as error:
                    self.notes.warn(" ".join(text.split()), f"{LEFT_OUT} {error}")

    def follow_script(self, script: Path, folder: Path, arguments: Sequence[str] = ()) -> None:
        with self._called():
            if script.suffix.lower() in batch.SUFFIXES:
                batch.Batch(self, folder, self._variables).follow(script, arguments)
            else:
                shell = Shell(self, folder, self._variables, (script.as_posix(), *arguments))
                shell.follow(self.text_of(script))

    def follow_lines(self, lines: Sequence[str], folder: Path) -> None:
        Shell(self, folder, self._variables).follow("\n".join(lines))

    def run(self, command: Command) -> None:
        while command.program in _WRAPPERS and command.words[1:]:
            command = replace(command, words=command.words[1:])
        program, arguments, folder = command.program, command.arguments, command.folder
        paths = [self.disk.path(word, folder) for word in arguments if word[:1] not in ("-", "")]
        if self._compilers.follow(command):
            self._remember(command)
        elif program in make.NAMES:
            # make has already shown what its own $(MAKE) would do.
            if not (command.target and Path(command.words[0]).is_absolute()):
                self.follow_makefile(folder, [w for w in arguments if not re.match(r"-j|\d+$", w)])
        elif program in ("rm", "rmdir", "del"):
            for path in paths:
                self.disk.remove(path)
        elif program == "mkdir":
            for path in paths:
                self.disk.add_folder(path)
        elif program in ("cp", "mv") and len(paths) > 1:
            self._copy(paths[:-1], paths[-1], moves=program == "mv")
        elif called := self._build_script(command):
            self.follow_script(called[0], folder, called[1])
        elif program not in _ONLY_PRINT or {">", ">>"} & {*command.words}:
            self.conversions.add(command)
            self._remember(command)

    def _remember(self, command: Command) -> None:
        if command.target:
            self.conversions.by_target.setdefault(command.target, []).append(command)

    def _copy(self, sources: list[Path], destination: Path, *, moves: bool) -> None:
        for source in sources:
            path = destination / source.name if self.disk.is_folder(destination) else destination
            content = self.disk.made.get(source, source)
            if isinstance(content, Link) and (moves or content.rom.stem in _STAND_IN_NAMES):
                content.rom = path
            if self.disk.is_folder(source):
                below = [each for each in self.disk.walk(source) if not self.disk.is_folder(each)]
                for each in below:
                    self._copy([each], path / each.relative_to(source), moves=moves)
            elif source in self.disk.made or source.is_file():
                if moves:
                    self.disk.remove(source)
                self.disk.add(path, content)

    def _build_script(self, command: Command) -> tuple[Path, list[str]] | None:
        """A script that runs the compiler is followed. Any other is a converter."""
        words = [command.words[0], *command.arguments]
        if command.program in ("sh", "bash", "cmd"):
            words = [word for word in words[1:] if not re.fullmatch(r"-\w+|//?c", word)] or [""]
        script = self.disk.path(words[0], command.folder)
        is_script = script.suffix.lower() in (".sh", *batch.SUFFIXES) and script.is_file()
        return (script, words[1:]) if is_script and _BUILDS.search(self.text_of(script)) else None

    @contextmanager
    def _called(self) -> Iterator[None]:
        if self._depth >= _DEEPEST_CALL:
            raise UnreadableError("it calls itself without end")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
