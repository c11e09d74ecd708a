"""A task of dodo.py runs before the steps that read its target, whoever starts the build."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from cartsmith.project import build
from tests.cartsmith.project.tiny import (
    add_keys,
    byte_at,
    command,
    doit,
    error_of,
    make_tiny,
    replace,
    rom_of,
    roms_in,
    start,
    value_of,
)
from tests.files import write

DODO = """
from pathlib import Path
from cartsmith.tasks import DOIT_CONFIG, task_cartsmith

def maker(target, text, **more):
    def make():
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        number = int(Path("number.txt").read_text())
        Path(target).write_bytes(text(number) if callable(text) else (text % number).encode())
        with open("ran.log", "a") as log:
            print(target, file=log)
    return {"actions": [make], "file_dep": ["number.txt"], "targets": [target], **more}

def picture(number):
    import io, PIL.Image
    PIL.Image.new("L", (8 * number, 8)).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()

def task_unrelated():
    return maker("docs/notes.h", "%d")
"""
USES = "const char got = NUMBER;\n"
LOADER = """
def load(path):
    return {"n": sum(int(file.read_text()) for file in (path.parent / "parts").glob("*.txt"))}
"""
# The task's arguments, the other files, and more of cart.yaml.
CASES = {
    "a source in a folder": ('"src/new/made.c", "const char got = %d;"', {}, ""),
    "a source in build": ('"build/generated/made.c", "const char got = %d;"', {}, ""),
    "a listed source": (
        '"gen/a.s", ".area _CODE\\n_got:: .db %d\\n"',
        {},
        "sources: [src, gen/a.s]",
    ),
    "a header": (
        '"gen/n.h", "#define NUMBER %d"',
        {"src/a.c": f'#include "n.h"\n{USES}'},
        "include: [include, gen]",
    ),
    "a header by its path": (
        '"./out/n.h", "#define NUMBER %d"',
        {"src/a.c": f'#include "../out/n.h"\n{USES}'},
        "",
    ),
    "a header in build": (
        '"build/generated/n.h", "#define NUMBER %d"',
        {"src/a.c": f'#include "n.h"\n{USES}'},
        "",
    ),
    "an incbin": (
        '"res/n.bin", lambda n: bytes([n])',
        {"src/a.s": '.area _CODE\n_got:: .incbin "res/n.bin"\n'},
        "",
    ),
    "a picture": (
        '"art/wide.png", picture',
        {
            "art/assets.yaml": "dots: {kind: tiles}\nwide: {kind: tiles}",
            "src/a.c": '#include "wide.h"\nconst char got = wide_TILE_COUNT;',
        },
        "",
    ),
    "a data file": (
        '"numbers.yaml", "numbers: [%d]"',
        {"table.c.j2": "const char got = {{ numbers[0] }};"},
        "",
    ),
    "a file that a loader finds": (
        '"parts/one.txt", "%d"',
        {"mine.py": LOADER, "got.c.j2": "const char got = {{ n }};"},
        "variants:\n  x:\n    templates:\n"
        "    - {template: got.c.j2, data: numbers.yaml, loader: 'mine:load'}",
    ),
    "a rule's input": (
        '"data/got.txt", "const char got = %d;"',
        {},
        "rules: [{each: data/*.txt, outputs: '{stem}.c', run: [python, -c, "
        "'import shutil, sys; shutil.copy(*sys.argv[1:])', '{input}', '{output}']}]",
    ),
    "assets.yaml": (
        '"art/assets.yaml", "dots: {kind: tiles, base_tile: %d}"',
        {"src/a.c": '#include "dots.h"\nconst char got = dots_TILE_ORIGIN;'},
        "",
    ),
    "a whole folder": (
        '"gen/a.c", "const char got = %d;", targets=["gen"]',
        {},
        "sources: [src, gen]",
    ),
}


def project(root, case="a source in a folder"):
    arguments, files, keys = CASES[case]
    dodo = f"{DODO}\ndef task_make():\n    return maker({arguments})\n"
    write(make_tiny(root), {"dodo.py": dodo, "number.txt": "3", **files})
    add_keys(root, keys)
    return root


def runs(root):
    return len((root / "ran.log").read_text().splitlines())


@pytest.mark.parametrize("front_end", ["doit", "python"])
@pytest.mark.parametrize("case", CASES)
def test_it_runs_first_and_only_when_needed(tmp_path, case, front_end):
    root, variant = project(tmp_path, case), "x" if "variants" in CASES[case][2] else ""
    rom = root / f"build/tiny{'-x' if variant else ''}.gb"
    for number, times in ((3, 1), (3, 1), (10, 2)):
        write(root, {"number.txt": str(number)})
        if front_end == "doit":
            assert "built with" in doit(root, f"variant={variant}").stdout
        else:
            build(root, variant=variant)
        assert (byte_at(rom, "_got"), runs(root)) == (number, times)
    assert not (root / "docs").exists()


def test_the_front_ends_share_the_tasks_state(tmp_path):
    root = project(tmp_path / "game")
    result = command("cartsmith", "build", "game", cwd=tmp_path)
    assert ".  make\n" in result.stdout
    assert f"game{os.sep}build{os.sep}tiny.gb" in result.stdout
    doit(root)
    assert runs(root) == 1


def test_a_build_leaves_the_process_as_it_was(tmp_path, capfd):
    root = project(tmp_path)
    replace(root / "dodo.py", "        number =", "        print('noise')\n        number =")
    before = Path.cwd(), list(sys.path), sys.stdout, "dodo" in sys.modules
    build(root)
    assert (Path.cwd(), sys.path, sys.stdout, "dodo" in sys.modules) == before
    assert capfd.readouterr() == ("", "")


def test_under_pytest(tmp_path):
    test = "def test_it(console): assert console.read_int('got') == 3"
    write(project(tmp_path), {"pytest.ini": "", "test_it.py": test})
    assert "2 passed" in command("pytest", cwd=tmp_path).stdout


@pytest.mark.skipif(os.name == "nt", reason="the stand-in emulator is a shell script")
def test_under_play(tmp_path):
    write(project(tmp_path), {"emulator": '#!/bin/sh\ncp "$1" seen.gb\n'})
    (tmp_path / "emulator").chmod(0o755)
    doit(tmp_path, "play", env={"CARTSMITH_EMULATOR": str(tmp_path / "emulator")})
    assert (tmp_path / "build/seen.gb").read_bytes() == rom_of(tmp_path)
    assert byte_at(tmp_path / "build/tiny.gb", "_got") == 3


def test_builds_at_once_run_it_once(tmp_path):
    processes = [start("cartsmith", "build", cwd=root) for root in [project(tmp_path)] * 3]
    outputs = [process.communicate() for process in processes]
    assert ([process.returncode for process in processes], runs(tmp_path)) == ([0] * 3, 1), outputs


def test_a_task_between_two_steps(tmp_path):
    root = project(tmp_path)
    replace(root / "dodo.py", '%d;")', '%d;", file_dep=["number.txt", "build/generated/dots.h"])')
    assert value_of(root, "got") == 3


@pytest.mark.parametrize("front_end", [["doit"], ["doit", "-r", "console"], ["cartsmith", "build"]])
def test_a_failed_task_leaves_no_rom(tmp_path, front_end):
    build(project(tmp_path))
    write(tmp_path, {"number.txt": "three"})
    result = subprocess.run(
        [sys.executable, "-m", *front_end], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode != 0
    assert "invalid literal" in result.stdout + result.stderr
    assert roms_in(tmp_path) == []


def test_an_ignored_task_is_skipped_with_a_warning_and_the_rest_is_built(tmp_path):
    doit(project(tmp_path))
    doit(tmp_path, "ignore", "make")
    write(tmp_path, {"number.txt": "4", "numbers.yaml": "numbers: [8]"})
    assert "warning: the task make is ignored" in doit(tmp_path).stderr
    assert [value_of(tmp_path, name) for name in ("got", "table")] == [3, 8]
    doit(tmp_path, "forget", "make")
    assert value_of(tmp_path, "got") == 4


def test_a_read_that_nothing_foretold_is_caught_and_then_known(tmp_path):
    root = project(tmp_path, "a header by its path")
    write(root, {"out/n.h": "#define NUMBER 1\n"})
    write(
        root,
        {"src/a.c": f"#define TEXT(x) #x\n#define IN(x) TEXT(../out/x.h)\n#include IN(n)\n{USES}"},
    )
    assert "without waiting for the task make" in error_of(root)
    assert value_of(root, "got") == 3


def test_a_broken_dodo_file_is_an_error_only_if_the_build_needs_it(tmp_path):
    write(make_tiny(tmp_path), {"dodo.py": "\nimport nothing_of_the_kind"})
    result = command("cartsmith", "build", cwd=tmp_path)
    assert (result.returncode, result.stderr[:20]) == (0, "dodo.py:2: warning: ")
    with pytest.warns(UserWarning, match="nothing_of_the_kind"):
        build(tmp_path)
    build(project(tmp_path))
    write(tmp_path, {"dodo.py": "def ("})
    assert error_of(tmp_path).startswith("dodo.py:1: dodo.py failed: SyntaxError")


def test_a_broken_dodo_file_that_names_targets_is_an_error_in_a_fresh_clone_too(tmp_path):
    dodo = "import nothing_of_the_kind\ndef task_x(): return {'targets': ['src/twice.c']}\n"
    write(make_tiny(tmp_path), {"dodo.py": dodo})
    assert error_of(tmp_path).startswith("dodo.py:1: dodo.py failed: ModuleNotFoundError")


def test_a_dodo_file_that_drives_cartsmith_itself(tmp_path):
    dodo = """
