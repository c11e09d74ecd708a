import shutil

import pytest

from tests.cartsmith.cli.play.walker import make_walker


@pytest.fixture(scope="session")
def built_walker(tmp_path_factory):
    return make_walker(tmp_path_factory.mktemp("walker"))


@pytest.fixture
def rom(built_walker, tmp_path):
    """The ROM in a project of the test's own, whose save has seen 4 boots."""
    root = shutil.copytree(built_walker.parents[1], tmp_path / "my game")
    (root / "build/walker.sav").write_bytes(b"\x04".ljust(8192, b"\0") + b"a clock")
    return root / "build/walker.gb"
