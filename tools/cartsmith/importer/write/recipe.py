"""Works out all that cart.yaml and assets.yaml must say for one ROM."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from cartsmith.importer.follow.conversions import (
    CODE_SUFFIXES,
    HEADER_SUFFIXES,
    Conversions,
)
from cartsmith.importer.follow.includes import code_of, follow_includes
from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.notes import Notes
from cartsmith.importer.model.products import Conversion, File, Link, MadeFile, Unit, path_of
from cartsmith.importer.write import flags
from cartsmith.importer.write.header import DEFAULTS, header_keys
from cartsmith.importer.write.in_place import InPlace, in_place_tasks
from cartsmith.importer.write.pictures import Entry, Pictures
from cartsmith.importer.write.rules import note_programs, rules_of, shown
from cartsmith.importer.write.search_path import search_paths
from cartsmith.project.cart.aliases import SPELLING
from cartsmith.project.files.layout import GENERATED_NAME, SOURCE_SUFFIXES

_PLAIN_FOLDERS = re.compile(r"(?:\w[\w-]*/)*")


@dataclass(frozen=True)
class Use:
    """How a source goes into the ROM."""

    flags: tuple[str, ...] = ()
    in_library: bool = False
    measures: tuple[tuple[str, tuple[str, ...]], ...] = ()


@dataclass
class Recipe:
    """`sources` has a path for a file of the project's, and a name for a generated one.

    `defaults` are the values that the header's keys have when they are left out.
    """

    header: dict[str, object]
    defaults: Mapping[str, object]
    sources: dict[Path | str, Use] = field(default_factory=dict)
    exclude: list[str] = field(default_factory=list)
    include: list[str] = field(default_factory=list)
    defines: dict[str, str] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    reserve: dict[int, int] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    rules: list[object] = field(default_factory=list)
    assets: dict[str, Entry] = field(default_factory=dict)
    conversions: list[Conversion] = field(default_factory=list)
    tasks: list[InPlace] = field(default_factory=list)
    edits: dict[str, list[Sequence[str]]] = field(default_factory=dict)


def recipe_of(link: Link, conversions: Conversions, notes: Notes) -> Recipe:
    return _RecipeWriter(link, conversions, notes).recipe()


def note_missing_sources(recipe: Recipe, disk: Disk, notes: Notes) -> None:
    targets = {target for task in recipe.tasks for target in task.targets}
    for file in recipe.sources:
        if isinstance(file, Path) and not os.path.isfile(file) and file not in targets:
            notes.warn(disk.shown(file), "missing, and not made by any command that was seen")


class _RecipeWriter:
    def __init__(self, link: Link, conversions: Conversions, notes: Notes) -> None:
        self._link, self._disk, self._conversions, self._notes = link, link.disk, conversions, notes
        self._units = list(dict.fromkeys([*link.units, *link.library]))
        self._searched = list(
            dict.fromkeys(folder for unit in self._units for folder in flags.include_folders(unit))
        )
        sources = (
            (unit.file, flags.include_folders(unit))
            for unit in self._units
            if isinstance(unit.file, Path) and unit.file.suffix.lower() in SOURCE_SUFFIXES
        )
        self._includes = follow_includes(sources, self._disk, conversions)
        self._needed = self._needed_conversions()
        self._folders = self._output_folders()
        self._always = [*link.units, *self._found_on_a_second_run()]
        self._units = list(dict.fromkeys([*self._always, *link.library]))

    def recipe(self) -> Recipe:
        link, disk = self._link, self._disk
        recipe = Recipe(header_keys(link, self._notes), DEFAULTS, conversions=self._needed)
        files = [unit.file for unit in self._units]
        recipe.tasks = in_place_tasks(files, self._includes, self._conversions, disk)
        entries = self._entries(dmg=recipe.header.get("targets") != ["cgb"])
        for conversion, (name, entry) in entries.items():
            key, file = str(self._folders[conversion] / name), disk.shown(Path(str(entry["file"])))
            entry = entry | {"file": file}
            recipe.assets[key] = {k: v for k, v in entry.items() if v != f"{key}.png"}
        commands = [conversion for conversion in self._needed if conversion not in entries]
        recipe.rules = rules_of(commands, self._folders, disk)

        units = [u for u in self._units if isinstance(u.file, Path) or u.file.maker not in entries]
        self._add_sources(recipe, units)
        recipe.exclude = [self._shown(file) for file in self._not_compiled(commands)]
        recipe.flags += flags.linker_flags(link)
        recipe.reserve = flags.reserved_room(link)
        recipe.aliases = self._aliases(entries)
        flags.explain_the_rest(link, self._units, self._notes)
        self._warn(recipe, commands)
        return recipe

    def _shown(self, file: File) -> str:
        return shown(file, self._folders, self._disk)

    def _needed_conversions(self) -> list[Conversion]:
        files = [*(unit.file for unit in self._units), *self._includes.resolved.values()]
        needed: set[Conversion] = set()
        for file in files:  # This list grows as it is walked.
            if isinstance(file, MadeFile) and file.maker not in needed:
                needed.add(file.maker)
                files += file.maker.inputs
        return [each for each in self._conversions.all if each in needed and each.outputs]

    def _found_on_a_second_run(self) -> Iterator[Unit]:
        """make expands a `$(wildcard)` before the converters run, so a dry run misses their C."""
        known = {*(unit.file for unit in self._units), *self._includes.resolved.values()}
        known.update(file for each in self._needed for file in each.inputs)
        shared = next((unit.flags for unit in self._units if flags.is_c(unit)), ())
        for output in (MadeFile(each, path) for each in self._needed for path in each.outputs):
            if output.path.suffix == ".c" and output not in known and not output.path.exists():
                self._notes.drop(
                    self._disk.shown(output.path), "linked, as the game has its header"
                )
                yield Unit(output, tuple(f for f in shared if not f.startswith("-Wf-b")))

    def _output_folders(self) -> dict[Conversion, PurePosixPath]:
        """Where it can be, a header lies just as the sources spell it."""
        spelt = {
            file.maker: found[0]
            for spelling, file in reversed(self._includes.found.items())
            if isinstance(file, MadeFile) and (found := _PLAIN_FOLDERS.match(spelling))
        }
        folders, taken = {}, set[str]()
        searched = sorted(filter(self._disk.root.__ne__, self._searched), reverse=True)
        for conversion in self._needed:
            own = self._disk.shown(conversion.outputs[0].parent).replace("..", "up").strip("/")
            # A header that a script writes may include it in the same way.
            at = conversion.outputs[0].parent
            below = (at.relative_to(top).as_posix() for top in searched if at.is_relative_to(top))
            usual = spelt.get(conversion, next(below, ""))
            for folder in map(PurePosixPath, (usual, own, f"{len(taken)}")):
                names = {str(folder / path.name).lower() for path in conversion.outputs}
                if names.isdisjoint(taken):
                    break
            folders[conversion] = folder
            taken |= names
        return folders

    def _entries(self, *, dmg: bool) -> dict[Conversion, tuple[str, Entry]]:
        """An entry gives a header and an object, so a call whose C is read as text stays a rule."""
        read = [file for each in self._needed for file in each.inputs]
        read += [file for file in self._includes.resolved.values() if path_of(file).suffix != ".h"]
        read_as_text = {file.maker for file in read if isinstance(file, MadeFile)}
        banks: dict[Conversion, int | None] = {}
        for unit in self._always:
            maker = unit.file.maker if isinstance(unit.file, MadeFile) else None
            if maker and maker not in read_as_text and _is_plain_png2asset(maker):
                numbers = re.findall(r"-Wf-bo(\d{1,3})\b", " ".join(unit.flags))
                banks[maker] = int(numbers[-1]) if numbers else None
        files = [*(unit.file for unit in self._units), *self._includes.resolved.values()]
        texts = (code_of(file) for file in {*files} if isinstance(file, Path)) if banks else ()
        found = Pictures(self._disk, self._notes, "\n".join(texts), dmg=dmg).entries(banks)
        return {each: found[each] for each in self._needed if each in found}

    def _add_sources(self, recipe: Recipe, units: list[Unit]) -> None:
        # What a converter writes is data, for which most flags mean nothing.
        own_units = [unit for unit in units if isinstance(unit.file, Path)]
        shared = flags.shared_settings(own_units or units)
        recipe.defines, recipe.flags = shared.defines, shared.flags
        targets = [target for task in recipe.tasks for target in task.targets]
        folders, own = search_paths(
            self._units, self._includes, targets, self._conversions, self._disk, self._notes
        )
        recipe.include, always = list(map(self._shown, folders)), {*self._always}
        for unit in units:
            searches = [f"-I{self._shown(folder)}" for folder in own.get(unit, ())]
            use = Use((*searches, *flags.own_flags(unit, shared)), unit not in always)
            is_compiled = path_of(unit.file).suffix.lower() in SOURCE_SUFFIXES
            if isinstance(unit.file, MadeFile):
                # Generated sources need no mention, but cart.yaml must name some source.
                if use != Use() or not is_compiled or not (own_units or recipe.sources):
                    recipe.sources[self._shown(unit.file)] = use
            elif recipe.sources.setdefault(unit.file, use) != use:
                reason = "compiled only once; for other flags, #include it from another source"
                self._notes.warn(self._disk.shown(unit.file), reason)

    def _not_compiled(self, commands: list[Conversion]) -> list[MadeFile]:
        """Generated sources that the build only reads. cartsmith would compile them all."""
        linked = {unit.file for unit in self._units}
        outputs = [MadeFile(each, path) for each in commands for path in each.outputs]
        return [o for o in outputs if o.path.suffix.lower() in SOURCE_SUFFIXES and o not in linked]

    def _aliases(self, entries: dict[Conversion, tuple[str, Entry]]) -> dict[str, str]:
        aliases = {}
        for spelling, file in self._includes.found.items():
            name = file if isinstance(file, str) else self._shown(file)
            if isinstance(file, MadeFile) and file.maker in entries:
                name = str(PurePosixPath(name).with_name(f"{entries[file.maker][0]}.h"))
            if not SPELLING.fullmatch(spelling):
                self._notes.warn(f'#include "{spelling}"', f"change it to lead to {name}")
            elif name != f"{GENERATED_NAME}/{spelling}":
                aliases[spelling] = name
        return aliases

    def _warn(self, recipe: Recipe, commands: list[Conversion]) -> None:
        disk, notes = self._disk, self._notes
        note_missing_sources(recipe, disk, notes)
        note_programs(commands, disk, notes)
        outputs = [path for each in self._needed for path in each.outputs]
        old = [path for path in outputs if path.suffix.lower() in CODE_SUFFIXES and path.is_file()]
        for path in (*old, *sorted(self._includes.hiding)):
            reason = "taken for an old copy of what the build now makes; delete it"
            notes.warn(disk.shown(path), reason)
        if recipe.include and any(path.suffix.lower() in HEADER_SUFFIXES for path in old):
            recipe.include.insert(0, GENERATED_NAME)


def _is_plain_png2asset(conversion: Conversion) -> bool:
    [command, *edits] = conversion.commands
    is_piped = len(command.arguments) != len(command.words) - 1
    return command.program == "png2asset" and not edits and not is_piped
