import io
import pickle

import numpy as np
import pytest
from PIL import Image, ImageDraw

from cartsmith.errors import CartsmithError
from cartsmith.gfx import Options, Picture, PictureError, c_files, convert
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
    image_of,
    legal,
    picture_of,
    row,
    tile,
)

GREYS = tile(WHITE, LIGHT, DARK, BLACK)


def refusal(picture, **options):
    if isinstance(picture, Image.Image):
        picture = Picture("test.png", picture)
    with pytest.raises(CartsmithError) as caught:
        convert(
            picture if isinstance(picture, Picture) else picture_of(picture), Options(**options)
        )
    return caught.value


def places(error):
    return [problem.at for problem in error.problems if problem.at]


def test_every_tile_with_five_colours_is_said_to_have_five():
    image = image_of(np.block([[GREYS, GREYS], [GREYS, GREYS]]))
    image.putpixel((10, 3), (0x12, 0x34, 0xF6))
    image.putpixel((1, 15), (0xFF, 0, 0))
    error = refusal(image)
    assert places(error) == [(8, 0), (0, 8)]
    assert error.problems[0].cause == "a tile can have 4 colours"
    first = str(error.problems[1])
    assert first.startswith("test.png: at (8, 0): this tile has 5 colours, 1 over the limit of 4")
    assert first.endswith("#1234f6 (1 px); the rarest is at (10, 3)")
    assert first.count("#") == 5
    assert "anti-aliased" not in str(error)


def test_the_offending_tiles_are_outlined():
    spoilt = tile(WHITE, LIGHT, DARK, BLACK, BLUE)
    error = refusal(row(GREYS, spoilt, GREYS))
    outlined = colors_of(io.BytesIO(pickle.loads(pickle.dumps(error)).outlined()))
    assert outlined.shape == (32, 96)
    assert (outlined[:, [29, 66]] == RED).all()
    assert (outlined[::4, 32:64:4] == spoilt).all()
    dimmed = outlined[::4, :24:4]
    assert len(np.unique(dimmed)) == 4
    assert ((dimmed & 31 >= 12) & (dimmed & 31 <= 19)).all()


def test_a_stray_transparent_pixel_as_fifth_colour():
    colors = row(GREYS, GREYS)
    colors[2, 9] = CLEAR
    text = str(refusal(colors))
    assert "5 colours" in text
    assert "at (9, 2): only this pixel is transparent" in text


def test_places_are_the_pictures_own_in_slices_columns_and_frames():
    colors = np.full((32, 32), CLEAR)
    colors[16:24, 24:32] = tile(WHITE, LIGHT, DARK, BLACK, BLUE)
    assert places(refusal(colors, region=(8, 8, 3, 2), columns=True)) == [(24, 16)]
    assert places(refusal(colors, kind="sprites", frame=(16, 16), tall=True)) == [(24, 16)]


def test_objects_have_three_colours_and_need_transparency():
    text = str(refusal(GREYS, kind="sprites"))
    assert "4 colours, 1 over the limit of 3" in text
    assert "nothing is transparent" in text


def test_too_many_palettes_names_the_tiles_that_cost_the_most():
    common = [tile(*range(4 * n, 4 * n + 4)) for n in range(8)]
    error = refusal(row(*common, tile(RED, GREEN, BLUE), *common, tile(WHITE, YELLOW, DARK)))
    assert "needs 10 palettes, 2 over the limit of 8" in str(error)
    assert places(error) == [(64, 0), (136, 0)]


def test_too_many_tiles_names_the_near_repeats():
    tiles = [tile(WHITE, BLACK, seed=n) for n in range(4)]
    slip = tiles[1].copy()
    slip[0, 0] ^= WHITE
    error = refusal(row(*tiles, slip, tiles[0]), unique=True, max_tiles=(4, 0))
    assert "needs 5 tiles, 1 over the limit of 4" in str(error)
    assert str(error.problems[1]).endswith(
        "at (32, 0): this tile is used once, and differs by 1 pixel from the tile at (8, 0)"
    )


def test_trimmed_tiles_do_not_count():
    options = Options(max_tiles=(2, 0), trim=1)
    assert convert(picture_of(row(GREYS, GREYS, GREYS)), options).tile_count == 2


def test_a_tile_outside_the_given_palettes():
    palettes = ((WHITE, BLACK), (RED, GREEN, BLUE))
    error = refusal(row(tile(WHITE, BLACK), tile(RED, GREEN, YELLOW)), palettes=palettes)
    assert places(error) == [(8, 0)]
    assert "the nearest is palette 1, which lacks #ffff00" in str(error)


@pytest.mark.parametrize("scale", [2, 3, 4, 5, 8])
def test_a_scaled_export_is_named_whether_or_not_it_fits(scale):
    colors = legal(1).repeat(scale, 0).repeat(scale, 1)
    note = (
        f"scaled {scale}x, since it is made of {scale}x{scale} squares; export it at 100%, as 48x40"
    )
    assert note in str(refusal(colors, unique=True, max_tiles=(2, 0)))
    greys = row(GREYS, GREYS[::-1]).repeat(scale, 0).repeat(scale, 1)
    assert f"scaled {scale}x" in str(convert(picture_of(greys)).warnings[0])


def test_flat_tiles_are_not_a_scaled_export():
    assert not convert(picture_of(row(*map(tile, (RED, GREEN, BLUE, YELLOW))))).warnings


def disc(backdrop):
    image = Image.new("RGBA", (128, 128), backdrop)
    ImageDraw.Draw(image).ellipse((10, 10, 117, 117), (200, 30, 30))
    return image.reduce(4)


def test_anti_aliased_edges_are_named():
    assert "blends of the others, as on anti-aliased edges" in str(refusal(disc("white")))


def test_half_transparent_edges_are_named():
    error = refusal(disc((0, 0, 0, 0)))
    assert isinstance(error, PictureError)
    assert "half-transparent pixels, the first at" in str(error)
    assert "no partial transparency" in str(error)


def test_a_side_that_is_no_multiple_of_8():
    text = str(refusal(legal(1)[:, :-3]))
    assert "45x40: its width is not a multiple of 8" in text
    assert "48x40" in text


def test_a_font_with_too_few_tiles():
    assert "3 characters, but the picture has only 1" in str(refusal(GREYS, characters="abc"))


@pytest.mark.parametrize("options", [{}, {"kind": "sprites"}, {"palettes": ((WHITE, BLACK),)}])
def test_a_photograph_is_refused_with_its_cause_first_and_in_a_screenful(options):
    error = refusal(np.random.default_rng(0).integers(0, CLEAR, (8, 8 * 1100)), **options)
    assert error.problems[0].cause.startswith("a tile can have")
    assert sum(-(-len(line) // 80) for line in str(error).splitlines()) <= 22
    assert str(error).endswith(f"and {1100 - len(places(error))} more tiles")


def test_a_frame_too_large_for_a_metasprite():
    graphics = convert(picture_of(row(*[tile(CLEAR, RED)] * 32)), Options(kind="sprites"))
    with pytest.raises(CartsmithError, match=r"step of \(-128, -4\) pixels"):
        c_files(graphics, "wide")
