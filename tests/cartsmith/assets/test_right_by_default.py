"""Ordinary art and data, through the `cartsmith` command and on the screen."""

import numpy as np
import pytest
from PIL import Image

from cartsmith.assets.manifest import load_manifest
from cartsmith.errors import CartsmithError
from cartsmith.testing import boot
from tests.cartsmith.assets.game import CART, build_asset
from tests.cartsmith.gfx.read.aseprite_files import Layer, aseprite_bytes
from tests.cartsmith.gfx.read.tiled.tiled_maps import (
    CLEAR,
    GREYS,
    layer,
    noise,
    properties,
    tile_set,
    tmx,
)
from tests.cartsmith.project.tiny import command
from tests.cartsmith.toolchain.kit.test_map import levels
from tests.files import write

SHOW = """\
#include <cartsmith/map.h>
#include "m.h"
const cs_map_t level = CS_MAP(m);
void main(void)
{
    BGP_REG = 0xE4;
    cs_map_load(&level);
    cs_map_scroll(0, 0);
    SHOW_BKG;
    DISPLAY_ON;
    for (;;) vsync();
}
"""
GREENS = [(224, 248, 208, 255), (136, 192, 112, 255), (52, 104, 86, 255), (8, 24, 32, 255)]


def built(root, assets, main=SHOW, more="", status=0):
    cart = CART.format(target="dual") + more
    write(root, {"cart.yaml": cart, "assets.yaml": assets, "main.c": main})
    result = command("cartsmith", "build", cwd=root)
    assert result.returncode == status, result.stderr
    assert status or "warning" not in result.stderr
    return result


def assert_shown(root, picture, models=("dmg", "cgb")):
    for model in models:
        with boot(root / "build/game.gb", model) as console:
            console.tick(30)
            screen = console.screenshot().crop((0, 0, *picture.size))
        assert (levels(screen, model) == levels(picture, model)).all()


def test_white_beside_clear_pixels_is_white(tmp_path, on_each_toolchain):
    picture = noise((24, 8))
    picture.paste(noise((8, 8), 1, [CLEAR, GREYS[0], GREYS[3]]), (8, 0))
    picture.save(tmp_path / "m.png")
    built(tmp_path, "m: {kind: map}")
    assert_shown(tmp_path, Image.alpha_composite(Image.new("RGBA", (24, 8), "white"), picture))


def test_entry_0_of_an_aseprite_file_has_its_own_colour(tmp_path, on_each_toolchain):
    indices = Image.frombytes("L", (8, 8), bytes(range(4)) * 16)
    data = aseprite_bytes((8, 8), [Layer("a", [indices])], mode="P", palette=GREENS)
    write(tmp_path, {"m.aseprite": data})
    built(tmp_path, "m: {kind: map, keep_palette_order: true}")
    assert_shown(tmp_path, Image.fromarray(np.uint8(GREENS)[np.asarray(indices)]), ["cgb"])
    assert_shown(tmp_path, Image.fromarray(np.uint8(GREYS)[np.asarray(indices)]), ["dmg"])


def test_a_map_fits_its_bank_without_attributes_that_are_all_0(tmp_path, on_each_toolchain):
    (art := noise((32, 8))).save(tmp_path / "art.png")
    write(tmp_path, {"m.tmx": tmx((256, 32), tile_set(), layer([[1, 2, 3, 4] * 64] * 32))})
    # An earlier screen has left its attributes. The scroll brings in new rows and columns.
    main = SHOW.replace(
        "cs_map_scroll(0, 0);",
        "VBK_REG = 1; fill_bkg_rect(0, 0, 32, 32, 0x61); VBK_REG = 0;"
        "cs_map_scroll(0, 0); cs_map_scroll(32, 24); move_bkg(32, 24);",
    )
    said = built(tmp_path, "m: {kind: map, bank: auto}", main).stderr
    assert "m_map_attributes is not stored" in said
    assert_shown(tmp_path, Image.fromarray(np.tile(art, (18, 5, 1))))


