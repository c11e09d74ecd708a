"""Wherever the converter drops, merges or adds something, it says so."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cartsmith.assets.build import write_asset
from cartsmith.assets.manifest import load_manifest
from cartsmith.cli.gfx import main
from cartsmith.errors import CartsmithError
from tests.cartsmith.gfx.pictures import BLACK, CLEAR, RED, WHITE, image_of, row, save, tile


@pytest.fixture(autouse=True)
def _among_the_pictures(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("pictures"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def said(manifest):
    Path("assets.yaml").write_text(manifest)
    jobs = load_manifest(Path("assets.yaml"))
    converted = [made for job in jobs for made in write_asset(job, Path("out"), dmg=True)]
    warnings = [warning for made in converted for warning in made.warnings]
    assert all(warning.message.startswith("warning: ") for warning in warnings)
    return "\n".join(map(str, warnings))


def refused(manifest):
    with pytest.raises(CartsmithError) as caught:
        said(manifest)
    return str(caught.value)


def test_sprites_with_an_opaque_backdrop():
    text = said("opaque-backdrop: {kind: sprites}")
    assert "nothing is transparent" in text
    assert 'add `transparent: "#65ff00"`' in text
    assert not said('opaque-backdrop: {kind: sprites, transparent: "#65ff00"}')


def test_an_opaque_backdrop_in_frames_that_are_no_whole_cells():
    save(Path("coin.png"), tile(WHITE, BLACK)[:6, :6])
    assert "nothing is transparent" in said("coin: {kind: sprites}")


def test_a_transparent_colour_that_the_picture_lacks():
    text = said('opaque-backdrop: {kind: sprites, transparent: "#ff00ff"}')
    assert "no pixel has the colour that is given as transparent" in text
    assert "#65ff00" in text


def test_a_sprite_of_four_colours():
    assert "`optimize: true`" in refused("four-colour-sprite: {kind: sprites}")
    assert not said("four-colour-sprite: {kind: sprites, optimize: true}")
    source = Path("out/four_colour_sprite.s").read_text()
    assert source.split("metasprite0::")[1].split("::")[0].count(".db") == 2 + 1


def test_too_many_objects():
    text = said("too-many-objects: {kind: sprites}")
    assert "72 objects, 12 of them on one line" in text
    assert "only 40 in all and 10 on a line" in text
    assert not said("too-many-objects: {kind: sprites, frame: 48x48}")


def test_tall_objects_from_an_odd_tile(capsys):
    text = refused("tall-hero:\n  kind: sprites\n  sprite_size: 8x16\n  base_tile: 3")
    assert text.startswith("assets.yaml:4: 8x16 objects ignore bit 0")
    assert main(["tall-hero.png", "--kind=sprites", "--sprite-size=8x16", "-b3", "-oout"]) == 1
    assert "ignore bit 0" in capsys.readouterr().err


def test_a_sheet_of_more_than_256_tiles():
    assert "a frame at a time" in said("long-sheet: {kind: sprites, frame: 32x32}")
    assert not said("long-sheet: {kind: sprites, frame: 32x32, stream: true}")
    assert "long_sheet_MAX_FRAME_TILES 16\n" in Path("out/long_sheet.h").read_text()
    for key in ("stream: false", "max_tiles: 256"):
        assert "over the limit of 256" in refused(
            f"long-sheet: {{kind: sprites, frame: 32x32, {key}}}"
        )
    assert "this frame alone needs 16 tiles" in refused(
        "long-sheet: {kind: sprites, frame: 32x32, stream: true, max_tiles: 12}"
    )


def test_a_map_with_a_tile_that_its_set_lacks():
    manifest = "tile-set: {kind: %s}\nroom-with-a-slip: {kind: map, share_tiles: tile-set}"
    text = said(manifest % "tiles")
    assert "at (8, 0): warning: this tile is not in the tile set tile-set.png" in text
    assert not said(manifest % "map")


def test_colours_of_close_lightness_are_named_as_saved(capsys):
    assert main(["close-lightness.png", "--dmg", "-o", "out"]) == 0
    assert "warning: #65ff00 and #86c06c" in capsys.readouterr().err


def test_a_stray_pixel_at_a_tiles_edge_is_ringed_and_the_rest_dimmed():
    assert main(["stray-edge-pixel.png", "-o", "out"]) == 1
    source = np.asarray(Image.open("stray-edge-pixel.png").convert("RGB"))
    marked = np.asarray(Image.open("stray-edge-pixel.errors.png").convert("RGB"))
    assert (marked[28:32, 12:16] == source[7, 3]).all()
    assert (marked[26, 9:19] == (255, 0, 0)).all()
    assert np.ptp(marked[48:]) <= np.ptp(source) // 4 + 1


def test_two_colours_that_become_one():
    image = image_of(row(tile(WHITE, BLACK), tile(WHITE, RED)))
    image.putpixel((9, 2), (250, 2, 1))
    image.save("art.png")
    assert "at (9, 2): warning: #fa0201 and #ff0000 become one colour" in said("art: {kind: map}")


@pytest.mark.parametrize(("alpha", "fate"), [(7, "left out"), (250, "made opaque")])
def test_alpha_that_is_rounded(alpha, fate):
    image = image_of(tile(CLEAR, RED))
    image.putpixel((5, 6), (255, 0, 0, alpha))
    image.save("art.png")
    cause = f"this pixel has an alpha of {alpha}, and such pixels are {fate}"
    assert f"at (5, 6): warning: {cause}" in said("art: {kind: sprites}")


def test_glyphs_past_a_fonts_characters():
    save(Path("font.png"), row(*[tile(WHITE, BLACK, seed=n) for n in range(3)], tile(WHITE)))
    assert "at (16, 0): warning: this tile is past" in said("font: {kind: font, characters: ab}")
    assert not said("font: {kind: font, characters: abc}")


def test_a_chunky_cursor_is_no_scaled_export(capsys):
    save(Path("cursor.png"), tile(WHITE, BLACK).repeat(2, 0).repeat(2, 1))
    assert main(["cursor.png", "-o", "out"]) == 0
    assert not capsys.readouterr().err


def test_an_indexed_picture_in_fours():
    assert main(["indexed-in-fours.png", "-u", "-o", "tiles", "-p", "palettes"]) == 0
    assert len(Path("tiles").read_bytes()) == 16
    entries = np.reshape(Image.open("indexed-in-fours.png").getpalette(), (-1, 3))[4:8] >> 3
    assert np.fromfile("palettes", "<u2")[4:].tolist() == (entries @ [1, 32, 1024]).tolist()


def test_a_backdrop_tile_is_left_out():
    assert main(["backdrop-tile.png", "-B", "#ff00ff", "-o", "tiles"]) == 0
    assert len(Path("tiles").read_bytes()) == 16


def test_palettes_of_two_colours():
    assert main(["two-colours.png", "-s", "2", "-p", "palettes"]) == 0
    assert Path("palettes").read_bytes().hex() == "ff7f0000"
