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


def needs_of_the_ui():
    """For each module of gb/ui, the others whose header it includes or whose function it names."""
    code = {}
    for path in (REPOSITORY / "gb/ui").glob("*.[ch]"):
        text = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
        code[path.stem] = code.get(path.stem, "") + text
    definition = re.compile(r"^(?!static)\w[\w *]*?(\w+)\([^;{]*\)[\w\s]*\{", re.MULTILINE)
    owners = {name: module for module in code for name in definition.findall(code[module])}
    owners |= {f"{module}.h": module for module in code}
    return {
        module: {owners[word] for word in re.findall(r"\w+(?:\.h\b)?", text) if word in owners}
        - {module}
        for module, text in code.items()
    }


def test_nothing_that_the_session_needs_leads_back_to_it():
    needs = needs_of_the_ui()
    reached = set(needs["session"])
    while more := {each for module in reached for each in needs[module]} - reached:
        reached |= more
    assert {"battery", "tiles"} <= reached
    assert "session" not in reached


def test_no_level_is_named_in_the_c():
    names = [
        level["name"]
        for level in yaml.safe_load((REPOSITORY / "levels.yaml").read_text())["levels"]
    ]
    for path in REPOSITORY.glob("gb/*/*.[chs]"):
        assert not set(re.findall(r"\w+", path.read_text())).intersection(names), path
