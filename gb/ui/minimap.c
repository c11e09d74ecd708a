#include "minimap.h"

#include <string.h>

#include "board.h"
#include "camera.h"
#include "row.h"
#include "tiles.h"

#define SIDE 16
#define PIXELS_A_DOT (2u * TILE_SIDE)

/* Of each line, the dots with a covered cell. The leftmost is the highest bit. */
static uint16_t covered[SIDE];

static uint8_t view_start, view_size;
static uint8_t is_blank; /* Blanking the map again would delay a first open. */

static uint8_t dots_for(uint8_t cells) { return (uint8_t)(cells + 1) / 2u; }

static uint8_t margin_for(uint8_t cells) { return (uint8_t)(SIDE - dots_for(cells)) / 2u; }

static uint8_t read_rows(uint8_t top, uint8_t end)
{
    uint8_t changed = 0, left = margin_for(ms_width);
    top &= ~1;
    const uint8_t *cells = ms_cell_at(top, 0);
    uint16_t *line = covered + (uint8_t)(margin_for(ms_height) + top / 2u);
    for (; top < end; top += 2, cells += 2 * MS_STRIDE, line++) {
        uint16_t dots = row_covered_dots(cells) >> left;
        if (dots != *line) {
            *line = dots;
            changed = 1;
        }
    }
    return changed;
}

void minimap_read_all(void)
{
    is_blank = 0; /* the title may have used its tiles */
    memset(covered, 0, sizeof covered);
    if (ms_game.status != MS_WON)
        read_rows(0, ms_height);
}

uint8_t minimap_read_changes(void) { return read_rows(ms_game.changed_top, ms_game.changed_end); }

static void measure_view(const camera_axis_t *axis, uint8_t cells)
{
    uint8_t board = dots_for(cells), offset = 0;
    view_size = axis->view / PIXELS_A_DOT;
    if (view_size >= board) {
        view_size = board;
    } else if (axis->target > CAMERA_BIAS) {
        offset = (uint8_t)(axis->target - CAMERA_BIAS) / PIXELS_A_DOT;
        if (axis->target == axis->most || offset > (uint8_t)(board - view_size))
            offset = board - view_size;
    }
    view_start = margin_for(cells) + offset;
}

/* The font's palette goes from light to dark. A colour's low bit is set out of view, and its high
 * bit where nothing is covered. */
static void draw_column(uint8_t *tiles, const uint8_t *dots, uint8_t out_of_view)
{
    uint8_t *byte = row_buffer;
    for (uint8_t lines = SIDE; lines; lines--, dots += sizeof covered[0]) {
        *byte++ = UINT8_MAX;
        *byte++ = ~*dots;
    }
    byte = row_buffer + (uint8_t)(2 * view_start);
    for (uint8_t lines = view_size; lines; lines--, byte += 2)
        *byte = out_of_view;
    row_copy(tiles);
}

static void draw_blank(void)
{
    if (is_blank)
        return;
    is_blank = 1;
    memset(row_buffer, UINT8_MAX, 2 * TILE_BYTES);
    row_copy(HIGH_TILE(TILE_MINIMAP));
    row_copy(HIGH_TILE(TILE_MINIMAP + 2));
}

void minimap_draw(void)
{
    row_length = 2 * TILE_BYTES;
    if (camera_x.least == camera_x.most && camera_y.least == camera_y.most) {
        draw_blank();
        return;
    }
    is_blank = 0;
    measure_view(&camera_x, ms_width);
    uint16_t out_of_view = ~((uint16_t)(UINT16_MAX << (SIDE - view_size)) >> view_start);
    measure_view(&camera_y, ms_height);
    draw_column(HIGH_TILE(TILE_MINIMAP), (const uint8_t *)covered + 1, out_of_view >> 8);
    draw_column(HIGH_TILE(TILE_MINIMAP + 2), (const uint8_t *)covered, (uint8_t)out_of_view);
}
