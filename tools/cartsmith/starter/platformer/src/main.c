/* The title, then the level, again and again. */
#include <gb/cgb.h>
#include <gb/gb.h>
#include <gb/gbdecompress.h>
#include <cartsmith/map.h>

#include "berries.h"
#include "player.h"
#include "save.h"
#include "status.h"

#include "hero.h"
#include "level.h"
#include "title.h"
#include "win.h"

#define FRAMES_TO_CELEBRATE 150

static const cs_map_t level = CS_MAP(level);

uint8_t is_playing;

static volatile uint8_t scroll_x, scroll_y;

/* A handler, since after vsync() would be too late: a song can take all of the vertical blank. */
static void set_scroll(void) { move_bkg(scroll_x, scroll_y); }

static void draw_title(void)
{
    static uint8_t unpacked[title_map_SIZE];

    gb_decompress_bkg_data(title_TILE_ORIGIN, title_tiles);
    gb_decompress(title_map, unpacked);
    set_bkg_tiles(0, 0, title_WIDTH / 8, title_HEIGHT / 8, unpacked);
    if (_cpu == CGB_TYPE) {
        set_bkg_palette(title_PALETTE_ORIGIN, title_PALETTE_COUNT, title_palettes);
        gb_decompress(title_map_attributes, unpacked);
        VBK_REG = 1;
        set_bkg_tiles(0, 0, title_WIDTH / 8, title_HEIGHT / 8, unpacked);
        VBK_REG = 0;
    }
}

static void show_title(void)
{
    DISPLAY_OFF;
    HIDE_SPRITES;
    scroll_x = scroll_y = 0;
    set_scroll();
    draw_title();
    status_show("BEST", save_best());
    DISPLAY_ON;
    do {
        vsync();
    } while (!(joypad() & J_START));
}

/* Shows one frame. The camera follows the player, and stops at the level's edges. */
static void draw_level(void)
{
    uint8_t sprites;

    cs_map_scroll(player_x - SCREENWIDTH / 2, player_y - SCREENHEIGHT / 2);
    sprites = player_draw();
    sprites += berries_draw(sprites);
    hide_sprites_range(sprites, MAX_HARDWARE_SPRITES);
    scroll_x = cs_map_x;
    scroll_y = cs_map_y;
    vsync();
}

static void play_level(void)
{
    DISPLAY_OFF;
    cs_map_load(&level);
    cs_map_draw(level_start_X - SCREENWIDTH / 2, level_start_Y - SCREENHEIGHT / 2);
    player_start();
    berries_start();
    DISPLAY_ON;
    draw_level();
    SHOW_SPRITES;

    is_playing = 1;
    while (!player_touches(level_goal)) {
        player_move(joypad());
        berries_pick();
        draw_level();
    }
    is_playing = 0;

    cs_sound_play(BANK(win), win);
    status_show(save_if_best(berries_picked) ? "NEW BEST!" : "WELL DONE!", berries_picked);
    for (uint8_t frame = 0; frame < FRAMES_TO_CELEBRATE; frame++) {
        player_move(0);
        draw_level();
    }
}

void main(void)
{
    DISPLAY_OFF;
    CRITICAL {
        add_VBL(set_scroll);
    }
    cs_sound_init();
    CRITICAL {
        add_VBL(cs_sound_tick); /* Sound goes last. */
    }
    status_start();

    /* All the sprites share the hero's tiles and palettes. */
    set_sprite_data(hero_TILE_ORIGIN, hero_TILE_COUNT, hero_tiles);
    OBP0_REG = hero_OBP;
#ifdef hero_OBP1
    OBP1_REG = hero_OBP1;
#endif
    if (_cpu == CGB_TYPE)
        set_sprite_palette(hero_PALETTE_ORIGIN, hero_PALETTE_COUNT, hero_palettes);
    SHOW_BKG;

    for (;;) {
        show_title();
        play_level();
    }
}