def test_an_image_layer_shows_through_holes(tmp_path, on_each_toolchain):
    (art := noise((32, 8), 0, [*GREYS, CLEAR])).save(tmp_path / "art.png")
    (sky := noise((32, 8), 1)).save(tmp_path / "sky.png")
    behind = '<imagelayer name="sky"><image source="sky.png"/></imagelayer>'
    write(tmp_path, {"m.tmx": tmx((4, 1), tile_set(), behind, layer([[1, 2, 3, 4]]))})
    built(tmp_path, "m: {kind: map}")
    assert_shown(tmp_path, Image.alpha_composite(sky, art))


def test_four_shades_are_not_called_blends(tmp_path):
    picture = Image.new("RGBA", (8, 8))
    picture.putdata([GREYS[0]] * 24 + [GREYS[3]] * 20 + GREYS[1:3] * 6 + [CLEAR] * 8)
    picture.save(tmp_path / "m.png")
    message = built(tmp_path, "m: {kind: sprites}", status=1).stderr
    assert "hint: `optimize: true`" in message
    assert "blends" not in message


def test_a_csv_gives_its_rows_and_no_vram_is_told_without_tiles(tmp_path, on_each_toolchain):
    rows = "{% for row in data %}{{ row.id | c_string }} {{ row.hp + 1 }} {% endfor %}"
    write(tmp_path, {"e.txt.j2": rows, "e.csv": "id,hp\nslime,1\n007,2\n"})
    more = "templates: [{template: e.txt.j2, data: e.csv}]"
    assert "VRAM" not in built(tmp_path, "{}", "void main(void) {}", more).stdout
    assert (tmp_path / "build/generated/e.txt").read_text() == '"slime" 2 "007" 3 '


@pytest.mark.parametrize("text", ["slime 1\nbat 2\n", "[foes]\nbat = 2\n"])
def test_other_data_is_not_taken_for_yaml(tmp_path, text):
    write(tmp_path, {"e.h.j2": "{{ data }}", "e.txt": text})
    more = "templates: [{template: e.h.j2, data: e.txt}]"
    message = built(tmp_path, "{}", "void main(void) {}", more, status=1).stderr
    assert "give the template a `loader`" in message


def error_of(root, assets):
    write(root, {"assets.yaml": assets})
    with pytest.raises(CartsmithError) as caught:
        build_asset(load_manifest(root / "assets.yaml")[0], root, dmg=True)
    return caught.value


def test_a_missing_file_is_named_in_all_its_forms(tmp_path):
    write(tmp_path, {"hut2.tmx": "", "s.png": "", "maps/huts.tmj": ""})
    message = str(error_of(tmp_path, "hut: {kind: map}"))
    assert "'hut.png', 'hut.aseprite', 'hut.ase', 'hut.gif', 'hut.tmx' or 'hut.tmj'" in message
    assert "did you mean 'hut2.tmx'?" in message
    message = str(error_of(tmp_path, "hut: {kind: map, file: maps/hut.tmx}"))
    assert "did you mean 'maps/huts.tmj'?" in message
    assert "did you mean" not in str(error_of(tmp_path, "z: {kind: map}"))


@pytest.mark.parametrize(
    ("assets", "cells", "cause"),
    [
        ("m: {kind: map}", [1, 9], "does not exist"),
        ("m: {kind: map, max_tiles: 1}", [1, 2], "over the limit"),
        ("m: {kind: map, metatiles: true}", [1, 2], "metatiles need"),
        ("m: {kind: map, bank: 2}", [1] * 16400, "more than a ROM bank holds"),
        ("m: {kind: map}\nn: {kind: map, file: m.txt, share_tiles: m}", [1], "PNG"),
    ],
    ids=["reading", "converting", "tables", "bank", "another entry"],
)
def test_an_error_keeps_the_warnings_before_it(tmp_path, assets, cells, cause):
    noise((32, 8)).save(tmp_path / "art.png")
    text = tmx((len(cells), 1), tile_set(inside=properties(song=1)), layer([cells]))
    write(tmp_path, {"m.tmx": text, "m.txt": "text"})
    warning, *others = error_of(tmp_path, assets).problems
    assert warning.message == "warning: in the tile set 'art', its own properties are left out"
    assert any(cause in each.cause for each in others)
    assert warning not in others
