"""./doit, with stand-ins for pip and doit that note how they were called."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.files import REPOSITORY, write

PIP = """
import os, sys
if "install" in sys.argv:
    with open(os.environ["PIP_CALLS"], "a") as log:
        print(sys.prefix, sys.argv[-1], file=log)
    script = os.path.join(sys.prefix, "bin", "pytest")
    if os.name != "nt" and not os.path.exists(script):
        with open(script, "w") as stream:
            stream.write(f"#!{sys.executable}\\nimport sys; print(sys.prefix)\\n")
        os.chmod(script, 0o755)
    sys.exit(int(os.environ["PIP_STATUS"]))
"""
DOIT = "import os, sys; print(os.getcwd(), sys.prefix, sys.argv[1:]); sys.exit(7)"


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "mön jeu"
    (root / "tools/cartsmith/base/files").mkdir(parents=True)
    for name in ("doit", "pyproject.toml", "tools/cartsmith/base/files/lock.py"):
        shutil.copy(REPOSITORY / name, root / name)
    (tmp_path / "fakes").mkdir()
    (tmp_path / "fakes/pip.py").write_text(PIP)
    (tmp_path / "fakes/doit.py").write_text(DOIT)
    return root


def launch(root, *arguments, pip_status=0):
    """The result, and the installs so far."""
    calls = root.parent / "calls"
    settings = {"PYTHONPATH": root.parent / "fakes", "PIP_CALLS": calls, "PIP_STATUS": pip_status}
    result = subprocess.run(
        [sys.executable, "-S", root / "doit", *arguments],
        cwd=root.parent,
        env=os.environ | {name: str(value) for name, value in settings.items()},
        capture_output=True,
        text=True,
    )
    return result, calls.read_text().splitlines()


def test_it_sets_up_once_and_passes_everything_on(checkout):
    for _ in range(2):
        result, installs = launch(checkout, "test", "-k", "a b")
        assert result.stdout == f"{checkout} {checkout / '.venv'} ['test', '-k', 'a b']\n"
        assert result.returncode == 7
        assert installs == [f"{checkout / '.venv'} {checkout}[test]"]
    assert result.stderr == ""


def test_only_the_tests_install_their_packages(checkout):
    for task in ("build", "web", "test", "build", "test"):
        installs = launch(checkout, task)[1]
    assert [line.rpartition(str(checkout))[2] for line in installs] == ["", "[test]"]


def test_a_failed_set_up_is_done_again(checkout):
    result, _ = launch(checkout, pip_status=1)
    assert (result.returncode, result.stdout) == (1, "")
    assert "pip failed" in result.stderr
    result, installs = launch(checkout)
    assert (result.returncode, len(installs)) == (7, 2)


def test_new_dependencies_a_move_or_a_lost_python_set_up_again(checkout):
    launch(checkout)
    (checkout / "pyproject.toml").write_text("# other dependencies")
    assert len(launch(checkout)[1]) == 2
    moved = checkout.rename(checkout.with_name("moved"))
    assert len(launch(moved)[1]) == 3
    for python in moved.glob(".venv/*/python*"):
        if not python.is_dir():
            python.unlink()
    result, installs = launch(moved)
    assert (result.returncode, len(installs)) == (7, 4)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="it needs bash")
@pytest.mark.parametrize("how", ["copied", "hard-linked", "linked"])
def test_a_copy_gets_a_new_venv_and_the_original_keeps_its_own(checkout, how):
    launch(checkout)
    write(checkout, {".venv/lib/left-over": ""})
    before = contents(checkout / ".venv")
    copier = os.link if how == "hard-linked" else shutil.copy2
    copy = checkout.with_name("the copy")
    shutil.copytree(checkout, copy, symlinks=True, copy_function=copier)
    if how == "linked":
        shutil.rmtree(copy / ".venv")
        (copy / ".venv").symlink_to(checkout / ".venv")
    launch(copy)
    script = "source .venv/bin/activate && command -v pytest && head -1 .venv/bin/pytest"
    result = subprocess.run(["bash", "-c", script], cwd=copy, capture_output=True, text=True)
    assert result.stdout.splitlines() == [f"{copy}/.venv/bin/pytest", f"#!{copy}/.venv/bin/python"]
    assert not (copy / ".venv/lib/left-over").exists()
    assert contents(checkout / ".venv") == before


def test_launchers_that_start_together_after_a_move_set_up_once(checkout):
    launch(checkout)
    moved = checkout.rename(checkout.with_name("moved"))
    with (moved / ".venv/set-up.lock").open() as lock, ThreadPoolExecutor() as pool:
        results = list(pool.map(launch, [moved] * 3))
        assert os.path.samestat(os.fstat(lock.fileno()), os.stat(lock.name))
    assert [(result.returncode, len(installs)) for result, installs in results] == [(7, 2)] * 3
