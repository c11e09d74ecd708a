"""`cartsmith new --template assembly`."""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest
import yaml

from cartsmith.cli import main
from cartsmith.cli.new import create_project
from cartsmith.project import build
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm, install_hint
from tests.cartsmith.project.tiny import command, replace
from tests.cartsmith.toolchain.rgbds.game import needs_rgbds
from tests.files import write


@pytest.fixture
def game(tmp_path):
    create_project(tmp_path / "stars", "assembly")
    return tmp_path / "stars"


def workflow_steps(game):
    text = (game / ".github/workflows/build.yml").read_text()
    return yaml.safe_load(text)["jobs"]["build"]["steps"]


@needs_rgbds
def test_it_builds_strictly_and_passes_its_tests_with_rgbds_alone(game, tmp_path):
    alone = {"PATH": str(find_rgbasm().parent), "GBDK_HOME": "", "GBDKDIR": ""}
    alone["CARTSMITH_CACHE"] = str(tmp_path / "cache")
    result = command("doit", "strict=1", "zip", "test", "-q", cwd=game, env=alone)
    assert (result.returncode, result.stderr) == (0, "")
    assert "10 passed" in result.stdout
    assert zipfile.ZipFile(game / "build/stars.zip").namelist() == ["stars.gb"]


@needs_rgbds
def test_the_fuzzer_finds_nothing(game, fuzz):
    assert len(fuzz(rom=build(game).roms["dual"]).reached) > 500


@needs_rgbds
@pytest.mark.parametrize(
    ("target", "model", "colours"), [("dual", "dmg", 4), ("dual", "cgb", 9), ("dmg", "cgb", 5)]
)
def test_the_title_shows_the_lake_and_the_boat(game, boot, target, model, colours):
    """With the target `dmg`, a CGB has no second bank, so attributes land on the map."""
    replace(game / "cart.yaml", "targets: [dual]", f"targets: [{target}]")
    console = boot(model, rom=build(game).roms[target], noise=1)
    console.tick(30)
    assert len(console.screenshot().getcolors()) == colours
    lowest_rows = [console.read(0x9800 + 32 * row, 20) for row in range(10, 18)]
    assert b"".join(lowest_rows) == console.read("lake_map", 20 * 18)[20 * 10 :]
    assert sum(y > 0 for y in console.oam()[::4]) == 9


@needs_rgbds
def test_vs_code_builds_the_rom_that_it_launches_and_finds_each_source(game):
    def settings(name):
        text = (game / ".vscode" / name).read_text(encoding="utf-8")
        text = text.replace("${workspaceFolder}", game.as_posix())
        return json.loads(re.sub(r"(?m)^ *//.*", "", text))

    tasks = {task["label"]: task for task in settings("tasks.json")["tasks"]}
    [launch] = settings("launch.json")["configurations"]
    assert command(*shlex.split(tasks[launch["preLaunchTask"]]["command"]), cwd=game).stdout
    assert " NextFrame\n" in Path(launch["program"]).with_suffix(".sym").read_text()
    folders = set(map(Path, launch["additionalSrcFolders"].split(";")))
    assert folders == {file.parent for file in game.rglob("*.asm")}

    replace(game / "src/main.asm", "call MoveBoat", "call MoveGoat")
    failed = command(*shlex.split(tasks["build"]["command"]), cwd=game)
    pattern = tasks["build"]["problemMatcher"]["pattern"]["regexp"]
    assert Path(re.search(pattern, failed.stderr, re.MULTILINE)[1]) == Path("src/main.asm")


@pytest.mark.parametrize("template", ["meadow", "platformer", "adventure", "assembly"])
def test_a_game_names_only_its_own_toolchain(tmp_path, template):
    create_project(tmp_path, template)
    is_c = template != "assembly"
    commands = "\n".join(step.get("run", "") for step in workflow_steps(tmp_path))
    assert ("gbdk" in commands, "rgbds" in commands) == (is_c, not is_c)
    assert ("clangd" in (tmp_path / ".vscode/extensions.json").read_text()) == is_c
    assert [file.name for file in tmp_path.rglob("*.yml")] == ["build.yml"]


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="the workflow runs on Linux")
@pytest.mark.skipif(os.name == "nt", reason="the workflow runs on Linux")
@pytest.mark.parametrize("is_genuine", [True, False])
def test_the_workflow_puts_only_the_pinned_rgbds_on_path(game, tmp_path, is_genuine):
    [step] = [each for each in workflow_steps(game) if each.get("name") == "Install RGBDS"]
    write(tmp_path, {"rgbasm": "a stand-in", "path": ""})
    served = tmp_path / "served"
    with tarfile.open(served, "w:xz") as archive:
        archive.add(tmp_path / "rgbasm", "rgbasm")
    variables = {"RUNNER_TEMP": str(tmp_path), "GITHUB_PATH": str(tmp_path / "path"), **step["env"]}
    if is_genuine:
        variables["SHA256"] = hashlib.sha256(served.read_bytes()).hexdigest()
    curl = 'curl() { for url; do :; done; cp "$RUNNER_TEMP/served" "${url##*/}"; }'
    script = f"{curl}\n{step['run']}"
    done = subprocess.run(["sh", "-ec", script], env=os.environ | variables, capture_output=True)
    assert (done.returncode == 0) == is_genuine
    added = (tmp_path / "path").read_text().splitlines()
    assert [Path(folder, "rgbasm").read_text() for folder in added] == ["a stand-in"] * is_genuine


@pytest.mark.parametrize(
    ("template", "has_rgbds", "is_told"),
    [("assembly", False, True), ("assembly", True, False), ("meadow", False, False)],
)
def test_new_says_how_to_get_a_missing_rgbds(
    tmp_path, monkeypatch, capsys, template, has_rgbds, is_told
):
    monkeypatch.setattr("cartsmith.cli.new.find_rgbasm", lambda: has_rgbds and Path("rgbasm"))
    assert main(["new", str(tmp_path), "--template", template]) == 0
    assert (install_hint() in capsys.readouterr().out) == is_told
