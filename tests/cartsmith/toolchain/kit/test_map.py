"""<cartsmith/map.h>, on the watchdog."""

import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cartsmith.errors import CartsmithError
from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.gfx.read.tiled.tiled_maps import GREYS, layer, noise, tile_set, tmx

ASSETS = """
cave: {kind: map, metatiles: true, bank: 2}
art: {kind: tiles, bank: 3}
wide: {kind: map, share_tiles: art, bank: 4, silence: true}
big: {kind: map, metatiles: true, base_tile: 120, base_palette: 3}
small: {kind: map, bank: auto}
rich: {kind: map, bank: auto}
"""
REDS = [GREYS[0], (255, 140, 140, 255), (165, 41, 41, 255), GREYS[3]]


def mosaic(size, side, count):
    """A picture of `count` different squares in two palettes, and which is where."""
    chance, picture = random.Random(size[0]), Image.new("RGBA", (size[0] * side, size[1] * side))
    squares = [noise((side, side), n, REDS if n % 2 else GREYS) for n in range(count)]
    rows = [[chance.randrange(count) for _ in range(size[0])] for _ in range(size[1])]
    for y, row in enumerate(rows):
        for x, number in enumerate(row):
            picture.paste(squares[number], (x * side, y * side))
    return picture, rows, squares


def make_game(root, target):
    """Returns the ROM, each map's picture, and the cave's tiles as Tiled has them."""
    cave, rows, squares = mosaic((64, 9), 16, 6)
    sheet = Image.new("RGBA", (16, 96))
    for number, square in enumerate(squares):
        sheet.paste(square, (0, 16 * number))
    sheet.save(root / "art.png")
    things = '<objectgroup name="things"><object type="berry" x="700"/><object/></objectgroup>'
    tiles, ground = tile_set({1: {"solid": True}}, 16), layer([[n + 1 for n in r] for r in rows])
    (root / "cave.tmx").write_text(tmx((64, 9), tiles, ground, things, side=16))
    pictures = {
        "cave": cave,
        "wide": mosaic((300, 21), 8, 9)[0],
        "big": mosaic((19, 270), 16, 7)[0],
        "small": mosaic((5, 3), 8, 4)[0],
        "rich": mosaic((45, 70), 8, 300 if target == "cgb" else 256)[0],
    }
    for name in list(pictures)[1:]:
        pictures[name].save(root / f"{name}.png")
    main = Path(__file__).with_name("scroll.c").read_text()
    return build_game(root, ASSETS, main, target), list(pictures.values()), rows


def go(console, x, y):
    console.write_int("x", x % 0x10000, 2)
    console.write_int("y", y % 0x10000, 2)
    console.write("is_busy", b"\1")
    console.run_until(lambda: not console.read_int("is_busy"))
    console.tick(2)


def levels(image, model):
    """On a DMG, each pixel's shade. On a CGB, its 15-bit colour."""
    if model == "cgb":
        return np.asarray(image.convert("RGB")) >> 3
    return (np.asarray(image.convert("L")).astype(int) + 42) // 85


@pytest.mark.parametrize(("target", "models"), [("dual", ["dmg", "cgb"]), ("cgb", ["cgb"])])
def test_the_screen_shows_the_map_wherever_the_camera_goes(
    tmp_path, on_each_toolchain, target, models
):
    rom, pictures, rows = make_game(tmp_path, target)
    for model in models:
        with boot(rom, model, noise=1) as console:
            console.tick(30)
            assert console.read_int("berry_x", 2) == 700
            chance = random.Random(model)
            for number, picture in enumerate(pictures):
                console.write_int("to_load", number + 1)
                width, height = picture.size
                expected, places = levels(picture, model), [(-9, -9), (width, height)]
                # The first jump of these is back by exactly 256 cells, where the map has them.
                places += [(width - 160 - 2048, height - 144 - 4096), (width // 2, height // 2)]
                for reach in [1, 8, 17, 40, 100, 200] * 3:
                    places.append(tuple(n + chance.randint(-reach, reach) for n in places[-1]))
                for x, y in places:
                    go(console, x, y)
                    left, top = max(min(x, width - 160), 0), max(min(y, height - 144), 0)
                    shown = levels(console.screenshot(), model)[:height, :width]
                    assert (shown == expected[top : top + 144, left : left + 160]).all()
                    assert console.read_int("bank_after") == 1
                    if number == 0:
                        tile = rows[min(max(y // 16, 0), 8)][min(max(x // 16, 0), 63)]
                        assert console.read_int("solid") == (tile == 1)
                    if number == 1:
                        index = min(max(y // 8, 0), 20) * 300 + min(max(x // 8, 0), 299)
                        assert console.read_int("cell") == console.read("wide_map", 6300)[index]


def test_the_compiler_says_why_a_map_cannot_be_drawn(tmp_path):
    Image.new("RGB", (512, 512)).save(tmp_path / "cave.png")
    main = '#include <cartsmith/map.h>\n#include "cave.h"\nconst cs_map_t level = CS_MAP(cave);\n'
    with pytest.raises(
        CartsmithError, match="CS_MAP_cannot_draw_a_map_that_is_too_large_to_unpack"
    ):
        build_game(tmp_path, "cave: {kind: map, compress: gb}", main + "void main(void) {}\n")


def test_a_changed_tile_set_changes_the_rom(tmp_path):
    main = '#include "cave.h"\nvoid main(void) {}\n'
    text = tmx((1, 1), '<tileset firstgid="1" source="art.tsx"/>', layer([[1]]))
    (tmp_path / "cave.tmx").write_text(text)
    roms = set()
    for seed, depth in (0, 1), (1, 1), (1, 2):
        noise((8, 8), seed).save(tmp_path / "art.png")
        (tmp_path / "art.tsx").write_text(tile_set({0: {"depth": depth}}, more=""))
        roms.add(build_game(tmp_path, "cave: {kind: map}", main).read_bytes())
    assert len(roms) == 3
