#include "minimap.h"

#include <string.h>

#include "board.h"
#include "camera.h"
#include "row.h"
#include "tiles.h"

#define SIDE 16
#define PIXELS_A_DOT (2u * TILE_SIDE)

typedef struct {
    uint8_t board_start, board_end, view_start, view_end;
} extent_t;

static extent_t across, down;

static void measure(extent_t *extent, const camera_axis_t *axis, uint8_t cells)
{
    uint8_t board = (uint8_t)(cells + 1) / 2u, view = axis->view / PIXELS_A_DOT, offset = 0;
    if (view >= board) {
        view = board;
    } else if (axis->target > CAMERA_BIAS) {
        offset = (uint8_t)(axis->target - CAMERA_BIAS) / PIXELS_A_DOT;
        if (axis->target == axis->most || offset > (uint8_t)(board - view))
            offset = board - view;
    }
    uint8_t start = (uint8_t)(SIDE - board) / 2u;
    extent->board_start = start;
    extent->board_end = start + board;
    extent->view_start = start + offset;
    extent->view_end = start + offset + view;
}

/* The pixels from `start` up to `end`, the leftmost in the highest bit. */
static uint16_t pixels(uint8_t start, uint8_t end)
{
    uint16_t from_start = UINT16_MAX >> start;
    return end == SIDE ? from_start : from_start ^ (UINT16_MAX >> end);
}

static void fill_plane(uint8_t *byte, uint8_t lines, uint8_t bits)
{
    for (; lines; lines--, byte += 2)
        *byte = bits;
}

/* In the font's palette the panel is colour 3, the board 2 and the view 0. */
static void draw_column(uint8_t *tiles, uint8_t board, uint8_t view)
{
    row_length = 2 * TILE_BYTES;
    memset(row_buffer, UINT8_MAX, 2 * TILE_BYTES);
    fill_plane(row_buffer + 2 * down.board_start, down.board_end - down.board_start, ~board);
    fill_plane(row_buffer + 2 * down.view_start + 1, down.view_end - down.view_start, ~view);
    row_copy(tiles);
}

void minimap_draw(void)
{
    uint16_t board = 0, view = 0;
    if (camera_x.least != camera_x.most || camera_y.least != camera_y.most) {
        measure(&across, &camera_x, ms_width);
        measure(&down, &camera_y, ms_height);
        board = pixels(across.board_start, across.board_end);
        view = pixels(across.view_start, across.view_end);
    }
    draw_column(HIGH_TILE(TILE_MINIMAP), board >> 8, view >> 8);
    draw_column(HIGH_TILE(TILE_MINIMAP + 2), (uint8_t)board, (uint8_t)view);
}
