"""The C keeps to its layers, and to levels.yaml."""

import re

import yaml

from tests.files import REPOSITORY

PORTABLE_HEADERS = {"stddef.h", "stdint.h", "string.h", "ms_limits.h"}


def test_the_core_includes_no_hardware_header_and_nothing_of_the_screens():
    sources = list((REPOSITORY / "gb/core").iterdir())
    included = {
        name for path in sources for name in re.findall(r'#include [<"](.+?)[>"]', path.read_text())
    }
    assert "board.h" in included
    assert included <= PORTABLE_HEADERS | {path.name for path in sources}


def test_no_level_is_named_in_the_c():
    names = [
        level["name"]
        for level in yaml.safe_load((REPOSITORY / "levels.yaml").read_text())["levels"]
    ]
    for path in REPOSITORY.glob("gb/*/*.[chs]"):
        assert not set(re.findall(r"\w+", path.read_text())).intersection(names), path
