#include "score.h"

#include "board.h"
#include "flood.h"
#include "game.h"

/* Floods a copy of the grid that keeps `bits`, in which `covered` safe cells are covered. */
static uint16_t presses_to_open(uint16_t covered, uint8_t bits)
{
    uint8_t *last = ms_scratch + MS_GRID_SIZE - 1, *cell = ms_scratch;
    uint16_t openings = 0;
    ms_copy_grid(bits);
    for (;;) {
        *last = 0; /* stops the search; it is border again while a flood may reach it */
        cell = ms_find_zero(cell);
        if (cell == last)
            return openings + covered;
        *last = MS_CELL_BORDER;
        covered -= ms_flood(cell, 0);
        openings++;
    }
}

uint16_t ms_3bv(void)
{
    return presses_to_open(ms_width * ms_height - ms_game.mines,
                           MS_CELL_COUNT | MS_CELL_MINE | MS_CELL_BORDER);
}

uint16_t ms_3bv_left(void) { return presses_to_open(ms_game.covered_safe, (uint8_t)~MS_CELL_FLAG); }

#ifndef MS_USE_ASM
void ms_copy_grid(uint8_t bits)
{
    for (uint16_t i = 0; i < MS_GRID_SIZE; i++)
        ms_scratch[i] = ms_cells[i] & bits;
}

uint8_t *ms_find_zero(uint8_t *from)
{
    while (*from)
        from++;
    return from;
}
#endif
