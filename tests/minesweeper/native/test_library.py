import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from cartsmith.errors import CartsmithError
from minesweeper.cli import main
from minesweeper.native.library import library_path
from tests.files import REPOSITORY

DEAL = ["deal", "--level", "Inter", "--seed", "5", "--first", "2", "3", "--no-guess"]


def build_with_setuptools(kind, source, output):
    script = f"import sys, setuptools.build_meta as m; m.build_{kind}(sys.argv[1])"
    subprocess.run([sys.executable, "-c", script, output], cwd=source, check=True)
    return next(output.iterdir())


@pytest.fixture
def installed(tmp_path):
    """The unpacked wheel. It is built from the source archive, which so is tested too."""
    pytest.importorskip("setuptools", minversion="70.1")
    source = tmp_path / "source"
    for folder in ("gb", "tools"):
        ignored = shutil.ignore_patterns("*.egg-info", "__pycache__")
        shutil.copytree(REPOSITORY / folder, source / folder, ignore=ignored)
    for file in ("pyproject.toml", "setup.py", "MANIFEST.in", "README.md", "levels.yaml"):
        shutil.copy(REPOSITORY / file, source)
    archive = build_with_setuptools("sdist", source, tmp_path / "sdist")
    shutil.unpack_archive(archive, tmp_path / "unpacked")
    wheel = build_with_setuptools("wheel", next(tmp_path.glob("unpacked/*")), tmp_path / "wheel")
    with zipfile.ZipFile(wheel) as packed:
        packed.extractall(tmp_path / "site packagés")
    return tmp_path / "site packagés"


def test_an_installed_wheel_builds_its_core_once_into_the_cache(installed, tmp_path, capsys):
    cache = tmp_path / "cache"

    def run(arguments, keys="", **settings):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("MINESWEEPER_")}
        environment |= {"PYTHONPATH": str(installed), "CARTSMITH_CACHE": str(cache), **settings}
        command = [sys.executable, "-m", "minesweeper", *arguments]
        result = subprocess.run(
            command, input=keys, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        return result.stdout + result.stderr

    main([*DEAL, "--engine", "model"])
    assert run(DEAL) == capsys.readouterr().out
    assert len(list(cache.glob("minesweeper/*/minesweeper.*"))) == 1
    assert "Congratulations" in run(["play"], "2 2 3\no 1 1\n", CC="no-such-compiler")
    assert "chooses another folder" in run(DEAL, CARTSMITH_CACHE=sys.executable)

    with (installed / "minesweeper/sources/gb/core/game.h").open("a") as header:
        header.write("#error an upgrade is compiled anew\n")
    assert "an upgrade is compiled anew" in run(DEAL)


def test_an_override_that_names_no_file_is_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("MINESWEEPER_CORE", str(tmp_path / "absent.so"))
    with pytest.raises(CartsmithError, match="MINESWEEPER_CORE names it"):
        library_path()
