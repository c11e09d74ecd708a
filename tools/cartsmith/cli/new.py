"""`cartsmith new`: copies the starter game, and never over a file."""

import argparse
import re
import unicodedata
from pathlib import Path

from cartsmith.cli.fresh_files import as_typed, check_clear, write_all
from cartsmith.project.cart.header import default_title
from cartsmith.project.layout import CART_FILES

_STARTER = Path(__file__).parent.parent / "starter"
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
    folder = parser.parse_args(argv).dir
    create_project(folder)
    print(f"Made {folder}. Next:\n  cd {as_typed(folder)}\n  cartsmith play")
    return 0


def create_project(folder: Path) -> None:
    files = {folder / name: content for name, content in _starter_files(folder).items()}
    paths = [*files, *(folder / name for name in CART_FILES)]
    check_clear(folder, paths, "name a new or empty folder")
    write_all(files)


def _starter_files(folder: Path) -> dict[str, bytes]:
    files = {}
    for path in sorted(_STARTER.rglob("*")):
        if path.is_file():
            name = path.relative_to(_STARTER).as_posix().removesuffix(_DISGUISE)
            files[f".{name}" if name.startswith(_HIDDEN) else name] = path.read_bytes()
    words = re.sub(r"[^\w-]+", "-", unicodedata.normalize("NFC", folder.resolve().name))
    name = words[:_MAX_NAME].strip("-") or "game"
    for file in ("cart.yaml", "dodo.py", ".vscode/launch.json"):
        text = files[file].decode().replace("@NAME@", name)
        files[file] = text.replace("@TITLE@", default_title(name)).encode()
    return files
