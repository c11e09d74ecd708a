#include "board_map.h"

#include <string.h>

#include "board.h"
#include "display.h"
#include "game.h"
#include "row.h"
#include "tiles.h"
#include "view.h"

#define LAST (MAP_SIDE - 1)
#define COUNTS (MS_CELL_COUNT + 1)

/* The tile for each value of a cell's byte. */
static uint8_t tile_of_cell[MS_CELL_BORDER];

static void update_tiles(void)
{
    for (uint8_t count = 0; count <= MS_NEIGHBOURS; count++)
        tile_of_cell[MS_CELL_OPEN + count] = count;
    /* Any other cell looks the same whatever its count. */
    for (uint8_t bits = 0; bits <= (MS_CELL_OPEN | MS_CELL_MINE); bits += COUNTS)
        if (bits != MS_CELL_OPEN)
            memset(tile_of_cell + bits, ms_view_of(bits), MS_NEIGHBOURS + 1);
}

static void draw_rows(uint8_t top, uint8_t end)
{
    const uint8_t *cells = ms_cell_at(top, 0);
    uint8_t *map = BOARD_MAP + top * MAP_SIDE;
    row_length = ms_width;
    for (; top < end; top++, cells += MS_STRIDE, map += MAP_SIDE) {
        row_look_up(cells, tile_of_cell);
        row_draw(map, tile_palettes);
    }
}

void board_map_draw_all(void)
{
    update_tiles();
    draw_rows(0, ms_height);
}

void board_map_draw_changes(void)
{
    if (ms_game.status > MS_PLAYING)
        update_tiles();
    draw_rows(ms_game.changed_top, ms_game.changed_end);
}

static void put_frame(uint8_t left, uint8_t middle, uint8_t right)
{
    memset(row_buffer, middle, ms_width);
    if (ms_width <= MOST_CELLS_IN_FRAME) {
        row_buffer[LAST] = left;
        row_buffer[ms_width] = right;
    }
}

static void draw_frame_row(uint8_t *map, uint8_t left_corner)
{
    memset(row_buffer, TILE_BACKDROP, MAP_SIDE);
    put_frame(left_corner, left_corner + 1, left_corner + 2);
    row_draw(map, tile_palettes);
}

void board_map_draw_surround(void)
{
    uint8_t *top = BOARD_MAP + LAST * MAP_SIDE, *bottom = BOARD_MAP + ms_height * MAP_SIDE;
    row_length = MAP_SIDE;
    for (uint8_t row = 0; row < MAP_SIDE; row++) {
        memset(row_buffer, TILE_BACKDROP, MAP_SIDE);
        if (row < ms_height)
            put_frame(TILE_FRAME_LEFT, MS_VIEW_COVERED, TILE_FRAME_RIGHT);
        row_draw(BOARD_MAP + row * MAP_SIDE, tile_palettes);
    }
    if (ms_height > MOST_CELLS_IN_FRAME) {
        top = TEXT_MAP + TOP_EDGE_ROW * MAP_SIDE;
        bottom = TEXT_MAP + BOTTOM_EDGE_ROW * MAP_SIDE;
    }
    draw_frame_row(top, TILE_FRAME_TOP_LEFT);
    draw_frame_row(bottom, TILE_FRAME_BOTTOM_LEFT);
}
