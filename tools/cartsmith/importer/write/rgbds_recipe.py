"""Works out all that cart.yaml must say for a ROM that rgblink links."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cartsmith.importer.follow.conversions import Conversions
from cartsmith.importer.follow.rgbds_options import is_rgbds_before, number
from cartsmith.importer.model.notes import Notes
from cartsmith.importer.model.products import Conversion, File, Link, MadeFile, Unit
from cartsmith.importer.write.recipe import Recipe, Use, note_missing_sources
from cartsmith.importer.write.rgbds_header import header_keys
from cartsmith.importer.write.rgbds_outputs import plan_outputs
from cartsmith.importer.write.rules import commands_of, note_programs, rules_of, shown
from cartsmith.project.cart.values import as_c
from cartsmith.project.files.layout import GENERATED_NAME, ROM_WORD, SOURCE_SUFFIXES

_DEFINE = re.compile(r"-D([A-Za-z_]\w*)(?:=([^\s{]+))?")
_PAD = re.compile(r"(?:-Wa)?(?:-p|--pad[\w-]*=)(.*)")


def rgbds_recipe_of(link: Link, conversions: Conversions, notes: Notes) -> Recipe:
    return _RecipeWriter(link, conversions, notes).recipe()


class _RecipeWriter:
    def __init__(self, link: Link, conversions: Conversions, notes: Notes) -> None:
        self._link, self._disk, self._notes = link, link.disk, notes
        self._outputs = plan_outputs(link, conversions)

    def recipe(self) -> Recipe:
        link, disk, (moved, folders, tasks, guessed) = self._link, self._disk, self._outputs
        recipe = Recipe({"toolchain": "rgbds"}, defaults={}, conversions=moved, tasks=tasks)
        recipe.rules = rules_of(moved, folders, disk)
        self._add_sources(recipe)
        # The build waits for a task whose target lies in a folder that it searches.
        searched = (disk.shown(path.parent) for path in guessed)
        recipe.include = list(dict.fromkeys([*recipe.include, *searched]))
        recipe.flags += [f"-Wl{flag}" for flag in link.flags]
        recipe.flags += [f"-Wl{name.lead}{self._shown(name.file)}" for name in link.files]
        self._add_header_and_edits(recipe)
        note_programs(moved, disk, self._notes)
        note_missing_sources(recipe, disk, self._notes)
        return recipe

    def _shown(self, file: File) -> str:
        return shown(file, self._outputs.folders, self._disk)

    def _command(self, made: Conversion) -> list[str]:
        return commands_of(made, self._outputs.folders, self._disk)[0]

    def _add_sources(self, recipe: Recipe) -> None:
        units = self._link.units
        flags = {unit: list(self._flags_of(unit)) for unit in units}
        assembled = [flags[unit] for unit in units if not self._shown(unit.file).endswith(".o")]
        first, *others = assembled or [[]]
        shared = [flag for flag in first if all(flag in each for each in others)]
        for flag in shared:
            found = _DEFINE.fullmatch(flag)
            if flag.startswith("-I"):
                recipe.include.append(flag[2:])
            elif found and as_c(value := found[2] or "1") == value:
                recipe.defines[found[1]] = value
            else:
                recipe.flags.append(flag)
        for unit in units:
            measures = tuple((name, tuple(self._command(made))) for name, made in unit.measures)
            use = Use(tuple(flag for flag in flags[unit] if flag not in shared), measures=measures)
            key = unit.file if isinstance(unit.file, Path) else self._shown(unit.file)
            if recipe.sources.setdefault(key, use) != use:
                reason = "assembled only once; for other flags, INCLUDE it from another source"
                self._notes.warn(self._shown(unit.file), reason)
        recipe.exclude = self._not_assembled(recipe)

    def _flags_of(self, unit: Unit) -> Iterator[str]:
        for flag in dict.fromkeys(unit.flags):
            if not flag.startswith("-I"):
                yield flag.removeprefix("-Wa")
            elif (folder := Path(flag[2:])) == self._disk.root:
                pass
            elif self._holds_sources(folder):
                yield f"-I{self._disk.shown(folder)}"
            elif any(
                path.is_relative_to(folder) for m in self._outputs.moved for path in m.outputs
            ):
                yield f"-I{GENERATED_NAME}/{self._disk.shown(folder)}"
            elif any(
                p.is_relative_to(folder) for task in self._outputs.tasks for p in task.targets
            ):
                yield f"-I{self._disk.shown(folder)}"

    def _holds_sources(self, folder: Path) -> bool:
        """A folder that only an earlier build has filled is not in a fresh clone."""
        files = (path for path in self._disk.walk(folder) if os.path.isfile(path))
        return any(path not in self._disk.made for path in files)

    def _not_assembled(self, recipe: Recipe) -> list[str]:
        """Generated sources that are only included. cartsmith would assemble them all."""
        made = [MadeFile(each, path) for each in self._outputs.moved for path in each.outputs]
        names = [self._shown(file) for file in made if file.path.suffix.lower() in SOURCE_SUFFIXES]
        names = [name for name in names if name not in recipe.sources]
        if names[1:] and not any(str(name).startswith(GENERATED_NAME) for name in recipe.sources):
            names = [GENERATED_NAME]
        targets = (path for task in recipe.tasks for path in task.targets)
        written = [self._disk.shown(p) for p in targets if p.suffix.lower() in SOURCE_SUFFIXES]
        listed = {self._disk.shown(key) if isinstance(key, Path) else key for key in recipe.sources}
        return [*names, *(name for name in written if name not in listed)]

    def _add_header_and_edits(self, recipe: Recipe) -> None:
        """The first rgbfix becomes keys. What changes the ROM before it or after it is kept."""
        link = self._link
        fixes = [at for at, edit in enumerate(link.edits) if isinstance(edit, list)]
        before: list[Sequence[str]] = []
        after: list[Sequence[str]] = []
        for at, edit in enumerate(link.edits):
            if isinstance(edit, list) and at == fixes[0]:
                is_zeroed, is_old = self._pads_with_zeros(), is_rgbds_before((0, 5))
                keys, rest = header_keys(edit, is_zeroed=is_zeroed, fills_title=is_old)
                recipe.header |= keys
                after += [["rgbfix", *rest, *["-v"] * ("-f" not in rest), ROM_WORD]] if rest else []
            elif isinstance(edit, list):
                after.append(["rgbfix", *(o.word for o in edit if o.name != "o"), ROM_WORD])
            elif fixes and at < fixes[0]:
                before.append(self._command(edit))
            elif edit.commands[0].target == link.rom or (fixes and at < fixes[-1]):
                after.append(self._command(edit))
            else:  # It may as well flash a cartridge.
                reason = "not run; if it changes the ROM, put it under `finish` in cart.yaml"
                self._notes.warn(edit.commands[0], reason)
        recipe.edits = {"before_header": before, "finish": after}

    def _pads_with_zeros(self) -> bool:
        flags = [*self._link.flags, *(flag for unit in self._link.units for flag in unit.flags)]
        return not any(number(found[1]) for found in map(_PAD.fullmatch, flags) if found)
