"""The wheel alone, outside the checkout, is enough to start a game."""

import pytest

from cartsmith.cli.new import create_project
from tests.cartsmith.project.tiny import command
from tests.minesweeper.native.test_library import installed

__all__ = ["installed"]


def test_a_new_game_builds_and_passes_its_tests(installed, tmp_path):
    def run(module, *arguments):
        result = command(module, *arguments, cwd=tmp_path, env={"PYTHONPATH": str(installed)})
        assert (result.returncode, result.stderr) == (0, ""), result.stdout
        return result.stdout

    run("cartsmith", "new", "hello")
    run("cartsmith", "report", "hello")
    assert (tmp_path / "hello/.gitignore").exists()
    assert " passed in " in run("pytest", "hello")


@pytest.mark.parametrize("template", ["meadow", "platformer", "adventure", "assembly"])
def test_the_wheel_has_every_file_of_a_starter(installed, tmp_path, template):
    def files(folder):
        return sorted(path.relative_to(folder) for path in folder.rglob("*"))

    create_project(tmp_path / "here", template)
    arguments = "new", "there", "--template", template
    command("cartsmith", *arguments, cwd=tmp_path, env={"PYTHONPATH": str(installed)})
    assert files(tmp_path / "there") == files(tmp_path / "here")
