/* The frontier is the covered cells without a flag that touch an open cell or a flag. A place is
 * where a stretch of it begins, so one jump passes all of that stretch. */
#pragma bank 255

#include "unsolved.h"

#include "board.h"
#include "camera.h"

#define is_unsolved(cell) (*(cell) < MS_CELL_FLAG)

static uint8_t is_frontier(const uint8_t *cell)
{
    if (!is_unsolved(cell))
        return 0;
    cell -= MS_STRIDE + 1;
    uint8_t around = *cell++;
    around |= *cell++;
    around |= *cell;
    cell += MS_STRIDE;
    around |= *cell;
    cell -= 2;
    around |= *cell;
    cell += MS_STRIDE;
    around |= *cell++;
    around |= *cell++;
    around |= *cell;
    return around & (MS_CELL_OPEN | MS_CELL_FLAG);
}

static uint8_t is_place(const uint8_t *cell)
{
    if (!is_frontier(cell))
        return 0;
    for (uint8_t i = 0; i < MS_NEIGHBOURS / 2; i++) /* the neighbours that come before it */
        if (is_frontier(cell + ms_neighbour_steps[i]))
            return 0;
    return 1;
}

uint8_t unsolved_jump(int8_t step) BANKED
{
    const uint8_t *first = ms_cell_at(0, 0), *last = ms_cell_at(ms_height - 1, ms_width - 1);
    const uint8_t *start = ms_cell_at(cursor.row, cursor.col), *cell = start;
    const uint8_t *end = step > 0 ? last : first, *other_end = step > 0 ? first : last;
    do {
        cell = cell == end ? other_end : cell + step;
        if (cell == start)
            return 0;
    } while (!is_unsolved(cell) || !is_place(cell));
    uint16_t offset = (uint16_t)(cell - first);
    cursor.row = (uint8_t)(offset / MS_STRIDE);
    cursor.col = (uint8_t)(offset % MS_STRIDE);
    return 1;
}
