#include "flood.h"

#include "board.h"

uint8_t ms_flood_top, ms_flood_bottom;

#ifndef MS_USE_ASM
#define COVERED_ZERO 0
#define STOPS_FLOOD (MS_CELL_FLAG | MS_CELL_OPEN | MS_CELL_BORDER)

static ms_span_t *next_span;
static uint16_t opened;

static void reveal(uint8_t *cell)
{
    if (!(*cell & STOPS_FLOOD)) {
        *cell |= MS_CELL_OPEN;
        opened++;
    }
}

static void open_run(uint8_t *cell, uint8_t row)
{
    while (*cell == COVERED_ZERO)
        cell--;
    uint8_t *start = cell;
    do
        reveal(cell++);
    while (*cell == COVERED_ZERO);
    reveal(cell);

    next_span->start = start;
    next_span->length = (uint8_t)(cell - start + 1);
    next_span->row = row;
    next_span++;
    if (row < ms_flood_top)
        ms_flood_top = row;
    if (row > ms_flood_bottom)
        ms_flood_bottom = row;
}

static void open_beside_run(uint8_t *cell, uint8_t length, uint8_t row)
{
    for (; length; length--, cell++) {
        if (*cell == COVERED_ZERO)
            open_run(cell, row);
        else
            reveal(cell);
    }
}

uint16_t ms_flood(uint8_t *cell, uint8_t row)
{
    opened = 0;
    next_span = ms_work.spans;
    ms_flood_top = ms_flood_bottom = row;
    open_run(cell, row);
    while (next_span != ms_work.spans) {
        next_span--;
        uint8_t *start = next_span->start;
        uint8_t length = next_span->length;
        row = next_span->row;
        open_beside_run(start - MS_STRIDE, length, row - 1);
        open_beside_run(start + MS_STRIDE, length, row + 1);
    }
    return opened;
}
#endif
