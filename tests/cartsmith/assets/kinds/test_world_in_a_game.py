"""`kind: world` and <cartsmith/world.h>, on the watchdog."""

import random
import struct
from pathlib import Path

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.project import build
from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.assets.kinds.worlds import SOLID, painted, picture_of, room, thing, write_art
from tests.cartsmith.toolchain.kit.test_map import go, levels
from tests.cartsmith.toolchain.rgbds.game import needs_rgbds
from tests.files import write

WORLDS = {
    "plain": "bank: auto",
    "meta": "metatiles: true, base_tile: 120, base_palette: 2",
    "banked": "metatiles: true, bank: auto",
    "packed": "compress: rle, base_tile: 120, silence: true",
    "dense": "metatiles: true, compress: zx0, bank: 9",
}
ROOMS = {"a": painted((31, 22), 1), "b": painted((10, 9), 2), "c": painted((3, 20), 3)}
FILES = {
    "rooms/a.tmx": room(ROOMS["a"], thing("door", x=300, to="B", at="mat"), title="Hall"),
    "rooms/b.tmx": room(ROOMS["b"], thing("chest", y=-7), thing(name="mat", x=5), north="c"),
    "rooms/c.tmx": room(ROOMS["c"], title="Café"),
}
LINKS = "maps: 'rooms/*', properties: {to: NAME, north: NAME}, arrivals: {at: to}"
MAIN = "#include <gbdk/platform.h>\nvoid play(void) BANKED;\nvoid main(void) { play(); }\n"
WALK = """
#include "rooms.h"
rooms_room_t room;
rooms_object_t objects[rooms_MOST_OBJECTS];
const cs_world_t world = CS_WORLD(rooms, room, objects);
volatile int16_t x;
void main(void)
{
    uint8_t at;
    cs_world_enter(&world, rooms_a);
    at = objects[0].at;
    cs_world_enter(&world, objects[0].to);
    x = at == rooms_b_OBJECT_mat ? objects[at].x : -1;
    cs_map_scroll(0, 0);
    SHOW_BKG;
    DISPLAY_ON;
    for (;;) vsync();
}
"""


def entry(name, keys=""):
    return f"{name}: {{kind: world, {LINKS.replace('NAME', name)}, {keys}}}\n"


def enter(console, number):
    console.write_int("number", number)
    console.write_int("is_entering", 1)
    go(console, 0, 0)


def test_each_room_shows_as_it_was_painted(tmp_path, on_each_toolchain):
    write_art(tmp_path)
    cart = "name: g\ntargets: [dual]\nmapper: MBC5\nsources: ['*.c']\nassets: assets.yaml\n"
    # With little room in each bank, the rooms lie apart from what they share.
    cart += f"reserve: {dict.fromkeys(range(1, 9), 0x4000 - 1400)}\n"
    files = {"assets.yaml": "".join(entry(*each) for each in WORLDS.items()), "main.c": MAIN}
    files |= {"cart.yaml": cart, "rooms.c": Path(__file__).with_name("rooms.c").read_text()}
    write(tmp_path, FILES | files)
    [rom] = build(tmp_path, strict=True).roms.values()
    for model in "dmg", "cgb":
        with boot(rom, model, noise=1) as console:
            console.tick(30)
            for name in "plain", "banked", "dense":
                banks = {console.symbol(f"{name}_{each}_map").bank for each in ROOMS}
                assert banks - {console.symbol(f"{name}_solid").bank}
            for which in range(len(WORLDS)):
                console.write_int("which", which)
                for number, rows in enumerate(ROOMS.values()):
                    enter(console, number)
                    check_screen(console, model, rows)
                    check_variables(console, number)
                enter(console, len(ROOMS))
                assert not console.read_int("has_entered")
                check_variables(console, 2)


