#include "deal.h"

#include "board.h"
#include "game.h"
#include "random.h"

void ms_deal(void)
{
    uint8_t row = ms_game.first.row, col = ms_game.first.col;
    uint8_t top = row - (row > 0), bottom = row + (row + 1 < ms_height);
    uint8_t left = col - (col > 0), right = col + (col + 1 < ms_width);
    uint8_t columns = right - left + 1;
    uint16_t listed = ms_width * ms_height;

    if (ms_game.mines + (uint8_t)(bottom - top + 1) * columns > listed) {
        top = bottom = row;
        right = col;
        columns = 1;
    }
    ms_list_cells();
    /* Last to first, so that the cells still to be spared stay where they were listed. */
    uint8_t **spared = ms_work.cells + bottom * ms_width + right;
    for (;;) {
        for (uint8_t i = 0; i < columns; i++)
            *(spared - i) = ms_work.cells[--listed];
        if (bottom-- == top)
            break;
        spared -= ms_width;
    }
    ms_scatter(listed, ms_game.mines);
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
#endif
