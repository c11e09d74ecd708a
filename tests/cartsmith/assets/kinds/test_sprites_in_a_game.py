import numpy as np
import pytest

from cartsmith.assets.manifest import load_manifest
from cartsmith.errors import CartsmithError
from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.gfx.pictures import BLACK, CLEAR, DARK, LIGHT, WHITE, colors_of, row, save

# The background is light grey, to tell a white pixel from a transparent one.
MAIN = """
#include <gb/cgb.h>
#include <gb/gb.h>
#include "hero.h"

uint8_t frame, mirrored;

void main(void)
{
    BGP_REG = 0x55;
    OBP0_REG = hero_OBP;
#ifdef hero_OBP1
    OBP1_REG = hero_OBP1;
#endif
    SWITCH_ROM(BANK(hero));
    if (_cpu == CGB_TYPE) {
        set_bkg_palette_entry(0, 0, 0x56B5);
        set_sprite_palette(0, hero_PALETTE_COUNT, hero_palettes);
    }
#if hero_TILE_H == 16
    SPRITES_8x16;
#endif
#ifndef hero_MAX_FRAME_TILES
    set_sprite_data(2, hero_TILE_COUNT, hero_tiles);
#endif
    SHOW_BKG;
    SHOW_SPRITES;
    while (1) {
        uint8_t used;
#ifdef hero_MAX_FRAME_TILES
        set_sprite_data(2, hero_frame_tile_counts[frame], hero_frame_tiles[frame]);
#endif
        if (mirrored) used = move_metasprite_flipx(hero_metasprites[frame], 2, 0, 0, 60, 68);
        else used = move_metasprite_ex(hero_metasprites[frame], 2, 0, 0, 60, 68);
        hide_sprites_range(used, 40);
        vsync();
    }
}
"""
GREYS = (WHITE, LIGHT, DARK, BLACK)


def frames(count, colors):
    """24x24, with a margin that differs; the second is empty."""
    drawn = np.random.default_rng(1).choice([CLEAR, *colors], (count, 24, 24))
    for number, each in enumerate(drawn):
        each[: 24 if number == 1 else number % 5], each[:, : number % 7] = CLEAR, CLEAR
    return drawn


@pytest.mark.usefixtures("on_each_toolchain")
@pytest.mark.parametrize(
    ("keys", "drawn"),
    [
        ("optimize: true, sprite_size: 8x16", frames(3, GREYS)),
        ("stream: true, bank: auto", frames(36, (WHITE, DARK, BLACK))),
        ("optimize: true, stream: true, sprite_size: 8x16", frames(3, GREYS[1:])),
    ],
    ids=["stacked", "streamed", "both"],
)
def test_both_consoles_show_each_frame_as_drawn(tmp_path, monkeypatch, keys, drawn):
    monkeypatch.setattr("cartsmith.gfx.sprites.sheet_search.MAX_STEPS", 50_000)
    save(tmp_path / "hero.png", row(*drawn))
    rom = build_game(tmp_path, f"hero: {{kind: sprites, frame: 24x24, {keys}}}", MAIN)
    for model in ("dmg", "cgb"):
        with boot(rom, model) as console:
            console.tick(20)
            for number, mirrored in ((0, 0), (1, 0), (2, 1), (len(drawn) - 1, 0)):
                console.write("frame", bytes([number]))
                console.write("mirrored", bytes([mirrored]))
                console.tick(4)
                shown = colors_of(console.screenshot())[40:64, 40:64] >> 5 & 31
                wanted = np.where(drawn[number] == CLEAR, LIGHT, drawn[number]) >> 5 & 31
                assert (abs(shown - wanted[:, :: -1 if mirrored else 1]) < 4).all()


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("a: {kind: sprites, stream: true, compress: gb}", "cannot have 'compress'"),
        ("a: {kind: sprites, optimize: true, unique: false}", "always stores a repeated tile once"),
        (
            "a: {kind: sprites, stream: true}\nb: {kind: sprites, share_tiles: a}",
            "be shared",
        ),
        ("a: {kind: sprites}\nb: {kind: sprites, share_tiles: a, optimize: true}", "put it on 'a'"),
    ],
)
def test_keys_that_do_not_go_together(tmp_path, manifest, cause):
    for name in "ab":
        save(tmp_path / f"{name}.png", frames(1, GREYS)[0])
    (tmp_path / "assets.yaml").write_text(manifest)
    with pytest.raises(CartsmithError, match=cause):
        load_manifest(tmp_path / "assets.yaml")
