"""Hands doit's NAME=VALUE words on to the builds that its tasks start.

That is how `doit profile=debug test` comes to test the debug ROM. They hold for one project only,
since a test may build others.
"""

import json
import os
from collections.abc import Mapping
from pathlib import Path

_INHERITED = "CARTSMITH_DOIT_VARIABLES"


def pass_on_variables(root: Path, variables: Mapping[str, str]) -> dict[str, str]:
    """What to add to a program's environment, so that it builds `root` as this doit run does."""
    return {_INHERITED: json.dumps({str(root): variables})}


def inherited_variables(root: Path) -> dict[str, str]:
    return dict(json.loads(os.environ.get(_INHERITED) or "{}").get(str(root), {}))


def asks_for_strict(variables: Mapping[str, str]) -> bool:
    return variables.get("strict", "").lower() not in ("", "0", "false", "no", "off")
