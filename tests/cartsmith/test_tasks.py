"""doit, as a user runs it."""

import json
import os
import re
import tomllib

import pytest

from cartsmith.project import build
from tests.cartsmith.project.tiny import command, doit, make_tiny, replace, rom_of, roms_in
from tests.files import REPOSITORY, write

USAGE = re.compile(r"ROM [\d,]+ of [\d,]+ bytes .*RAM [\d,]+ of .*VRAM 1 of 384 tiles \(0%\)")
DODO = """
from cartsmith.tasks import DOIT_CONFIG, python_task, task_cartsmith

def task_echo():
    # One write, so that a task beside it cannot split the line.
    script = "import sys; print(str(sys.argv[1:]) + chr(10), end=''); exit(len(sys.argv) == 2)"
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


@pytest.mark.parametrize("parallel", ["thread", "process"])
def test_each_step_has_one_number_when_all_are_run_again(root, parallel):
    build(root)
    output = doit(root, "--always-execute", "-n", "2", "-P", parallel).stdout
    numbers = set(re.findall(r"compile (\d+/\d+) ", output))
    assert numbers == {f"{number}/5" for number in range(1, 6)}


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
    assert not re.findall(r"\| +(yaml|numpy|PIL|jinja2|wasmtime|pytest)$", imports, re.MULTILINE)


def compiled(result):
    return set(re.findall(r"^compile \S+ (.*)", result.stdout, re.MULTILINE))


def test_a_python_action_runs_beside_the_build(root):
    """The action holds doit's swapped streams from before the first step until after the last."""
    slow = """
import os, time
def task_slow():
    def wait():
        for _ in range(6000):
            if os.path.exists("build/tiny.gbc"):
                return print("saw the ROM")
            time.sleep(0.02)
    return {"actions": [wait], "verbosity": VERBOSITY}
"""
    for verbosity in "02":
        write(root, {"dodo.py": DODO + slow.replace("VERBOSITY", verbosity)})
        doit(root, "clean")
        result = doit(root, "-n", "2", "slow", "build")
        assert len(compiled(result)) == 5
        assert "built with" in result.stdout
        assert ("saw the ROM" in result.stdout) == (verbosity == "2")


def test_info_lists_the_inputs_and_names_the_one_that_changed(root):
    doit(root)
    before = doit(root, "info", "compile:src/twice.c").stdout.replace(os.sep, "/")
    assert "up-to-date" in before
    assert " - src/twice.c\n - include/factor.h\n" in before

    def reasons():
        text = doit(root, "info", "compile:src/twice.c", status=1).stdout.replace(os.sep, "/")
        return re.findall(r"dependencies (.*):\n    - (.*)", text)

    replace(root / "include/factor.h", "2", "4")
    assert reasons() == [("have changed", "include/factor.h")]
    doit(root)
    write(root, {"src/factor.h": "#define FACTOR 3\n"})
    assert reasons() == [("were added", "src/factor.h")]
    doit(root)
    replace(root / "cart.yaml", "42", "43")
    assert reasons() == [("have changed", "(the defines)")]


def test_continue_compiles_the_rest_and_does_not_say_built(root):
    write(root, {"src/a.c": "int a = ;\n" + "/* the largest */\n" * 99})
    result = command("doit", "-c", "-n", "1", cwd=root)
    assert result.returncode != 0
    assert len(compiled(result)) == 6
    assert "built with" not in result.stdout
    assert roms_in(root) == []


def test_forget_makes_steps_run_again(root):
    everything = compiled(doit(root))
    doit(root, "forget", "compile:src/twice.c")
    assert compiled(doit(root)) == {"src/twice.c"}
    for arguments in (["compile"], [], ["--all"]):
        doit(root, "forget", *arguments)
        assert compiled(doit(root)) == everything


