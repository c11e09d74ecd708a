"""In this game itself, a change rebuilds only what depends on it."""

import re
import shutil

from PIL import Image

from tests.cartsmith.project.tiny import replace, steps_run
from tests.files import REPOSITORY


def change_a_pixel(path):
    picture = Image.open(path)
    x = next(x for x in range(7) if picture.getpixel((x, 4)) != picture.getpixel((x + 1, 4)))
    picture.putpixel((x, 4), picture.getpixel((x + 1, 4)))
    picture.save(path)


def includers(root, header):
    """The C files that include `header`, at any depth, found without the compiler."""
    texts = {path: path.read_text() for path in (root / "gb").rglob("*.[ch]")}
    names, found = {header}, set()
    while new := {
        path
        for path, text in texts.items()
        if path not in found and names & set(re.findall(r'#include "(.+)"', text))
    }:
        found |= new
        names |= {path.name for path in new}
    return {path.relative_to(root).as_posix() for path in found if path.suffix == ".c"}


def test_a_pixel_a_level_and_a_header(tmp_path):
    for name in ("assets", "gb"):
        shutil.copytree(REPOSITORY / name, tmp_path / name)
    shutil.copy(REPOSITORY / "levels.yaml", tmp_path)
    rom = tmp_path / "build/minesweeper.gb"
    everything = steps_run(tmp_path)
    assert steps_run(tmp_path) == set()

    def compiled_after(change):
        before = rom.read_bytes()
        change()
        steps = steps_run(tmp_path)
        assert rom.read_bytes() != before
        return {step.split()[1] for step in steps if step.startswith("compile ")}

    assert compiled_after(lambda: change_a_pixel(tmp_path / "assets/cells.png")) == {
        "build/generated/cells.s"
    }
    assert compiled_after(lambda: replace(tmp_path / "levels.yaml", "mines: 40", "mines: 41")) == {
        "build/generated/levels.c"
    }

    def add_a_constant():
        with (tmp_path / "gb/ui/camera.h").open("a") as header:
            header.write("\n#ifndef ADDED\n#define ADDED\nstatic const char added = 1;\n#endif\n")

    users = includers(tmp_path, "camera.h")
    assert compiled_after(add_a_constant) == users
    assert 0 < len(users) < len(everything) / 4
