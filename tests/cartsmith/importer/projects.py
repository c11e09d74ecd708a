"""Imports a small project, as a user would."""

import io
import os
import shutil
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest
import yaml
from PIL import Image

from cartsmith.cli import main
from cartsmith.importer.scripts.make import NAMES
from cartsmith.project.cart import load_cart
from tests.files import write

needs_make = pytest.mark.skipif(not any(map(shutil.which, NAMES)), reason="there is no make")
needs_gbdk = pytest.mark.skipif(not os.environ.get("GBDK_HOME"), reason="GBDK_HOME is not set")
needs_sh = pytest.mark.skipif(not shutil.which("sh"), reason="there is no sh")

MAIN = "void main(void) {}\n"
SHADES = [255, 255, 255, 170, 170, 170, 85, 85, 85, 0, 0, 0]


class Imported(NamedTuple):
    cart: dict
    assets: dict
    said: str
    warned: str


def attempt(root, files, *arguments):
    write(root, files)
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main(["import", str(root), *arguments])
    return status, out.getvalue(), err.getvalue()


def imported(root, files, *arguments):
    status, said, warned = attempt(root, files, *arguments)
    assert status == 0, warned
    if "missing" not in warned and not (root / "dodo.py").exists():
        load_cart(root)
    texts = (root / name for name in ("cart.yaml", "assets.yaml"))
    cart, assets = (yaml.safe_load(f.read_text("utf-8")) if f.exists() else {} for f in texts)
    return Imported(cart, assets, said, warned)


def one_call(root, flags, more=()):
    """A project that is built by one call of lcc."""
    return imported(
        root, {"main.c": MAIN, "build.sh": f"lcc {flags} -o quest.gb main.c", **dict(more)}
    )


def constant(name, value):
    return f"const unsigned char {name} = {value};\n"


def contents(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


def draw(path, rows, colours=SHADES):
    """Each digit is a tile: that colour, with one pixel of the next."""
    picture = Image.new("P", (8 * len(rows[0]), 8 * len(rows)))
    picture.putpalette(colours)
    for y, row in enumerate(rows):
        for x, digit in enumerate(map(int, row)):
            picture.paste(digit, (8 * x, 8 * y, 8 * x + 8, 8 * y + 8))
            picture.putpixel((8 * x + 1, 8 * y), (digit + 1) % 4)
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path)
