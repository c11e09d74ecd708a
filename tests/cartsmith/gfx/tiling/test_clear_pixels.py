"""What a background shows where its picture is transparent."""

import numpy as np
import pytest
from PIL import Image

from cartsmith.gfx import Options, convert, load_picture
from cartsmith.gfx.model.color import EMPTY
from cartsmith.gfx.write.symbols import describe
from tests.cartsmith.gfx.pictures import (
    BLACK,
    CLEAR,
    DARK,
    LIGHT,
    RED,
    WHITE,
    YELLOW,
    image_of,
    picture_of,
    row,
    tile,
)

GREYS, GREENS = (WHITE, LIGHT, DARK, BLACK), (0x6BFC, 0x3B11, 0x29A6, 0x1061)
MAGENTA = 0x7C1F


def on_dmg(colors, kind="map", **options):
    graphics = convert(picture_of(colors), Options(kind=kind, dmg=True, **options))
    tiles = [np.reshape([*graphics.tiles[each.tile]], (8, 8)) for each in graphics.placements]
    return np.hstack(tiles), graphics


def first_color(graphics):
    return describe(graphics, "a", "a.png").arrays[0].rows[0][0]


@pytest.mark.parametrize("kind", ["map", "tiles"])
@pytest.mark.parametrize("art", [GREYS, GREENS])
@pytest.mark.parametrize("given", [False, True])
def test_the_lightest_shade_is_the_same_beside_clear_pixels(kind, art, given):
    shades = row(tile(0, 1, 2, 3), tile(4, 0, 3), tile(4, 0, 1, 2, 3), tile(4))
    palettes = (art,) if given else None
    shown, graphics = on_dmg(np.array([*art, CLEAR])[shades], kind, palettes=palettes)
    assert (shown == shades % 4).all()
    assert (graphics.palettes, graphics.warnings) == ((art,), ())


def test_white_stays_white_in_a_palette_that_clear_pixels_use_too():
    shades = row(tile(0, 3), tile(4, 3))
    assert (on_dmg(np.array([*GREYS, CLEAR])[shades])[0] == shades % 4).all()


def test_white_stays_white_when_quantized():
    colors = row(tile(*GREYS, RED), tile(CLEAR, WHITE, BLACK))
    assert not on_dmg(colors, quantize=True)[0][(colors == WHITE) | (colors == CLEAR)].any()


def test_many_tiles_of_four_shades_and_clear_stay_apart():
    shades = row(*(tile(0, 1, 2, 3, 4, seed=n) for n in range(1030)))
    assert (on_dmg(np.array([*GREYS, CLEAR])[shades], "tiles")[0] == shades % 4).all()


def test_white_ink_alone_is_not_lost():
    shown, graphics = on_dmg(ink := tile(CLEAR, WHITE), "font", bpp=1)
    assert (shown == (ink == WHITE)).all()
    assert not graphics.warnings


def test_a_pale_colour_that_a_cgb_tells_from_clear_is_kept_and_named():
    _, graphics = on_dmg(tile(CLEAR, YELLOW, BLACK))
    assert first_color(graphics) == WHITE
    assert ["shows #ffff00 too dark" in each.cause for each in graphics.warnings] == [True]


def test_an_empty_first_slot_is_white_where_it_is_seen():
    assert first_color(on_dmg(tile(CLEAR, BLACK), palettes=((EMPTY, BLACK),))[1]) == WHITE


@pytest.mark.parametrize("suffix", ["png", "gif"])
@pytest.mark.parametrize(
    ("entries", "keep", "shown"),
    [
        (GREENS, True, GREENS[0]),
        (GREENS, False, GREENS[0]),
        ((BLACK, *GREENS[1:]), True, BLACK),
        ((BLACK, *GREENS[1:]), False, WHITE),
        ((BLACK, *GREYS[1:]), True, WHITE),
        ((MAGENTA, BLACK, 1, 2), False, WHITE),
    ],
)
def test_the_transparent_entry_keeps_its_colour(tmp_path, suffix, entries, keep, shown):
    image = Image.fromarray(tile(0, 1, 2, 3).astype(np.uint8))
    image.putpalette(image_of([entries]).convert("RGB").tobytes())
    image.save(path := tmp_path / f"a.{suffix}", transparency=0, optimize=False)
    options = Options(kind="map", keep_palette_order=keep)
    assert first_color(convert(load_picture(path, options), options)) == shown