def check_screen(console, model, rows):
    picture, chance = picture_of(rows), random.Random(len(rows))
    (width, height), expected = picture.size, levels(picture, model)
    places = [(chance.randrange(width), chance.randrange(height)) for _ in range(6)]
    for x, y in (0, 0), (width - 1, height - 1), *places:
        go(console, x, y)
        left, top = max(min(x, width - 160), 0), max(min(y, height - 136), 0)
        shown = levels(console.screenshot(), model)[:136]
        assert (shown[:, :width] == expected[top : top + 136, left : left + 160]).all()
        assert not shown[:, width:].any(), "a small room has black around it"
        assert console.read_int("solid") == (rows[y // 16][x // 16] == SOLID)


def check_variables(console, number):
    fields = "width", "first_object", "object_count", "north"
    entries = [(496, 0, 1, 255), (160, 1, 2, 2), (48, 3, 0, 255)]
    assert tuple(console.value(f"room.{each}") for each in fields) == entries[number]
    assert console.read("title", 16).split(b"\0")[0].decode() == ["Hall", "", "Café"][number]
    objects = [
        {"[0].x": 300, "[0].type": 2, "[0].to": 1, "[0].at": 1},
        {"[0].y": -7, "[0].type": 1, "[0].to": 255, "[0].at": 255, "[1].x": 5},
        {},
    ][number]
    assert {name: console.value(f"objects{name}") for name in objects} == objects


@pytest.mark.parametrize("keys", ["", "metatiles: true, bank: auto, compress: best"])
def test_a_small_world_needs_no_mapper(tmp_path, on_each_toolchain, keys):
    write_art(tmp_path)
    files = FILES | {"cart.yaml": "name: g\nsources: [main.c]\nassets: assets.yaml\n"}
    write(tmp_path, files | {"main.c": WALK, "assets.yaml": entry("rooms", keys)})
    [rom] = build(tmp_path).roms.values()
    assert len(rom.read_bytes()) == 0x8000
    with boot(rom, "dmg") as console:
        console.tick(60)
        assert console.read_int("x", 2) == 5
        assert (levels(console.screenshot(), "dmg") == levels(picture_of(ROOMS["b"]), "dmg")).all()


def test_an_edit_in_tiled_compiles_no_c_and_a_new_room_is_noticed(tmp_path):
    write_art(tmp_path)
    assets, header = entry("rooms", "compress: zx0"), tmp_path / "build/generated/rooms.h"
    before = build_game(tmp_path, assets, WALK, **FILES).read_bytes()
    [compiled] = tmp_path.glob("build/**/main*.o")
    stamps = compiled.stat().st_mtime_ns, header.read_text()

    moved = room(painted((31, 22), 9), thing("door", x=40, to="b", at="mat"), title="Great hall")
    write(tmp_path, {"rooms/a.tmx": moved})
    assert build(tmp_path).roms["dual"].read_bytes() != before
    assert (compiled.stat().st_mtime_ns, header.read_text()) == stamps

    write(tmp_path, {"rooms/d.tmx": room(ROOMS["b"])})
    build(tmp_path)
    assert "#define rooms_d 3\n" in header.read_text()


def test_an_array_too_small_for_the_objects_does_not_compile(tmp_path, on_each_toolchain):
    write_art(tmp_path)
    with pytest.raises(CartsmithError, match="needs_an_array_of_rooms_MOST_OBJECTS_objects"):
        build_game(tmp_path, entry("rooms"), WALK.replace("[rooms_MOST_OBJECTS]", "[1]"), **FILES)


def test_rooms_that_outgrow_32_kib_need_only_a_mapper(tmp_path):
    write_art(tmp_path)
    files = {f"rooms/{n}.tmx": room(painted((40, 40), n)) for n in range(3)}
    files["cart.yaml"] = "name: game\nsources: [main.c]\nassets: assets.yaml\n"
    with pytest.raises(CartsmithError, match=r"rooms .*: the mapper alone moves it"):
        build_game(tmp_path, "rooms: {kind: world}", "void main(void) {}", **files)


@needs_rgbds
def test_a_game_in_assembly_gets_the_table_and_the_rooms(tmp_path):
    write_art(tmp_path)
    cart = "name: g\ntoolchain: rgbds\nmapper: MBC5\nsources: [m.asm]\nassets: assets.yaml\n"
    source = """INCLUDE "rooms.inc"
SECTION "h", ROM0[$100]
    jr @
    ds $150 - @
    dw rooms + rooms_b * rooms_room_t_BYTES, rooms_room_t_bank, rooms_room_t_objects
    dw rooms_b_OBJECT_mat * rooms_object_t_BYTES + rooms_object_t_x
"""
    write(tmp_path, FILES | {"cart.yaml": cart, "m.asm": source, "assets.yaml": entry("rooms")})
    [rom] = build(tmp_path).roms.values()
    image = rom.read_bytes()
    start, bank, objects, x = struct.unpack_from("<4H", image, 0x150)
    [address] = struct.unpack_from("<H", image, start + objects)
    assert image[(image[start + bank] - 1) * 0x4000 + address + x] == 5


def test_banked_rooms_are_read_on_an_mbc2(tmp_path):
    write_art(tmp_path)
    cart = "name: g\ntargets: [dual]\nmapper: MBC2\nsources: [main.c]\nassets: assets.yaml\n"
    assets = entry("rooms", "metatiles: true, bank: 3")
    rom = build_game(tmp_path, assets, WALK, strict=True, **FILES, **{"cart.yaml": cart})
    with boot(rom, "dmg") as console:
        console.tick(30)
        assert console.read_int("x", 2) == 5
