"""What a rule or a loader uses without naming it still reaches the ROM."""

import json
import os
import shutil
import sys

import pytest

from cartsmith.project import build
from tests.cartsmith.project.tiny import (
    add_keys,
    byte_at,
    doit,
    make_tiny,
    replace,
    steps_run,
    value_of,
)
from tests.files import write

needs_posix = pytest.mark.skipif(os.name == "nt", reason="it needs sh, or symbolic links")
SCRIPT = """import sys, numbers_source
open(sys.argv[1], "w").write(f"const char got = {numbers_source.load(None)['n']};")
"""


def by_doit(root):
    """A plain doit may skip the plan."""
    doit(root)
    return byte_at(root / "build/tiny.gb", "_got")


def by_python(root):
    return value_of(root, "got")


@pytest.fixture(params=["rule", "loader"])
def game(request, tmp_path):
    """Takes Python that sets `n`, and gives a project whose constant `got` is that."""

    def make(code):
        root = make_tiny(tmp_path / "game")
        body = "".join(f"    {line}\n" for line in [*code.splitlines(), "return {'n': n}"])
        write(root, {"numbers_source.py": f"def load(path):\n{body}"})
        if request.param == "rule":
            write(root, {"make.py": SCRIPT})
            add_keys(root, "rules: [{run: [python, make.py, '{output}'], outputs: got.c}]")
        else:
            write(root, {"got.c.j2": "const char got = {{ n }};"})
            entry = "{template: got.c.j2, data: numbers.yaml, loader: 'numbers_source:load'}"
            replace(root / "cart.yaml", "templates:\n", f"templates:\n  - {entry}\n")
        return root

    return make


@pytest.fixture
def packages(tmp_path, monkeypatch):
    folder = tmp_path / "env/site-packages"
    folder.mkdir(parents=True)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return folder


@needs_posix
@pytest.mark.usefixtures("on_each_toolchain")
@pytest.mark.parametrize("got", [by_doit, by_python])
def test_a_shell_rule_runs_at_every_build_and_the_same_output_starts_nothing(tmp_path, got):
    write(make_tiny(tmp_path), {"make.sh": 'echo "const char got = $(cat n.txt);" > "$1"\n'})
    add_keys(tmp_path, "rules: [{run: [sh, make.sh, '{output}'], outputs: got.c}]")
    for number in (1, 2):
        write(tmp_path, {"n.txt": str(number)})
        assert got(tmp_path) == number
    assert steps_run(tmp_path) == {"rule got.c"}
    replace(tmp_path / "cart.yaml", "outputs: got.c", "outputs: got.c, inputs: n.txt")
    got(tmp_path)
    assert steps_run(tmp_path) == set()


@needs_posix
@pytest.mark.parametrize(
    ("run", "runs_again"),
    [
        (["cp", "got.txt", "{output}"], False),
        ([sys.executable, "copy_it.py", "{output}"], False),
        (["python", "-I", "copy_it.py", "{output}"], True),
        (["sh", "-c", f'exec "{sys.executable}" copy_it.py "$0"', "{output}"], True),
    ],
)
def test_only_python_and_known_converters_are_followed(tmp_path, run, runs_again):
    script = "import shutil, sys; shutil.copy('got.txt', sys.argv[1])"
    write(make_tiny(tmp_path), {"got.txt": "char got;", "copy_it.py": script})
    add_keys(tmp_path, f"rules: [{{run: {json.dumps(run)}, outputs: got.c}}]")
    build(tmp_path)
    assert steps_run(tmp_path) == ({"rule got.c"} if runs_again else set())


@needs_posix
def test_a_variable_in_a_line_for_the_shell(tmp_path, monkeypatch):
    run = ["sh", "-c", 'echo "const char got = ${LEVEL};" > "$0"', "{output}"]
    add_keys(
        make_tiny(tmp_path), f"rules: [{{run: {json.dumps(run)}, outputs: got.c, inputs: []}}]"
    )
    for number in (1, 2):
        monkeypatch.setenv("LEVEL", str(number))
        assert by_python(tmp_path) == number


@pytest.mark.usefixtures("on_each_toolchain")
@pytest.mark.parametrize("got", [by_doit, by_python])
def test_a_variable_of_the_environment(game, monkeypatch, got):
    root = game("import os\nn = os.getenv('LEVEL', '1')")
    monkeypatch.delenv("LEVEL", raising=False)
    assert got(root) == 1
    monkeypatch.setenv("LEVEL", "2")
    assert got(root) == 2
    monkeypatch.setenv("UNRELATED", "3")
    assert steps_run(root) == set()


