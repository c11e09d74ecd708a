"""A warning is repeated until its cause is gone, and fails a strict build."""

import pytest

from cartsmith.project import build
from tests.cartsmith.project.tiny import (
    add_keys,
    command,
    doit,
    error_of,
    make_tiny,
    replace,
    roms_in,
)
from tests.files import write

OWN = "dots.bin: warning: `compress: rle` makes noise"
COMPILERS = "idle.c:1: warning 85"
IDLE = "void idle(char a, char b) {}\n"
BUILDS = [("cartsmith", "build"), ("doit",), ("doit", "-P", "process")]


@pytest.fixture
def root(tmp_path):
    make_tiny(tmp_path)
    write(tmp_path, {"art/dots.bin": "abcdefg", "src/idle.c": IDLE})
    entry = "noise: {kind: binary, file: dots.bin, compress: rle}\n"
    write(tmp_path, {"art/assets.yaml": f"dots: {{kind: tiles}}\n{entry}"})
    return tmp_path


@pytest.mark.parametrize("words", BUILDS, ids=" ".join)
def test_our_own_are_repeated_and_the_compilers_counted(root, words):
    def warned():
        result = command(*words, cwd=root)
        assert result.returncode == 0 and "built with" in result.stdout
        return result.stderr

    first = warned()
    assert OWN in first and first.count(COMPILERS) == 2
    if "process" not in words:  # Its workers do not know what the others have printed.
        assert first.count(OWN) == 1 and "the compiler has" not in first
    for _ in range(2):
        again = warned()
        assert again.count(OWN) == 1 and COMPILERS not in again
        assert "warning: the compiler has 2 warnings, in src" in again
    replace(root / "art/assets.yaml", ", compress: rle", "")
    assert OWN not in warned()
    write(root, {"src/idle.c": "void idle(void) {}\n"})
    assert warned() == ""


@pytest.mark.usefixtures("on_each_toolchain")
@pytest.mark.parametrize("words", [("cartsmith", "build", "--strict"), ("doit", "strict=1")])
def test_a_strict_build_fails_on_each_warning_new_or_old_and_leaves_no_rom(root, words):
    def refusal():
        result = command(*words, cwd=root)
        assert result.returncode == 1 and "built with" not in result.stdout
        assert roms_in(root) == []
        return result.stderr

    for _ in range(2):
        said = refusal()
        assert (said.count(OWN), said.count(COMPILERS)) == (1, 2) and "has 3 warnings" in said
        doit(root)
    replace(root / "art/assets.yaml", "compress: rle", "compress: rle, silence: true")
    assert "has 2 warnings" in refusal()
    write(root, {"src/idle.c": "void idle(void) {}\n"})
    result = command(*words, cwd=root)
    assert (result.returncode, result.stderr, len(roms_in(root))) == (0, "", 2)


def test_strict_from_python_and_a_warning_of_the_plan(tmp_path):
    add_keys(make_tiny(tmp_path), "sources: [src, 'more/*.c']")
    (tmp_path / "more").mkdir()
    build(tmp_path)
    assert "matches no file" in error_of(tmp_path, strict=True)
    doit(tmp_path, "strict=0")


def test_the_host_librarys_stand_too(tmp_path):
    write(make_tiny(tmp_path), {"src/twice.c": "#ifndef __SDCC\n#warning mind\n#endif\nchar a;\n"})
    assert "mind" in doit(tmp_path, "host").stderr
    assert "the compiler has 1 warning" in doit(tmp_path, "host").stderr
    assert "mind" in doit(tmp_path, "host", "strict=1", status=1).stderr
    doit(tmp_path, "strict=1")
