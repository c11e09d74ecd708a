"""Follows the calls of rgbasm, rgblink and rgbfix, and of what else changes rgblink's ROM."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from cartsmith.importer.follow.conversions import Conversions
from cartsmith.importer.follow.rgbds_options import read_options
from cartsmith.importer.follow.rgbfix import lcc_flags
from cartsmith.importer.model.commands import PRINTED, Command, Listener, Operator, Option
from cartsmith.importer.model.products import Conversion, Link, Name, Unit, path_of
from cartsmith.importer.scripts.shell_tools import text_now
from cartsmith.project.files.layout import MAP_WORD, ROM_WORD

# cartsmith names the outputs, and tracks what is included.
_OWN_BUSINESS = ("o", "M", "MC", "MG", "MP", "MQ", "MT", "m", "n", "s", "v", "color")
_EDITORS = ("python", "dd", "truncate", "sh", "bash", "perl", "node", "lua", "ruby")


class RgbdsPrograms:
    """It adds to `links`."""

    def __init__(self, listener: Listener, conversions: Conversions, links: list[Link]) -> None:
        self._listener, self._disk = listener, listener.disk
        self._conversions, self._links = conversions, links
        # The link that wrote each .map and .sym.
        self._listings: dict[Path, Link] = {}
        self.programs: dict[str, Callable[[Command], None]] = {
            "rgbasm": self._rgbasm,
            "rgblink": self._rgblink,
            "rgbfix": self._rgbfix,
        }

    def link_read_by(self, command: Command) -> Link | None:
        """The link whose map it names."""
        paths = (self._disk.path(word, command.folder) for word in command.words[1:])
        return next((self._listings[path] for path in paths if path in self._listings), None)

    def follow_edit(self, command: Command) -> bool:
        """Returns whether it may change rgblink's ROM in place, which that link then remembers."""
        if not self._links or any(isinstance(word, Operator) for word in command.words):
            return False
        edit = self._conversions.describe(command)
        roms = (self._disk.made.get(path_of(name.file)) for name in edit.names)
        link = next((each for each in roms if isinstance(each, Link) and each.is_rgbds), None)
        is_editor = command.program in _EDITORS or isinstance(edit.words[0][0], Name)
        if not link or not is_editor or self.link_read_by(command):
            return False
        if any(self._disk.made.get(path) is not link for path in edit.outputs):
            return False
        link.edits.append(self._with_word(edit, lambda p: self._disk.made.get(p) is link, ROM_WORD))
        return True

    def _with_word(self, made: Conversion, is_it: Callable[[Path], bool], word: str) -> Conversion:
        made.outputs = []
        made.words = [
            [w.lead + word if isinstance(w, Name) and is_it(path_of(w.file)) else w for w in words]
            for words in made.words
        ]
        return made

    def _options(self, command: Command) -> tuple[list[Option], list[Path]]:
        disk, words = self._disk, list[str]()
        for word in command.arguments:
            file = disk.path(word[1:], command.folder) if word.startswith("@") else None
            words += text_now(file, disk, self._listener.notes).split() if file else [word]
        options, names = read_options(command.program, words)
        return options, [disk.path(name, command.folder) for name in names]

    def _path(self, options: Sequence[Option], name: str, command: Command) -> Path | None:
        values = [each.value for each in options if each.name == name and each.value]
        return self._disk.path(values[-1], command.folder) if values else None

    def _rgbasm(self, command: Command) -> None:
        """Its flags get lcc's spelling, since a game with C may use it too."""
        disk, (options, sources) = self._disk, self._options(command)
        if not (sources and (output := self._path(options, "o", command))):
            return  # It only lists what is included, or prints something.
        flags = [f"-I{command.folder}"] if command.folder != disk.root else []
        measures = []
        for option in options:
            name, _, value = (option.value or "").partition("=")
            if option.name in ("I", "i"):
                flags.append(f"-I{disk.path(option.value or '', command.folder)}")
            elif option.name == "D" and (found := PRINTED.fullmatch(value)):
                measures.append((name, self._measure(self._listener.printers[int(found[1])])))
            elif option.name not in _OWN_BUSINESS:
                flags.append(f"-Wa{option.word}")
        source = self._conversions.use(sources[0])
        disk.add(output, Unit(source, tuple(flags), tuple(measures)))

    def _measure(self, command: Command) -> Conversion:
        """The link whose map it reads was only a trial."""
        if (trial := self.link_read_by(command)) in self._links:
            self._links.remove(trial)
        made = self._conversions.describe(command)
        return self._with_word(made, self._listings.__contains__, MAP_WORD)

    def _rgblink(self, command: Command) -> None:
        disk, (options, objects) = self._disk, self._options(command)
        flags, files = [], []
        for option in options:
            if option.name in ("l", "O"):
                file = self._conversions.use(disk.path(option.value or "", command.folder))
                files.append(Name(f"-{option.name}", option.value or "", file))
            elif option.name not in _OWN_BUSINESS:
                flags.append(option.word)
        units = [
            made
            if isinstance(made := disk.made.get(path), Unit)
            else Unit(self._conversions.use(path))
            for path in objects
        ]
        rom = self._path(options, "o", command)
        if rom and rom.name == "-":  # It goes down a pipe, or into a file.
            rom = disk.path(command.words[-1], command.folder) if ">" in command.words else None
        link = Link(
            rom or disk.root, tuple(flags), units, [], disk.snapshot(), is_rgbds=True, files=files
        )
        link.conversion_count = len(self._conversions.all)
        for listing in filter(None, (self._path(options, name, command) for name in "mn")):
            self._listings[listing] = link
            disk.add(listing)
        if rom:
            self._links.append(link)
            disk.add(rom, link)
            for stage in command.stages[1:2]:
                if stage.program == "rgbfix":
                    link.edits.append(read_options("rgbfix", stage.arguments)[0])

    def _rgbfix(self, command: Command) -> None:
        options, roms = self._options(command)
        for rom in roms:
            if not isinstance(link := self._disk.made.get(rom), Link):
                continue
            if link.edits and rom != link.rom:  # A copy of a finished ROM becomes a further one.
                link = replace(link, rom=rom, edits=[*link.edits])
                self._links.append(link)
                self._disk.add(rom, link)
            if link.is_rgbds:
                link.edits.append([self._from_root(option, command) for option in options])
            else:
                link.flags += tuple(lcc_flags(options))
            if output := self._path(options, "o", command):
                link.rom = output
                self._disk.add(output, link)

    def _from_root(self, option: Option, command: Command) -> Option:
        if option.name != "L":
            return option
        logo = self._disk.path(option.value or "", command.folder)
        return option._replace(value=self._disk.shown(logo))
