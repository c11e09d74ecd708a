/* Shows the animation that `wanted` names. Setting `again` restarts it. */
#include <gb/cgb.h>
#include <gb/gb.h>
#include <gb/metasprites.h>

#include "hero.h"

const cs_animation_t *const animations[] = {0, hero_anim_walk, hero_anim_nap};

cs_animator_t player;
uint8_t wanted, again, box_width;

void main(void)
{
    SWITCH_ROM(BANK(hero));
    set_sprite_data(0, hero_TILE_COUNT, hero_tiles);
    OBP0_REG = 0xE4;
    if (_cpu == CGB_TYPE) {
        set_bkg_palette_entry(0, 0, RGB_WHITE);
        set_sprite_palette(0, hero_PALETTE_COUNT, hero_palettes);
    }
    SHOW_SPRITES;
    while (1) {
        if (again) {
            cs_animation_restart(&player, animations[wanted]);
            again = 0;
        }
        cs_animation_play(&player, animations[wanted]);
        move_metasprite_ex(hero_metasprites[cs_animation_step(&player)], 0, 0, 0, 48, 56);
        box_width = hero_hitboxes[player.frame].w;
        vsync();
    }
}
