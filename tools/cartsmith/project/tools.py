"""Tells whether the programs that a build runs are still the same ones."""

import sys
from collections.abc import Sequence

from cartsmith.project.code.settings import CodeSettings
from cartsmith.project.code.toolchains import toolchain_of
from cartsmith.project.generate.programs import Programs


def installed_tools(code: CodeSettings, programs: Sequence[str]) -> object:
    """`programs` are those that the project's rules run."""
    finder = Programs(code.root, code.toolchain)
    return sys.prefix, toolchain_of(code).installed(), [*map(finder.identity, programs)]
