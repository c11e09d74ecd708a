"""Where a new game's workflow gets cartsmith from."""

import json
import os
import shutil
import subprocess

import pytest
import yaml

from cartsmith.cli.new import create_project, own_address
from tests.files import write

PUBLIC = "https://github.com/someone/cartsmith.git"
COMMIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123"}}
WHEEL = "https://example.org/cartsmith-0.1.0-py3-none-any.whl"


@pytest.fixture
def new_game(tmp_path, monkeypatch):
    """Makes a game as if pip had recorded this of cartsmith, and returns what it would install."""

    def installed_from(record):
        files = {"METADATA": "Name: cartsmith\nVersion: 1\n"}
        files |= {"direct_url.json": json.dumps(record)} if record else {}
        write(tmp_path / "site" / "cartsmith-1.dist-info", files)
        monkeypatch.syspath_prepend(tmp_path / "site")
        create_project(tmp_path / "game")
        text = (tmp_path / "game" / own_address.REQUIREMENTS).read_text()
        lines = [line for line in text.splitlines() if line and not line.startswith("#")]
        assert tmp_path.name not in text and ("FILL IN" in text) == (not lines)
        return lines

    return installed_from


@pytest.mark.parametrize(
    ("record", "address"),
    [
        ({"url": PUBLIC, **COMMIT}, f"git+{PUBLIC}@abc123"),
        ({"url": PUBLIC.replace("//", "//me:s3cret@"), **COMMIT}, f"git+{PUBLIC}@abc123"),
        ({"url": "ssh://git@github.com/someone/cartsmith.git", **COMMIT}, f"git+{PUBLIC}@abc123"),
        ({"url": WHEEL}, WHEEL),
        ({"url": f"{WHEEL}?token=s3cret"}, None),
        ({"url": "ssh://git@example.org/cartsmith", **COMMIT}, None),
        ({"url": "https://10.0.0.2/cartsmith", **COMMIT}, None),
        ({"url": "https://nas.local/cartsmith", **COMMIT}, None),
        ({"url": "file:///home/me/cartsmith-0.1.0-py3-none-any.whl"}, None),
        (None, None),
    ],
)
def test_only_a_public_address_is_written(new_game, record, address):
    assert new_game(record) == ([f"cartsmith @ {address}"] if address else [])


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
@pytest.mark.parametrize(
    ("remote", "inside", "is_public"),
    [
        ("git@github.com:someone/cartsmith.git", "", True),
        ("/home/me/cartsmith", "", False),
        (PUBLIC, "vendor/cartsmith", False),
    ],
)
def test_a_clone_gives_its_remote_and_a_commit_that_was_pushed(
    new_game, tmp_path, remote, inside, is_public
):
    def git(command):
        who = ["-c", "user.name=a", "-c", "user.email=a@b", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", *who, *command.split()], cwd=clone, text=True)

    clone = tmp_path / "my clone"
    (clone / inside).mkdir(parents=True)
    git("init -q")
    git(f"remote add origin {remote}")
    git("commit --allow-empty -m pushed")
    git("update-ref refs/remotes/origin/HEAD HEAD")
    pushed = git("rev-parse HEAD").strip()
    git("commit --allow-empty -m local")
    lines = new_game({"url": (clone / inside).as_uri(), "dir_info": {}})
    assert lines == [f"cartsmith @ git+{PUBLIC}@{pushed}"] * is_public


@pytest.mark.skipif(os.name == "nt", reason="the workflow runs on Linux")
@pytest.mark.parametrize("record", [None, {"url": WHEEL}])
def test_the_workflow_needs_no_variable_and_says_what_to_fill_in(new_game, tmp_path, record):
    new_game(record)
    text = (tmp_path / "game/.github/workflows/build.yml").read_text()
    assert "vars." not in text and "secrets." not in text
    steps = yaml.safe_load(text)["jobs"]["build"]["steps"]
    [install] = [step["run"] for step in steps if step.get("name") == "Install cartsmith"]
    script = f'python() {{ echo "$@"; }}\n{install}'
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path / "game", capture_output=True)
    said = "-m pip install -r " if record else "::error file="
    assert done.stdout.decode().startswith(said + own_address.REQUIREMENTS)
    assert bool(done.returncode) == (not record)
