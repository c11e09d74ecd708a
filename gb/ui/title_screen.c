#pragma bank 3

#include <gb/gbdecompress.h>

#include "board.h"
#include "display.h"
#include "input.h"
#include "screens.h"
#include "sound.h"
#include "tiles.h"
#include "title.h"

#define COLUMNS (title_WIDTH / TILE_SIDE)
#define ROWS (title_HEIGHT / TILE_SIDE)

static void draw_map(const uint8_t *compressed)
{
    gb_decompress(compressed, ms_scratch);
    set_bkg_tiles(0, 0, COLUMNS, ROWS, ms_scratch);
}

void title_screen(void) BANKED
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
    sound_play(SOUND_TITLE);
    input_wait();
    /* A thumb on two buttons is still one press. */
    input_flush();
    display_stop();
}