from cartsmith.project import build
def task_build():
    return {"actions": ["cartsmith build"], "targets": ["build/tiny.gb"]}
def task_sizes():
    def measure():
        size = build(".", rom=False, host=True).library.stat().st_size
        open("include/sizes.h", "w").write(f"#define HAS_LIBRARY {int(size > 0)}")
    return {"actions": [measure], "targets": ["include/sizes.h"]}
"""
    write(
        make_tiny(tmp_path),
        {"dodo.py": dodo, "src/a.c": '#include "sizes.h"\nconst char got = HAS_LIBRARY;'},
    )
    assert value_of(tmp_path, "got") == 1


def test_a_task_that_needs_the_rom_cannot_feed_it(tmp_path):
    build(root := project(tmp_path))
    rom = rom_of(root)
    replace(root / "dodo.py", '%d;")', '%d;", task_dep=["build"])')
    assert "warning: the ROM needs it, but make makes it only afterwards" in doit(root).stderr
    assert rom_of(root) == rom


def test_the_host_library_alone_leaves_the_roms_tasks_alone(tmp_path):
    build(project(tmp_path))
    write(tmp_path, {"number.txt": "4"})
    assert build(tmp_path, rom=False, host=True).library.exists()
    assert (runs(tmp_path), len(roms_in(tmp_path))) == (1, 2)


@pytest.mark.parametrize("front_end", [build, doit])
def test_tasks_that_doit_creates_late(tmp_path, front_end):
    late = """
