"""`cartsmith new`: copies a starter game, and never over a file."""

import argparse
import re
import secrets
import textwrap
import unicodedata
from pathlib import Path
from typing import NamedTuple

from cartsmith.cli.new.own_address import REQUIREMENTS, requirements_text
from cartsmith.cli.shared.fresh_files import as_typed, check_clear, write_all
from cartsmith.project.cart.header import default_title
from cartsmith.project.files.layout import CART_FILES
from cartsmith.project.schemas import write_first_schemas
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm, install_hint

_STARTER = Path(__file__).parents[2] / "starter"
_FOR_C, _FOR_RGBDS = "for-c", "for-rgbds"


class _Template(NamedTuple):
    """A folder of _STARTER. It is copied with `common`, and with the folder for its toolchain."""

    toolchain_folder: str
    what: str


_TEMPLATES = {
    "meadow": _Template(_FOR_C, "in C, a sprite that walks over one screen (the default)"),
    "platformer": _Template(
        _FOR_C, "in C, a scrolling Tiled level, an Aseprite hero, a title, sounds and a save"
    ),
    "adventure": _Template(
        _FOR_C, "in C, a world of Tiled rooms, dialogue in two languages, foes from a sheet, a save"
    ),
    "assembly": _Template(
        _FOR_RGBDS, "all in RGBDS assembly, a star-catching game with a title, a score and sounds"
    ),
}
_WORKFLOW = ".github/workflows/build.yml"
# This file of a toolchain's folder is not copied. It replaces the mark in the workflow.
_STEPS, _STEPS_MARK = "toolchain-steps.yml", re.compile(r"( *)# @TOOLCHAIN_STEPS@\n")
# Keeps Python's tools and git from taking the starter's files for this package's own.
_DISGUISE = ".in"
# These get their leading dot in the copy, since a package leaves hidden files out.
_HIDDEN = ("gitignore", "github/", "vscode/")
_MAX_NAME = 64


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="cartsmith new", description="Start a game that builds at once. Overwrites nothing."
    )
    parser.add_argument("dir", type=Path, metavar="DIR", help="its folder, which names the ROM")
    choices = "; ".join(f"{name}: {each.what}" for name, each in _TEMPLATES.items())
    parser.add_argument("--template", choices=_TEMPLATES, default="meadow", help=choices)
    args = parser.parse_args(argv)
    folder = args.dir
    create_project(folder, args.template)
    print(f"Made {folder}. Next:\n  cd {as_typed(folder)}\n  cartsmith play")
    if _TEMPLATES[args.template].toolchain_folder == _FOR_RGBDS and not find_rgbasm():
        print(f"The game needs RGBDS 1.0 or newer. To install it, {install_hint()}.")
    return 0


def create_project(folder: Path, template: str = "meadow") -> None:
    files = {folder / name: content for name, content in _starter_files(folder, template).items()}
    paths = [*files, *(folder / name for name in CART_FILES)]
    check_clear(folder, paths, "name a new or empty folder")
    write_all(files)
    write_first_schemas(folder)


def _starter_files(folder: Path, template: str) -> dict[str, bytes]:
    files = {}
    parts = "common", _TEMPLATES[template].toolchain_folder, template
    for part in map(_STARTER.joinpath, parts):
        for path in filter(Path.is_file, sorted(part.rglob("*"))):
            name = path.relative_to(part).as_posix().removesuffix(_DISGUISE)
            files[f".{name}" if name.startswith(_HIDDEN) else name] = path.read_bytes()
    steps, workflow = files.pop(_STEPS).decode(), files[_WORKFLOW].decode()
    files[_WORKFLOW] = _STEPS_MARK.sub(lambda at: textwrap.indent(steps, at[1]), workflow).encode()
    words = re.sub(r"[^\w-]+", "-", unicodedata.normalize("NFC", folder.resolve().name))
    name = words[:_MAX_NAME].strip("-") or "game"
    for file in ("cart.yaml", "dodo.py", ".vscode/launch.json"):
        text = files[file].decode().replace("@NAME@", name).replace("@ID@", secrets.token_hex(6))
        files[file] = text.replace("@TITLE@", default_title(name)).encode()
    return files | {REQUIREMENTS: requirements_text().encode()}
