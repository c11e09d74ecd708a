import random
from itertools import permutations

import numpy as np
import pytest

from cartsmith.errors import CartsmithError
from cartsmith.gfx import Options, convert, convert_together, load_picture, preview, render
from cartsmith.gfx.model.color import EMPTY, darkness, from_rgb
from tests.cartsmith.gfx.pictures import (
    BLACK,
    BLUE,
    CLEAR,
    DARK,
    GREEN,
    LIGHT,
    RED,
    WHITE,
    YELLOW,
    colors_of,
    draw_graphics,
    legal,
    picture_of,
    row,
    save_indexed,
    slots_of,
    tile,
)

MIRRORED = {"unique": True, "flip_x": True, "flip_y": True}


@pytest.mark.parametrize("seed", range(150))
def test_the_outputs_draw_the_input(seed):
    chance = random.Random(seed)
    bpp, palettes = chance.choice([1, 2, 2, 2]), chance.randint(1, 8)
    colors = legal(seed, palettes=palettes, size=1 << bpp, transparent=chance.random() < 0.3)
    flags = {name: chance.random() < 0.6 for name in ("unique", "flip_x", "flip_y")}
    dmg = chance.random() < 0.3
    options = Options(
        kind=chance.choice([None, "map", "tiles"]),
        bpp=bpp,
        dmg=dmg,
        max_palettes=palettes,
        base_palette=chance.randrange(8),
        base_tiles=(chance.randrange(256), chance.randrange(256)),
        max_tiles=(256 if dmg else chance.randrange(40), 256),
        **flags,
    )
    graphics = convert(picture_of(colors), options)
    assert (draw_graphics(graphics) == colors).all()
    assert (colors_of(render(graphics)) == colors).all()


@pytest.mark.parametrize(
    ("flags", "count"),
    [({}, 5), ({"unique": True}, 4), ({"unique": True, "flip_x": True}, 2), (MIRRORED, 1)],
)
def test_repeats_and_mirror_images(flags, count):
    one = tile(RED, GREEN, BLUE)
    colors = row(one, one, one[::-1], one[:, ::-1], one[::-1, ::-1])
    assert convert(picture_of(colors), Options(**flags)).tile_count == count


@pytest.mark.parametrize("order", list(permutations([RED, GREEN, BLUE, YELLOW]))[::5])
def test_one_shape_in_two_palettes_is_one_tile(order):
    colors = row(tile(WHITE, LIGHT, DARK, BLACK), tile(*order)[::-1])
    graphics = convert(picture_of(colors), Options(**MIRRORED))
    assert (graphics.tile_count, len(graphics.palettes)) == (1, 2)
    assert (draw_graphics(graphics) == colors).all()


@pytest.mark.parametrize("seed", range(30))
def test_a_picture_drawn_from_n_tiles_needs_no_more(seed):
    chance = random.Random(seed)
    palettes = np.array(chance.sample(range(CLEAR), 32)).reshape(8, 4)
    shapes = [tile(*chance.sample(range(4), chance.randint(2, 4)), seed=n) for n in range(40)]
    colors = row(*(chance.choice(palettes)[chance.choice(shapes)] for _ in range(200)))
    assert convert(picture_of(colors), Options(**MIRRORED)).tile_count <= len(shapes)


def test_colours_stay_light_to_dark_unless_another_order_saves_a_tile():
    colors = row(tile(WHITE, LIGHT, DARK, BLACK), tile(BLUE, RED, YELLOW, GREEN, seed=1))
    assert convert(picture_of(colors), Options(**MIRRORED)).palettes == (
        (WHITE, LIGHT, DARK, BLACK),
        (YELLOW, GREEN, RED, BLUE),
    )


def test_an_indexed_picture_keeps_its_order(tmp_path):
    entries = [RED, WHITE, BLACK, GREEN, DARK, YELLOW, BLUE, LIGHT]
    indices = row(tile(7, 6, 5, 4), tile(0, 1, 2, 3), tile(1, 2))
    picture = load_picture(save_indexed(tmp_path / "in.png", indices, entries))
    assert convert(picture, Options(**MIRRORED)).palettes == (
        tuple(entries[:4]),
        tuple(entries[4:]),
    )


def test_keep_palette_order_keeps_gaps_repeats_and_twin_palettes(tmp_path):
    entries = [RED, WHITE, WHITE, GREEN] * 2
    indices = row(tile(0, 2), tile(5, 6, 7))
    picture = load_picture(save_indexed(tmp_path / "in.png", indices, entries))
    graphics = convert(picture, Options(keep_palette_order=True))
    assert graphics.palmap == b"\0\1"
    assert (row(*(slots_of(graphics.tile_data, n) for n in (0, 1))) == indices % 4).all()


