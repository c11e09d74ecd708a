"""Reads `aliases`: other spellings under which #include finds a header."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.project.cart.values import Layers
from cartsmith.project.files.future import ProjectFiles

_FOLDER = "aliases"
_NAME = r"""(?!\.\.?(?:[/\\]|$))[^/\\<>:"|?*\x00-\x1f]{1,100}"""
SPELLING = re.compile(rf"(?P<up>(?:\.\.?[/\\]+){{0,8}})(?:{_NAME}[/\\]+){{0,8}}{_NAME}")
_SYSTEM_HEADER = re.compile(r"<[\w./-]+>")


@dataclass(frozen=True)
class Aliases:
    """`folder` is for the compiler to search. Each of `headers` holds one line of C."""

    folder: Path
    headers: dict[Path, str]


def read_aliases(layers: Layers, files: ProjectFiles) -> Aliases | None:
    nodes = {
        spelling: node
        for layer in layers
        for spelling, node in layer["aliases"].entries(required=False).items()
    }
    steps_up = {}
    for spelling, node in nodes.items():
        if found := SPELLING.fullmatch(spelling):
            steps_up[spelling] = found["up"].count("..")
        else:
            node.problem(f"{shown(spelling)} is not a relative name that an #include could have")
    if not steps_up:
        return None
    # The folder lies so deep that each `..` stays among the aliases.
    folder = files.generated.joinpath(_FOLDER, *["_"] * max(steps_up.values()))
    # A `..` leads somewhere only from a folder that exists.
    headers = {folder / "about.txt": "The headers in and above this folder are made by cartsmith."}
    for spelling in steps_up:
        header = Path(os.path.normpath(folder / spelling))
        headers[header] = _line(nodes[spelling], header, files)
    return Aliases(folder, headers)


def _line(node: Node, header: Path, files: ProjectFiles) -> str:
    typed = node.text().strip()
    if _SYSTEM_HEADER.fullmatch(typed):
        # Where case does not count, a plain #include would find this very file.
        return f"#pragma GCC system_header\n#include_next {typed}"
    # What an asset makes is not known yet.
    target = files.find_file(files.root, typed) or files.path(typed)
    if node.ok and not (files.exists(target) or target.is_relative_to(files.generated)):
        node.problem(f"{shown(typed)} does not exist", "paths count from the project's root")
    elif '"' in typed or not typed.isprintable():
        node.problem(f"an #include cannot name {shown(typed)}")
    return f'#include "{Path(os.path.relpath(target, header.parent)).as_posix()}"'
