"""Tile animations, as far as the converter goes. kit/test_tiles.py plays them."""

import random
import re
import struct

import pytest
from PIL import Image

from cartsmith.assets.build import portray_assets
from cartsmith.errors import CartsmithError
from tests.cartsmith.gfx.read.tiled.tiled_maps import (
    ACROSS,
    GREYS,
    Cave,
    animated,
    layer,
    noise,
    properties,
    tile_set,
    tmx,
)

RED = (255, 0, 0, 255)
BLINK = animated(0, (0, 100), (1, 100))


@pytest.fixture
def folder(tmp_path):
    """Tiles 0 and 2 of art.png look alike, and tile 3 has a fifth colour."""
    art = noise((40, 8))
    art.paste(art.crop((0, 0, 8, 8)), (16, 0))
    art.paste(noise((8, 8), 1, [RED, GREYS[0]]), (24, 0))
    art.paste(noise((8, 8), 2, [(0, 0, 0, 0), GREYS[3]]), (32, 0))
    art.save(tmp_path / "art.png")
    return tmp_path


def level(moving, *rows):
    return tmx((len(rows[0]), 1), tile_set(inside=moving), *(layer([row]) for row in rows))


def played(cave, frames):
    """For each frame of the screen, the first clock's tiles: a bank, a number and 16 bytes each."""
    data, shown = bytes(cave["tile_animations"]), []
    (step,) = struct.unpack_from("<H", data, 1)
    while len(shown) < frames:
        ticks, step, start = struct.unpack_from("<BHH", data, step)
        end = next(at for at in range(start, len(data), 18) if data[at] == 255)
        shown += [data[start:end]] * ticks
    return shown[:frames]


@pytest.mark.parametrize("seed", range(5))
def test_each_frame_starts_when_it_is_due(folder, seed):
    chance = random.Random(seed)
    durations = [chance.choice([17, 100, 125, 333, 5000]) for _ in range(6)]
    cave = Cave(folder, level(animated(0, *((n % 2, ms) for n, ms in enumerate(durations))), [1]))
    ends = [round(sum(durations[: n + 1]) * 0.0597275) for n in range(6)]
    shown = played(cave, 2 * ends[-1] + 1)
    changes = [n for n in range(1, len(shown)) if shown[n] != shown[n - 1]]
    assert changes == [*ends, *(ends[-1] + n for n in ends)]


@pytest.mark.parametrize("dmg", [True, False])
def test_an_animated_tile_is_never_merged_with_a_still_one(folder, dmg):
    slower = animated(2, (0, 200), (1, 200))
    row = [1, 1, 1 | ACROSS, 3]
    assert Cave(folder, level(BLINK, row), dmg=dmg)["map"] == (
        [0, 0, 1, 2] if dmg else [0, 0, 0, 1]
    )
    assert len({*Cave(folder, level(BLINK + slower, row), dmg=dmg)["map"]}) == 2 + dmg
    still = Cave(folder, level(BLINK, row), "animated: false", dmg=dmg)
    assert (still["map"][3], still.macros["CS_TILES"], still.warnings) == (0, "0, 0", [])


def test_what_does_not_show_its_motion_costs_nothing(folder):
    for text in level(BLINK, [1], [2]), level(animated(0, (0, 50), (2, 50)), [1]):
        assert "tile_animations" not in Cave(folder, text).rows


def test_a_tile_that_is_stored_twice_for_its_property_moves_twice(folder):
    wet = animated(2, (0, 100), (1, 100), inside=properties(wet=True))
    cave = Cave(folder, level(BLINK + wet, [1, 3]), "base_tile: 7")
    assert (cave["map"], cave.at_each_cell("wet")) == ([7, 8], [0, 1])
    assert played(cave, 1)[0][1::18] == bytes([7, 8])
    assert "animated tiles: 2, in 87 bytes" in portray_assets(cave.job, dmg=True)[0].facts


@pytest.mark.parametrize("keys", ["", "keep_palette_order: true"])
def test_the_palette_has_the_colours_of_later_frames(folder, keys):
    art = Image.frombytes("P", (8, 16), bytes([0, 1] * 32 + [2, 3] * 32))
    art.putpalette([255, 255, 255, 0, 255, 0, 255, 0, 0, 0, 0, 0])
    art.save(folder / "art.png")
    cave = Cave(folder, level(BLINK, [1]), keys, dmg=False)
    assert cave["palettes"] == [0x7FFF, 0x03E0, 0x001F, 0]
    assert played(cave, 7)[6] == bytes([0, 0, *[0x55, 0xFF] * 8])


def test_frames_that_no_palette_holds(folder):
    text = level(animated(0, (0, 100), (3, 100)), [2, 1])
    with pytest.raises(CartsmithError) as caught:
        Cave(folder, text, "animated: true")
    message = str(caught.value)
    assert "at (8, 0): this tile's frames have 5 colours" in message
    assert "art.png at (0, 0), in cell (1, 0) of layer 'ground'" in message
    assert "keeps one palette" in message
    assert "`animated: false`" in message
    assert "left out, as the picture had to be" in Cave(folder, text, "quantize: true").warnings[-1]


@pytest.mark.parametrize(
    ("keys", "frames", "rows", "cause"),
    [
        ("", (0, 3), [[2, 1]], "its frames share 4 colours"),
        ("max_tiles: 1", (0, 1), [[1, 3]], "2 tiles"),
        ("bank: 2", (0, 1), [[1] * 102] * 80, "more than a ROM bank holds"),
    ],
    ids=["colours", "tiles", "bank"],
)
def test_a_map_that_fits_only_without_its_animations_stands_still(
    folder, keys, frames, rows, cause
):
    moving = animated(0, *((frame, 100) for frame in frames))
    text = tmx((len(rows[0]), len(rows)), tile_set(inside=moving), layer(rows))
    keys += ", attributes: true" * bool(keys)
    cave = Cave(folder, text, keys)
    assert re.match(f"tile animations are left out: .*{cause}", cave.warnings[-1])
    assert cave.macros["CS_TILES"] == "0, 0"
    assert not any("animated" in each for each in portray_assets(cave.job, dmg=True)[0].facts)


def test_a_frame_that_does_not_exist(folder):
    cave = Cave(folder, level(animated(0, (0, 100), (9, 100)), [1]))
    assert cave.warnings == ["tile 0 of 'art' stands still: its frame, tile 9, does not exist"]


@pytest.mark.parametrize(
    ("moving", "rows", "message"),
    [
        (animated(0, (0, 2_000_000_000), (1, 1)), [[1]], "more than 1,024 steps"),
        (
            animated(0, (0, 9001), (1, 17)) + animated(4, (4, 8000), (0, 17)),
            [[1], [5]],
            r"at \(0, 0\): the animations here take more than 1,024 steps",
        ),
        (
            "".join(animated(n, (0, 100 * n + 100), (1, 100)) for n in range(33)),
            [range(1, 34)],
            "33 timings, over the limit of 32",
        ),
        (animated(0, *((n, 20) for n in range(900))), [[1]], "more than the 16,384 bytes"),
    ],
    ids=["long", "overlapping", "timings", "bytes"],
)
def test_limits(folder, moving, rows, message):
    if len(rows) == 1:
        noise((240, 240)).save(folder / "art.png")
    with pytest.raises(CartsmithError, match=message):
        Cave(folder, level(moving, *rows), "animated: true")
    unasked = Cave(folder, level(moving, *rows))
    assert unasked.rows == Cave(folder, keys="animated: false").rows
    assert re.match(
        f"tile animations are left out: .*{message.rpartition(': ')[2]}", unasked.warnings[-1]
    )
