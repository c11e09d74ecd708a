"""What only a linked game shows: banks, names, and what a DMG is spared."""

import numpy as np
import pytest

from cartsmith.assets.manifest import load_manifest
from cartsmith.assets.usage import read_usage
from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_asset, build_game
from tests.cartsmith.gfx.pictures import BLACK, DARK, LIGHT, WHITE, row, save, tile

TILES = [tile(WHITE, LIGHT, DARK, BLACK, seed=n) for n in range(8)]
SHOWS_THE_CAVE = """
#include "cave.h"

void main(void)
{
    SWITCH_ROM(BANK(cave));
    set_bkg_data(0, cave_TILE_COUNT, cave_tiles);
    VBK_REG = 1;
    set_bkg_tiles(0, 0, cave_MAP_ATTRIBUTES_WIDTH % 31, 1, cave_MAP_ATTRIBUTES);
    set_bkg_tiles(0, 0, 8, 1, cave_map_attributes);
    VBK_REG = 0;
    set_bkg_tiles(0, 0, 8, 1, cave_map);
    for (;;)
        wait_vbl_done();
}
"""


def draw_world_and_cave(folder):
    save(folder / "world.png", row(*TILES))
    save(folder / "cave.png", np.tile(row(*TILES[::-1]), (18, 1)))


def warnings_of(folder, text):
    (folder / "assets.yaml").write_text(text)
    (job,) = load_manifest(folder / "assets.yaml")
    return build_asset(job, folder / "out", dmg=True)


@pytest.mark.usefixtures("on_each_toolchain")
def test_the_linker_keeps_a_map_with_the_tiles_that_it_shares(tmp_path):
    """The filler leaves room in its bank for one of the two."""
    draw_world_and_cave(tmp_path)
    (tmp_path / "filler.bin").write_bytes(bytes(16384 - 300))
    assets = """
        world: {kind: tiles, bank: auto}
        cave: {kind: map, bank: auto, share_tiles: world}
        filler: {kind: binary, bank: auto}
    """
    with boot(build_game(tmp_path, assets, SHOWS_THE_CAVE, strict=True), "dmg") as console:
        console.tick(20)
        assert console.symbol("cave_map").bank == console.symbol("world_tiles").bank == 2
        assert console.read(0x9000, 128) == console.read("world_tiles", 128)


@pytest.mark.parametrize("key", ["share_tiles", "share_palettes"])
@pytest.mark.parametrize(
    ("owner", "sharer", "warns"),
    [(2, 3, True), (2, "auto", True), ("auto", 0, True), (2, 2, False), (0, 3, False)],
)
def test_sharing_across_banks_gets_a_warning(tmp_path, key, owner, sharer, warns):
    draw_world_and_cave(tmp_path)
    text = (
        f"world: {{kind: tiles, bank: {owner}}}\ncave: {{kind: map, bank: {sharer}, {key}: world}}"
    )
    assert ["BANK(world)" in str(each) for each in warnings_of(tmp_path, text)] == [True] * warns


def test_maps_that_overflow_their_owners_bank_get_a_warning(tmp_path):
    save(tmp_path / "world.png", row(*TILES))
    save(tmp_path / "a.png", np.tile(row(*TILES), (64, 10)))
    maps = [f"{n}: {{kind: map, file: a.png, bank: auto, share_tiles: world}}" for n in "ab"]
    (warning,) = warnings_of(tmp_path, "\n".join(["world: {kind: tiles, bank: auto}", *maps]))
    assert "BANK(b)" in warning.cause


@pytest.mark.usefixtures("on_each_toolchain")
def test_a_dmg_only_map_has_no_attributes_and_code_that_loads_them_still_works(tmp_path):
    save(tmp_path / "cave.png", np.tile(row(*TILES), (32, 36)))
    rom = build_game(tmp_path, "cave: {kind: map, bank: auto}", SHOWS_THE_CAVE, "dmg")
    (job,) = load_manifest(tmp_path / "assets.yaml")
    assert read_usage(job.summary(tmp_path / "build/generated"))[0].rom_bytes == 9216 + 128 + 8
    with boot(rom, "dmg") as console:
        console.tick(20)
        assert console.read(0x9800, 8) == bytes(range(8))


def test_attributes_that_are_asked_for_are_stored_for_a_dmg_too(tmp_path):
    save(tmp_path / "a.png", row(*TILES))
    (tmp_path / "assets.yaml").write_text("a: {kind: map, attributes: true}")
    (job,) = load_manifest(tmp_path / "assets.yaml")
    build_asset(job, tmp_path, dmg=True, cgb=False)
    assert read_usage(job.summary(tmp_path))[0].rom_bytes == 2 * 8 + 128 + 8


def test_an_ordinary_file_name_becomes_a_name_in_c(tmp_path):
    (tmp_path / "new art").mkdir()
    for name in ("new art/my-tiles v2", "switch", "1.room"):
        save(tmp_path / f"{name}.png", row(*TILES))
    assets = """
        new art/my-tiles v2: {kind: tiles}
        switch.png: {kind: tiles}
        1.room: {kind: map, share_tiles: my-tiles v2}
    """
    main = """
        #include "new art/my-tiles v2.h"
        #include "_1_room.h"
        #include "switch.h"
        const uint8_t *const all[] = {my_tiles_v2_tiles, switch_tiles, _1_room_map};
        void main(void) {}
    """
    with boot(build_game(tmp_path, assets, main), "dmg") as console:
        assert console.read_int("all", 2) == console.address("my_tiles_v2_tiles")
