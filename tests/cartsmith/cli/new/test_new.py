import json
import re
import shlex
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
from tests.cartsmith.toolchain.game import toolchain_named
from tests.files import REPOSITORY, write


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
    assert "5 passed" in result.stdout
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


def check_own_tests(folder, passed):
    result = command("doit", "test", "-q", cwd=folder)
    assert (result.returncode, result.stderr) == (0, "")
    assert f"{passed} passed" in result.stdout


def tutorial_code(part):
    text = (REPOSITORY / "docs/tutorial.md").read_text(encoding="utf-8")
    text = re.split("## A platformer|## An adventure", text)[part]
    return re.findall(r"```(?:yaml|c|csv|python|xml)\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("toolchain", ["sdcc", "gbdk"])
def test_the_platformer_passes_its_tests_before_and_after_the_tutorial(
    tmp_path, monkeypatch, toolchain
):
    toolchain_named(toolchain)
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", toolchain)
    assert main(["new", str(tmp_path), "--template", "platformer"]) == 0
    check_own_tests(tmp_path, passed=8)

    tile, entry, top, bounce, test = tutorial_code(part=1)
    for name, old, new in [
        ("assets/world.tsx", "</tileset>", f"{tile}</tileset>"),
        ("assets/assets.yaml", "win:", f"{entry}win:"),
        ("src/player.c", '#include "ouch.h"\n', f'#include "ouch.h"\n{top}'),
        ("src/player.c", "    rise_and_fall();\n", f"{bounce}    rise_and_fall();\n"),
        ("tests/test_game.py", "def start(", f"{test}\n\ndef start("),
    ]:
        replace(tmp_path / name, old, new)
    check_own_tests(tmp_path, passed=10)


def test_texts_with_different_languages_are_warned_of(tmp_path, capsys):
    assert main(["new", str(tmp_path), "--template", "adventure"]) == 0
    replace(tmp_path / "assets/labels.csv", "id,en,fr", "id,en,French")
    assert main(["build", str(tmp_path)]) == 0
    warning = "labels has the languages en, french, but lines has the languages en, fr"
    assert warning in capsys.readouterr().err


TALK_TO_THE_FISHER = """
def test_the_fisher_speaks(game):
    start(game)
    walk(game, (4, 5), (4, 7))
    walk(game, (3, 8))
    use(game, "left")
    assert read(game)
"""


@pytest.mark.parametrize("toolchain", ["sdcc", "gbdk"])
def test_the_adventure_passes_its_tests_before_and_after_the_tutorial(
    tmp_path, monkeypatch, toolchain
):
    toolchain_named(toolchain)
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", toolchain)
    assert main(["new", str(tmp_path), "--template", "adventure"]) == 0
    check_own_tests(tmp_path, passed=8)

    replace(tmp_path / "assets/lines.csv", "wipe your feet", "mind the step")
    result = command("doit", cwd=tmp_path)
    steps = re.findall(r"^(?:asset|compile) (?:\d+/\d+ )?(\S+)$", result.stdout, re.MULTILINE)
    assert steps == ["lines.ids", "lines", "build/generated/lines.s"]

    line, person, row, foe = tutorial_code(part=2)
    for name, old, new in [
        ("assets/lines.csv", "\nfainted,", f"\n{line}fainted,"),
        ("assets/rooms/village.tmx", " </objectgroup>", f"{person} </objectgroup>"),
        ("assets/foes.csv", "crab,", f"{row}crab,"),
        ("assets/rooms/forest.tmx", " </objectgroup>", f"{foe} </objectgroup>"),
        ("tests/test_game.py", "def start(", f"{TALK_TO_THE_FISHER}\n\ndef start("),
    ]:
        replace(tmp_path / name, old, new)
    check_own_tests(tmp_path, passed=10)


@pytest.mark.parametrize("target", ["dual", "dmg"])
def test_the_tutorial_can_be_followed(tmp_path, target):
    entry, top, load, move, test = tutorial_code(part=0)
    create_project(tmp_path)
    bee = Image.new("RGBA", (8, 8))
    bee.paste("gold", (1, 2, 7, 6))
    bee.save(tmp_path / "assets/bee.png")
    for name, old, new in [
        ("cart.yaml", "targets: [dual]", f"targets: [{target}]"),
        ("settings.yaml", "speed: 1", "speed: 2"),
        ("assets/assets.yaml", "hero:", f"{entry}hero:"),
        ("src/main.c", '#include "meadow.h"\n', f'#include "meadow.h"\n{top}'),
        ("src/main.c", "    load_hero();\n", f"    load_hero();\n{load}"),
        ("src/main.c", "        wait_vbl_done();", f"{move}        wait_vbl_done();"),
    ]:
        replace(tmp_path / name, old, new)
    written = {}
    exec(test, written)
    rom = build(tmp_path).roms[target]
    with boot(rom, "cgb") as console:
        written["test_the_bee_flies_a_pixel_a_frame"](console)
        colours = {colour for _, colour in console.screenshot().getcolors()}
        assert ((255, 214, 0) in colours) == (target == "dual")
        assert console.read(0x9800, 20) == console.read("meadow_map", 20)


def test_a_dmg_only_starter_draws_the_same_on_a_cgb(tmp_path, boot):
    """The watchdog locks the colour registers, so attributes written anyway land on the map."""
    create_project(tmp_path)
    replace(tmp_path / "cart.yaml", "targets: [dual]", "targets: [dmg]")
    rom, maps = build(tmp_path).roms["dmg"], []
    for model in ("dmg", "cgb"):
        console = boot(model, rom=rom)
        console.tick(30)
        maps.append([console.read(0x9800 + 32 * row, 20) for row in range(18)])
    assert b"".join(maps[0]) == b"".join(maps[1]) == console.read("meadow_map", 20 * 18)


def test_vs_code_builds_the_rom_that_it_launches_and_finds_each_source(tmp_path):
    def settings(name):
        text = (tmp_path / ".vscode" / name).read_text(encoding="utf-8")
        text = text.replace("${workspaceFolder}", tmp_path.as_posix())
        return json.loads(re.sub(r"(?m)^ *//.*", "", text))

    create_project(tmp_path)
    tasks = {task["label"]: task for task in settings("tasks.json")["tasks"]}
    [launch] = settings("launch.json")["configurations"]
    assert command(*shlex.split(tasks[launch["preLaunchTask"]]["command"]), cwd=tmp_path).stdout
    records = Path(launch["program"]).with_suffix(".cdb").read_text()
    folders = launch["additionalSrcFolders"].split(";")
    found = {file.name for folder in folders for file in Path(folder).iterdir()}
    assert {"main.c", "walk.c"} == set(re.findall(r"L:C\$([^$]+\.c)\$", records)) <= found

    replace(tmp_path / "src/main.c", "draw_meadow();", "draw_medow();")
    failed = command(*shlex.split(tasks["build"]["command"]), cwd=tmp_path)
    pattern = tasks["build"]["problemMatcher"]["pattern"]["regexp"]
    assert Path(re.search(pattern, failed.stderr, re.MULTILINE)[1]) == Path("src/main.c")
