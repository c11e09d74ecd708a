#ifdef __SDCC
#pragma bank 1
#endif

#include "deal.h"

#include "board.h"
#include "game.h"
#include "random.h"

#if MS_UNLISTED_WIDTH * MS_MAX_HEIGHT > MS_UNLISTED_BASE + UINT8_MAX + 1
#error The last position of an unlisted deal must fit a byte.
#endif

/* The spared cells are a block. Both deals take them out last to first, so that those still to be
 * taken stay where they were listed. */
static uint8_t bottom, right, rows, columns;

static void deal_listed(uint16_t listed)
{
    uint8_t **spared = ms_work.cells + bottom * ms_width + right;
    ms_list_cells();
    for (uint8_t row = 0;; spared -= ms_width) {
        for (uint8_t i = 0; i < columns; i++)
            *(spared - i) = ms_work.cells[--listed];
        if (++row == rows)
            break;
    }
    ms_scatter(listed, ms_game.mines);
}

/* Marks the spared cells as drawn, or clears the marks again. `last` is a position's low byte. */
static void toggle_spared(uint8_t last)
{
    uint16_t offset = (uint16_t)(ms_cell_at(bottom, right) - ms_cells);
    for (uint8_t row = rows; row; row--, offset -= MS_STRIDE - columns) {
        for (uint8_t col = columns; col; col--, offset--) {
            ms_cells[offset] ^= MS_CELL_MINE;
            ms_scratch[offset] = last--;
        }
    }
}

void ms_deal(void) MS_BANKED
{
    uint8_t row = ms_game.first.row, col = ms_game.first.col;
    uint16_t cells = ms_width * ms_height;

    bottom = row + (row + 1 < ms_height);
    right = col + (col + 1 < ms_width);
    rows = bottom - row + 1 + (row > 0);
    columns = right - col + 1 + (col > 0);
    uint16_t listed = cells - (uint8_t)(rows * columns);

    if (ms_game.mines > listed) {
        bottom = row;
        right = col;
        rows = columns = 1;
    }
    if (ms_width == MS_UNLISTED_WIDTH && listed >= MS_UNLISTED_BASE + ms_game.mines) {
        toggle_spared((uint8_t)(cells - 1));
        ms_scatter_unlisted(listed, ms_game.mines);
        toggle_spared(0);
    } else {
        deal_listed(cells);
    }
}

#ifndef MS_USE_ASM
void ms_list_cells(void)
{
    uint8_t **entry = ms_work.cells;
    for (uint8_t row = 0; row < ms_height; row++) {
        uint8_t *cell = ms_cell_at(row, 0);
        /* Not `*entry++ = cell++`, for which SDCC 4.2 pops two registers in the wrong order. */
        for (uint8_t col = 0; col < ms_width; col++)
            *entry++ = cell + col;
    }
}

void ms_scatter(uint16_t listed, uint16_t mines)
{
    do {
        uint8_t **entry = ms_work.cells + ms_random_below(listed);
        ms_put_mine(*entry);
        *entry = ms_work.cells[--listed];
    } while (--mines);
}

static uint8_t *cell_of(uint16_t position)
{
    return ms_cell_at((uint8_t)(position / MS_UNLISTED_WIDTH), position % MS_UNLISTED_WIDTH);
}

void ms_scatter_unlisted(uint16_t listed, uint16_t mines)
{
    do {
        uint8_t *drawn = cell_of(ms_random_below(listed)), *cell = drawn;
        while (*cell & MS_CELL_MINE)
            cell = cell_of(MS_UNLISTED_BASE + ms_scratch[cell - ms_cells]);
        ms_put_mine(cell);
        ms_scratch[drawn - ms_cells] = (uint8_t)--listed;
    } while (--mines);
}
#endif
