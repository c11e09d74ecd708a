"""Every unpacker, on the watchdog's console."""

import random

import pytest

from cartsmith.codegen.compression import PACKERS
from cartsmith.errors import CartsmithError
from cartsmith.gfx import Options, convert, load_picture
from cartsmith.rom import read_symbols
from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.codegen.samples import sample
from tests.cartsmith.gfx.pictures import legal, save
from tests.cartsmith.toolchain.rgbds.game import make_game, needs_rgbds, rom_path

# Where the output starts, and its size: up to and over each edge of the tiles and the maps.
PLACES = [(0x8000, 0x1800), (0x87F0, 300), (0x8800, 0x1000), (0x9000, 0x1000), (0x97F0, 600)]
PLACES += [(0x9700, 256), (0x9800, 0x800), (0x9BFF, 1)]


def cases():
    for seed, (start, size) in enumerate(PLACES):
        half = sample(seed, size // 2)  # Twice, so that a match reaches back over the wrap.
        yield start, (half * 2).ljust(size, b"\7")
    yield 0x9780, bytes(700) + random.Random(1).randbytes(512)


def vram_after(before, start, data):
    expected = bytearray(before)
    for at, byte in enumerate(data, start):
        expected[at - 0x8000 - 0x1000 * (start < 0x9800 <= at)] = byte
    return expected


def check_unpackers(console, name):
    packed, buffer = console.address("packed"), console.address("buffer")
    for start, data in cases():
        console.write(packed, PACKERS[name](data))
        before = console.vram()
        console.call(f"cs_{name}vram_unpack", de=packed, bc=start)
        assert console.vram() == vram_after(before, start, data), (name, hex(start))
    for size in (1, 2, 255, 256, 257, 512, 999):
        data = sample(size, size)
        console.write(packed, PACKERS[name](data))
        console.write(buffer, b"\xaa" * 1000)
        console.call(f"cs_{name}_unpack", de=packed, bc=buffer)
        assert console.read(buffer, size + 1) == data + b"\xaa", (name, size)


ALL_UNPACKERS = """
#include <gb/gb.h>
#include <cartsmith/unpack.h>

uint8_t packed[6200], buffer[1000];
const cs_unpacker_t all[] = {cs_plain_unpack, cs_plainvram_unpack, cs_rle_unpack, cs_rlevram_unpack,
                             cs_gb_unpack, cs_gbvram_unpack, cs_zx0_unpack, cs_zx0vram_unpack};
uint8_t *(*const address)(uint8_t) = cs_unpack_bkg_address;

void set_lcdc(uint8_t value)
{
    LCDC_REG = value;
}

void main(void)
{
    for (;;)
        wait_vbl_done();
}
"""


@pytest.mark.usefixtures("on_each_toolchain")
def test_each_format_comes_back_in_ram_and_in_vram_with_the_screen_on(tmp_path):
    with boot(build_game(tmp_path, "{}", ALL_UNPACKERS), "dmg") as console:
        console.tick(10)
        for name in PACKERS:
            check_unpackers(console, name)
        for lcdc, starts in ((0x81, [0x9000, 0x97F0, 0x8800]), (0x91, [0x8000, 0x87F0, 0x8800])):
            console.call("set_lcdc", a=lcdc)
            calls = [console.call("cs_unpack_bkg_address", a=tile) for tile in (0, 127, 128)]
            assert [each.bc for each in calls] == starts


IN_ASSEMBLY = """
INCLUDE "cartsmith/unpack.inc"
INCLUDE "a.inc"

SECTION "variables", WRAM0
packed: ds 3000
buffer: ds 1000

SECTION "code", ROM0
Unpack:
    ld de, #a
    ld bc, buffer
    jp a_UNPACK
"""


@needs_rgbds
def test_a_game_in_assembly_unpacks_zx0_which_is_what_best_gives_it(tmp_path):
    files = {"assets.yaml": "a: {kind: binary, compress: best}", "a.bin": b"\5" * 100}
    with boot(
        rom_path(make_game(tmp_path, IN_ASSEMBLY, "assets: assets.yaml", **files))
    ) as console:
        console.tick(2)
        console.call("Unpack")
        assert console.read("buffer", 100) == files["a.bin"]
        check_unpackers(console, "zx0")


GAME = """
#pragma bank 2
#include <gbdk/zx0decompress.h>
#include "picture.h"

uint8_t map[picture_map_SIZE], again[picture_map_SIZE];

void load(void) BANKED
{
    CS_UNPACK_SPRITE_TILES(picture, 3);
    CS_UNPACK_BKG_TILES(picture, 120);
    picture_UNPACK(picture_map, map);
    picture_UNPACK_VRAM(picture_map, (uint8_t *)0x9C00);
    zx0_decompress((void *)picture_map, again);
}
"""
MAIN = """
#include <gb/gb.h>

uint8_t done, lines;
void load(void) BANKED;

void count_line(void)
{
    lines++;
}

void main(void)
{
    CRITICAL {
        add_LCD(count_line);
        STAT_REG = STATF_LYC;
        LYC_REG = 40;
    }
    set_interrupts(VBL_IFLAG | LCD_IFLAG);
    load();
    done = 1;
    for (;;)
        wait_vbl_done();
}
"""
CART = "name: game\ntargets: [dual]\nmapper: MBC5\nsources: [main.c, load.c]\nassets: assets.yaml\n"


@pytest.mark.usefixtures("on_each_toolchain")
def test_banked_code_loads_a_picture_and_links_only_its_format(tmp_path):
    save(tmp_path / "picture.png", legal(1, 20, 18, palettes=1, shapes=40))
    assets = "picture: {kind: map, compress: best, bank: 2, flips: false}"
    rom = build_game(tmp_path, assets, MAIN, strict=True, **{"load.c": GAME, "cart.yaml": CART})
    unpackers = {name for name in read_symbols(rom.with_suffix(".sym")) if name.endswith("_unpack")}
    assert unpackers == {"_cs_zx0_unpack", "_cs_zx0vram_unpack"}
    graphics = convert(load_picture(tmp_path / "picture.png"), Options(kind="map", unique=True))
    tiles, tilemap = graphics.tile_data, graphics.tilemap
    for model in ("dmg", "cgb"):
        with boot(rom, model) as console:
            console.tick(5)
            console.run_until(lambda: console.read_int("done"))
            vram = console.vram()
            assert vram[48:].startswith(tiles)
            assert (vram[0x1780:0x1800] + vram[0x800:]).startswith(tiles)
            assert vram[0x1C00:].startswith(tilemap)
            assert console.read("map", 360) == console.read("again", 360) == tilemap


@pytest.mark.parametrize(
    ("keys", "words"), [("", "only_256_tiles"), ("bpp: 1", "only_2bpp_tiles")], ids=["many", "1bpp"]
)
def test_tiles_that_cannot_go_straight_to_vram_do_not_compile(tmp_path, keys, words):
    save(tmp_path / "a.png", legal(1, 20, 13, palettes=1, size=2))
    main = '#include "a.h"\nvoid main(void) { CS_UNPACK_BKG_TILES(a, 0); }\n'
    with pytest.raises(CartsmithError, match=words):
        build_game(tmp_path, f"a: {{kind: tiles, compress: zx0, {keys}}}", main, "cgb")


def test_the_link_sees_an_unpacker_read_another_bank(tmp_path):
    load = """#pragma bank 3
    #include "a.h"
    void load(void) BANKED { a_UNPACK_VRAM(a, (uint8_t *)0x8000); }
    """
    files = {"load.c": load, "cart.yaml": CART, "a.bin": "x" * 99}
    with pytest.raises(CartsmithError, match=r"lets cs_zx0vram_unpack read a, in bank 2"):
        build_game(tmp_path, "a: {kind: binary, compress: zx0, bank: 2}", MAIN, **files)
