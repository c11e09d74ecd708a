import pytest

from cartsmith.gfx import Options, convert
from cartsmith.gfx.model.color import from_rgb
from tests.cartsmith.gfx.pictures import (
    BLACK,
    BLUE,
    CLEAR,
    DARK,
    GREEN,
    LIGHT,
    RED,
    WHITE,
    draw_graphics,
    picture_of,
    row,
    tile,
)


def warnings(graphics):
    return "\n".join(map(str, graphics.warnings))


def test_for_a_dmg_two_colours_of_one_shade_are_pointed_out():
    colors = row(tile(WHITE, BLACK), tile(WHITE, RED, from_rgb(0, 72, 0)))
    assert "at (8, 0): warning: #ff0000 and #004a00 in this tile become the same shade" in warnings(
        convert(picture_of(colors), Options(dmg=True))
    )
    assert not convert(picture_of(colors)).warnings


def test_for_a_dmg_given_palettes_out_of_order_are_pointed_out():
    options = Options(dmg=True, palettes=((BLACK, WHITE),))
    assert "shows them swapped" in warnings(convert(picture_of(tile(BLACK, WHITE)), options))


@pytest.mark.parametrize("kind", [None, "map"])
def test_a_stray_transparent_pixel_is_pointed_out_and_costs_one_slot(kind):
    colors = row(tile(WHITE, LIGHT, DARK, BLACK), tile(RED, GREEN, BLUE))
    colors[5, 11] = CLEAR
    graphics = convert(picture_of(colors), Options(kind=kind))
    assert "at (11, 5): warning: only this pixel is transparent" in warnings(graphics)
    assert graphics.palettes == ((WHITE, LIGHT, DARK, BLACK), (CLEAR, GREEN, RED, BLUE))


def test_transparency_that_only_a_background_can_have_is_said_so():
    colors = row(tile(CLEAR, RED), tile(WHITE, LIGHT, DARK, BLACK))
    graphics = convert(picture_of(colors))
    assert (draw_graphics(graphics) == colors).all()
    assert "fits only as a background" in warnings(graphics)


def test_a_fixed_palette_with_no_room_for_transparency_says_what_shows():
    options = Options(palettes=((WHITE, RED, GREEN, BLUE),))
    graphics = convert(picture_of(tile(CLEAR, WHITE, GREEN, BLUE)), options)
    assert "show as their palette's first colour" in warnings(graphics)
