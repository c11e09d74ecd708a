"""Picks the modules of cartsmith's runtime that a game uses, and assembles them."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from cartsmith.toolchain.compiler import assemble, object_text
from cartsmith.toolchain.diagnostics import warnings_of
from cartsmith.toolchain.installation import RUNTIME, Toolchain
from cartsmith.toolchain.objects import Object, parse_object

_SOURCES = RUNTIME / "src"
_ALWAYS = ("crt0.s", "vectors.s", "registers.s")
_GLOBAL_LABEL = re.compile(r"^(\w+)::", re.MULTILINE)


def with_runtime(toolchain: Toolchain, game: Sequence[Object], scratch: Path) -> list[Object]:
    """The start-up code, the game's objects, then each module that defines a name still wanted."""
    shutil.copyfile(_SOURCES / "hardware.inc", scratch / "hardware.inc")
    providers = {
        name: source.name
        for source in sorted(_SOURCES.glob("*.s"))
        for name in _GLOBAL_LABEL.findall(source.read_text(encoding="ascii"))
    }
    objects = [*(_module(toolchain, name, scratch) for name in _ALWAYS), *game]
    defined = {name for each in objects for name in each.definitions()}
    for each in objects:  # This list grows as it is walked.
        for name in sorted(each.references & providers.keys()):
            if name not in defined:
                module = _module(toolchain, providers[name], scratch, replaced=defined)
                objects.append(module)
                defined.update(module.definitions())
    return objects


def _module(
    toolchain: Toolchain,
    name: str,
    scratch: Path,
    replaced: frozenset[str] | set[str] = frozenset(),
) -> Object:
    """A game may define its own `vsync`, say, and still use the rest of that module."""
    source = _GLOBAL_LABEL.sub(
        lambda label: f"{label[1]}:" if label[1] in replaced else label[0],
        (_SOURCES / name).read_text(encoding="ascii"),
    )
    (scratch / name).write_text(source, encoding="ascii")
    warnings_of(assemble(toolchain, Path(name), scratch, []), _SOURCES, _SOURCES / name)
    module = parse_object(object_text(scratch / name, f"cartsmith's {name}"), name)
    for area in module.areas:
        area.labels = [label for label in area.labels if label.is_global]
    return module
