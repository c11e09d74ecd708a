#include "row.h"

#include <gb/gb.h>

#include "board.h"

uint8_t row_buffer[MAP_SIDE];
uint8_t row_length;

#ifndef MS_USE_ASM
void row_look_up(const uint8_t *indexes, const uint8_t *table)
{
    for (uint8_t i = 0; i < row_length; i++)
        row_buffer[i] = table[indexes[i]];
}

uint16_t row_covered_dots(const uint8_t *cells)
{
    uint16_t dots = 0;
    for (uint8_t left = MAP_SIDE / 2; left; left--, cells += 2) {
        dots <<= 1;
        if (cells[0] < MS_CELL_FLAG || cells[1] < MS_CELL_FLAG || cells[MS_STRIDE] < MS_CELL_FLAG ||
            cells[MS_STRIDE + 1] < MS_CELL_FLAG)
            dots |= 1;
    }
    return dots;
}

void row_copy(uint8_t *vram)
{
    for (uint8_t i = 0; i < row_length; i++) {
        uint8_t value = row_buffer[i];
        disable_interrupts();
        while (STAT_REG & STATF_BUSY) {
        }
        *vram++ = value;
        enable_interrupts();
    }
}
#endif

void row_draw(uint8_t *map, const uint8_t *palettes)
{
    row_copy(map);
    if (_cpu == CGB_TYPE) {
        row_look_up(row_buffer, palettes);
        VBK_REG = 1;
        row_copy(map);
        VBK_REG = 0;
    }
}
