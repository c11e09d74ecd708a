"""What programs written against a release rely on. Add to these lists, and never take from them."""

import re
from importlib.metadata import entry_points
from pkgutil import resolve_name

import pytest

from tests.cartsmith.project.tiny import doit, make_tiny
from tests.files import REPOSITORY, write

FOR_USERS = {
    "errors": "CartsmithError",
    "gfx": "Graphics Options Picture PictureError c_files convert convert_together from_bytes "
    "load_picture preview render",
    "project": "build",
    "rom": "read_map read_symbols",
    "tasks": "DOIT_CONFIG commands_task python_task task_cartsmith",
    "testing": "Recording boot read_recording",
    "testing.watchdog": "HardwareFault",
    "yamlfile": "Node read shown",
}
FOR_MINESWEEPERS_LOADER = {"cartsmith.assets.load_manifest"}
NAMES = FOR_MINESWEEPERS_LOADER | {
    f"cartsmith.{module}.{name}" for module, names in FOR_USERS.items() for name in names.split()
}
TASKS = """_schemas _tidy asset asset:dots build compile compile:build/generated/dots.s
compile:src/main.c compile_commands host link play report template template:table.c watch web"""


@pytest.mark.parametrize("name", sorted(NAMES))
def test_a_promised_name_is_there(name):
    resolve_name(":".join(name.rsplit(".", 1)))


def test_the_manual_promises_the_same_names():
    page = (REPOSITORY / "docs/reference/python.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"`(cartsmith(?:\.\w+){2,})`", page))
    assert listed | FOR_MINESWEEPERS_LOADER == NAMES


def test_the_command():
    (script,) = set(entry_points(group="console_scripts", name="cartsmith"))
    assert script.value == "cartsmith.cli:main"


def test_task_names_and_that_no_new_one_is_taken_from_a_game(tmp_path):
    own = "def task_rule():\n    return {'actions': None}\n"
    write(make_tiny(tmp_path), {"dodo.py": (tmp_path / "dodo.py").read_text() + own})
    names = set(doit(tmp_path, "list", "--all", "--private", "--quiet").stdout.split())
    assert names >= set(TASKS.split())
    assert {name for name in names if ":" not in name} - set(TASKS.split()) == {"rule"}
    doit(tmp_path, "rule")


def test_a_game_keeps_its_own_task_web_and_its_own_page(tmp_path):
    own = "def task_web():\n    return {'actions': ['echo mine'], 'targets': ['build/tiny.html']}\n"
    write(make_tiny(tmp_path), {"dodo.py": (tmp_path / "dodo.py").read_text() + own})
    assert "mine" in doit(tmp_path, "web").stdout
