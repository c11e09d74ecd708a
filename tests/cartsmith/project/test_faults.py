"""Each fault ends in a clear error or a right ROM, and the next build recovers by itself."""

import errno
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cartsmith.engine.state.clean import clean
from cartsmith.errors import CartsmithError
from cartsmith.project import build
from tests.cartsmith.project.tiny import draw, make_tiny, replace, rom_of, roms_in, start, steps_run
from tests.files import write

KILLED = 99
# Dies, with no chance to tidy up, just before the Nth file is put in its place.
BUILD_AND_DIE = f"""
import os, sys
from pathlib import Path
from cartsmith.cli import main

left = int(sys.argv[1])

def count(event, arguments):
    global left
    if event == "os.rename" and (left := left - 1) == 0:
        os._exit({KILLED})

sys.dont_write_bytecode = True  # Python renames those files into place too.
sys.addaudithook(count)
sys.exit(main(["build", "-j1"]))
"""


@pytest.fixture
def root(tmp_path):
    build(make_tiny(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("src/twice.c", "\nint twice(\n", r"twice\.c:\d: "),
        ("src/twice.c", "void gone(void);\nvoid f(void) { gone(); }\n", "gone"),
        ("src/twice.c", "const char huge[32000] = {1}, more[2000] = {1};\n", "_?huge"),
        ("numbers.yaml", "\nnumbers: [1", r"numbers\.yaml:2: "),
        ("art/dots.png", "not a picture", r"dots\.png: "),
        ("art/assets.yaml", "dots: {kind: tyles}", r"assets\.yaml:1: "),
        ("cart.yaml", "name: [", r"cart\.yaml:1: "),
    ],
)
def test_a_failed_build_leaves_no_rom(root, name, text, message):
    rom, original = rom_of(root), (root / name).read_bytes()
    write(root, {name: text})
    for _ in range(2):
        with pytest.raises(CartsmithError, match=message):
            build(root)
        assert roms_in(root) == []
    (root / name).write_bytes(original)
    build(root)
    assert rom_of(root) == rom


def test_nor_does_one_whose_records_are_lost(root):
    shutil.rmtree(root / "build/.steps")
    write(root, {"src/main.c": "broken"})
    with pytest.raises(CartsmithError):
        build(root)
    assert roms_in(root) == []


@pytest.mark.parametrize("jobs", [1, 4])
def test_a_missing_toolchain_leaves_no_rom(root, monkeypatch, jobs):
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", "neither")
    with pytest.raises(CartsmithError, match="CARTSMITH_TOOLCHAIN"):
        steps_run(root, jobs=jobs)
    assert roms_in(root) == []


def edit(root, number):
    draw(root / "art/dots.png", [(number, 0)])
    write(root, {"numbers.yaml": f"numbers: [{number}]"})


def expected_roms(root):
    roms = []
    for number in (1, 0):
        edit(root, number)
        build(root)
        roms.insert(0, rom_of(root))
    return roms


def test_killed_at_every_write(root):
    """Undoing the edit after the kill is what fools a build that trusts its notes."""
    old, new = expected_roms(root)
    for writes in range(1, 100):
        edit(root, 1)
        command = [sys.executable, "-c", BUILD_AND_DIE, str(writes)]
        status = subprocess.run(command, cwd=root, capture_output=True).returncode
        assert "tiny.gb" not in roms_in(root) or rom_of(root) == new
        edit(root, 0)
        build(root)
        assert rom_of(root) == old
        if status != KILLED:
            break
    assert (status, writes > 10) == (0, True)
    clean(root / "build")
    assert not (root / "build").exists()


def test_the_disk_fills_at_every_write(root, monkeypatch):
    roms, write_bytes = expected_roms(root), Path.write_bytes
    left = 0

    def write_until_full(path, data):
        nonlocal left
        left -= 1
        if left < 0:
            write_bytes(path, data[: len(data) // 2])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write_bytes(path, data)

    for room in range(100):
        left, number = room, 1 - room % 2
        edit(root, number)
        with monkeypatch.context() as patch:
            patch.setattr(Path, "write_bytes", write_until_full)
            try:
                build(root)
                break
            except CartsmithError as error:
                assert os.strerror(errno.ENOSPC) in str(error)
        assert roms_in(root) == []
        build(root)
        assert rom_of(root) == roms[number]
    assert 10 < room < 99


def test_builds_at_once_share_the_work(root):
    rom = rom_of(root)
    clean(root / "build")
    commands = [("doit",), ("doit",), ("cartsmith", "build"), ("cartsmith", "build", "--host")]
    processes = [start(*words, cwd=root) for words in commands]
    outputs = [process.communicate() for process in processes]
    assert [process.returncode for process in processes] == [0] * len(commands), outputs
    assert "".join(out for out, _ in outputs).count("src/main.c") == 1
    assert rom_of(root) == rom
    assert steps_run(root) == set()


@pytest.mark.parametrize("damage", ["empty", "half", "noise", "one byte"])
def test_any_damaged_file_in_the_build_folder_is_made_again(root, damage):
    rom, rng = rom_of(root), random.Random(damage)
    files = sorted(path for path in (root / "build").rglob("*") if path.is_file())
    for chosen in ([path for path in files if path.suffix == ".record"], files[::2], files[1::2]):
        for path in chosen:
            data = path.read_bytes()
            middle = len(data) // 2
            damaged = {
                "empty": b"",
                "half": data[:middle],
                "noise": rng.randbytes(64),
                "one byte": data[:middle] + b"~" + data[middle + 1 :],
            }
            path.write_bytes(damaged[damage])
        build(root)
        assert rom_of(root) == rom


def test_clean_keeps_saves_and_works_with_a_broken_cart_file(root):
    build(root, profile="debug", host=True)
    kept = {"build/tiny.sav": "best times", "build/tiny.gb.ram": "too", "build/notes/a.txt": ""}
    write(root, kept)
    replace(root / "cart.yaml", "name:", "nme:")
    clean(root / "build")
    left = [path for path in (root / "build").rglob("*") if path.is_file()]
    assert {path.relative_to(root).as_posix(): path.read_text() for path in left} == kept


def test_an_asset_and_a_template_cannot_make_the_same_file(root):
    write(root, {"Dots.h.j2": ""})
    replace(root / "cart.yaml", "templates:", "templates:\n  - {template: Dots.h.j2}")
    with pytest.raises(CartsmithError, match=r"cart\.yaml:8: the asset dots makes Dots\.h too"):
        build(root)