@pytest.mark.parametrize("seed", range(20))
def test_for_a_dmg_light_comes_first_with_no_flips(seed):
    graphics = convert(picture_of(legal(seed)), Options(dmg=True, **MIRRORED))
    assert not any(attribute & 0x68 for attribute in graphics.attrmap)
    for palette in graphics.palettes:
        shades = [darkness(color) for color in palette if color < CLEAR]
        assert shades == sorted(shades)


def test_for_a_dmg_an_indexed_picture_is_reordered(tmp_path):
    path = save_indexed(tmp_path / "in.png", tile(0, 1), [BLUE, YELLOW])
    assert convert(load_picture(path), Options(dmg=True)).palettes == (
        (YELLOW, EMPTY, EMPTY, BLUE),
    )


def test_for_a_dmg_there_is_no_second_bank():
    colors = row(*(tile(WHITE, BLACK, seed=n) for n in range(260)))
    assert convert(picture_of(colors), Options(kind="map")).attrmap[255:257] == b"\x00\x08"
    with pytest.raises(CartsmithError, match="260 tiles, 4 over the limit of 256"):
        convert(picture_of(colors), Options(kind="map", dmg=True))


@pytest.mark.parametrize("options", [Options(), Options(dmg=True), Options(kind="map", dmg=True)])
def test_three_light_greys_get_three_shades(options):
    greys = [from_rgb(level, level, level) for level in (0xFF, 0xC3, 0x7F)]
    graphics = convert(picture_of(tile(*greys)), options)
    assert (slots_of(graphics.tile_data, 0) == tile(0, 1, 2)).all()
    assert len(preview(graphics, "dmg").getcolors()) == 3


def test_with_real_transparency_every_palette_suits_objects():
    graphics = convert(picture_of(row(tile(CLEAR, RED, GREEN, BLUE), tile(WHITE, BLACK))))
    assert [palette[0] for palette in graphics.palettes] == [CLEAR, CLEAR]
    assert not graphics.warnings


@pytest.mark.parametrize("kind", [None, "sprites"])
@pytest.mark.parametrize("slot_0", [(), (EMPTY,), (YELLOW,), (RED,)])
def test_fixed_palettes_with_transparent_pixels(kind, slot_0):
    options = Options(kind=kind, palettes=((*slot_0, RED, GREEN, BLUE),))
    graphics = convert(picture_of(tile(CLEAR, RED, GREEN, BLUE)), options)
    assert (slots_of(graphics.tile_data, 0) == tile(0, 1, 2, 3)).all()
    assert graphics.palettes[0][1:] == (RED, GREEN, BLUE)


def test_a_colour_can_stand_for_transparent():
    options = Options(kind="sprites", transparent=YELLOW)
    graphics = convert(picture_of(tile(YELLOW, RED, GREEN, BLUE)), options)
    assert (colors_of(render(graphics)) == tile(CLEAR, RED, GREEN, BLUE)).all()


@pytest.mark.parametrize("columns", [False, True])
def test_a_map_of_many_screens(columns):
    colors = np.tile(legal(1, columns=7, rows=9), (11, 13))
    graphics = convert(picture_of(colors), Options(columns=columns, **MIRRORED))
    assert (colors_of(render(graphics)) == colors).all()


def test_a_wholly_transparent_picture():
    graphics = convert(picture_of(tile(CLEAR)))
    assert (graphics.tile_data, len(graphics.palettes)) == (bytes(16), 1)


def test_pictures_share_tiles_and_palettes():
    whole = legal(3, columns=8)
    halves = whole[:, :32], whole[:, 32:]
    shared = convert_together([(picture_of(half), Options(**MIRRORED)) for half in halves])
    assert shared[0].tile_data == shared[1].tile_data
    assert shared[0].palettes == shared[1].palettes
    assert len(shared[0].palettes) == len(convert(picture_of(whole)).palettes)
    assert (row(*map(draw_graphics, shared)) == whole).all()


@pytest.mark.parametrize("tall", [False, True])
@pytest.mark.parametrize("frame", [(16, 16), (12, 20), (8, 8)])
def test_frames_of_any_size_draw_the_sheet(tall, frame):
    colors = legal(5, columns=6, rows=10, palettes=1, transparent=True)
    options = Options(kind="sprites", tall=tall, frame=frame, **MIRRORED)
    side_by_side = row(*np.vsplit(colors, len(colors) // frame[1]))
    assert (colors_of(render(convert(picture_of(colors), options))) == side_by_side).all()


def test_a_font_keeps_repeats_and_stops_at_its_last_character():
    glyph = tile(WHITE, BLACK)
    colors = row(glyph, glyph, tile(RED, GREEN, BLUE, YELLOW, DARK))
    graphics = convert(picture_of(colors), Options(kind="font", characters="O0", bpp=1))
    assert graphics.tile_data == 2 * np.packbits(tile(0, 1)).tobytes()
