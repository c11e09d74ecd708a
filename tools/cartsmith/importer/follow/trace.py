"""Follows a project's own build from one build file, and keeps the ROMs that it would link."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from cartsmith.base.text.textfile import decode, read_bytes
from cartsmith.importer.follow.compilers import Compilers
from cartsmith.importer.follow.conversions import CODE_SUFFIXES, Conversions, can_run
from cartsmith.importer.model.commands import PRINTED, Command, Operator, UnreadableError
from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.notes import Notes
from cartsmith.importer.model.products import Link, MadeFile
from cartsmith.importer.scripts import batch, make
from cartsmith.importer.scripts.shell import Shell

MAKE_SAID, LEFT_OUT = "make said so", "left out, since"

_WRAPPERS = ("call", "ccache", "env", "exec", "nice", "start", "sudo", "time", "wine")
_ONLY_PRINT = (
    *("echo", "printf", "cat", "ls", "pwd", "clear", "sleep", "date", "which", "tput", "chmod"),
    *("touch", "rem", "read", "ihxcheck", "sdranlib", "command", "type", "hash"),
)
_OF_THE_SHELL = (".", "case", "cd", "exec", "export", "for", "if", "set", "while")
_BUILDS = re.compile(r"\b(lcc|sdcc|png2asset|make|rgbasm|rgblink|rgbgfx)\b", re.IGNORECASE)
_AFTER_THE_LINK = re.compile(
    r"romusage|zip|7za?|tar|wc|du|stat|tee|open|xdg-open|explorer|taskkill"
    r"|bgb(64)?|emulicious|sameboy|mgba(-qt)?|sha\d+sum|shasum|md5sum|cmp|diff|sort"
)
_EXPORTED = re.compile(r"^export\s+(\w+)", re.MULTILINE)
# The commands that only find or make files and programs give nothing that goes out of date.
_FROZEN = re.compile(r"\$[({](shell +(?!mkdir|find|ls|pwd|uname|which|echo|cygpath)[a-z][\w.-]*)")
# Each file system gives these names in an order of its own.
_UNSORTED = re.compile(r"(?<!sort )\$[({]shell +find\b(?!.*\| *sort)")
_WRITES = re.compile(r"\$[({](file *>)")
_STAND_IN_NAMES = ("a", "rom", "out", "output")
_DEEPEST_CALL = 10


class Trace:
    def __init__(self, root: Path, runner: make.DryRunner, variables: Mapping[str, str]) -> None:
        self.disk, self.notes, self.exported = Disk(root), Notes(), set[str]()
        self.conversions = Conversions(self.disk, self.notes)
        self.has_unsorted_lists = False
        self.printers: list[Command] = []
        self._tools_tried: set[Path] = set()
        self._compilers = Compilers(self, self.conversions)
        self._runner, self._variables, self._depth = runner, variables, 0

    @property
    def links(self) -> list[Link]:
        return self._compilers.links

    def text_of(self, script: Path) -> str:
        return decode(read_bytes(script)).replace("\0", "")

    def follow_makefile(self, folder: Path, arguments: Sequence[str]) -> None:
        result = self._runner.run(folder, arguments)
        # Make is strict about letter case, and about a compiler that is somewhere else. It does not
        # know what a command writes beside its target. A catch-all rule fails on the Makefile.
        words = {word for line in result.lines for word in re.split(r"""[\s"'=]""", line.text)}
        findable = [
            name
            for name in dict.fromkeys(result.missing)
            if "gbdk" in name.lower()
            or self.disk.exists(self.disk.path(name, folder))
            or (name.endswith((".sym", ".map")) and any(word.endswith(name) for word in words))
        ]
        if findable:
            result = self._runner.run(folder, [*arguments, *(f"--old-file={n}" for n in findable)])
        for error in result.errors:
            self.notes.warn(error, MAKE_SAID)
        if result.is_cut_short:
            reason = "too large to copy whole for make's dry run; check that no source is left out"
            self.notes.warn("the folders that the Makefile names outside the project", reason)
        text = "\n".join(self._read_makefile(file) for file in result.makefiles)
        with self._called():
            for line in _in_one_shell(result.lines) if ".ONESHELL" in text else result.lines:
                target = self.disk.path(line.target, line.folder)
                needs = tuple(Path(os.path.normpath(line.folder / name)) for name in line.needs)
                if line.was_run and self._is_output(line):
                    continue
                try:
                    Shell(self, line.folder, self._variables, ("sh",), target, needs).follow(
                        line.text
                    )
                except UnreadableError as error:
                    self.notes.warn(" ".join(line.text.split()), f"{LEFT_OUT} {error}")

    def _is_output(self, line: make.Line) -> bool:
        """Whether it starts with a word that no shell could have run."""
        word = line.text.split()[0]
        command, own = Command((word,), line.folder), self.disk.path(word, line.folder)
        if (
            not re.fullmatch(r"[\w./:,!*-]+", word)
            or word in _OF_THE_SHELL
            or own in self.disk.made
        ):
            return False
        return not (shutil.which(own) if own.is_file() else can_run(command, self.disk))

    def _read_makefile(self, file: Path) -> str:
        """Notes what make does by itself, which its dry run does not show."""
        text = re.sub(r"#.*", "", self.text_of(file))
        self.exported.update(_EXPORTED.findall(text))
        for call in _FROZEN.findall(text):
            self.notes.drop(f"$({call} ...)", "run once, now: what it gave stays as it is")
        self.has_unsorted_lists |= bool(_UNSORTED.search(text))
        for call in _WRITES.findall(text):
            self.notes.warn(f"$({call} ...)", "the file that this writes is not made; a rule can")
        return text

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
        while (command.program in _WRAPPERS or "=" in command.program) and command.words[1:]:
            self.exported.update(re.findall(r"^(\w+)=", command.words[0]))
            command = replace(command, words=command.words[1:])
        self._make_own_tool(command)
        if command.program != "rgbasm" or not self._are_measures(command):
            command = self._with_substitutions(command)
        program, arguments, folder = command.program, command.arguments, command.folder
        paths = [self.disk.path(word, folder) for word in arguments if word[:1] not in ("-", "")]
        if program == "rgbasm" and _prints_code(command):
            self.conversions.add(command)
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
        elif _AFTER_THE_LINK.fullmatch(program) and self.links:
            self.notes.drop(program, "not run, as it only looks at the ROM or packs it")
        elif self._compilers.rgbds.follow_edit(command):
            pass
        elif {">", ">>"} & {*command.words} or not all(map(_only_prints, command.stages)):
            self.conversions.add(command)
            self._remember(command)

    def printed_later(self, command: Command) -> str | None:
        made = (self.disk.made.get(self.disk.path(word, command.folder)) for word in command.words)
        reads_output = any(isinstance(each, MadeFile) and each.maker.text is None for each in made)
        if not (reads_output or self._compilers.rgbds.link_read_by(command)):
            return None
        self.printers.append(command)
        return f"\ue000{len(self.printers) - 1}\ue001"

    def _are_measures(self, command: Command) -> bool:
        """Whether each stand-in is a whole define, which a command works out from a map."""
        return all(
            word.endswith(f"={found[0]}")
            and self._compilers.rgbds.link_read_by(self.printers[int(found[1])])
            for word in command.words
            for found in PRINTED.finditer(word)
        )

    def _with_substitutions(self, command: Command) -> Command:
        """A rule gets `$(...)` back, for a shell. The toolchain's programs have no shell."""
        words: list[str] = []
        for word in command.words:
            start, *rest = PRINTED.split(word)
            printers = [self.printers[int(each)] for each in rest[::2]]
            if printers and self._compilers.knows(command):
                for printer in printers:
                    self.notes.warn(
                        printer, "what it prints is not known, and was taken to be nothing"
                    )
                words.append(PRINTED.sub("", word))
            elif printers:
                texts = [shlex.quote(text) if text else "" for text in (start, *rest[1::2])]
                words.append(Operator(f'{texts[0]}"$('))
                for printer, text in zip(printers, texts[1:], strict=True):
                    opens = '"$(' * (printer is not printers[-1])
                    words += [*printer.words, Operator(f')"{text}{opens}')]
            else:
                words.append(word)
        return replace(command, words=tuple(words))

    def _make_own_tool(self, command: Command) -> None:
        """A Makefile may build its C tools with `$(shell make)`, which no dry run shows."""
        tool = self.disk.path(command.words[0], command.folder)
        if tool.parent == command.folder or tool in self.disk.made or tool in self._tools_tried:
            return
        self._tools_tried.add(tool)
        names = self.disk.names_in(tool.parent)
        if {"Makefile", "makefile"} & names and {f"{tool.name}{s}" for s in (".c", ".cpp")} & names:
            self.follow_makefile(tool.parent, [tool.name])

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
        """A script that runs the compiler is followed. Any other is a converter.

        So is one that only uses rgbgfx to make the file that make asks it for.
        """
        words = [command.words[0], *command.arguments]
        if command.program in ("sh", "bash", "cmd"):
            words = [word for word in words[1:] if not re.fullmatch(r"-\w+|//?c", word)] or [""]
        script = self.disk.path(words[0], command.folder)
        is_script = script.suffix.lower() in (".sh", *batch.SUFFIXES) and script.is_file()
        calls = {*_BUILDS.findall(self.text_of(script).lower())} if is_script else set()
        if command.target in [self.disk.path(word, command.folder) for word in words[1:]]:
            calls.discard("rgbgfx")
        return (script, words[1:]) if calls else None

    @contextmanager
    def _called(self) -> Iterator[None]:
        if self._depth >= _DEEPEST_CALL:
            raise UnreadableError("it calls itself without end")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1


def _prints_code(command: Command) -> bool:
    return command.words[-2:-1] == (">",) and command.words[-1].endswith(CODE_SUFFIXES)


def _only_prints(command: Command) -> bool:
    return command.program in _ONLY_PRINT


def _in_one_shell(lines: Sequence[make.Line]) -> Iterator[make.Line]:
    for rest, group in groupby(lines, key=lambda line: line[1:]):
        yield make.Line("\n".join(line.text for line in group), *rest)
