"""Writes a cart.yaml from what a project's own build would run. docs/guide/importing.md says how.

A Makefile, a shell script or a batch file gives commands. `trace` follows those over an imagined
disk, to the ROMs that they link. `recipe` turns each ROM's history into settings.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.importer.follow.conversions import NOT_FOR_THE_ROM
from cartsmith.importer.follow.includes import code_of
from cartsmith.importer.model.notes import Notes
from cartsmith.importer.model.products import Conversion, MadeFile
from cartsmith.importer.search import find_build
from cartsmith.importer.write import yaml_text
from cartsmith.importer.write.asset_keys import asset_keys
from cartsmith.importer.write.cart_keys import ASSETS_FILE, cart_keys
from cartsmith.importer.write.in_place import DODO_FILE, dodo_text, script_text
from cartsmith.importer.write.patterns import Order
from cartsmith.importer.write.recipe import recipe_of
from cartsmith.importer.write.rgbds_recipe import rgbds_recipe_of
from cartsmith.project.files.layout import CART_FILES

_WRITERS = {False: recipe_of, True: rgbds_recipe_of}


class Imported(NamedTuple):
    """`source` names the build file that was read, and `files` holds the texts to write."""

    source: str
    files: dict[str, str]
    notes: Notes


def import_project(root: Path, file: Path | None = None, arguments: Sequence[str] = ()) -> Imported:
    """Writes nothing. `file` is the build file, and `arguments` are for it."""
    code_of.cache_clear()
    found = find_build(root, file, arguments)
    trace = found.trace
    roms = [
        (link.rom, _WRITERS[link.is_rgbds](link, trace.conversions, trace.notes))
        for link in found.links
    ]
    order = Order.EXACT
    if trace.has_unsorted_lists:
        order = Order.BETWEEN_PATTERNS
        trace.notes.drop("$(shell find ...)", "its order depends on the disk, so files go by name")
    keys = cart_keys(roms, order, trace.disk, trace.notes)
    recipes = [recipe for _, recipe in roms]
    tasks = list({task.targets: task for recipe in recipes for task in recipe.tasks}.values())
    needed = [each for recipe in recipes for each in recipe.conversions]
    needed += [each for task in tasks for each in task.conversions]
    _note_unused(trace.conversions.all, needed, trace.notes)
    for command in (command for each in needed for command in each.commands):
        for name in sorted(
            trace.exported & {*re.findall(r"\w+", script_text(command, trace.disk))}
        ):
            trace.notes.warn(name, f"not passed on to `{command}`, which may read this variable")
    files = {ASSETS_FILE: yaml_text.dump(asset_keys(recipes))} if recipes[0].assets else {}
    if tasks and (root / DODO_FILE).exists():
        for task in tasks:
            trace.notes.warn(task.commands[-1], "not run: give it a task in your dodo.py")
    elif tasks:
        files[DODO_FILE] = dodo_text(tasks, trace.disk)
    return Imported(found.source, files | {CART_FILES[0]: yaml_text.dump(keys)}, trace.notes)


def _note_unused(conversions: list[Conversion], needed: list[Conversion], notes: Notes) -> None:
    """What feeds another console's ROM needs no word."""
    used = {*needed, *(each for each in conversions if each.is_used)}
    for conversion in reversed(conversions):
        if conversion in used:
            used.update(file.maker for file in conversion.inputs if isinstance(file, MadeFile))
    # make reads itself anew once it has made what it includes, and so shows some commands twice.
    run = {each.commands[0].words for each in used}
    for conversion in (each for each in conversions if each.commands[0].words not in run):
        command = conversion.commands[0]
        if conversion.outputs and conversion.outputs[0].suffix in NOT_FOR_THE_ROM:
            notes.drop(conversion.outputs[0].name, "not made, as the ROM does not need it")
            continue
        cure = f"if the game needs {command.stages[-1].program}, give it a task in dodo.py"
        notes.warn(command, f"not run, as no source is known to come from it; {cure}")
