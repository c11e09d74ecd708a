"""What `kind: world` stores, and what it refuses."""

import re
from io import BytesIO

import pytest
from PIL import Image

from cartsmith.assets.build import portray_assets, write_asset
from cartsmith.assets.kinds.world import names
from cartsmith.assets.manifest import load_manifest
from cartsmith.errors import CartsmithError
from tests.cartsmith.assets.kinds.worlds import SQUARES, painted, room, thing, write_art
from tests.cartsmith.gfx.read.tiled.tiled_maps import tile_set
from tests.files import write

DOORS = "properties: {to: rooms}, arrivals: {at: to}"
ROWS = painted((10, 9))
PLAIN = room(ROWS)


def job_of(root, rooms, keys="", others=""):
    if not (root / "art.png").exists():
        write_art(root)
    write(root, {f"rooms/{name}.tmx": text for name, text in rooms.items()})
    write(root, {"assets.yaml": f"rooms: {{kind: world, {keys}}}\n{others}"})
    return load_manifest(root / "assets.yaml")[0]


def convert(root, *entry, **more):
    return write_asset(job_of(root, *entry, **more), root, dmg=True)


def values(data, name):
    [array] = (each for each in data.all_arrays if each.name == name)
    return [value for row in array.rows for value in row]


@pytest.mark.parametrize(
    ("rooms", "keys", "message"),
    [
        (
            {"hall": room(ROWS, thing("door", to="cve")), "cave": PLAIN},
            DOORS,
            r"hall.tmx:6: .*'cve'.*\n.*did you mean 'cave'",
        ),
        (
            {
                "hall": room(ROWS, thing("door", to="cave", at="stars")),
                "cave": room(ROWS, thing(name="stairs")),
            },
            DOORS,
            r"hall.tmx:6: .*no object of cave.tmx is named 'stars'.*\n.*did you mean 'stairs'",
        ),
        ({"a": room(ROWS, thing(to="a", at=" "))}, DOORS, "a.tmx:6: .* has 'to', but no 'at'"),
        ({"hall": room(ROWS, north="attic")}, "properties: {north: rooms}", "hall.tmx:.*'attic'"),
        ({"a-b": PLAIN, "a_B": PLAIN}, "", "a_B.tmx: .*the same name as .*a-b.tmx"),
        ({"COUNT": PLAIN}, "", "COUNT.tmx: this room needs the name rooms_COUNT"),
        ({"tiles": PLAIN}, "", "tiles.tmx: this room needs the name rooms_tiles"),
        ({"a": PLAIN, "a_map": PLAIN}, "", "a_map.tmx: this room needs the name rooms_a_map"),
        ({"solid": PLAIN}, "", "art.tsx:.*'solid' would be rooms_solid"),
        ({"a": PLAIN, "b": room(ROWS, *[thing("bat")] * 256)}, "", "b.tmx: it has 256 objects"),
        ({"a": PLAIN, "b": room(painted((46, 46)))}, "", "b.tmx: the room takes 16,928 bytes"),
        (
            {"a": PLAIN, "b": room(painted((30, 30)))},
            "compress: rle",
            "b.tmx: .*7,200 bytes of RAM",
        ),
        ({"a": room([[0]]), "b": PLAIN}, "max_tiles: 9", r"over the limit of 9(?s:.*)b.tmx: at \("),
        ({"a": PLAIN}, "quantize: true", "assets.yaml:1: 'quantize' is for .*but this is world"),
        (
            {"a": PLAIN},
            "arrivals: {at: to}",
            "assets.yaml:1: .*'to' must hold a room of this world",
        ),
        ({}, "", r"assets.yaml:1: no file matches 'rooms/\*.tmx'"),
    ],
)
def test_a_mistake_is_reported_at_its_room(tmp_path, rooms, keys, message):
    with pytest.raises(CartsmithError, match=message):
        convert(tmp_path, rooms, keys)


def test_a_speakers_line_is_a_number_of_the_text_or_an_error(tmp_path):
    write(tmp_path, {"lines.csv": "id,en\nhello,Hello\nbye,Bye\n"})
    others = "font: {kind: font, file: art.png}\nlines: {kind: text, font: font, box: 144x2}"
    keys = "properties: {says: lines}"
    [made] = convert(tmp_path, {"a": room(ROWS, thing("cat", says="bye"))}, keys, others)
    assert values(made.data, "rooms_a_objects")[-1] == 1
    with pytest.raises(CartsmithError, match=r"b.tmx:6: .*'helo'.*\n.*did you mean 'hello'"):
        convert(tmp_path, {"b": room(ROWS, thing("cat", says="helo"))}, keys, others)


