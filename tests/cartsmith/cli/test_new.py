import re
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from cartsmith.cli import main
from cartsmith.cli.new import create_project
from cartsmith.project import build
from cartsmith.project.cart import load_cart
from cartsmith.testing import boot
from tests.cartsmith.project.tiny import command, replace
from tests.files import write


@pytest.fixture(scope="module")
def hello(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "hello"
    assert main(["new", str(folder)]) == 0
    return folder


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_it_shows_a_background_and_a_sprite_that_the_pad_moves(hello, model):
    with boot(build(hello).roms["dual"], model) as console:
        console.tick(30)
        assert len(console.screenshot().getcolors()) >= (4 if model == "dmg" else 10)
        for button, step in {
            "left": (0, -8),
            "up": (-8, 0),
            "right": (0, 8),
            "down": (8, 0),
        }.items():
            (y, x), screen = console.oam()[:2], console.screen()
            console.press(button, frames=8, gap=3)
            assert tuple(console.oam()[:2]) == (y + step[0], x + step[1])
            assert console.screen() != screen


def test_its_tasks_and_its_tests_work(hello):
    result = command("doit", "zip", "test", "-q", cwd=hello)
    assert (result.returncode, result.stderr) == (0, "")
    assert "3 passed" in result.stdout
    assert zipfile.ZipFile(hello / "build/hello.zip").namelist() == ["hello.gb"]


@pytest.mark.parametrize("name", ["src/main.c", "dodo.py", "assets", "gb/cart.yaml"])
def test_it_never_overwrites(tmp_path, capsys, name):
    write(tmp_path, {name: "mine"})
    assert main(["new", str(tmp_path)]) == 1
    assert "already there" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


@pytest.mark.parametrize(
    ("folder", "name"),
    [("My Game", "My-Game"), ("No", "No"), ("café {{x}} #1", "café-x-1"), ("+", "game")],
)
def test_any_folder_gives_a_usable_name(tmp_path, folder, name):
    write(tmp_path / folder, {"README.md": "other files are no obstacle"})
    create_project(tmp_path / folder)
    assert load_cart(tmp_path / folder).name == name


def test_the_tutorial_can_be_followed(tmp_path):
    text = (Path(__file__).parents[3] / "docs/tutorial.md").read_text(encoding="utf-8")
    entry, top, load, move, test = re.findall(r"```(?:yaml|c|python)\n(.*?)```", text, re.DOTALL)
    create_project(tmp_path)
    bee = Image.new("RGBA", (8, 8))
    bee.paste("gold", (1, 2, 7, 6))
    bee.save(tmp_path / "assets/bee.png")
    for name, old, new in [
        ("settings.yaml", "speed: 1", "speed: 2"),
        ("assets/assets.yaml", "hero:", f"{entry}hero:"),
        ("src/main.c", '#include "meadow.h"\n', f'#include "meadow.h"\n{top}'),
        ("src/main.c", "    load_hero();\n", f"    load_hero();\n{load}"),
        ("src/main.c", "        wait_vbl_done();", f"{move}        wait_vbl_done();"),
    ]:
        replace(tmp_path / name, old, new)
    written = {}
    exec(test, written)
    with boot(build(tmp_path).roms["dual"], "cgb") as console:
        written["test_the_bee_flies_a_pixel_a_frame"](console)
        assert (255, 214, 0) in {colour for _, colour in console.screenshot().getcolors()}
