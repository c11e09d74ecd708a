"""Tells whether the programs that a build runs are still the same ones."""

import sys
from collections.abc import Sequence
from pathlib import Path

from cartsmith.project.generate.programs import Programs
from cartsmith.toolchain.compile.rgbds.program import installed_rgbds
from cartsmith.toolchain.install.choice import Choice
from cartsmith.toolchain.install.find import installed_toolchain
from cartsmith.toolchain.programs.installation import RGBDS


def installed_tools(root: Path, choice: Choice, programs: Sequence[str]) -> object:
    """`programs` are those that the project's rules run. A build with nothing to do comes here, so
    this imports none of the code that compiles.
    """
    found = installed_rgbds(), None if choice.name == RGBDS else installed_toolchain(choice)
    identities = [each and each.identity for each in found]
    return sys.prefix, identities, [*map(Programs(root, choice).identity, programs)]
