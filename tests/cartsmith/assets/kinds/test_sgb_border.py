"""`kind: sgb_border`, from a picture to its bytes."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cartsmith.assets.build import portray_assets
from cartsmith.assets.manifest import load_manifest
from cartsmith.cli import main
from cartsmith.errors import CartsmithError
from cartsmith.gfx import Picture, load_picture
from cartsmith.gfx.sgb import palettes as sgb_palettes
from cartsmith.gfx.sgb.border import convert_border
from tests.cartsmith.assets.game import build_asset
from tests.cartsmith.assets.kinds.borders import WINDOW, decode, random_border, save
from tests.files import write


def converted(pixels):
    return convert_border(Picture("frame.png", Image.fromarray(pixels)))


def shown(border):
    return decode(border.tile_data, border.map_data, border.palettes)


def job_for(folder, pixels, keys=""):
    save(pixels, folder / "frame.png")
    write(folder, {"assets.yaml": f"frame: {{kind: sgb_border, {keys}}}"})
    return load_manifest(folder / "assets.yaml")[0]


def warnings_of(folder, pixels, keys=""):
    return [str(each) for each in build_asset(job_for(folder, pixels, keys), folder, dmg=True)]


def error_of(folder, pixels, keys=""):
    with pytest.raises(CartsmithError) as caught:
        warnings_of(folder, pixels, keys)
    return str(caught.value)


@pytest.mark.parametrize("seed", range(24))
def test_round_trip(seed):
    tiles, palettes = (255, 40, 128, 3)[seed % 4], seed % 3 + 1
    pixels = random_border(seed, tiles, palettes, seed % 5, most_colors=(15, 6)[seed // 12])
    border = converted(pixels)
    assert (shown(border) == pixels).all()
    assert (np.asarray(border.render()) == pixels).all()
    assert len(border.tiles) == tiles + 1
    assert len(border.palettes) <= palettes
    assert border.tiles[0] == bytes(64)
    assert not border.warnings


@pytest.mark.parametrize(("shared", "most_colors"), [(3, 2), (6, 2), (6, 3), (10, 4)])
def test_tiles_of_few_colours_whose_palettes_overlap(shared, most_colors):
    pixels = random_border(0, 255, 3, shared, most_colors)
    assert (shown(converted(pixels)) == pixels).all()


def indexed(path, first_slot=1):
    """One tile in two palettes, whose colours are in no order of brightness."""
    random = np.random.default_rng(1)
    entries = np.tile(random.integers(first_slot, first_slot + 15, (8, 8), np.uint8), (28, 32))
    entries[112:] += 16
    entries[WINDOW] = clear = 15 * (1 - first_slot)
    image = Image.fromarray(entries)
    image.putpalette((random.integers(0, 32, 96, np.uint8) << 3).tobytes())
    image.save(path, transparency=clear)
    return load_picture(path)


@pytest.mark.parametrize("first_slot", [1, 0])
def test_an_indexed_picture_keeps_its_rows_unless_it_draws_with_slot_0(tmp_path, first_slot):
    picture = indexed(tmp_path / "frame.png", first_slot)
    border, wanted = convert_border(picture), np.array(picture.image)
    wanted[WINDOW] = 0
    assert (shown(border) >> 3 == wanted >> 3).all()
    assert len(border.tiles) == 3 - first_slot
    assert (border.palettes[1][1:] == picture.entries[17:32]) == bool(first_slot)


def test_the_names_and_the_picture_are_png2assets(tmp_path):
    program = Path(os.environ.get("GBDK_HOME") or tmp_path, "bin/png2asset")
    if not program.is_file():
        pytest.skip("GBDK_HOME has no png2asset")
    pixels = random_border(0, 100, palettes=1)
    assert not warnings_of(tmp_path, pixels)
    ours = (tmp_path / "frame.h").read_text()
    flags = "-map -bpp 4 -max_palettes 4 -pack_mode sgb -use_map_attributes"
    subprocess.run([program, "frame.png", *flags.split()], cwd=tmp_path, check=True)
    theirs, source = ((tmp_path / f"frame.{suffix}").read_text() for suffix in "hc")
    assert theirs != ours
    for pattern in r"#define (frame_\w+ \w+)", r"frame_\w+\[\d+\]":
        assert {*re.findall(pattern, theirs)} <= {*re.findall(pattern, ours)}
    tiles, tilemap = (
        bytes.fromhex("".join(re.findall(r"0x(\w\w)", source.split(name)[1].split("}")[0])))
        for name in ("frame_tiles[", "frame_map[")
    )
    levels = np.array(re.findall(r"RGB8\( *(\d+), *(\d+), *(\d+)\)", source), int) >> 3
    assert (decode(tiles, tilemap, levels @ [1, 32, 1024]) == pixels).all()


def test_a_wrong_size(tmp_path):
    assert "is 256x216, but a border is 256x224" in error_of(tmp_path, random_border(0)[:216])
    assert "scaled 2x" in error_of(tmp_path, random_border(0).repeat(2, 0).repeat(2, 1))


def test_tiles_that_no_palette_can_draw(tmp_path):
    pixels = random_border(0)
    pixels[8:16, 16:24, :3] = (np.arange(64) % 16 * 8).reshape(8, 8, 1)
    pixels[201, 3, 3] = 128
    message = error_of(tmp_path, pixels)
    assert "at (16, 8): this tile has 16 colours" in message
    assert "at (3, 201): this pixel is half transparent" in message
    assert (tmp_path / "frame.errors.png").is_file()


def test_one_tile_too_many(tmp_path):
    assert re.search(r"at \(.*needs 257 tiles", error_of(tmp_path, random_border(0, 256)))


def test_one_colour_too_many(tmp_path):
    pixels = random_border(0)
    pixels[8:16, 16:24] = 8, 16, 24, 255
    message = error_of(tmp_path, pixels)
    assert "at (16, 8): the border has 46 colours, and they do not fit" in message


def test_few_colours_that_are_too_mixed(tmp_path, monkeypatch):
    pixels = random_border(0, palettes=1)
    pixels[..., :3] = 0
    for n in range(4):  # Each tile lacks another of 16 greys.
        greys = np.delete(np.arange(16) * 8, n)
        pixels[:8, 8 * n : 8 * n + 8, :3] = np.resize(greys, (8, 8, 1))
    assert "16 colours, and they do not fit in 3 palettes" in error_of(tmp_path, pixels)
    monkeypatch.setattr(sgb_palettes, "_SEARCH_STEPS", 1)
    monkeypatch.setattr(sgb_palettes, "_REPAIRS", 100)
    assert "no way was found" in error_of(tmp_path, pixels)


def test_a_covered_centre_and_a_hole(tmp_path):
    pixels = random_border(0, palettes=2)
    pixels[183, 206:208] = 255, 0, 255, 255
    pixels[184, 207] = 0
    covered, hole = warnings_of(tmp_path, pixels)
    assert "at (206, 183): warning: the border covers 2 of" in covered
    assert "at (207, 184): warning: the border is transparent at 1 of" in hole
    assert (shown(converted(pixels)) == pixels).all()


def test_a_centre_of_one_colour_can_be_made_transparent(tmp_path):
    pixels = random_border(0, palettes=2)
    pixels[WINDOW] = 255, 0, 255, 255
    (warning,) = warnings_of(tmp_path, pixels)
    assert "covers 23,040" in warning
    assert not warnings_of(tmp_path, pixels, re.search('transparent: ".*"', warning)[0])


def test_the_header_must_ask_for_a_super_game_boy(tmp_path, capfd):
    job_for(tmp_path, random_border(0, 3))
    cart = "name: game\nsources: [main.c]\nassets: assets.yaml\n"
    for keys, warning in [
        ("targets: [dual]", "add 'sgb: true'"),
        ("targets: [dual]\nsgb: true", None),
        ("targets: [cgb]\nsgb: true", "only for the Game Boy Color"),
    ]:
        write(tmp_path, {"cart.yaml": cart + keys, "main.c": "void main(void) {}\n"})
        assert main(["build", str(tmp_path)]) == 0
        said = capfd.readouterr().err
        assert warning in said if warning else "warning" not in said


def test_the_report_draws_it(tmp_path):
    pixels = random_border(0)
    (portrait,) = portray_assets(job_for(tmp_path, pixels), dmg=True)
    assert portrait.facts[0] == "201 of a border's 256 tiles"
    write(tmp_path, {"shown.png": portrait.figures[0].png})
    assert (np.asarray(load_picture(tmp_path / "shown.png").image) == pixels).all()
