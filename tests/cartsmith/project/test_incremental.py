"""A change rebuilds what depends on it and no more, and the result is that of a clean build."""

import ctypes
import json
import os
import shutil

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.project import build, tools
from cartsmith.project.code import settings
from cartsmith.toolchain.compile import compiler
from tests.cartsmith.project.tiny import (
    byte_at,
    draw,
    make_tiny,
    replace,
    rom_of,
    roms_in,
    steps_run,
)
from tests.files import write

ALL_COMPILES = {
    f"compile {name}"
    for name in (
        "src/main.c",
        "src/twice.c",
        "src/filler.s",
        "build/generated/dots.s",
        "build/generated/table.c",
    )
}


@pytest.fixture
def root(tmp_path):
    build(make_tiny(tmp_path / "tiny"))
    return tmp_path / "tiny"


def test_each_change_rebuilds_only_what_depends_on_it(root):
    changes = [
        (
            lambda: draw(root / "art/dots.png", [(1, 0)]),
            {"asset dots", "compile build/generated/dots.s"},
        ),
        (
            lambda: draw(root / "art/dots.png", [(1, 0)], width=16),
            {"asset dots", "compile build/generated/dots.s", "compile src/main.c"},
        ),
        (
            lambda: replace(root / "numbers.yaml", "3", "4"),
            {"template table.c", "compile build/generated/table.c"},
        ),
        (lambda: replace(root / "include/factor.h", "2", "4"), {"compile src/twice.c"}),
        (lambda: replace(root / "include/filler.inc", "7", "8"), {"compile src/filler.s"}),
        (lambda: write(root, {"src/factor.h": "#define FACTOR 8\n"}), {"compile src/twice.c"}),
        (lambda: (root / "src/factor.h").unlink(), {"compile src/twice.c"}),
        (lambda: replace(root / "cart.yaml", "name:", "title: NEW\nname:"), set()),
        (lambda: (root / "src/filler.s").rename(root / "filler.s"), set()),
        (lambda: (root / "filler.s").rename(root / "src/filler.s"), set()),
        (lambda: replace(root / "cart.yaml", "42", "43"), ALL_COMPILES | {"compile_commands"}),
    ]
    for change, steps in changes:
        assert steps_run(root) == set()
        before = rom_of(root)
        change()
        assert steps_run(root) == steps | {"link"}
        assert rom_of(root) != before


def test_contents_count_and_time_stamps_do_not(root):
    header = root / "include/factor.h"
    status = header.stat()
    os.utime(header, (1, 1))
    assert steps_run(root) == set()
    replace(header, "2", "4")
    os.utime(header, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert steps_run(root) == {"compile src/twice.c", "link"}


def test_a_comment_in_the_data_compiles_nothing(root):
    replace(root / "numbers.yaml", "]", "]  # lucky")
    assert steps_run(root) == {"template table.c", "link"}


def test_another_toolchain_compiles_everything(root, monkeypatch):
    newer = settings.find_toolchain()._replace(identity="newer")
    monkeypatch.setattr(settings, "find_toolchain", lambda *_: newer)
    monkeypatch.setattr(tools, "installed_toolchain", lambda *_: newer)
    assert steps_run(root) == ALL_COMPILES | {"compile_commands", "link"}


@pytest.mark.parametrize("name", ["include/factor.h", "src/twice.c"])
def test_a_file_saved_while_it_is_compiled_is_compiled_again(tmp_path, monkeypatch, name):
    root, compile_source = make_tiny(tmp_path), compiler.compile_source

    def compile_then_save(chain, source, *rest):
        compiled = compile_source(chain, source, *rest)
        if source.name == "twice.c":
            replace(root / name, "\n", " \n")
        return compiled

    with monkeypatch.context() as patch:
        patch.setattr(compiler, "compile_source", compile_then_save)
        build(root)
    assert "compile src/twice.c" in steps_run(root)


def test_nothing_of_a_removed_asset_or_rom_stays(root):
    replace(root / "cart.yaml", "name: tiny\ntargets: [dual, cgb]", "name: small")
    build(root)
    assert roms_in(root) == ["small.gb"]
    assert not (root / "build/tiny.sym").exists()
    replace(root / "art/assets.yaml", "dots: {", "spots: {file: dots.png, ")
    with pytest.raises(CartsmithError, match=r"main\.c:1: .*dots\.h"):
        build(root)


def test_profiles_keep_their_own_objects(root):
    replace(root / "cart.yaml", "host:", "profiles: {debug: {defines: {ANSWER: 9}}}\nhost:")
    rom = build(root, profile="debug").roms["dual"]
    assert byte_at(rom, "_answer") == 9
    assert "main.c" in rom.with_suffix(".cdb").read_text()
    assert steps_run(root) == {"compile_commands", "link"}
    assert byte_at(rom, "_answer") == 42
    assert not rom.with_suffix(".cdb").exists()


def test_variants_leave_the_main_build_alone(root, tmp_path):
    for value, wanted in ((7, 7), (None, 0)):
        built = build(root, build_dir=tmp_path / "variant", defines={"ANSWER": value})
        assert byte_at(built.roms["cgb"], "_answer") == wanted
    assert steps_run(root) == set()


def test_a_file_takes_flags_of_its_own(root):
    replace(root / "cart.yaml", "defines: {ANSWER: 42}\n", "")
    replace(root / "cart.yaml", "[src]", "[src, {path: src/main.c, flags: -DANSWER=5}]")
    assert byte_at(build(root).roms["dual"], "_answer") == 5


def test_the_host_library_has_the_generated_c_and_not_the_roms_defines(root):
    write(
        root, {"src/twice.c": '#include "factor.h"\n#ifndef ANSWER\nint factor = FACTOR;\n#endif\n'}
    )
    library = ctypes.CDLL(str(build(root, rom=False, host=True).library))
    assert ctypes.c_int.in_dll(library, "factor").value == 2
    assert bytes((ctypes.c_char * 3).in_dll(library, "table")) == b"\1\2\3"
    assert steps_run(root, "host") == set()
    replace(root / "include/factor.h", "2", "3")
    assert steps_run(root, "host") == {"host"}


def test_compile_commands_lists_each_c_file(root):
    entries = json.loads((root / "build/compile_commands.json").read_text())
    assert sorted(os.path.relpath(entry["file"], root) for entry in entries) == [
        os.path.normpath(name) for name in ("build/generated/table.c", "src/main.c", "src/twice.c")
    ]
    assert all("-DANSWER=42" in entry["arguments"] for entry in entries)


@pytest.mark.parametrize("profile", ["release", "debug"])
def test_the_same_bytes_from_any_folder_serial_or_parallel(tmp_path, profile):
    roms = set()
    for folder, jobs in (("plain", 1), ("deeper/mön jeu (1) #2 & $x's 遊", 4)):
        root = make_tiny(tmp_path / folder)
        write(root, {"src/où est ça.c": "const char where[] = __FILE__ __TIME__;\n"})
        steps_run(root, profile=profile, jobs=jobs)
        assert steps_run(root, profile=profile) == set()
        roms.add(rom_of(root))
    assert len(roms) == 1


def test_a_copied_project_builds_its_own_files(root, tmp_path):
    copy = shutil.copytree(root, tmp_path / "copy")
    replace(copy / "include/factor.h", "2", "4")
    build(copy)
    assert rom_of(copy) != rom_of(root)
    assert steps_run(root) == set()
