"""A build does without a plan when nothing changed, or only code, and never else."""

import os
import shutil
from pathlib import Path

import pytest

import cartsmith
from cartsmith.engine.state.last_build import last_build_path
from cartsmith.project import build
from cartsmith.rom import Target
from cartsmith.toolchain.link.compiled_objects import read_ahead
from tests.cartsmith.project.tiny import add_keys, doit, draw, make_tiny, replace, rom_of
from tests.cartsmith.toolchain.game import toolchain_named
from tests.files import write

SAVES_A_FILE = """
from cartsmith.toolchain.compile import compiler
from cartsmith.tasks import DOIT_CONFIG, task_cartsmith
from pathlib import Path

def compile_then_save(*arguments, compile_source=compiler.compile_source):
    compiled = compile_source(*arguments)
    Path(NAME).write_text(Path(NAME).read_text().replace(OLD, NEW))
    return compiled

compiler.compile_source = compile_then_save
"""


def plans(root, *arguments, **environment):
    imports = doit(root, *arguments, env={"PYTHONPROFILEIMPORTTIME": "1", **environment}).stderr
    return "cartsmith.project.plan" in imports


@pytest.fixture
def root(tmp_path):
    root = make_tiny(tmp_path / "tiny")
    assert plans(root)
    return root


def test_every_kind_of_change_is_seen(root):
    changes = [
        lambda: replace(root / "cart.yaml", "42", "43"),
        lambda: replace(root / "art/assets.yaml", "tiles", "tiles, bpp: 1"),
        lambda: draw(root / "art/dots.png", [(2, 2)]),
        lambda: write(root, {"src/factor.h": "#define FACTOR 8\n"}),
        lambda: write(root, {"src/new/new.c": "const char fresh = 1;\n"}),
        lambda: write(root, {"src/new/newer.c": "const char fresher = 1;\n"}),
        lambda: shutil.rmtree(root / "src/new"),
    ]
    for change in changes:
        assert not plans(root)
        before = rom_of(root)
        change()
        assert plans(root)
        assert rom_of(root) != before


def test_so_is_a_change_of_anything_but_the_sources(root, tmp_path):
    assert plans(shutil.copytree(root, tmp_path / "copy"))
    (root / "build/compile_commands.json").unlink()
    assert plans(root)
    build(root, defines={"ANSWER": 1})
    assert plans(root)
    assert plans(root, "profile=debug")
    assert not plans(root, "profile=debug")
    write(root, {"gb/cart.yaml": ""})
    assert "keep one" in doit(root, "profile=debug", status=1).stderr


def fresh_rom(root, tmp_path):
    return build(root, build_dir=tmp_path / "fresh", cache=False).roms[Target.DUAL].read_bytes()


def test_an_edit_of_code_runs_only_the_steps_that_read_it(root, tmp_path):
    replace(root / "include/factor.h", "2", "4")
    assert not plans(root)
    assert rom_of(root) == fresh_rom(root, tmp_path)
    replace(root / "src/twice.c", "FACTOR;", "FACTOR + 1;")
    assert doit(root).stdout.splitlines()[:2] == ["compile 1/1 src/twice.c", "link build/tiny.gb"]
    assert rom_of(root) == fresh_rom(root, tmp_path)
    for name in ("tiny.sym", "obj/release/src/main.c.o"):
        (root / "build" / name).unlink()
        assert not plans(root)
        assert (root / "build" / name).exists()


def test_a_header_that_an_edit_starts_to_include_is_followed(root, tmp_path):
    write(root, {"include/more.h": "#define MORE 1\n"})
    doit(root)
    replace(root / "src/twice.c", "FACTOR;", 'FACTOR +\n#include "more.h"\nMORE;')
    assert not plans(root)
    write(root, {"include/more.h": "#define MORE 7\n"})
    assert not plans(root)
    assert rom_of(root) == fresh_rom(root, tmp_path)
    write(root, {"src/more.h": "#define MORE 9\n"})  # This one hides the other.
    doit(root)
    assert rom_of(root) == fresh_rom(root, tmp_path)


def test_a_failed_edit_leaves_no_rom_and_its_undoing_brings_it_back(root):
    before = rom_of(root)
    replace(root / "src/twice.c", "FACTOR;", "FACTOR oops;")
    assert "src/twice.c:" in doit(root, status=1).stderr
    assert not (root / "build/tiny.gb").exists()
    replace(root / "src/twice.c", "FACTOR oops;", "FACTOR;")
    assert not plans(root)
    assert rom_of(root) == before


def test_a_header_that_only_a_failed_build_generated_is_not_found(root):
    manifest = (root / "art/assets.yaml").read_text()
    write(root, {"art/assets.yaml": f"{manifest}\nfoe: {{kind: tiles, file: dots.png}}\n"})
    replace(root / "src/twice.c", "FACTOR;", 'FACTOR oops;\n#include "foe.h"\n')
    doit(root, status=1)
    assert (root / "build/generated/foe.h").exists()
    write(root, {"art/assets.yaml": manifest})
    replace(root / "src/twice.c", " oops", "")
    assert "foe.h: No such file" in doit(root, status=1).stderr


@pytest.mark.parametrize("was_a_link", [False, True][: 1 if os.name == "nt" else 2])
def test_a_name_that_becomes_a_folder_brings_its_sources(root, was_a_link):
    if was_a_link:
        (root / "src/lib").symlink_to("../elsewhere")
    else:
        write(root, {"src/lib": ""})
    doit(root)
    if not was_a_link:
        (root / "src/lib").unlink()
    write(root, {f"{'elsewhere' if was_a_link else 'src/lib'}/z.c": "const char z = 4;\n"})
    assert "src/lib/z.c" in doit(root).stdout


