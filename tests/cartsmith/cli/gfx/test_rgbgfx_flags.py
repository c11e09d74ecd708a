"""-B, -C, -i, -s and -W, and files whose names are no names in C."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from cartsmith.cli.gfx import main
from tests.cartsmith.gfx.pictures import (
    BLACK,
    DARK,
    LIGHT,
    RED,
    WHITE,
    colors_of,
    draw_outputs,
    outputs,
    row,
    save,
    save_indexed,
    tile,
)

OUTPUTS = outputs(Path())
ONE, TWO, THREE = (tile(WHITE, LIGHT, DARK, BLACK, seed=n) for n in range(3))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written():
    return {path.suffix: path.read_bytes() for path in Path().glob("out.*")}


def test_input_tiles_keep_their_numbers_and_new_ones_follow(capsys):
    assert main([str(save(Path("set.png"), row(ONE, TWO))), "-o", "set.2bpp"]) == 0
    room = row(THREE, TWO, ONE)
    assert main([str(save(Path("room.png"), room)), "-i", "set.2bpp", *OUTPUTS]) == 0
    assert list(written()[".tilemap"]) == [2, 1, 0]
    assert (draw_outputs(Path(), 3) == room).all()
    assert main(["room.png", "-i", "set.2bpp", "-t", "map"]) == 1
    assert "at (0, 0): this tile is not in set.2bpp" in capsys.readouterr().err


def test_a_background_colour_inside_a_tile_is_refused(capsys):
    save(Path("in.png"), row(tile(RED), tile(WHITE, RED)))
    assert main(["in.png", "-B", "#f00", *OUTPUTS]) == 1
    assert "this tile has the background colour, #ff0000" in capsys.readouterr().err
    assert not written()


def test_the_colour_curve_changes_colours_and_its_reverse_undoes_that():
    save(Path("in.png"), tile(0x1234, 0x4321, 0x2A2A))
    assert main(["in.png", *OUTPUTS]) == 0
    plain = written()
    assert main(["in.png", "-C", *OUTPUTS]) == 0
    curved = written()
    assert curved[".pal"] != plain[".pal"]
    assert main(["back.png", "-r", "1", "-C", *OUTPUTS]) == 0
    assert main(["back.png", "-C", *OUTPUTS]) == 0
    assert written() == curved
    assert len(np.unique(colors_of("back.png"))) == 3


@pytest.mark.parametrize(
    ("flags", "status", "shown"),
    [
        ("", 0, ""),
        ("-Wall", 0, "warning: -x leaves out"),
        ("-Wall -Wno-trim-nonempty", 0, ""),
        ("-Weverything -Wno-trim-nonempty", 0, "warning: the colours are in the order"),
        ("-Weverything -w", 0, ""),
        ("-Wall -Werror", 1, "not blank [-Werror=trim-nonempty]"),
        ("-Werror=embedded", 1, "[-Werror=embedded]"),
        ("-Wnope", 0, "-Wnope is not known"),
        ("-O", 0, ""),
    ],
)
def test_warning_flags(flags, status, shown, capsys):
    save_indexed("in.png", row(tile(0, 1), tile(1, 0)), [WHITE, BLACK])
    assert main(["in.png", "-x", "1", "-p", "out.pal", *flags.split()]) == status
    printed = capsys.readouterr().err
    assert shown in printed
    assert bool(printed) == bool(shown)
    assert bool(written()) != status


@pytest.mark.parametrize(
    ("stem", "name"), [("my hero", "my_hero"), ("1-up", "_1_up"), ("héros.v2", "heros_v2")]
)
def test_any_files_name_gives_a_name_in_c(stem, name):
    assert main([str(save(Path(f"{stem}.png"), ONE)), "--source", "{}.c"]) == 0
    assert f" {name}_tiles[16];" in Path(f"{stem}.h").read_text()


@pytest.mark.skipif(not shutil.which("rgbgfx"), reason="rgbgfx is not on PATH")
@pytest.mark.parametrize(
    "flags", ["-C", "-B #fff", "-B #fff -u -b 5", "-B #fff -x 1 -N 2,9", "-s 3", "-i set -m"]
)
def test_they_give_rgbgfxs_bytes(flags):
    for seed in range(4):
        chance = np.random.default_rng(seed)
        shapes = [tile(0), *(tile(1, 2, seed=n) for n in range(3))]
        indices = np.block([[shapes[n] for n in each] for each in chance.integers(4, size=(3, 3))])
        save_indexed("in.png", indices, [WHITE, *chance.integers(WHITE, size=2)])
        Path("set").write_bytes(chance.bytes(32))
        subprocess.run(["rgbgfx", "in.png", *flags.split(), *OUTPUTS], check=True)
        theirs = written()
        assert main(["in.png", *flags.split(), *OUTPUTS]) == 0
        assert written() == theirs
