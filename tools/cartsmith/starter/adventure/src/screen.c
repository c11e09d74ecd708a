#include "screen.h"

#include <gb/cgb.h>
#include <cartsmith/fade.h>
#include <cartsmith/map.h>
#include <cartsmith/sound.h>
#include <cartsmith/tiles.h>

#include "panel.h"

#include "things.h"

#define SPRITE_SIDE 16
#define OBJECTS_IN_A_SPRITE 2
#define DMG_SHADES 0xE4

uint8_t held, pressed;

static uint8_t objects_used;
static volatile uint8_t scroll_x, scroll_y;

/* Sprites would show over the panel, so they are switched off from its first line on. */
static void at_the_panel(void) { HIDE_SPRITES; }

static void at_the_top(void)
{
    move_bkg(scroll_x, scroll_y);
    LYC_REG = WY_REG = panel_top;
    SHOW_SPRITES;
}

void screen_start(void)
{
    cs_fade_out(CS_FADE_WHITE, 0);
    SPRITES_8x16;
    SHOW_BKG;
    SHOW_WIN;
    /* All the sprites share the tiles and palettes of `things`. */
    set_sprite_data(things_TILE_ORIGIN, things_TILE_COUNT, things_tiles);
    cs_fade_set_dmg_palettes(DMG_SHADES, things_OBP, things_OBP);
    if (_cpu == CGB_TYPE)
        set_sprite_palette(things_PALETTE_ORIGIN, things_PALETTE_COUNT, things_palettes);
    cs_sound_init();
    CRITICAL {
        add_VBL(at_the_top);
        add_VBL(cs_sound_tick); /* Sound goes last. */
        add_LCD(at_the_panel);
        STAT_REG = STATF_LYC;
    }
    set_interrupts(VBL_IFLAG | LCD_IFLAG);
}

void screen_sprite(const metasprite_t *sprite, int16_t x, int16_t y)
{
    x -= cs_map_x;
    y -= cs_map_y;
    if (x <= -SPRITE_SIDE || x >= SCREENWIDTH || y <= -SPRITE_SIDE || y >= SCREENHEIGHT)
        return;
    if (objects_used <= MAX_HARDWARE_SPRITES - OBJECTS_IN_A_SPRITE)
        objects_used +=
            move_metasprite_ex(sprite, things_TILE_ORIGIN, 0, objects_used,
                               x + DEVICE_SPRITE_PX_OFFSET_X, y + DEVICE_SPRITE_PX_OFFSET_Y);
}

void screen_next_frame(void)
{
    uint8_t held_before = held;

    if (objects_used)
        hide_sprites_range(objects_used, MAX_HARDWARE_SPRITES);
    objects_used = 0;
    scroll_x = cs_map_x;
    scroll_y = cs_map_y;
    vsync();
    cs_tiles_step();
    held = joypad();
    pressed = held & ~held_before;
}