def test_ignore_says_why_not_for_a_step_and_works_for_a_task(root):
    assert "cannot be ignored" in doit(root, "ignore", "compile:src/main.c", status=3).stderr
    doit(root, "ignore", "copy")
    doit(root, "copy", "build")
    assert (roms_in(root), (root / "copy.gb").exists()) == (["tiny.gb", "tiny.gbc"], False)


def test_installing_cartsmith_changes_no_other_projects_doit():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert list(project["entry-points"]) == ["pytest11"]


@pytest.mark.parametrize("backend", ["dbm", "json", "sqlite3"])
def test_each_backend_keeps_the_state_of_a_games_task(root, backend):
    assert ".  copy" in doit(root, "--backend", backend, "copy").stdout
    assert doit(root, "--backend", backend, "copy").stdout == ""
    assert any(file.stat().st_size for file in root.glob("build/.doit.*"))
    doit(root, "copy")


@pytest.mark.parametrize("options", [["-n", "0"], ["-P", "process"], ["-v", "2", "-r", "console"]])
def test_other_ways_to_run(root, options):
    doit(root, *options)
    before = rom_of(root)
    replace(root / "numbers.yaml", "3", "4")
    assert "built with" in doit(root, *options).stdout
    assert rom_of(root) != before
    assert compiled(doit(root)) == set()


def test_threads_stand_in_for_processes_where_python_does_not_fork(root):
    with (root / "dodo.py").open("a") as dodo:
        dodo.write("\nimport multiprocessing\nmultiprocessing.set_start_method('spawn')\n")
    assert "built with" in doit(root, "-n", "2", "-P", "process").stdout


def test_the_json_reporters_output_is_json(root):
    results = {
        task["name"]: task["result"]
        for task in json.loads(doit(root, "-r", "json").stdout)["tasks"]
    }
    assert results["link"] == "success"


def test_a_python_task_among_the_default_tasks(root):
    write(
        root, {"dodo.py": DODO + 'DOIT_CONFIG = DOIT_CONFIG | {"default_tasks": ["echo", "build"]}'}
    )
    output = doit(root).stdout
    assert "[]\n" in output
    assert "built with" in output


def test_the_tests_get_the_profile_and_the_variant_that_doit_was_given(root):
    files = {
        "dodo.py": DODO + "def task_test():\n"
        '    return python_task("test", "-m", "pytest", "-sq", doc="", task_dep=["build"])',
        "pytest.ini": "",
        "test_it.py": "def test_it(console):\n"
        "    print('answer', console.read_int('answer'), console.rom.name)",
    }
    write(root, files)
    replace(
        root / "cart.yaml",
        "host:",
        "profiles: {debug: {defines: {ANSWER: 9}}}\nvariants: {de: }\nhost:",
    )
    assert "answer 9 tiny.gb" in doit(root, "profile=debug", "test").stdout
    assert (root / "build/tiny.cdb").exists()
    assert "answer 42 tiny-de.gb" in doit(root, "test", "variant=de").stdout


def test_a_task_that_reads_the_rom_waits_for_it_however_it_is_spelt(root):
    replace(root / "dodo.py", '["build/tiny.gb"]', f"[{str(root / 'build/../build/tiny.gb')!r}]")
    (root / "build").mkdir()
    doit(root, "copy")
    replace(root / "cart.yaml", "name:", "nme:")
    assert "unknown key" in command("doit", "copy", cwd=root).stderr


def test_a_dodo_file_that_wraps_the_tasks_is_refused(root):
    doit(root)
    wrapper = "import cartsmith.tasks as tasks\nDOIT_CONFIG = tasks.DOIT_CONFIG\n"
    write(root, {"dodo.py": wrapper + "def task_all():\n    yield from tasks.task_cartsmith()\n"})
    for arguments in (["doit"], ["cartsmith", "build"]):
        result = command(*arguments, cwd=root)
        assert result.returncode and "built" not in result.stdout
        assert "calls task_cartsmith()" in result.stderr and "only import it" in result.stderr
