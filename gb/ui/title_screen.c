#pragma bank 3

#include <gb/gbdecompress.h>

#include "board.h"
#include "border.h"
#include "display.h"
#include "input.h"
#include "screens.h"
#include "sound.h"
#include "tiles.h"
#include "title.h"

#define COLUMNS (title_WIDTH / TILE_SIDE)
#define ROWS (title_HEIGHT / TILE_SIDE)

/* A Super Game Boy's colours for the four shades. */
static const uint16_t title_colours[] = {RGB(31, 30, 26), RGB(31, 21, 6), RGB(22, 8, 8),
                                         RGB(3, 4, 8)};
static const uint16_t board_colours[] = {RGB(31, 30, 26), RGB(18, 26, 12), RGB(4, 14, 18),
                                         RGB(3, 4, 8)};

static void draw_map(const uint8_t *compressed)
{
    gb_decompress(compressed, ms_scratch);
    set_bkg_tiles(0, 0, COLUMNS, ROWS, ms_scratch);
}

static void show_title(void)
{
    gb_decompress_bkg_data(0, title_tiles);
    draw_map(title_map);
    if (_cpu == CGB_TYPE) {
        tiles_set_palettes(0, title_PALETTE_COUNT, title_palettes);
        VBK_REG = 1;
        draw_map(title_map_attributes);
        VBK_REG = 0;
    }
    display_start(DISPLAY_TITLE);
}

/* The question takes a third of a second, so it is asked with the title already on the screen. */
static void greet_super_game_boy(void)
{
    static uint8_t has_border;
    if (!cs_sgb_detect())
        return;
    clock_on_sgb = _cpu == DMG_TYPE; /* The second model has a true clock, and is an MGB_TYPE. */
    cs_sgb_set_colors(title_colours);
    if (!has_border) {
        has_border = 1;
        cs_sgb_show_border(BANK(border), &border_sgb);
        display_stop();
        show_title();
    }
}

void title_screen(void) BANKED
{
    show_title();
    greet_super_game_boy();
    sound_play(SOUND_TITLE);
    input_wait();
    cs_sgb_set_colors(board_colours);
    /* A thumb on two buttons is still one press. */
    input_flush();
    display_stop();
}
