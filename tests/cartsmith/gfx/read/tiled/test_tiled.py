"""Reading Tiled's files."""

import itertools
import json
import random
import re
import shutil
import subprocess
import sys
import tracemalloc

import pytest
from PIL import Image

from cartsmith.errors import CartsmithError
from cartsmith.gfx.read.tiled.painting import load_tiled
from tests.cartsmith.gfx.read.aseprite_files import Layer, aseprite_bytes
from tests.cartsmith.gfx.read.tiled.tiled_maps import (
    ENCODINGS,
    GREYS,
    SAVED,
    Cave,
    data,
    layer,
    noise,
    tile_set,
    tmx,
)

MAPS = sorted(path.name for path in SAVED.glob("*.tm[xj]"))


@pytest.fixture
def folder(tmp_path):
    noise((32, 8)).save(tmp_path / "art.png")
    return shutil.copytree(SAVED, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("name", MAPS)
def test_what_tiled_saved_is_drawn_as_tmxrasterizer_draws_it(folder, name):
    # tmxrasterizer makes room for the offset of the objects' group.
    drawn = Image.open(SAVED / "drawn.png").convert("RGBA").crop((0, 0, 64, 48))
    assert load_tiled([folder / name])[0].image.tobytes() == drawn.tobytes()

    cave = Cave(folder, file=name, keys="metatiles: true")
    x, y = (32, 16) if "infinite" in name else (0, 0)
    # After the box and the type: grip, hurts, solid, speed, to.
    assert cave.rows["things"] == [
        (x + 8, y + 8, 0, 0, 4, 0, 0, 0, 0, 0),
        (x + 18, y + 1, 8, 24, 3, 0, 0, 0, 0, 300),
        (x + 34, y + 17, 16, 16, 2, 0, 1, 0, 0, 0),
        (x + 2, y + 33, 32, 16, 1, 3, 0, 1, -2, 7),
    ]
    assert [cave.macros[key] for key in ("things_COUNT", "TYPE_berry", "start_X")] == [4, 2, x + 8]
    assert cave.at_each_cell("hurts") == [0] * 8 + [1, 0, 0, 0]
    assert cave.warnings == ["layer 'draft' is hidden, so it is left out"]
    assert {path.stem for path in cave.made.read} == {"rock", "moss", "bush", "tree", "bat"}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_random_layers_come_back(folder, encoding):
    chance, art = random.Random(encoding), noise((32, 8))
    rows = [[chance.randint(1, 4) for _ in range(37)] for _ in range(5)]
    (folder / "a.tmx").write_text(tmx((37, 5), tile_set(), layer(rows, encoding=encoding)))
    expected = Image.new("RGBA", (37 * 8, 40))
    for y, row in enumerate(rows):
        for x, number in enumerate(row):
            expected.paste(art.crop((number * 8 - 8, 0, number * 8, 8)), (x * 8, y * 8))
    assert load_tiled([folder / "a.tmx"])[0].image.tobytes() == expected.tobytes()


@pytest.mark.parametrize("name", ["csv.tmx", "csv.tmj"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(folder, name, encoding):
    clean = Cave(folder, file=name).rows
    for path in folder / name, folder / "sets/rock.tsx", folder / "sets/rock.tsj":
        text = re.sub(r"sets\\?/", r"sets\\\\", path.read_text())
        path.write_text(f"\n{text}", encoding=encoding, newline="\r\n")
    assert Cave(folder, file=name).rows == clean


def test_an_aseprite_tile_set_over_the_background_colour(folder):
    (folder / "art.ase").write_bytes(aseprite_bytes((8, 8), [Layer("a", [noise((8, 8))])]))
    text = tmx((2, 1), tile_set(image="art.ase"), layer([[1, 0]]), more='backgroundcolor="#0000ff"')
    (folder / "a.tmx").write_text(text)
    expected = Image.new("RGBA", (16, 8), "blue")
    expected.paste(noise((8, 8)))
    assert load_tiled([folder / "a.tmx"])[0].image.tobytes() == expected.tobytes()


def test_an_indexed_tile_set_keeps_its_palette_order(folder):
    art = Image.frombytes("P", (8, 8), bytes(range(4)) * 16)
    art.putpalette([0, 0, 0, 255, 0, 0, 255, 255, 255, 0, 0, 255])
    art.save(folder / "art.png")
    cave = Cave(
        folder, tmx((1, 1), tile_set(), layer([[1]])), "keep_palette_order: true", dmg=False
    )
    assert (cave["palettes"], cave["tiles"][:2]) == ([0, 0x1F, 0x7FFF, 0x7C00], [0x55, 0x33])


def test_whatever_is_left_out_is_said(folder):
    text = tmx(
        (1, 1),
        tile_set({1: {"slip": 0.5}}, inside='<tile id="0"><objectgroup/></tile>'),
        '<imagelayer name="sky"/>',
        layer([[1]], more='opacity="0.5" parallaxx="2" tintcolor="#ff0000"'),
        layer([[1]], "moved", more='offsetx="4"'),
        '<objectgroup name="things"><object id="1" x="4" y="4"><polygon points="0,0 -2,3 1,1"/>',
        '</object><object id="2" visible="0"/><object id="3" rotation="45"><properties>',
        '<property name="tint" type="color" value=""/></properties></object></objectgroup>',
    )
    cave = Cave(folder, text)
    assert cave.warnings == [
        "layer 'ground' is used without its opacity and tint and parallax",
        "a polygon is stored as the rectangle around it",
        "hidden objects are left out",
        "the rotation of object 3 is left out",
        "in the tile set 'art', collision shapes are left out",
        "tiles of layer 'moved' reach past the map's edge, and are cut off",
        "the tile property 'slip' is left out here: a float cannot be stored",
        "the object property 'tint' is left out here: a color cannot be stored",
    ]
    assert cave.rows["things"][0] == (2, 4, 3, 3, 0)
    assert [each.is_warning for each in cave.made.warnings] == [True] * 5 + [False, True, True]


@pytest.mark.parametrize(("tiles", "is_warning"), [({}, False), ({0: {"solid": True}}, True)])
def test_a_hidden_layer_is_a_warning_only_if_properties_may_be_missed(folder, tiles, is_warning):
    text = tmx((1, 1), tile_set(tiles), layer([[1]]), layer([[1]], "old", more='visible="0"'))
    assert [each.is_warning for each in Cave(folder, text).made.warnings] == [is_warning]


@pytest.mark.parametrize("repeats", [(0, 0), (1, 0), (0, 1), (1, 1)])
@pytest.mark.parametrize("form", ["xml", "json"])
def test_an_image_layer_is_drawn_in_its_turn(folder, form, repeats):
    sky, art = noise((5, 7), 1, [GREYS[1], GREYS[3], (255, 0, 255, 255)]), noise((32, 8))
    sky.save(folder / "sky.png")
    placed = {"offsetx": 6, "offsety": -2, "repeatx": repeats[0], "repeaty": repeats[1]}
    under, over = [[1] * 3] * 2, [[0, 0, 0], [0, 0, 2]]
    if form == "xml":
        keys = " ".join(f'{key}="{value}"' for key, value in placed.items())
        image = f'<imagelayer {keys}><image source="sky.png" trans="ff00ff"/></imagelayer>'
        text = tmx((3, 2), tile_set(), layer(under), image, layer(over))
    else:
        size, grid = {"width": 3, "height": 2}, {"tilewidth": 8, "tileheight": 8}
        image = {"type": "imagelayer", "image": "sky.png", "transparentcolor": "#ff00ff"} | placed
        low, high = ({"type": "tilelayer", "data": [*a, *b]} | size for a, b in (under, over))
        sets = [{"firstgid": 1, "image": "art.png"} | grid]
        parts = {"orientation": "orthogonal", "tilesets": sets, "layers": [low, image, high]}
        text = json.dumps(parts | size | grid)
    (folder / "a.tmx").write_text(text)
    drawn = load_tiled([folder / "a.tmx"])[0]
    assert not drawn.warnings
    for x, y in itertools.product(range(24), range(16)):
        expected = art.getpixel((x % 8 + 8 * (x >= 16 and y >= 8), y % 8))
        covers = (repeats[0] or 6 <= x < 11) and (repeats[1] or y < 5) and (x < 16 or y < 8)
        if covers and (color := sky.getpixel(((x - 6) % 5, (y + 2) % 7))) in GREYS:
            expected = color
        assert drawn.image.getpixel((x, y)) == expected


def test_an_error_names_the_pixel_of_an_image_layer(folder):
    sky = noise((16, 8))
    sky.putpixel((9, 0), (255, 0, 0, 255))
    sky.save(folder / "sky.png")
    text = tmx((2, 1), '<imagelayer name="sky"><image source="sky.png"/></imagelayer>')
    with pytest.raises(CartsmithError, match=r"sky.png at \(8, 0\), in layer 'sky'"):
        Cave(folder, text)


GOOD = tmx((2, 1), tile_set({0: {"solid": True}}), layer([[1, 2]]))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1,2", "1,9", r"tmx:3: cell \(1, 0\) of layer 'ground' has tile 8 of 'art', which does"),
        ("1,2", "1", "tmx:3: layer 'ground' .*2 cells, but there are 1"),
        ("1,2", "1,x", "tmx:3: layer 'ground' has a wrong value"),
        ("1,2", "0,0", "tmx:1: no visible layer has a tile"),
        ("</data>", "", "tmx:3: the XML is damaged: mismatched tag"),
        ("art.png", "gone.png", "tmx:2: there is no image 'gone.png'"),
        ('name="art"', 'source="gone.tsx"', "tmx:2: there is no tile set 'gone.tsx'"),
        ('name="art"', 'source="csv.tmx"', "csv.tmx:2: this is not a tileset"),
        ('firstgid="1"', "", "tmx:2: the tile set lacks 'firstgid'"),
        ('"true"', '"1"', "tmx:2: .*the bool 'solid' is neither true nor false"),
        ('"solid"', '"map"', "the tile property 'map' would be cave_map in C"),
        ('"bool" value="true"', '"int" value="70000"', "'solid' runs from 0 to 70000"),
        ("orthogonal", "isometric", "tmx:1: the map is isometric"),
        ('"1" tilewidth="8"', '"1" tilewidth="12"', "tmx:1: its tiles are 12x8"),
        ('l" width="2"', 'l" width="999999"', "tmx:1: the map is 7999992x8, past the limit"),
        ('d" width="2"', 'd" width="9999999"', "tmx:3: its layers have more than the limit"),
        ("<map ", '<!DOCTYPE m [<!ENTITY a "b">]><map ', "tmx:1: .*declares an entity"),
        ("</map>", "<group>" * 40 + "</group>" * 40 + "</map>", "nested more than 32 deep"),
    ],
)
def test_a_mistake_has_its_place(folder, old, new, message):
    with pytest.raises(CartsmithError, match=message):
        Cave(folder, GOOD.replace(old, new))


@pytest.mark.parametrize("encoding", ["zlib", "gzip", "zstd"])
def test_a_layer_is_not_unpacked_past_its_size(folder, encoding):
    (folder / "a.tmx").write_text(GOOD.replace(data([1, 2]), data(bytes(24 << 20), encoding)))
    tracemalloc.start()
    try:
        with pytest.raises(CartsmithError, match="2 cells, but there are more"):
            load_tiled([folder / "a.tmx"])[0]
        # Reading the file takes a buffer of 16 MiB, which is never touched.
        assert tracemalloc.get_traced_memory()[1] < 18 << 20
    finally:
        tracemalloc.stop()


def test_too_many_colours_lead_to_the_tile_set_and_it_is_watched(folder):
    art = noise((32, 8))
    art.paste(noise((8, 8), 0, [*GREYS, (255, 0, 0, 255)]), (16, 0))
    art.save(folder / "art.png")
    with pytest.raises(CartsmithError) as caught:
        Cave(folder, tmx((4, 1), tile_set(), layer([[1, 3, 3, 3]])))
    (placed,) = (str(problem) for problem in caught.value.problems if problem.at)
    assert re.search(
        r"at \(8, 0\): this tile has 5 .*art.png at \(16, 0\), in cell \(1, 0\)", placed
    )
    assert folder / "art.png" in caught.value.suspects
    (folder / "art.png").unlink()
    with pytest.raises(CartsmithError) as caught:
        Cave(folder)
    assert folder / "art.png" in caught.value.suspects


def fuzz(folder, name, victim, rounds, keys="metatiles: true"):
    chance, path = random.Random(name + victim), folder / victim
    tokens = re.findall(r'"[^"]*"|[\w.+=-]+|\s+|.', original := path.read_text())
    odd = ["-1", "0", "1e999", "NaN", "null", "[]", "{}", "true", "4294967296", "1.5", "x", ""]
    odd += [f'"{each}"' for each in [*odd, "\\u0000", "\\ud800", "."]]
    values = [n for n, token in enumerate(tokens) if token[0] == '"' or token[0].isalnum()]
    refused = 0
    for _ in range(rounds):
        changed = list(tokens)
        changed[chance.choice(values)] = chance.choice(chance.choice([odd, odd, tokens]))
        path.write_text("".join(changed))
        try:
            Cave(folder, file=name, keys=keys)
        except CartsmithError:
            refused += 1
    path.write_text(original)
    return refused


FUZZED = [
    *((name, name) for name in ("csv.tmx", "zstd.tmj", "infinite.tmx", "infinite.tmj")),
    *((name, name) for name in ("moving/lake.tmx", "moving/lake.tmj")),
    ("csv.tmx", "sets/rock.tsx"),
    ("csv.tmx", "sets/bat.tx"),
    ("csv.tmj", "sets/rock.tsj"),
]


@pytest.mark.parametrize(("name", "victim"), FUZZED)
def test_a_damaged_file_gives_no_traceback(folder, name, victim):
    assert 0 < fuzz(folder, name, victim, 50) < 50


def test_a_png_map_imports_no_reader_of_tiled(folder):
    (folder / "assets.yaml").write_text("bush: {kind: map, metatiles: true}")
    script = (
        "import sys, pathlib; from cartsmith.assets import build, load_manifest\n"
        "folder = pathlib.Path(sys.argv[1])\n"
        "build.write_asset(load_manifest(folder / 'assets.yaml')[0], folder, dmg=True)\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, folder], text=True)
    assert "map.tables" in loaded
    assert "tiled" not in loaded
