"""`cartsmith new`: copies the starter game, and never over a file."""

import argparse
import os
import re
import unicodedata
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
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
    typed = str(folder) if re.fullmatch(r"[\w./\\:-]+", str(folder)) else f'"{folder}"'
    print(f"Made {folder}. Next:\n  cd {typed}\n  cartsmith play")
    return 0


def create_project(folder: Path) -> None:
    files = {folder / name: content for name, content in _starter_files(folder).items()}
    _check_clear(folder, [*files, *(folder / name for name in CART_FILES)])
    written: list[Path] = []
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as stream:
                written.append(path)
                stream.write(content)
    except BaseException:
        # Half a project would be in the way of the next attempt.
        for path in written:
            path.unlink(missing_ok=True)
        raise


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


def _check_clear(folder: Path, paths: list[Path]) -> None:
    parents = {parent for path in paths for parent in path.parents}
    in_the_way = {path for path in paths if os.path.lexists(path)}
    in_the_way |= {path for path in parents if os.path.lexists(path) and not path.is_dir()}
    if in_the_way:
        problems = [Problem("this is already there", path) for path in sorted(in_the_way)]
        hint = "name a new or empty folder"
        raise CartsmithError([*problems, Problem("nothing was written", folder, hint=hint)])
