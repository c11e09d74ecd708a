#include <gb/gb.h>
#include <gb/cgb.h>
#include <gb/metasprites.h>
#include <stdint.h>

#include "core/walk.h"
#include "hero.h"
#include "meadow.h"

/* The hardware counts a sprite's position from beyond the screen's top left corner. */
#define SPRITE_OFFSET_X 8
#define SPRITE_OFFSET_Y 16

#define MAX_X ((uint8_t)(meadow_WIDTH - hero_WIDTH))
#define MAX_Y ((uint8_t)(meadow_HEIGHT - hero_HEIGHT))

/* Bit 7 of this byte of the cartridge's header follows from `targets` in cart.yaml. */
#define CGB_FLAG (*(const uint8_t *)0x0143)

/* In axis.s. */
int8_t axis(uint8_t less, uint8_t more);

uint8_t hero_x = MAX_X / 2;
uint8_t hero_y = MAX_Y / 2;

/* `_cpu` alone does not tell: a CGB locks its colour registers for a cartridge that is DMG-only. */
static uint8_t in_color(void) { return _cpu == CGB_TYPE && (CGB_FLAG & 0x80); }

static void draw_meadow(void)
{
    set_bkg_data(0, meadow_TILE_COUNT, meadow_tiles);
    set_bkg_tiles(0, 0, meadow_WIDTH / 8, meadow_HEIGHT / 8, meadow_map);
    if (in_color()) {
        set_bkg_palette(0, meadow_PALETTE_COUNT, meadow_palettes);
        VBK_REG = 1;
        set_bkg_tiles(0, 0, meadow_WIDTH / 8, meadow_HEIGHT / 8, meadow_map_attributes);
        VBK_REG = 0;
    }
}

static void load_hero(void)
{
    set_sprite_data(0, hero_TILE_COUNT, hero_tiles);
    OBP0_REG = DMG_PALETTE(DMG_WHITE, DMG_WHITE, DMG_LITE_GRAY, DMG_BLACK);
    if (in_color())
        set_sprite_palette(0, hero_PALETTE_COUNT, hero_palettes);
}

void main(void)
{
    DISPLAY_OFF;
    draw_meadow();
    load_hero();
    SHOW_BKG;
    SHOW_SPRITES;
    DISPLAY_ON;

    for (;;) {
        uint8_t buttons = joypad();

        hero_x = walk(hero_x, axis(buttons & J_LEFT, buttons & J_RIGHT), MAX_X);
        hero_y = walk(hero_y, axis(buttons & J_UP, buttons & J_DOWN), MAX_Y);
        move_metasprite(hero_metasprites[0], 0, 0, hero_x + SPRITE_OFFSET_X,
                        hero_y + SPRITE_OFFSET_Y);
        wait_vbl_done();
    }
}
