"""Follows the calls of the toolchain's own programs: from sources, through objects, to a ROM.

Flags are kept in lcc's spelling, whichever program got them.
"""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from cartsmith.importer.follow.conversions import CODE_SUFFIXES, Conversions
from cartsmith.importer.follow.rgbds import RgbdsPrograms
from cartsmith.importer.model.commands import Command, Listener
from cartsmith.importer.model.products import Archive, Link, MadeFile, Unit
from cartsmith.project.files.layout import SOURCE_SUFFIXES
from cartsmith.toolchain.programs.flags import PREBUILT_SUFFIXES

_INCLUDE = re.compile(r"(?:-W[fpa])?-I(.+)")
_OF_GBDK = re.compile(r"crt0\.o|(gb|sm83|gbz80)(\.lib)?", re.IGNORECASE)
_LINKED_SUFFIXES = (*SOURCE_SUFFIXES, *PREBUILT_SUFFIXES)


class Compilers:
    def __init__(self, listener: Listener, conversions: Conversions) -> None:
        self.links: list[Link] = []
        self._listener, self._disk, self._conversions = listener, listener.disk, conversions
        self.rgbds = RgbdsPrograms(listener, conversions, self.links)
        self._programs: dict[str, Callable[[Command], None]] = {
            "lcc": self._lcc_with_its_folder,
            "sdcc": self._sdcc,
            "sdasgb": self._sdas,
            "sdar": self._sdar,
            "bankpack": self._bankpack,
            "sdldgb": self._sdld,
            "makebin": self._makebin,
            "rgb2sdas": self._rgb2sdas,
            **self.rgbds.programs,
        }

    def knows(self, command: Command) -> bool:
        return command.program in self._programs

    def follow(self, command: Command) -> bool:
        """Returns whether it is one of these programs."""
        if command.program == "python" and "rgb2sdas" in "".join(command.arguments[:1]):
            command = Command(("rgb2sdas", *command.words[2:]), command.folder)
        known = len(self.links)
        if handler := self._programs.get(command.program.removesuffix(".py")):
            handler(command)
        if command.target and command.target.suffix.lower() in CODE_SUFFIXES:
            del self.links[known:]  # That ROM is only a step on the way to a source.
        return handler is not None

    def _lcc_with_its_folder(self, command: Command) -> None:
        """lcc searches the `include` beside its `bin`, where authors put headers of their own."""
        program = self._disk.path(command.words[0], command.folder)
        folder = program.parent.parent / "include"
        is_at_hand = program.parent.name.lower() == "bin" and folder.is_relative_to(self._disk.root)
        own = [f"-I{folder}"] if is_at_hand and os.path.isdir(folder) else []
        self._lcc([*command.arguments, *own], command.folder)

    def _lcc(self, arguments: list[str], folder: Path) -> None:
        # lcc takes every double quote out of its arguments.
        words = _joined([word.replace('"', "") for word in arguments], "-o", "-I", "-D")
        names = [word for word in words if word[:1] not in ("-", "")]
        outputs = [self._disk.path(word[2:], folder) for word in words if re.match("-o.", word)]
        flags = tuple(
            f"-I{self._disk.path(found[1], folder)}" if (found := _INCLUDE.match(word)) else word
            for word in words
            if word[:1] == "-" and word[:2] != "-o" and word not in ("-c", "-S")
        )
        paths = [self._disk.path(name, folder) for name in names]
        if {"-E", "-M", "-MM", "-Wf-M", "-Wf-MM"} & {*words}:
            return
        if "-c" in words or "-S" in words:
            for path in paths:
                usual = folder / f"{path.stem}{'.o' if '-c' in words else '.asm'}"
                for unit in self._units(path, flags)[:1]:
                    self._disk.add(outputs[-1] if outputs and len(paths) == 1 else usual, unit)
        elif paths or any(flag.startswith("-Wl-f") for flag in flags):
            self._link(outputs[-1] if outputs else folder / "a.gb", paths, flags, folder)

    def _link(self, rom: Path, paths: list[Path], flags: tuple[str, ...], folder: Path) -> None:
        disk = self._disk
        if paths and isinstance(linked := disk.made.get(paths[0]), Link):
            linked.rom, linked.flags = rom, linked.flags + flags
            disk.add(rom, linked)
            return
        for line in self._listed(flags, folder):
            if line.startswith("-"):
                flags += (f"-Wl{line.replace(' ', '')}",)
            else:
                paths.append(disk.path(line, folder))
        folders = [disk.path(flag[5:].strip(), folder) for flag in flags if flag[:5] == "-Wl-k"]
        names = [found[1] for flag in flags if (found := re.match(r"(?:-Wl)?-l\s*(.+)", flag))]
        for name in (name for name in names if not _OF_GBDK.fullmatch(Path(name).name)):
            places = [
                disk.path(name + end, at) for at in (*folders, folder) for end in ("", ".lib")
            ]
            paths.append(next(filter(disk.exists, places), places[-2]))
        link = Link(rom, flags, [], [], disk.snapshot())
        for path in paths:
            if path not in disk.made and path.suffix.lower() not in _LINKED_SUFFIXES:
                self._listener.notes.warn(disk.shown(path), "not a source, an object or a library")
                continue
            is_archive = path.suffix.lower() in (".lib", ".a") and path in disk.made
            (link.library if is_archive else link.units).extend(self._units(path, flags))
        link.units = list(dict.fromkeys(link.units))
        self.links.append(link)
        disk.add(rom, link)

    def _listed(self, flags: tuple[str, ...], folder: Path) -> Iterator[str]:
        """The lines of the linker's command files."""
        for flag in (flag for flag in flags if flag.startswith("-Wl-f")):
            lines = self._text(self._disk.path(flag[5:], folder)).splitlines()
            yield from (line for line in map(str.strip, lines) if line[:1] not in ("", ";", "#"))

    def _text(self, path: Path) -> str:
        if isinstance(made := self._disk.made.get(path), MadeFile):
            made.maker.is_used = True
            return made.maker.text or ""
        return self._listener.text_of(path) if os.path.isfile(path) else ""

    def _units(self, path: Path, flags: tuple[str, ...]) -> list[Unit]:
        made = self._disk.made.get(path)
        if isinstance(made, Unit | Archive):
            return [made] if isinstance(made, Unit) else list(made.units)
        if isinstance(made, MadeFile) and made.maker.text is not None and path.suffix == ".lib":
            listed = (self._disk.path(name, path.parent) for name in self._text(path).split())
            return [unit for each in listed if each != path for unit in self._units(each, ())]
        file = self._conversions.use(path)
        return [Unit(file, flags if path.suffix.lower() in SOURCE_SUFFIXES else ())]

    def _sdcc(self, command: Command) -> None:
        words = _joined(command.arguments, "-o", "-I", "-D", "--max-allocs-per-node", "--sdcccall")
        passed = [
            word if re.match(r"[^-]|-[cSEoIDU]|-MM?$|-mz80|-mmos", word) else f"-Wf{word}"
            for word in words
        ]
        self._lcc(passed, command.folder)

    def _sdas(self, command: Command) -> None:
        words = _joined(command.arguments, "-I")
        names = [word for word in words if not word.startswith("-")]
        flags = [f"-Wa{word}" for word in words if word.startswith("-") and word != "-o"]
        if names:
            output = names[0] if names[1:] else str(Path(names[0]).with_suffix(".rel"))
            self._lcc([*flags, "-c", "-o", output, names[-1]], command.folder)

    def _sdar(self, command: Command) -> None:
        paths = [self._disk.path(word, command.folder) for word in command.arguments]
        files = [path for path in paths if path.suffix.lower() in (*PREBUILT_SUFFIXES, ".a")]
        if files:
            before = self._disk.made.get(files[0])
            units = [*(before.units if isinstance(before, Archive) else ())]
            units += [unit for file in files[1:] for unit in self._units(file, ())]
            self._disk.add(files[0], Archive(tuple(dict.fromkeys(units))))

    def _bankpack(self, command: Command) -> None:
        """cartsmith places the banks, so this only follows the objects to their new names."""
        options = dict(word.partition("=")[::2] for word in command.arguments if word[:1] == "-")
        for name in (word for word in command.arguments if not word.startswith("-")):
            path = self._disk.path(name, command.folder)
            folder = self._disk.path(options.get("-path", str(path.parent)), command.folder)
            for unit in self._units(path, ())[:1]:
                self._disk.add(folder / (path.stem + options.get("-ext", path.suffix)), unit)
        self._listener.notes.drop(command, "bank 255 is always placed")

    def _sdld(self, command: Command) -> None:
        words = _joined(command.arguments, "-b", "-g", "-k", "-l", "-f")
        names = [
            word for word in words if word[:1] != "-" and not _OF_GBDK.fullmatch(Path(word).name)
        ]
        flags = [f"-Wl{word}" for word in words if word.startswith("-")]
        self._lcc([*flags, "-o", *names], command.folder)

    def _makebin(self, command: Command) -> None:
        words = _joined(command.arguments, "-s", "-yo", "-ya", "-yt", "-yl", "-yk", "-yn", "-yp")
        names = [word for word in words if not word.startswith("-")]
        flags = [f"-Wm{word}" for word in words if word.startswith("-")]
        if names and isinstance(
            self._disk.made.get(self._disk.path(names[0], command.folder)), Link
        ):
            rom = names[1] if names[1:] else command.words[-1]
            self._lcc([*flags, "-o", rom, names[0]], command.folder)

    def _rgb2sdas(self, command: Command) -> None:
        """cartsmith translates RGBDS's objects itself."""
        words = _joined(command.arguments, "-o", "-b", "-c", "-r", "-m")
        options = {word[:2]: word[2:] for word in words if word.startswith("-")}
        for word in (word for word in words if word[:2] in ("-c", "-r", "-e", "--")):
            self._listener.notes.warn(word, "this option of rgb2sdas has no counterpart")
        for name in (word for word in words if not word.startswith("-")):
            [unit, *_] = self._units(self._disk.path(name, command.folder), ())
            output = self._disk.path(options.get("-o", f"{name}.o"), command.folder)
            self._disk.add(output, Unit(unit.file, (*unit.flags, f"-Wf-bo{options.get('-b', 0)}")))


def _joined(words: list[str], *options: str) -> list[str]:
    """With each of those options and its value as one word."""
    rest = iter(words)
    return [
        word + " " * word.startswith("--") + next(rest, "") if word in options else word
        for word in rest
    ]