def test_a_look_through_all_the_variables(game, monkeypatch):
    root = game("import os\nn = sum(name.startswith('CHEAT_') for name in os.environ)")
    assert by_python(root) == 0
    monkeypatch.setenv("CHEAT_FLY", "")
    assert by_python(root) == 1


@pytest.mark.parametrize("got", [by_doit, by_python])
def test_an_installed_package_that_comes_changes_or_reads_a_variable(
    game, packages, monkeypatch, got
):
    root = game("try:\n    from tuning import n\nexcept ImportError:\n    n = 1")
    assert got(root) == 1
    write(
        packages, {"tuning/__init__.py": "from tuning.inner import n", "tuning/inner.py": "n = 2"}
    )
    assert got(root) == 2
    write(packages, {"tuning/inner.py": "import os; n = os.getenv('LEVEL', 3)"})
    assert got(root) == 3
    monkeypatch.setenv("LEVEL", "4")
    assert got(root) == 4
    assert steps_run(root) == set()


def test_a_value_that_reads_only_when_it_is_shown(game, tmp_path):
    read = f"lambda _: open({str(tmp_path / 'n.txt')!r}).read()"
    root = game(f"n = type('Late', (), {{'__str__': {read}}})()")
    for number in (1, 2):
        write(tmp_path, {"n.txt": str(number)})
        assert by_python(root) == number


def test_a_module_that_the_code_has_done_without(game):
    root = game("try:\n    from my_settings import n\nexcept ImportError:\n    n = 1")
    assert by_python(root) == 1
    write(root, {"my_settings.py": "n = 2"})
    assert by_python(root) == 2


@needs_posix
@pytest.mark.parametrize(
    "code",
    [
        "import subprocess\nn = int(subprocess.check_output(['sh', '-c', 'cat < $0.txt', STEM]))",
        "import concurrent.futures as f, pathlib\n"
        "n = f.ThreadPoolExecutor().submit(pathlib.Path(STEM + '.txt').read_text).result()",
    ],
    ids=["a program", "a thread"],
)
def test_what_python_has_another_read(game, tmp_path, code):
    root = game(code.replace("STEM", repr(str(tmp_path / "n"))))
    for number in (1, 2):
        write(tmp_path, {"n.txt": str(number)})
        assert by_python(root) == number


def test_machine_code_may_read_anything_but_pillows_and_numpys_is_known(game):
    root = game("import numpy, PIL.ImageFont\nn = 1")
    build(root)
    assert len(steps_run(root)) == 1
    replace(root / "numbers_source.py", ", PIL.ImageFont", ", yaml")
    build(root)
    assert steps_run(root) == set()


@needs_posix
@pytest.mark.usefixtures("on_each_toolchain")
@pytest.mark.parametrize("got", [by_doit, by_python])
def test_a_linked_folder_that_is_pointed_elsewhere(tmp_path, got):
    root, source = make_tiny(tmp_path / "game"), '#include "../v.h"\nconst char got = V;\n'
    add_keys(root, "sources: [src, linked]")
    for number in pointed_at_three_homes(root, {"lib/got.c": source}):
        assert got(root) == number


@needs_posix
def test_so_is_one_that_only_an_include_goes_through(tmp_path):
    root = make_tiny(tmp_path / "game")
    write(root, {"src/got.c": '#include "../linked/../v.h"\nconst char got = V;\n'})
    for number in pointed_at_three_homes(root, {"lib/empty": ""}):
        assert by_python(root) == number


def pointed_at_three_homes(root, files):
    """Points `linked` at each one's `lib` in turn, and yields the V of the v.h above that."""
    for number, home in enumerate([root, root.parent / "a", root.parent / "b"], 1):
        write(home, files | {"v.h": f"#define V {number}\n"})
        (root / "linked").unlink(missing_ok=True)
        (root / "linked").symlink_to(home / "lib")
        yield number


@needs_posix
def test_and_one_whose_asset_list_names_a_file_above_it(tmp_path):
    root = make_tiny(tmp_path / "game")
    for name, content in (("a", "\1"), ("b", "\2")):
        shutil.copytree(root / "art", tmp_path / name / "art")
        entries = "dots: {kind: tiles}\ngot: {kind: binary, file: ../got.bin}\n"
        write(tmp_path / name, {"got.bin": content, "art/assets.yaml": entries})
    shutil.rmtree(root / "art")
    for number, name in enumerate("ab", 1):
        (root / "art").unlink(missing_ok=True)
        (root / "art").symlink_to(tmp_path / name / "art")
        assert by_doit(root) == number
