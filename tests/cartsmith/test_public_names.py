"""What programs written against a release rely on. Add to these lists, and never take from them."""

import importlib
import inspect
from importlib.metadata import entry_points

import pytest

from tests.cartsmith.project.tiny import doit, make_tiny
from tests.files import write

NAMES = {
    "assets": "Asset AssetJob AssetPictures AssetUsage build_asset draw_assets "
    "load_manifest read_usage",
    "cli": "main",
    "errors": "EXIT_FAILURE EXIT_INTERRUPTED CartsmithError Problem display_path "
    "report run_command",
    "gfx": "Graphics Options Picture PictureError c_files convert convert_together from_bytes "
    "load_picture preview render",
    "project": "Built build",
    "report": "render_report",
    "rom": "Header Mapper Region Symbol Target Usage read_map read_symbols",
    "tasks": "DOIT_CONFIG commands_task python_task task_cartsmith",
    "testing": "BUTTONS Button Console Debugger Emulator EmulatorMissing Model Recording "
    "Registers Returned boot read_recording",
    "testing.watchdog": "Check HardwareFault Watchdog",
    "yamlfile": "MAX_PROBLEMS Data Node read read_data shown suggest",
}
ARGUMENTS = {
    "assets.Asset": "name file options bank share_tiles",
    "assets.load_manifest": "path",
    "project.build": "root build_dir defines profile rom host cache",
}
TASKS = """_tidy asset asset:dots build compile compile:build/generated/dots.s compile:src/main.c
compile_commands host link play report template template:table.c watch"""


@pytest.mark.parametrize("module", NAMES)
def test_names(module):
    imported = importlib.import_module(f"cartsmith.{module}")
    assert [name for name in NAMES[module].split() if not hasattr(imported, name)] == []


@pytest.mark.parametrize("name", ARGUMENTS)
def test_newer_arguments_are_optional(name):
    module, _, function = name.partition(".")
    parameters = inspect.signature(
        getattr(importlib.import_module(f"cartsmith.{module}"), function)
    ).parameters
    older = ARGUMENTS[name].split()
    assert [each for each in parameters if each in older] == older
    assert all(
        each.default is not each.empty for each in parameters.values() if each.name not in older
    )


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