from doit import create_after
def task_first():
    return maker("count.txt", "%d")
@create_after(executed="first")
def task_make():
    yield {"name": "got"} | maker("src/got.c", "const char got = %d;")
    if Path("count.txt").exists():
        name = f"n{Path('count.txt').read_text()}"
        yield {"name": name} | maker(f"src/{name}.c", f"const char {name} = %d;")
"""
    write(project(tmp_path), {"dodo.py": DODO + late})
    for number in (3, 10):
        write(tmp_path, {"number.txt": str(number)})
        front_end(tmp_path)
        assert [byte_at(tmp_path / "build/tiny.gb", name) for name in ("_got", f"_n{number}")] == [
            number
        ] * 2


def test_steps_can_be_named_before_they_are_planned(tmp_path):
    after = "def task_after():\n    return {'actions': None, 'task_dep': ['compile:src/main.c']}\n"
    write(project(tmp_path, "assets.yaml"), {"dodo.py": (tmp_path / "dodo.py").read_text() + after})
    assert "src/main.c" in doit(tmp_path, "after").stdout
    assert "src/twice.c" in doit(tmp_path, "compile:src/twice.c").stdout
    doit(tmp_path, os.path.normpath("build/tiny.gb"))
    assert roms_in(tmp_path) == ["tiny.gb", "tiny.gbc"]


def with_second_action(root, code):
    action = f"lambda: Path('once').exists() and (Path('once').unlink(), {code})[0]"
    replace(project(root) / "dodo.py", "[make]", f"[make, lambda: ({action})() or None]")
    return root


def test_a_task_that_was_killed_runs_again(tmp_path):
    die = "Path('src/new/made.c').write_text('const char got = 99;'), __import__('os')._exit(9)"
    doit(with_second_action(tmp_path, die))
    (tmp_path / "src/new/made.c").unlink()
    write(tmp_path, {"once": ""})
    doit(tmp_path, status=9)
    assert value_of(tmp_path, "got") == 3


def test_so_does_one_whose_input_was_saved_meanwhile(tmp_path):
    write(with_second_action(tmp_path, "Path('number.txt').write_text('4')"), {"once": ""})
    result = doit(tmp_path)
    assert ("built with" in result.stdout, result.stderr[:20]) == (False, "number.txt: warning:")
    assert value_of(tmp_path, "got") == 4


def test_a_task_that_does_not_write_its_target_is_named(tmp_path):
    replace(project(tmp_path) / "dodo.py", "[make]", "[lambda: None]")
    assert error_of(tmp_path).endswith("made.c: the task make did not write it")
