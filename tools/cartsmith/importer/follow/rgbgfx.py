"""Spells out what a call of rgbgfx writes, so that its outputs can move."""

from dataclasses import replace
from pathlib import PurePosixPath

from cartsmith.importer.follow.rgbds_options import read_options
from cartsmith.importer.model.commands import Command

OUTPUT_OPTIONS = ("-o", "-t", "-a", "-p", "-q")
# Each of these names its output after the picture or, with -O, after the tile data.
_AUTOMATIC = {"T": ".tilemap", "A": ".attrmap", "P": ".pal", "Q": ".palmap"}


def spelt_out(command: Command) -> Command:
    """Each value is a word of its own, and each output follows one of OUTPUT_OPTIONS."""
    arguments = command.arguments
    options, pictures = read_options("rgbgfx", arguments)
    given = {option.name: option.value for option in options}
    base = (given.get("o") if "O" in given else None) or "".join(pictures[-1:])
    words = []
    for name, value, typed in options:
        if name in _AUTOMATIC and base and name.lower() not in given:
            named = PurePosixPath(base.replace("\\", "/")).with_suffix(_AUTOMATIC[name])
            words += [f"-{name.lower()}", str(named)]
        elif name == "W":
            words.append(f"-W{value}")
        elif name not in (*_AUTOMATIC, "O"):
            words.append(f"-{name}" if f"-{name}" in OUTPUT_OPTIONS else typed)
            words += [] if value is None else [value]
    rest = command.words[1 + len(arguments) :]
    return replace(command, words=(command.words[0], *words, *pictures, *rest))
