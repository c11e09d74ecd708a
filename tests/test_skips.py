"""--expected-skips, which CI uses."""

import os

import pytest

from tests.cartsmith.project.tiny import command
from tests.files import REPOSITORY, write

FILES = {
    "conftest.py": "from tests.conftest import pytest_addoption, pytest_configure\n",
    "test_collected.py": "import pytest\npytest.importorskip('no_such_module')\n",
    "test_run.py": """\
import pytest
def test_passes(): pass
@pytest.mark.xfail
def test_fails_as_expected(): assert False
@pytest.mark.skipif(True, reason="no compiler")
def test_marked(): pass
def test_gives_up(): pytest.skip("no screen")
""",
}


def run(folder, expected, *options):
    write(folder, FILES | {"skips.txt": expected})
    path = os.pathsep.join([str(REPOSITORY), os.environ.get("PYTHONPATH", "")])
    arguments = ("-q", "--expected-skips=skips.txt", *options)
    return command("pytest", *arguments, cwd=folder, env={"PYTHONPATH": path})


@pytest.mark.parametrize("options", [(), ("-n", "1")])
def test_an_unexpected_skip_fails_the_run(tmp_path, options):
    result = run(tmp_path, "no compiler\n", *options)
    assert result.returncode == 1, result.stdout + result.stderr
    named = result.stdout.partition("does not expect")[2]
    assert "test_collected.py: could not import 'no_such_module'" in named
    assert "test_run.py::test_gives_up: no screen" in named
    assert "no compiler" not in named


def test_expected_skips_do_not(tmp_path):
    result = run(tmp_path, "# Tools.\nno compiler\n\nno screen\ncould not import *\n")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "3 skipped, 1 xfailed" in result.stdout
