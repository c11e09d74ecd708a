"""Adds to the wheel what `minesweeper` needs outside a checkout. The rest is in pyproject.toml."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

# MANIFEST.in names the same files, for the source archive.
GAME_SOURCES = ("gb/core/*.[ch]", "gb/templates/ms_limits.h.j2", "levels.yaml")


class BuildWithGameSources(build_py):
    def run(self) -> None:
        super().run()
        if self.editable_mode:
            return
        target = Path(self.build_lib, "minesweeper", "sources")
        # A C file left from an earlier build would be compiled with the rest.
        shutil.rmtree(target, ignore_errors=True)
        for pattern in GAME_SOURCES:
            for source in Path().glob(pattern):
                (target / source).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target / source)


setup(cmdclass={"build_py": BuildWithGameSources})
