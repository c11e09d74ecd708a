import hashlib
import random

import numpy as np
import pytest

from cartsmith.errors import CartsmithError
from cartsmith.gfx import Options, convert, convert_together, preview, render
from cartsmith.gfx.model.object_shades import shading
from cartsmith.gfx.sprites import sheet_search
from cartsmith.gfx.write.metasprites import metasprites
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
    picture_of,
    row,
    slots_of,
    tile,
)

THREE = (LIGHT, DARK, BLACK)


@pytest.fixture(autouse=True)
def _briefly(monkeypatch):
    monkeypatch.setattr(sheet_search, "MAX_STEPS", 60_000)


def options(**more):
    usual = {"unique": True, "flip_x": True, "flip_y": True, "optimize": True}
    return Options(kind="sprites", **usual | more)


def noise(width, height, colors=THREE, seed=0):
    return np.random.default_rng(seed).choice(colors, (height, width))


def frame(size, *parts):
    drawn = np.full(size[::-1], CLEAR)
    for x, y, part in parts:
        drawn[y : y + part.shape[0], x : x + part.shape[1]] = part
    return drawn


def on_hardware(graphics):
    """The frames side by side, from the bytes that a game gets. Overlaps must agree."""
    (width, height), tall, frames = graphics.frame, graphics.options.tall, []
    for items in metasprites(graphics, "test.png"):
        screen, x, y = np.full((height + 48, width + 48), CLEAR), width // 2, height // 2
        for dy, dx, number, props in items:
            x, y = x + dx, y + dy
            slots = np.vstack([slots_of(graphics.tile_data, number + n) for n in range(1 + tall)])
            slots = slots[:: -1 if props & 0x40 else 1, :: -1 if props & 0x20 else 1]
            colors = np.array(graphics.palettes[props & 7])[slots][slots > 0]
            area = screen[24 + y : 24 + y + len(slots), 24 + x : 32 + x]
            assert ((area[slots > 0] == CLEAR) | (area[slots > 0] == colors)).all()
            area[slots > 0] = colors
        frames.append(screen[24:-24, 24:-24])
        assert (frames[-1] != CLEAR).sum() == (screen != CLEAR).sum()
    return row(*frames)


def costs(graphics):
    """Tiles, objects, and the most objects on a line."""
    height = graphics.options.cell_height
    lines = [[y for s in each for y in range(s.y, s.y + height)] for each in graphics.frames]
    on_a_line = max(each.count(y) for each in lines for y in each)
    return graphics.tile_count, sum(map(len, graphics.frames)), on_a_line


def random_sheet(seed):
    chance = random.Random(seed)
    size = chance.randint(9, 30), chance.randint(9, 30)
    colors = [CLEAR, *chance.sample(range(CLEAR), chance.choice((2, 3, 3, 5, 9)))]
    parts = [noise(chance.randint(2, 9), chance.randint(2, 9), colors, seed + n) for n in range(4)]

    def somewhere(part):
        return chance.randint(0, size[0] - 9), chance.randint(0, size[1] - 9), part

    frames = [frame(size, *map(somewhere, chance.sample(parts, n))) for n in (3, 0, 2, 4)]
    return row(*frames, frames[0]), size


@pytest.mark.parametrize("seed", range(24))
def test_random_sheets_are_exact_and_never_worse_than_the_grid(seed):
    sheet, size = random_sheet(seed)
    flips = seed % 3 > 0
    chosen = {"frame": size, "tall": seed % 2 == 1, "flip_x": flips, "flip_y": flips}
    graphics = convert(picture_of(sheet), options(**chosen))
    assert (on_hardware(graphics) == sheet).all()
    assert (colors_of(render(graphics)) == sheet).all()
    assert flips or not any(each.flip for objects in graphics.frames for each in objects)
    if len(np.unique(sheet)) <= 4:
        grid = convert(picture_of(sheet), options(optimize=False, **chosen))
        assert all(np.less_equal(costs(graphics), costs(grid)))


def test_the_layout_is_the_same_on_every_machine():
    sheet, size = random_sheet(5)
    graphics = convert(picture_of(sheet), options(frame=size))
    digest = hashlib.sha256(graphics.tile_data + repr(graphics.frames).encode())
    assert digest.hexdigest()[:16] == "31d84a8fbf4155d7"


