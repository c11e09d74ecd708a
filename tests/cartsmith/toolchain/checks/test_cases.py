"""Whole projects with one mistake each, through the `cartsmith` command."""

import shutil
from pathlib import Path

import pytest

from tests.cartsmith.project.tiny import command
from tests.files import write

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def built(toolchain, tmp_path, monkeypatch):
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", toolchain.name)

    def build(case=None):
        if case:
            shutil.copytree(CASES / case, tmp_path, dirs_exist_ok=True)
        result = command("cartsmith", "build", cwd=tmp_path)
        assert (tmp_path / "build/t.gb").exists() == (result.returncode == 0)
        return result.returncode, result.stderr.replace("\\", "/")

    return build


@pytest.mark.parametrize(
    ("case", "check", "starts"),
    [
        ("sram-initialised", "sram-initialised", ["save/save.c:1: warning: best has an init"]),
        ("at-overlap", "at-overlap",
         ["src/main.c:3: warning: buffer ($C100 to $C13F) overlaps other"]),
        ("five-handlers", "too-many-handlers", ["src/main.c:12: warning: add_VBL has room for 4"]),
        ("printf-arguments", "printf-arguments", [
            f'src/main.c:{line}: warning: in sprintf\'s "{text}"'
            for line, text in enumerate(["%c%c", "%u %u", "%03u", "%lu"], 9)
        ]),
    ],
)  # fmt: skip
def test_a_broken_game_gets_a_warning(built, case, check, starts):
    status, said = built(case)
    lines = [line for line in said.splitlines() if line.endswith(f"[{check}]")]
    assert status == 0
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=True)] == starts


def test_floats(built, toolchain):
    status, said = built("float")
    if toolchain.name == "gbdk":
        assert (status, said.count("src/main.c: GBDK has no floats")) == (1, 1)
    else:
        assert status == 0 and "GBDK's library has no float" in said
    assert "no source file" not in said


def test_a_missing_driver(built):
    status, said = built("no-huge-driver")
    assert status == 1 and "part of hUGEDriver" in said and "hUGEDriver.lib in `sources`" in said


def test_a_source_that_is_included_and_compiled(built, tmp_path):
    status, said = built("include-c")
    assert status == 1 and "src/tiles.c: it is included by src/main.c and also compiled" in said
    with (tmp_path / "cart.yaml").open("a") as cart:
        cart.write(said.split("`")[1])
    assert built() == (0, "")


def test_a_full_bank_0_says_what_could_move_and_how(built, tmp_path):
    files = {
        "cart.yaml": "name: t\nsources: [src]\nassets: assets.yaml\n",
        "assets.yaml": "huge: {kind: binary}\nsong: {kind: binary}\n",
        "huge.bin": bytes(17000),
        "song.bin": bytes(9000),
        "src/main.c": "const char own[3000] = {1};\nvoid main(void) {}\n",
        "src/text.c": "const char text[4000] = {1};\n",
        "src/table.s": " .area _CODE\n .ds 2000\n",
    }
    write(tmp_path, files)
    status, said = built()
    _, hint, huge, *others = said.splitlines()
    assert status == 1 and "`mapper: MBC5`" in hint
    assert "the asset huge (17,000 bytes)" in huge and "`compress`" in huge
    assert [line.strip().partition(", and")[0] for line in others] == [
        "the asset song (9,000 bytes): `bank: auto` in assets.yaml",
        "src/text.c (4,000 bytes): `#pragma bank 255`",
        "src/table.s (2,000 bytes): `.area _CODE_255`",
    ]


@pytest.mark.parametrize(
    ("count", "size", "bank", "words"),
    [
        (32, 8193, "auto", "assets.yaml: the banked assets need at least 32 banks, and the last"),
        (63, 8192, "auto", "need at least 32 banks"),
        (1, 1, 32, "assets.yaml:1: a0 asks for bank 32, and the last bank of mapper MBC1 is 31"),
    ],
)
def test_assets_past_the_last_bank_are_refused_before_any_work(tmp_path, count, size, bank, words):
    banked_files(tmp_path, count, size, f"bank: {bank}")
    result = command("cartsmith", "build", cwd=tmp_path)
    assert result.returncode == 1 and words in result.stderr
    assert not list(tmp_path.glob("build/generated/*"))


@pytest.mark.parametrize(
    ("count", "size", "keys"), [(31, 16384, "bank: auto"), (32, 9000, "bank: auto, compress: rle")]
)
def test_assets_that_just_fit_are_not_refused(tmp_path, count, size, keys):
    banked_files(tmp_path, count, size, keys)
    assert command("cartsmith", "build", cwd=tmp_path).returncode == 0


def banked_files(root, count, size, keys):
    files = {
        "cart.yaml": "name: t\nsources: [main.c]\nassets: assets.yaml\nmapper: MBC1\n",
        "assets.yaml": "".join(
            f"a{n}: {{kind: binary, file: a.bin, {keys}}}\n" for n in range(count)
        ),
        "a.bin": bytes(size),
        "main.c": "void main(void) {}\n",
    }
    write(root, files)
