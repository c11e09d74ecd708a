#ifdef __SDCC
#pragma bank 1
#endif

#include "solver.h"

uint16_t ms_mines_found, ms_safe_found;
uint8_t ms_solver_deals, ms_solver_has_news;
uint8_t *ms_solver_end;
uint8_t **ms_stack_top;

/* The neighbours of a cell that also touch the cell `down` rows and `right` columns from it. */
#define ROWS_NEAR(down)                                                                            \
    ((down) == -2 ? 0xE0 : (down) == -1 ? 0xF8 : (down) == 0 ? 0xFF : (down) == 1 ? 0x1F : 0x07)
#define COLS_NEAR(right)                                                                           \
    ((right) == -2 ? 0x94 : (right) == -1 ? 0xD6 : (right) == 0 ? 0xFF : (right) == 1 ? 0x6B : 0x29)
#define SHARED(down, right) (ROWS_NEAR(down) & COLS_NEAR(right))
#define AT(down, right)                                                                            \
    {SHARED(down, right), SHARED(-(down), -(right)), (down) * MS_STRIDE + (right)}

/* Nearest first. */
const ms_partner_t ms_partners[MS_PARTNERS] = {
    /* clang-format off */
    AT(-1, 0), AT(0, -1), AT(0, 1),  AT(1, 0), AT(-1, -1), AT(-1, 1), AT(1, -1),  AT(1, 1),
    AT(-2, 0), AT(0, -2), AT(0, 2),  AT(2, 0), AT(-2, -1), AT(-2, 1), AT(-1, -2), AT(-1, 2),
    AT(1, -2), AT(1, 2),  AT(2, -1), AT(2, 1),
    /* clang-format on */
};

void ms_solver_start(uint8_t deals)
{
    ms_solver_end = ms_solver_cell(ms_cell_at(ms_height, ms_width));
    ms_solver_deals = deals;
    ms_solver_has_news = 0;
    ms_mines_found = ms_safe_found = 0;
    ms_stack_top = ms_work.cells;
    /* A mine that is found counts down all its neighbours. For a hint, the covered ones hold a
     * stand-in that cannot run out, in place of their hidden count. */
    if (deals) /* MS_CELL_MINE is MS_IS_MINE */
        ms_load_grid(MS_CELL_COUNT | MS_CELL_MINE, MS_UNDECIDED);
    else /* MS_CELL_FLAG is MS_ACCEPTED */
        ms_load_grid(MS_CELL_FLAG, MS_UNDECIDED | MS_NEIGHBOURS);
}

/* Pairs the numbers from there on. Returns the first after which the stack is not empty, or 0. */
static uint8_t *pair_until_decided(uint8_t *number)
{
    while ((number = ms_find_state(number, MS_STUCK))) {
        ms_pair_number(number);
        if (ms_solver_deals) /* so that any change unpairs it */
            ms_watch_around(number);
        if (ms_stack_top != ms_work.cells)
            break;
    }
    return number;
}

uint8_t *ms_find_pair(uint8_t *from)
{
    uint8_t *end = ms_solver_end, *number = pair_until_decided(from);
    if (!number) {
        ms_solver_end = from; /* the rest has just been searched */
        number = pair_until_decided(ms_scratch);
        ms_solver_end = end;
    }
    return number;
}

uint8_t ms_sweep_pairs(void)
{
    uint8_t *number = ms_scratch;
    uint8_t decided = 0;
    while ((number = pair_until_decided(number)))
        decided = 1;
    ms_follow_stack();
    return decided;
}
