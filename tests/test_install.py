"""The wheel alone, outside the checkout, is enough to start a game."""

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