def test_too_many_rooms_are_refused_before_any_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(names, "MAX_ROOMS", 2)
    with pytest.raises(CartsmithError, match="rooms has 3 rooms, over the limit of 2"):
        convert(tmp_path, dict.fromkeys("abc", "not a map"))


def test_rooms_are_numbered_by_pattern_and_then_by_name(tmp_path):
    rooms = dict.fromkeys(["z", "b", "1 Café"], PLAIN)
    [made] = convert(tmp_path, rooms, "maps: [rooms/z.tmx, 'rooms/*']")
    assert [made.data.macros[f"rooms_{name}"] for name in ("z", "1_Cafe", "b")] == [0, 1, 2]


@pytest.mark.parametrize(
    ("size", "keys", "tiles"), [((10, 9), "", 4), ((10, 8), "", 5), ((10, 8), "surround: false", 4)]
)
def test_only_a_small_room_takes_a_tile_to_surround_it(tmp_path, size, keys, tiles):
    assert convert(tmp_path, {"a": room([[0] * size[0]] * size[1])}, keys)[0].tiles == tiles


def test_a_file_of_palettes_is_no_room(tmp_path):
    write(tmp_path, {"greys.hex": "ffffff\nadadad\n525252\n000000\n"})
    [made] = convert(tmp_path, {"a": room([[0]])}, "palettes: greys.hex")
    assert (made.data.macros["rooms_COUNT"], made.palettes) == (1, 1)
    assert values(made.data, "rooms_palettes")[::3] == [0x7FFF, 0]


def test_a_picture_can_share_a_worlds_tiles(tmp_path):
    SQUARES[2].save(tmp_path / "sign.png")
    others = "sign: {kind: map, share_tiles: rooms}"
    world, sign = convert(tmp_path, {"a": room([[0]]), "b": room([[2]])}, others=others)
    assert values(sign.data, "sign_map") == values(world.data, "rooms_b_map")
    assert sign.data.macros["sign_tiles"] == "rooms_tiles"


def test_the_rooms_have_one_table_of_animations(tmp_path):
    write_art(tmp_path)
    frames = "".join(f'<frame tileid="{n}" duration="200"/>' for n in (2, 4))
    inside = f'<tile id="2"><animation>{frames}</animation></tile>'
    write(tmp_path, {"art.tsx": tile_set({}, 16, more="", inside=inside)})
    tables = []
    for rooms in {"a": room([[0]]), "b": room([[2]])}, {"c": room([[2, 0]])}:
        [made] = convert(tmp_path, rooms, "surround: false")
        assert made.data.macros["rooms_CS_TILES"].endswith(", rooms_tile_animations")
        tables.append(values(made.data, "rooms_tile_animations"))
    assert tables[0] == tables[1]


def test_a_warning_that_many_rooms_earn_is_given_once(tmp_path):
    text = room(ROWS, '<object visible="0"/>')
    [made] = convert(tmp_path, dict.fromkeys("abcdef", text))
    [warning] = made.warnings
    assert re.search(r"a.tmx:6: .*hidden objects.*\(also in b, c, d and 2 more\)", str(warning))


def test_so_is_a_warning_about_metatiles(tmp_path):
    write_art(tmp_path)
    text = PLAIN.replace("<layer ", '<layer offsetx="8" ')
    [made] = convert(tmp_path, {"a": text, "b": text}, "metatiles: true")
    [cause] = (each.cause for each in made.warnings if "within a metatile" in each.cause)
    assert cause.endswith("(also in b)")


def test_the_report_shows_each_room(tmp_path):
    rooms = {"a": room([[0]], thing("bat"), thing("bat")), "b": PLAIN}
    [portrait] = portray_assets(job_of(tmp_path, rooms, "metatiles: true"), dmg=True, cgb=False)
    assert {"rooms: 2", "7 metatiles", "tile properties: solid"} <= {*portrait.facts}
    first, second = portrait.tables[0].rows
    assert first[:4] == ["0", "a", "16x16", "2 bat"]
    [[figure]] = second[4:]
    assert Image.open(BytesIO(figure.png)).size == (160, 144)
