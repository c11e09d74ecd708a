"""Tile properties, metatiles and objects."""

import random

import pytest
from PIL import Image

from cartsmith.assets.build import portray_assets
from cartsmith.errors import CartsmithError
from tests.cartsmith.gfx.read.tiled.tiled_maps import (
    ACROSS,
    Cave,
    layer,
    noise,
    properties,
    tile_set,
    tmx,
)

WALL = {"solid": True}


@pytest.fixture
def folder(tmp_path):
    """Tiles 1 and 2 of art.png look alike, as do 3 and 4."""
    art = Image.new("RGBA", (32, 8))
    for number in range(4):
        art.paste(noise((8, 8), number // 2), (8 * number, 0))
    art.save(tmp_path / "art.png")
    return tmp_path


@pytest.mark.parametrize("dmg", [True, False])
@pytest.mark.parametrize(
    "keys", ["", "base_tile: 254", "unique: false", "flips: false", "share_tiles: art"]
)
def test_each_cell_has_its_tiles_properties(folder, keys, dmg):
    chance = random.Random(0)
    row = [chance.randint(1, 4) for _ in range(60)]
    tiles = {0: WALL, 2: {"depth": -300}, 3: WALL | {"depth": 5}}
    text = tmx((60, 1), tile_set(tiles), layer([[n | chance.choice([0, ACROSS]) for n in row]]))
    cave = Cave(folder, text, keys, others="art: {kind: tiles}" * ("share" in keys), dmg=dmg)
    assert cave.at_each_cell("solid") == [n in (1, 4) for n in row]
    assert cave.at_each_cell("depth") == [{3: -300, 4: 5}.get(n, 0) for n in row]
    mirrored = dmg or "flips" in keys
    assert cave.macros["TILE_COUNT"] == (60 if "unique" in keys else 8 if mirrored else 4)


def test_quantizing_keeps_tiles_apart(folder):
    art = Image.new("RGBA", (16, 8))
    for left in 0, 8:
        art.paste(noise((8, 8), 0, [(n, n, 0, 255) for n in range(0, 256, 16)]), (left, 0))
    art.save(folder / "art.png")
    cave = Cave(folder, tmx((2, 1), tile_set({0: WALL}), layer([[1, 2]])), "quantize: true")
    assert cave.at_each_cell("solid") == [1, 0]


def test_an_upper_layer_changes_only_what_its_tile_states(folder):
    tiles = tile_set({0: WALL, 2: {"solid": False}})
    unseen = layer([[0, 0, 0, 1]], "walls", more='opacity="0"')
    cave = Cave(folder, tmx((4, 1), tiles, layer([[1, 1, 1, 4]]), layer([[0, 2, 3, 0]]), unseen))
    assert (cave.at_each_cell("solid"), cave.warnings) == ([1, 1, 0, 1], [])
    tiles = cave.rows["tiles"]
    assert tiles[cave["map"][3]] == tiles[cave["map"][2]] != tiles[cave["map"][0]]


def test_tiles_in_both_vram_banks(folder):
    noise((8 * 400, 8)).save(folder / "art.png")
    tiles = tile_set({n: {"depth": n % 7} for n in range(400)})
    text = tmx((400, 1), tiles, layer([range(1, 401)]))
    cave = Cave(folder, text, "base_tile: 9", dmg=False)
    assert cave.at_each_cell("depth") == [n % 7 for n in range(400)]
    plain = Cave(folder, file="art.png", dmg=False)
    stored = zip(cave["map"], cave["map_attributes"], strict=True)
    shown = [cave.rows["tiles"][(n - 9) % 256 + 32 * (flags & 8)] for n, flags in stored]
    assert shown == plain.rows["tiles"]
    with pytest.raises(CartsmithError, match="two that differ in their properties are both 0"):
        Cave(folder, keys="share_tiles: art", others="art: {kind: tiles}", dmg=False)


def test_metatiles_of_a_png_give_its_plain_map(folder):
    chance, picture = random.Random(0), Image.new("RGBA", (160, 64))
    for place in range(40):
        square = noise((16, 16), chance.randrange(3))
        square = square.transpose(chance.choice([Image.FLIP_LEFT_RIGHT, Image.ROTATE_180]))
        picture.paste(square, (place % 10 * 16, place // 10 * 16))
    picture.save(folder / "a.png")
    plain = Cave(folder, file="a.png", keys="base_tile: 7", dmg=False)
    cave = Cave(folder, file="a.png", keys="base_tile: 7, metatiles: true", dmg=False)
    assert [cave.macros[key] for key in ("COLUMNS", "ROWS", "METATILE_COUNT")] == [10, 4, 6]
    for whole, table in ("map", "metatiles"), ("map_attributes", "metatile_attributes"):
        assert plain[whole] == [
            cave.rows[table][cave.rows["map"][y // 2][x // 2]][y % 2 * 2 + x % 2]
            for y in range(8)
            for x in range(20)
        ]
    assert "map_attributes" not in cave.rows


def test_metatiles_that_look_alike_share_tiles_but_not_properties(folder):
    text = tmx((6, 2), tile_set({0: WALL}), layer([[1, 1, 2, 2, 2, 2], [1, 1, 2, 2, 2, 1]]))
    cave = Cave(folder, text, "metatiles: true")
    assert (cave["map"], cave["solid"], cave.macros["TILE_COUNT"]) == ([0, 1, 0], [1, 0], 1)
    (warning,) = cave.made.warnings
    assert "at (32, 0): warning: 'solid' differs within a metatile" in str(warning)
    assert portray_assets(cave.job, dmg=True)[0].facts == ["2 metatiles", "tile properties: solid"]


def test_what_metatiles_cannot_hold(folder):
    with pytest.raises(CartsmithError, match="32x8, and metatiles need a multiple of 16"):
        Cave(folder, file="art.png", keys="metatiles: true")
    tiles = tile_set({n: {"depth": n} for n in range(257)}, side=16)
    Image.new("RGB", (16 * 257, 16)).save(folder / "art.png")
    with pytest.raises(CartsmithError, match=r"at \(4096, 0\): the map needs 257 metatiles"):
        Cave(folder, tmx((257, 1), tiles, layer([range(1, 258)]), side=16), "metatiles: true")


def with_objects(*objects, tiles=None):
    layers = (
        '<objectgroup name="Object Layer 1">',
        *objects,
        '</objectgroup><objectgroup name="b"/>',
    )
    return tmx((1, 1), tiles or tile_set(), layer([[1]]), *layers)


def test_objects_get_names_in_c_and_listed_numbers(folder):
    text = with_objects(
        f'<object id="1" class="big bat" name="*/" x="-3">{properties(**{"if": 1})}</object>',
        f'<object id="2" gid="{1 | ACROSS}" x="8" y="8" width="8" height="8"/>',
        tiles=tile_set(more='firstgid="1" objectalignment="center"'),
    )
    cave = Cave(folder, text, "object_types: [coin, big bat]")
    assert cave.rows["Object_Layer_1"] == [(-3, 0, 0, 0, 2, 0, 1), (4, 4, 8, 8, 0, 1, 0)]
    header = (folder / "cave.h").read_text()
    for line in "cave_TYPE_coin 1", "cave_TYPE_big_bat 2", "cave____X (-3)", "cave_b_COUNT 0":
        assert f"#define {line}\n" in header
    assert "uint8_t flip_x;\n    uint8_t if_;\n" in header
    with pytest.raises(
        CartsmithError, match="tmx:5: object 1 has the type 'big bat', which is not"
    ):
        Cave(folder, text, "object_types: [coin]")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"<object>{properties(x=1)}</object>", "tmx:5: .*'x' would be the field x"),
        ('<object id="7" x="40000"/>', "tmx:5: object 7 is too far away"),
        ('<object type="a b"/><object type="a-b"/>', "'a-b' would be cave_TYPE_a_b"),
        ('<object template="gone.tx"/>', "tmx:5: there is no template 'gone.tx'"),
    ],
)
def test_objects_that_c_cannot_hold(folder, text, message):
    with pytest.raises(CartsmithError, match=message):
        Cave(folder, with_objects(text))
