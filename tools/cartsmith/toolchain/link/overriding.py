"""Lets a game's own definition take the place of one in a prebuilt module that it still needs.

The module's definition becomes a reference. Its own uses of the name were already turned into
offsets, so its calls and jumps to that offset are pointed at the name again. An `R` line says where
those are. After its first four bytes, it has four for each address in the `T` line before it:

    MODE   PLACE IN THE T LINE   AREA OR SYMBOL (low, high)
"""

import re
from copy import deepcopy

from cartsmith.base.errors import Problem
from cartsmith.toolchain.check_names import PARTLY_OVERRIDDEN
from cartsmith.toolchain.objects.object_file import Object

_WORD_IN_AN_AREA, _BY_SYMBOL = 0x00, 0x02
_LONG_MODE = 0xF0  # A mode that starts so has a second byte.
_CALLS_AND_JUMPS = bytes.fromhex("CD C4 CC D4 DC C3 C2 CA D2 DA")
_CONTENTS = re.compile(r"^T (.*)\nR (.*)", re.MULTILINE)
_SYMBOL = re.compile(r"^S (\S+) (Def|Ref)(\w+)", re.MULTILINE)


def give_way(module: Object, defined: set[str]) -> tuple[Object, list[Problem]]:
    """A copy of the module that defines none of those names. Each name that it goes on using for
    itself gets a warning.
    """
    module = deepcopy(module)
    labels = {
        (number, label.offset): label.name
        for number, area in enumerate(module.areas)
        for label in area.labels
        if label.name in defined
    }
    kept = _redirect(module, labels) if labels else []

    def undefine(symbol: re.Match[str]) -> str:
        name, is_definition, value = symbol[1], symbol[2] == "Def", symbol[3]
        if not is_definition or name not in defined:
            return symbol[0]
        # A constant, such as a bank's number, goes with the module's own copy of the code.
        if name in module.constants:
            return f"S {name}.{module.module} Def{value}"
        return f"S {name} Ref{'0' * len(value)}"

    module.code = _SYMBOL.sub(undefine, module.code)
    module.constants = {
        name: value for name, value in module.constants.items() if name not in defined
    }
    for area in module.areas:
        area.labels = [label._replace(is_global=label.name not in defined) for label in area.labels]
    cause = "{} is also defined elsewhere, but this module goes on using its own"
    hint = "only its plain calls can be redirected; give the name a module of its own"
    return module, [
        Problem.warning(
            cause.format(name), module.source, hint=hint, check=PARTLY_OVERRIDDEN, symbols=(name,)
        )
        for name in (name.removeprefix("_") for name in kept)
    ]


def _redirect(module: Object, labels: dict[tuple[int, int], str]) -> list[str]:
    """Returns the names whose address is used in some other way."""
    symbols = [symbol[1] for symbol in _SYMBOL.finditer(module.code)]
    kept: dict[str, None] = {}

    def redirect(lines: re.Match[str]) -> str:
        text, fixes = bytearray.fromhex(lines[1]), bytearray.fromhex(lines[2])
        at = 4
        while at < len(fixes):
            mode = fixes[at]
            at += 2 if mode & _LONG_MODE == _LONG_MODE else 1
            place, area = fixes[at], int.from_bytes(fixes[at + 1 : at + 3], "little")
            offset = int.from_bytes(text[place : place + 2], "little")
            if not mode & _BY_SYMBOL and (name := labels.get((area, offset))):
                if mode == _WORD_IN_AN_AREA and text[place - 1] in _CALLS_AND_JUMPS:
                    fixes[at - 1] = _BY_SYMBOL
                    fixes[at + 1 : at + 3] = symbols.index(name).to_bytes(2, "little")
                    text[place : place + 2] = bytes(2)
                else:
                    kept[name] = None
            at += 3
        return f"T {text.hex(' ').upper()}\nR {fixes.hex(' ').upper()}"

    module.code = _CONTENTS.sub(redirect, module.code)
    return list(kept)
