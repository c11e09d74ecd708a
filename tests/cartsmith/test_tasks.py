"""doit, as a user runs it."""

import re

import pytest

from cartsmith.project import build
from tests.cartsmith.project.tiny import command, make_tiny, replace, rom_of, roms_in
from tests.files import write

USAGE = re.compile(r"ROM [\d,]+ of [\d,]+ bytes .*RAM [\d,]+ of .*VRAM 1 of 384 tiles \(0%\)")
DODO = """
from cartsmith.tasks import DOIT_CONFIG, python_task, task_cartsmith

def task_echo():
    script = "import sys; print(sys.argv[1:]); exit(len(sys.argv) == 2)"
    return python_task("echo", "-c", script, doc="")

def task_copy():
    def copy():
        open("copy.gb", "wb").write(open("build/tiny.gb", "rb").read())
    return {"actions": [copy], "file_dep": ["build/tiny.gb"], "targets": ["copy.gb"]}
"""


@pytest.fixture
def root(tmp_path):
    write(make_tiny(tmp_path), {"dodo.py": DODO})
    return tmp_path


def doit(root, *arguments, status=0):
    result = command("doit", *arguments, cwd=root)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def test_builds_then_does_nothing_then_cleans(root):
    first = doit(root).stdout.splitlines()
    assert sum(line.startswith("compile ") for line in first) == 5
    assert re.fullmatch(r"build.tiny\.gb, build.tiny\.gbc: built with (SDCC|GBDK).*", first[-2])
    assert USAGE.fullmatch(first[-1])
    assert doit(root).stdout.splitlines() == first[-2:]
    assert "src/main.c" in doit(root, "--always-execute").stdout

    write(root, {"build/tiny.sav": "best times"})
    doit(root, "clean", "--dry-run")
    assert roms_in(root) == ["tiny.gb", "tiny.gbc"]
    doit(root, "clean")
    assert [path.name for path in (root / "build").iterdir()] == ["tiny.sav"]


def test_doit_and_the_python_call_share_their_work(root):
    build(root)
    assert len(doit(root).stdout.splitlines()) == 2
    replace(root / "include/factor.h", "2", "4")
    assert re.findall(r"compile \S+ (.*)", doit(root).stdout) == ["src/twice.c"]


def test_listing_needs_no_toolchain_and_writes_nothing(root, monkeypatch):
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", "neither")
    names = {line.split()[0] for line in doit(root, "list", "--all").stdout.splitlines()}
    assert names >= {"build", "host", "link", "play", "report", "watch"}
    assert names >= {"asset:dots", "template:table.c", "compile:src/main.c"}
    assert not (root / "build").exists()
    assert doit(root, status=1).stderr.count("is 'neither'") == 1


def test_a_compilers_error_has_its_file_and_line(root):
    build(root)
    write(root, {"src/a=b.c": "\n\nint broken = ;\n"})
    assert re.match(r"src.a=b\.c:3: ", doit(root, status=1).stderr)
    assert roms_in(root) == []


def test_a_broken_cart_file_fails_only_the_build(root):
    build(root)
    replace(root / "cart.yaml", "include:", "inclde:")
    message = "cart.yaml:4: unknown key 'inclde'\n  hint: did you mean 'include'?\n"
    assert doit(root, status=1).stderr == message
    assert roms_in(root) == []
    doit(root, "clean")
    assert not (root / "build").exists()


def test_the_debug_profile_and_the_host_library(root):
    doit(root, "build", "host", "profile=debug")
    assert (root / "build/tiny.cdb").exists()
    assert doit(root, "host").stdout == ""
    assert "no profile 'fast'" in doit(root, "profile=fast", status=1).stderr


def test_a_python_task_gets_the_rest_of_the_line(root):
    words = ["-k", "a and b", "--x=1", "tests/a.py::b[c=d]", "build"]
    assert doit(root, "echo", *words).stdout.splitlines()[-1] == str(words)
    doit(root, "echo", "fail", status=1)


def test_a_games_own_task_survives_a_damaged_database(root):
    assert ".  copy" in doit(root, "copy").stdout
    assert (root / "copy.gb").read_bytes() == rom_of(root)
    assert doit(root, "copy").stdout == ""
    for damage in (b'{"copy": {"dep', b"\xff\xfe\x00", b'{"copy": 1}'):
        (root / "build/.doit.json").write_bytes(damage)
        assert doit(root, "copy").stdout == ".  copy\n"


def test_a_build_with_nothing_to_do_imports_nothing_heavy(root):
    build(root)
    doit(root)
    imports = command("doit", cwd=root, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "cartsmith.tasks" in imports
    assert not re.findall(r"\| +(yaml|numpy|PIL|jinja2|pyboy|pytest)$", imports, re.MULTILINE)