def test_a_part_that_moves_keeps_its_tile():
    part = noise(8, 8)
    sheet = row(*(frame((16, 16), (n, 7 - n, part[:, :: (-1) ** n])) for n in range(6)))
    assert costs(convert(picture_of(sheet), options(frame=(16, 16)))) == (1, 6, 1)


def test_frames_share_a_head_that_bobs_over_legs_that_differ():
    head = noise(16, 8)
    sheet = row(
        *(frame((16, 20), (0, n, head), (0, 8 + n, noise(16, 5, seed=n + 1))) for n in range(4))
    )
    assert costs(convert(picture_of(sheet), options(frame=(16, 20)))) == (2 + 4 * 2, 16, 2)


def test_a_tall_object_hangs_above_the_frame_to_keep_a_line_short():
    drawn = frame((16, 20), (4, 0, noise(8, 4)), (0, 4, noise(16, 16, seed=1)))
    assert costs(convert(picture_of(drawn), options(tall=True))) == (6, 3, 2)


def test_only_the_part_with_more_colours_gets_a_layer():
    body = noise(16, 16, (RED, GREEN, BLUE))
    body[6:10, 5:11] = noise(6, 4, (WHITE, YELLOW, BLACK))
    graphics = convert(picture_of(body), options())
    assert (len(graphics.palettes), costs(graphics)) == (2, (5, 5, 3))


def test_given_palettes_are_stacked_too():
    drawn, palettes = tile(RED, GREEN, BLUE, WHITE), ((WHITE,), (BLUE, GREEN, RED))
    graphics = convert(picture_of(drawn), options(palettes=palettes))
    assert [each[1] for each in graphics.palettes] == [WHITE, BLUE]
    assert (on_hardware(graphics) == drawn).all()
    with pytest.raises(CartsmithError, match=r"at \(\d, \d\): no given palette has #ffffff"):
        convert(picture_of(drawn), options(palettes=palettes[1:]))


def test_sheets_that_share_are_laid_out_together():
    part = noise(8, 8)
    sheets = [frame((16, 16), (3, 2, part)), frame((24, 12), (11, 1, part))]
    converted = convert_together([(picture_of(each), options()) for each in sheets])
    assert [each.tile_count for each in converted] == [1, 1]
    assert all((on_hardware(a) == b).all() for a, b in zip(converted, sheets, strict=True))


@pytest.mark.parametrize(
    ("drawn", "more", "cause"),
    [
        (tile(*range(7)), {"max_palettes": 2}, "7 colours, and 2 palettes hold 6; the rarest is"),
        (np.full((8, 264), RED), {}, "a frame is 264x8, and 'optimize' takes up to 256x256"),
        (np.full((1024, 1032), RED), {"frame": (8, 64)}, "1,056,768 pixels, and 'optimize' takes"),
        (noise(24, 8), {"max_tiles": (2, 0)}, "needs 3 tiles, over the limit of 2"),
    ],
)
def test_refusals(drawn, more, cause):
    with pytest.raises(CartsmithError, match=cause):
        convert(picture_of(drawn), options(**more))


@pytest.mark.parametrize(
    ("colors", "values"),
    [
        ((LIGHT, DARK, BLACK), (0xE4,)),
        ((WHITE, LIGHT, BLACK), (0xD0,)),
        ((WHITE, DARK, BLACK), (0xE0,)),
        ((WHITE, LIGHT, DARK), (0x90,)),
    ],
)
def test_the_obp_value_gives_each_grey_its_own_shade(colors, values):
    graphics = convert(picture_of(tile(CLEAR, *colors)), options(optimize=False, dmg=True))
    assert shading(graphics).values == values


def test_the_preview_shows_four_stacked_greys_as_four_shades():
    drawn = tile(WHITE, LIGHT, DARK, BLACK, CLEAR)
    graphics = convert(picture_of(drawn), options(dmg=True))
    shown = np.asarray(preview(graphics, "dmg"))[..., 1]
    greens = [{*shown[drawn == color]} for color in (WHITE, LIGHT, DARK, BLACK)]
    assert greens == [{220}, {172}, {110}, {48}]
    assert not graphics.warnings


def test_five_stacked_colours_cannot_all_differ_on_a_dmg():
    graphics = convert(picture_of(tile(WHITE, LIGHT, DARK, BLACK, RED, CLEAR)), options(dmg=True))
    assert "a DMG has only four shades" in str(*graphics.warnings)
