"""make's dry run does run some commands. They may read the neighbours, and change none."""

import os
import shutil
import subprocess

import pytest

from cartsmith.importer.scripts import mirror
from tests.cartsmith.importer.projects import MAIN, contents, imported, needs_make, needs_sh
from tests.files import write

pytestmark = [needs_make, needs_sh]

needs_links = pytest.mark.skipif(os.name == "nt", reason="Windows may allow no links")

GAME = "games/gb/quest"
LINK = "rom:\n\tlcc -o game.gb main.c\n"
AROUND = {
    f"{GAME}/main.c": MAIN,
    f"{GAME}/.git/HEAD": "ref: refs/heads/main\n",
    f"{GAME}/node_modules/a.js": "a\n",
    "games/gb/release/old.gb": "a released ROM",
    "games/gb/notes.txt": "notes",
    "games/gb/shared/a.c": "",
    "games/gb/shared/deep/b.c": "",
    "games/gb/common.mk": "MORE = $(wildcard ../shared/*.c)\n",
    "games/gb/rules/first.mk": "include ../../rules/second.mk\n",
    "games/rules/second.mk": "MORE = $(wildcard ../shared/*.c)\n",
    "backup/old.gb": "a copy",
}


def import_harmlessly(top, files):
    write(top, AROUND)
    write(top / GAME, files)
    before = contents(top)
    result = imported(top / GAME, {})
    (top / GAME / "cart.yaml").unlink()
    assert contents(top) == before
    return result


@pytest.mark.parametrize(
    "lines",
    [
        "all:\n\trm -f ../release/*.gb && $(MAKE) rom",
        "all: rom\n\t+echo lost > ../notes.txt; touch ../release/new.gb",
        "X := $(shell rm -f ../../../backup/* ../*/*.gb)",
        "X := $(file >../notes.txt,lost)",
        "-include ../release/made.mk\n.DEFAULT_GOAL = rom\n../release/made.mk:\n\ttouch $@",
        "X := $(shell rm $(CURDIR)/../notes.txt $$PWD/../release/old.gb)",
        "X := $(shell rm $(dir $(realpath .))notes.txt; cd -P ../release && rm old.gb)",
        "X := $(shell rm -r .git/HEAD node_modules/a.js)",
        "all: rom\n\tmake -C $(CURDIR) OUT=$(CURDIR)/../release wipe\nwipe:\n\t+rm $(OUT)/* *.c",
    ],
)
def test_it_changes_nothing_outside_its_copy(tmp_path, lines):
    result = import_harmlessly(tmp_path, {"Makefile": f"{lines}\n{LINK}"})
    assert result.cart["sources"] == ["main.c"]


@pytest.mark.skipif(os.name == "nt", reason="the path would be too long")
def test_a_path_that_climbs_past_the_top_of_the_disk_stays_inside(tmp_path):
    way = "../" * 60 + (tmp_path / "backup/old.gb").relative_to("/").as_posix()
    import_harmlessly(tmp_path, {"Makefile": f"X := $(shell rm {way})\n{LINK}"})


@needs_links
def test_links_lead_to_copies(tmp_path):
    write(tmp_path, AROUND)
    links = {
        f"{GAME}/out": tmp_path / "games/gb/release",
        f"{GAME}/notes": "../notes.txt",
        f"{GAME}/new": tmp_path / "backup/new.gb",
        f"{GAME}/lib": tmp_path / "games/gb/shared",
        f"{GAME}/loop": "loop",
        "games/gb/release/backup": tmp_path / "backup",
    }
    for link, target in links.items():
        (tmp_path / link).symlink_to(target)
    harm = "rm out/old.gb out/backup/old.gb out/../common.mk; echo lost | tee notes new"
    makefile = f"X := $(shell {harm})\nrom:\n\tlcc -o game.gb main.c $(wildcard lib/*.c)\n"
    assert import_harmlessly(tmp_path, {"Makefile": makefile}).cart["sources"][1:] == ["lib/a.c"]


def test_a_script_that_starts_make_by_real_paths(tmp_path):
    files = {
        "build.sh": 'make -C "$PWD" -f "$PWD/game.mk" OUT="$PWD/../release"',
        "game.mk": f"X := $(shell rm $(OUT)/old.gb; touch new)\n{LINK}",
    }
    import_harmlessly(tmp_path, files)


@pytest.mark.parametrize(
    "lines",
    [
        "MORE = ../shared/a.c",
        "include ../common.mk",
        "include ../rules/first.mk",
        "UP = ..\nNAME = shared\nMORE = $(wildcard $(UP)/$(NAME)/*.c)",
        "MORE = $(wildcard $(addprefix ../,shared/*.c))",
        "MORE = $(foreach each,shared,$(wildcard ../$(each)/*.c))",
        "MORE = $(wildcard $(dir $(CURDIR))shared/*.c)",
        "UP := $(abspath $(CURDIR)/..)\nMORE = $(wildcard $(UP)/*/a.c)",
        "RULES = ../rules\nMORE = $(wildcard $(RULES)/../shared/*.c)",
        "UP = ..\nMORE = $(shell find $(UP) -name 'a.c')",
        "MORE = $(shell cd .. && ls $$PWD/shared/*.c)",
        "MORE = $(shell sh list.sh)",
        "VPATH = ../shared\nMORE = a.c",
        "MORE = $(wildcard $(SHARED)/*.c)",
    ],
)
def test_it_reads_its_neighbours(tmp_path, monkeypatch, lines):
    monkeypatch.setenv("SHARED", "../shared")
    makefile = f"{lines}\ngame.gb: main.c $(MORE)\n\tlcc -o $@ $^\n"
    result = import_harmlessly(tmp_path, {"Makefile": makefile, "list.sh": "ls ../shared/*.c"})
    assert (result.cart["sources"], result.warned) == (["main.c", "../shared/a.c"], "")


@pytest.mark.skipif(not shutil.which("git"), reason="there is no git")
@pytest.mark.parametrize("repository", [GAME, "games"])
def test_git_knows_the_version_and_its_repository_is_left_alone(tmp_path, repository):
    (tmp_path / repository).mkdir(parents=True)
    for line in ("init", "commit --allow-empty -m first", "tag 7"):
        words = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *line.split()]
        subprocess.run(words, cwd=tmp_path / repository, check=True, capture_output=True)
    makefile = "rom:\n\tlcc -DV=$(shell git describe --tags; git tag -d 7 >&2) -o game.gb main.c\n"
    write(root := tmp_path / GAME, {"Makefile": makefile, "main.c": MAIN})
    before = contents(tmp_path / repository / ".git")
    assert imported(root, {}).cart["defines"] == {"V": 7}
    assert contents(tmp_path / repository / ".git") == before


@pytest.mark.parametrize(
    ("lines", "is_cut_short"),
    [
        ("MORE = $(shell find ../shared)", True),
        ("GBDK_HOME = ../../\nLCC = $(GBDK_HOME)bin/lcc\nALL = $(shell find .)", False),
    ],
)
def test_only_what_is_named_counts_toward_the_limit(tmp_path, monkeypatch, lines, is_cut_short):
    monkeypatch.setattr(mirror, "MAX_OUTSIDE_BYTES", 0)
    result = import_harmlessly(tmp_path, {"Makefile": f"{lines}\n{LINK}"})
    assert ("too large to copy whole" in result.warned) == is_cut_short
