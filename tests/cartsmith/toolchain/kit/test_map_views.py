"""The scroller's viewport, and its compressed maps."""

import random
from pathlib import Path

import pytest
from PIL import Image

from cartsmith.project import build
from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.gfx.read.tiled.tiled_maps import layer, noise, tile_set, tmx
from tests.cartsmith.toolchain.kit.test_map import go, levels, mosaic
from tests.files import write

ASSETS = """
cave: {kind: map, metatiles: true, compress: zx0, bank: 2}
runs: {kind: map, compress: rle, base_tile: 120, bank: 3}
borrower: {kind: map, share_tiles: runs, bank: 4, silence: true}
tall: {kind: map, metatiles: true, compress: best, base_tile: 110}
rich: {kind: map, compress: gb, base_tile: 1, bank: auto, silence: true}
plain: {kind: map}
"""
MAIN = "#include <gbdk/platform.h>\nvoid play(void) BANKED;\nvoid main(void) { play(); }\n"
VIEWPORTS = [(0, 0, 160, 128), (0, 8, 160, 136), (0, 0, 160, 139), (13, 21, 131, 100)]


def make_game(root, target):
    cave, rows, squares = mosaic((24, 9), 16, 6)
    sheet = Image.new("RGBA", (16, 96))
    for number, square in enumerate(squares):
        sheet.paste(square, (0, 16 * number))
    sheet.save(root / "art.png")
    tiles, ground = tile_set({1: {"solid": True}}, 16), layer([[n + 1 for n in r] for r in rows])
    pictures = {
        "cave": cave,
        "runs": mosaic((37, 21), 8, 20)[0],
        "borrower": mosaic((20, 18), 8, 9)[0],
        "tall": mosaic((10, 30), 16, 7)[0],
        "rich": mosaic((45, 40), 8, 300 if target == "cgb" else 256)[0],
        "plain": mosaic((18, 16), 8, 4)[0],
    }
    for name in list(pictures)[1:]:
        pictures[name].save(root / f"{name}.png")
    cart = f"name: g\ntargets: [{target}]\nmapper: MBC5\nsources: ['*.c']\nassets: assets.yaml\n"
    files = {"cart.yaml": cart, "assets.yaml": ASSETS, "main.c": MAIN}
    files["views.c"] = Path(__file__).with_name("views.c").read_text()
    write(root, files | {"cave.tmx": tmx((24, 9), tiles, ground, side=16)})
    return build(root).roms[target], list(pictures.values()), rows


@pytest.mark.parametrize(("target", "model"), [("dual", "dmg"), ("cgb", "cgb")])
def test_each_pixel_of_a_map_can_come_into_the_viewport(tmp_path, on_each_toolchain, target, model):
    rom, pictures, rows = make_game(tmp_path, target)
    chance, viewport = random.Random(model), (0, 0, 160, 144)
    with boot(rom, model, noise=1) as console:
        console.tick(30)
        for number, picture in enumerate(pictures):
            console.write_int("to_load", number + 1)
            (width, height), expected = picture.size, levels(picture, model)
            # The first is the one that the last map left.
            for change in None, *chance.sample(VIEWPORTS, 2):
                if change:
                    console.write("viewport", bytes(viewport := change))
                margin_x, margin_y, across, down = viewport
                places = [(-9, -9), (width, height)]
                for reach in 9, 17, 40, 3:
                    places.append((width - across - chance.randrange(reach), height - down - reach))
                for x, y in [*places, (1, 1), (17, 14)]:
                    go(console, x, y)
                    left, top = max(min(x, width - across), 0), max(min(y, height - down), 0)
                    wanted = expected[top : top + down, left : left + across]
                    shown = levels(console.screenshot(), model)[margin_y:, margin_x:]
                    assert (shown[: len(wanted), : len(wanted[0])] == wanted).all()
                    if number == 0:
                        tile = rows[min(max(y // 16, 0), 8)][min(max(x // 16, 0), 23)]
                        assert console.read_int("solid") == (tile == 1)


def test_a_game_pays_for_the_largest_map_that_it_unpacks_and_for_its_unpacker(tmp_path):
    sizes = {"small": (160, 144), "large": (320, 144), "unused": (400, 400)}
    for name, size in sizes.items():
        Image.new("RGB", size).save(tmp_path / f"{name}.png")
    noise((8, 8)).save(tmp_path / "plain.png")
    assets = "".join(f"{name}: {{kind: map, compress: rle}}\n" for name in sizes)

    def symbols(*used):
        headers = "".join(f'#include "{name}.h"\n' for name in ("plain", *sizes))
        maps = ", ".join(f"CS_MAP({name})" for name in used)
        main = f"#include <cartsmith/map.h>\n{headers}const cs_map_t maps[] = {{{maps}}};\n"
        main += "void main(void) { cs_map_load(maps); }\n"
        rom = build_game(tmp_path, assets + "plain: {kind: map}", main)
        return rom.with_suffix(".sym").read_text()

    packed = symbols("small", "large")
    buffers = [line.split() for line in packed.splitlines() if "cs_mapram" in line]
    assert sorted(name.rpartition("_")[2] for _, name in buffers) == ["1440", "720"]
    assert len({address for address, _ in buffers}) == 1
    assert "cs_rle_unpack" in packed
    assert not any(name in packed for name in ("cs_zx0", "cs_gb", "cs_viewport"))
    assert not any(name in symbols("plain") for name in ("_unpack\n", "cs_mappack", "cs_mapram"))
