"""`cartsmith new`: copies a starter game, and never over a file."""

import argparse
import re
import secrets
import unicodedata
from pathlib import Path

from cartsmith.cli.new.own_address import REQUIREMENTS, requirements_text
from cartsmith.cli.shared.fresh_files import as_typed, check_clear, write_all
from cartsmith.project.cart.header import default_title
from cartsmith.project.files.layout import CART_FILES
from cartsmith.project.schemas import write_first_schemas

_STARTER = Path(__file__).parents[2] / "starter"
# Each is a folder of _STARTER, and is copied together with its folder `common`.
_TEMPLATES = {
    "meadow": "a sprite that walks over one screen (the default)",
    "platformer": "a scrolling Tiled level, an Aseprite hero, a title, sounds and a save",
    "assembly": "a whole small game in RGBDS assembly, with no C",
}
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
    choices = "; ".join(f"{name}: {what}" for name, what in _TEMPLATES.items())
    parser.add_argument("--template", choices=_TEMPLATES, default="meadow", help=choices)
    args = parser.parse_args(argv)
    folder = args.dir
    create_project(folder, args.template)
    print(f"Made {folder}. Next:\n  cd {as_typed(folder)}\n  cartsmith play")
    return 0


def create_project(folder: Path, template: str = "meadow") -> None:
    files = {folder / name: content for name, content in _starter_files(folder, template).items()}
    paths = [*files, *(folder / name for name in CART_FILES)]
    check_clear(folder, paths, "name a new or empty folder")
    write_all(files)
    write_first_schemas(folder)


def _starter_files(folder: Path, template: str) -> dict[str, bytes]:
    files = {}
    for part in (_STARTER / "common", _STARTER / template):
        for path in filter(Path.is_file, sorted(part.rglob("*"))):
            name = path.relative_to(part).as_posix().removesuffix(_DISGUISE)
            files[f".{name}" if name.startswith(_HIDDEN) else name] = path.read_bytes()
    words = re.sub(r"[^\w-]+", "-", unicodedata.normalize("NFC", folder.resolve().name))
    name = words[:_MAX_NAME].strip("-") or "game"
    for file in ("cart.yaml", "dodo.py", ".vscode/launch.json"):
        text = files[file].decode().replace("@NAME@", name).replace("@ID@", secrets.token_hex(6))
        files[file] = text.replace("@TITLE@", default_title(name)).encode()
    return files | {REQUIREMENTS: requirements_text().encode()}
