"""Tells whether the programs that a build runs are still the same ones."""

import sys
from collections.abc import Sequence
from pathlib import Path

from cartsmith.project.generate.programs import Programs
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm
from cartsmith.toolchain.install.choice import Choice
from cartsmith.toolchain.install.find import installed_toolchain


def installed_tools(root: Path, choice: Choice, programs: Sequence[str]) -> object:
    """`programs` are those that the project's rules run."""
    toolchain, finder = installed_toolchain(choice), Programs(root, choice)
    identities = [toolchain and toolchain.identity, *map(finder.identity, programs)]
    return sys.prefix, find_rgbasm(), identities