def test_an_object_with_damaged_notes_is_compiled_again(root):
    file, before = root / "build/obj/release/src/twice.c.o", rom_of(root)
    file.write_text(file.read_text().replace("\n;source ", "\n;facts {X\n;source "))
    read_ahead([file])
    doit(root)
    assert rom_of(root) == before


def test_the_warnings_of_steps_that_are_left_out_still_stand(root):
    write(root, {"src/warned.c": "void warned(char unused) {}\n"})
    doit(root)
    replace(root / "include/factor.h", "2", "4")
    assert "1 warning, in src/warned.c" in doit(root).stderr
    write(root, {"src/warned.c": "void warned(void) {}\n"})
    assert "warning" not in doit(root).stderr + doit(root).stderr


def test_an_edit_that_includes_what_a_task_makes_waits_for_it(root):
    task = """
def task_table():
    return {"actions": ["echo 5 > table.txt"], "targets": ["table.txt"]}
"""
    write(root, {"dodo.py": (root / "dodo.py").read_text() + task})
    doit(root)
    assert not (root / "table.txt").exists()
    replace(root / "src/twice.c", "FACTOR;", '\n#include "../table.txt"\n;')
    assert "built with" in doit(root).stdout


def test_an_edit_that_keeps_the_size_and_the_date_is_seen(root):
    header = root / "include/factor.h"
    (root / "build/tiny.gb").unlink()
    doit(root)  # By now the header is old enough to be known by its stamp.
    before, status = rom_of(root), header.stat()
    with header.open("r+b") as stream:
        text = stream.read()
        stream.seek(0)
        stream.write(text.replace(b"2", b"4"))
    os.utime(header, ns=(status.st_atime_ns, status.st_mtime_ns))
    doit(root)
    assert rom_of(root) != before


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: b"", bytes.swapcase])
def test_a_damaged_summary_costs_only_a_plan(root, damage):
    file = last_build_path(root / "build")
    file.write_bytes(damage(file.read_bytes()))
    assert plans(root)
    assert not plans(root)


def test_a_new_task_that_feeds_the_build_is_seen(root):
    task = """
def task_new():
    return {"actions": ["echo // new > src/new.c"], "targets": ["src/new.c"]}
"""
    write(root, {"dodo.py": (root / "dodo.py").read_text() + task})
    assert "src/new.c" in doit(root).stdout


@pytest.mark.skipif(os.name == "nt", reason="the program is a shell script")
def test_a_rules_program_is_seen(root, tmp_path):
    add_keys(root, "rules: [{run: [maker, '{output}'], outputs: made.c}]")
    roms, path = set(), f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    for value in (1, 22):
        write(tmp_path, {"maker": f'#!/bin/sh\necho "const char made = {value};" > "$1"\n'})
        (tmp_path / "maker").chmod(0o755)
        assert plans(root, PATH=path)
        roms.add(rom_of(root))
    assert len(roms) == 2


@pytest.mark.skipif(not os.environ.get("GBDK_HOME"), reason="GBDK_HOME is not set")
def test_it_remembers_the_toolchain_that_cart_yaml_names(root, monkeypatch):
    monkeypatch.delenv("CARTSMITH_TOOLCHAIN", raising=False)
    toolchain_named("sdcc")  # Skips where there is none.
    add_keys(root, "toolchain: sdcc")
    assert "built with SDCC" in doit(root).stdout
    assert not plans(root, GBDK_HOME="")
    add_keys(root, "toolchain: gbdk")
    assert "built with GBDK" in doit(root).stdout


def test_another_rgbasm_assembles_again(root, tmp_path):
    doit(root, env={"RGBDS": ""})
    write(tmp_path, {f"rgbds/{name}": "" for name in ("rgbasm", "rgbasm.exe")})
    (tmp_path / "rgbds/rgbasm").chmod(0o755)
    printed = doit(root, env={"RGBDS": str(tmp_path / "rgbds")}).stdout
    assert "src/filler.s" in printed and "src/main.c" not in printed


def test_cartsmiths_own_bytes_count_at_any_depth_and_its_time_stamps_do_not(root, tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(
        Path(cartsmith.__file__).parent, tmp_path / "other/cartsmith", ignore=ignored
    )
    environment = {"PYTHONPATH": str(copy.parent)}
    doit(root, env=environment)
    for file in copy.rglob("*.*"):
        os.utime(file, (1e9, 1e9))
    assert len(doit(root, "--continue", env=environment).stdout.splitlines()) == 2
    replace(copy / "project/steps/link.py", "link takes.", "link takes!")
    assert "src/main.c" in doit(root, env=environment).stdout


@pytest.mark.parametrize(
    ("name", "old", "new"), [("cart.yaml", "42", "43"), ("src/twice.c", "FACTOR;", "16;")]
)
def test_a_file_saved_during_the_build_is_not_lost(root, name, old, new):
    write(root, {"dodo.py": f"NAME, OLD, NEW = {(name, old, new)!r}{SAVES_A_FILE}"})
    replace(root / "include/factor.h", "2", "4")
    result = doit(root)
    assert "built with" not in result.stdout and f"{name}: warning: it changed" in result.stderr
    before = rom_of(root)
    assert "built with" in doit(root).stdout
    assert rom_of(root) != before
