#include "board.h"

#include <string.h>

uint8_t ms_width, ms_height;
uint8_t ms_cells[MS_GRID_SIZE];
uint8_t ms_scratch[MS_GRID_SIZE];
ms_work_t ms_work;

const int8_t ms_neighbour_steps[MS_NEIGHBOURS] = {
    -MS_STRIDE - 1, -MS_STRIDE, -MS_STRIDE + 1, -1, 1, MS_STRIDE - 1, MS_STRIDE, MS_STRIDE + 1,
};

void ms_board_clear(uint8_t width, uint8_t height)
{
    ms_width = width;
    ms_height = height;
    memset(ms_cells, MS_CELL_BORDER, MS_GRID_SIZE);
    for (uint8_t row = 0; row < height; row++)
        memset(ms_cell_at(row, 0), 0, width);
}

uint8_t *ms_cell_at(uint8_t row, uint8_t col)
{
    return ms_cells + MS_STRIDE + 1 + (uint16_t)row * MS_STRIDE + col;
}

uint16_t ms_count_cells(uint8_t bits)
{
    uint16_t count = 0;
    for (uint8_t row = 0; row < ms_height; row++) {
        const uint8_t *cell = ms_cell_at(row, 0);
        for (uint8_t left = ms_width; left; left--)
            if ((uint8_t)(*cell++ & bits) == bits)
                count++;
    }
    return count;
}

#ifndef MS_USE_ASM
void ms_put_mine(uint8_t *cell)
{
    *cell |= MS_CELL_MINE;
    for (uint8_t i = 0; i < MS_NEIGHBOURS; i++)
        cell[ms_neighbour_steps[i]]++;
}
#endif
