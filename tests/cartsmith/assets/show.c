/* Shows a map and two frames of a sprite, using only names that png2asset also gives. */
#include <gbdk/platform.h>
#include <gbdk/metasprites.h>

#include "hero.h"
#include "scene.h"

#define BANK_TILES 256
#define FIRST_BANK_TILES (scene_TILE_COUNT < BANK_TILES ? scene_TILE_COUNT : BANK_TILES)

void main(void)
{
    uint8_t objects;

    DISPLAY_OFF;
    SWITCH_ROM(BANK(scene));
    set_bkg_data(scene_TILE_ORIGIN, (uint8_t)FIRST_BANK_TILES, scene_tiles);
    set_bkg_tiles(0, 0, scene_WIDTH / 8, scene_HEIGHT / 8, scene_map);
    if (_cpu == CGB_TYPE) {
        VBK_REG = 1;
#if scene_TILE_COUNT > BANK_TILES
        set_bkg_data(scene_TILE_ORIGIN, scene_TILE_COUNT - BANK_TILES,
                     scene_tiles + 16 * BANK_TILES);
#endif
        set_bkg_tiles(0, 0, scene_WIDTH / 8, scene_HEIGHT / 8, scene_map_attributes);
        VBK_REG = 0;
        set_bkg_palette(0, scene_PALETTE_COUNT, scene_palettes);
        set_sprite_palette(0, hero_PALETTE_COUNT, hero_palettes);
    }
    BGP_REG = OBP0_REG = 0xE4;

    set_sprite_data(0, hero_TILE_COUNT, hero_tiles);
#if hero_TILE_H == 16
    SPRITES_8x16;
#endif
    /* Each frame's top left corner, on screen. OAM counts from (-8, -16). */
    objects =
        move_metasprite(hero_metasprites[0], 0, 0, 8 + 21 + hero_PIVOT_X, 16 + 13 + hero_PIVOT_Y);
    move_metasprite(hero_metasprites[1], 0, objects, 8 + 90 + hero_PIVOT_X, 16 + 70 + hero_PIVOT_Y);

    SHOW_BKG;
    SHOW_SPRITES;
    DISPLAY_ON;
    while (1) {
        wait_vbl_done();
    }
}
