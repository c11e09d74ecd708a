#include "display.h"
#include "input.h"
#include "screens.h"
#include "sound.h"
#include "tiles.h"
#include "title.h"

#define COLUMNS (title_WIDTH / TILE_SIDE)
#define ROWS (title_HEIGHT / TILE_SIDE)

void title_screen(void)
{
    set_bkg_data(0, title_TILE_COUNT, title_tiles);
    set_bkg_tiles(0, 0, COLUMNS, ROWS, title_map);
    if (_cpu == CGB_TYPE) {
        tiles_set_palettes(0, title_PALETTE_COUNT, title_palettes);
        VBK_REG = 1;
        set_bkg_tiles(0, 0, COLUMNS, ROWS, title_map_attributes);
        VBK_REG = 0;
    }
    display_start(DISPLAY_TITLE);
    sound_play(SOUND_TITLE);
    input_wait();
    /* A thumb on two buttons is still one press. */
    while (input_take()) {
    }
    display_stop();
}
