#include "status.h"

#include <gb/cgb.h>
#include <gb/gb.h>
#include <cartsmith/font.h>

#include "font.h"

#define COLUMNS (SCREENWIDTH / 8)
#define STATUS_Y ((uint8_t)(SCREENHEIGHT - 8))
#define NUMBER_COLUMN (COLUMNS - 3)

static const uint8_t charmap[] = font_CHARMAP;

void status_start(void)
{
    set_win_data(font_TILE_ORIGIN, font_TILE_COUNT, font_tiles);
    if (_cpu == CGB_TYPE) {
        set_bkg_palette(font_PALETTE_ORIGIN, font_PALETTE_COUNT, font_palettes);
        VBK_REG = 1;
        fill_win_rect(0, 0, COLUMNS, 1, font_PALETTE_ORIGIN);
        VBK_REG = 0;
    }
    move_win(DEVICE_WINDOW_PX_OFFSET_X, STATUS_Y);
    SHOW_WIN;
}

void status_show(const char *text, uint8_t number)
{
    fill_win_rect(0, 0, COLUMNS, 1, charmap[' ']);
    for (uint8_t x = 1; *text; x++)
        set_win_tile_xy(x, 0, cs_font_next(charmap, &text));
    status_set_number(number);
}

void status_set_number(uint8_t number)
{
    uint8_t tens = number / (uint8_t)10;

    set_win_tile_xy(NUMBER_COLUMN, 0, charmap[tens ? '0' + tens : ' ']);
    set_win_tile_xy(NUMBER_COLUMN + 1, 0, charmap['0' + number - 10 * tens]);
}
