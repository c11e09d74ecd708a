/* The solver's hot paths, which solver.h describes. */
#ifdef __SDCC
#pragma bank 1
#endif

#include "solver.h"

#ifndef MS_USE_ASM
#define FIRST_NEIGHBOUR 0x80
#define EVERY_NEIGHBOUR 0xFF

/* No cell is on the stack twice, so it never overflows. */
void ms_push_cell(uint8_t *cell)
{
    *cell &= (uint8_t)~MS_IDLE;
    *ms_stack_top++ = cell;
}

void ms_load_grid(uint8_t keep, uint8_t add)
{
    uint8_t *cell = ms_scratch;
    for (const uint8_t *seen = ms_cells; cell <= ms_solver_end; seen++, cell++) {
        *cell = (*seen & keep) | add;
        if (*seen & MS_CELL_BORDER) {
            *cell &= MS_NEED;
        } else if (*seen & MS_CELL_OPEN) {
            *cell = *seen & MS_CELL_COUNT;
            ms_push_cell(cell);
        }
    }
}

uint8_t ms_unknown_around(const uint8_t *cell)
{
    uint8_t mask = 0;
    for (uint8_t i = 0; i < MS_NEIGHBOURS; i++)
        if (cell[ms_neighbour_steps[i]] & MS_UNKNOWN)
            mask |= FIRST_NEIGHBOUR >> i;
    return mask;
}

uint8_t ms_count_bits(uint8_t mask)
{
    uint8_t count = 0;
    for (; mask; mask &= mask - 1)
        count++;
    return count;
}

/* `verdict` is MS_IS_MINE, or 0 for safe. */
static void decide(uint8_t *number, uint8_t mask, uint8_t verdict)
{
    for (uint8_t i = 0; i < MS_NEIGHBOURS; i++) {
        uint8_t *cell = number + ms_neighbour_steps[i];
        if ((mask & FIRST_NEIGHBOUR >> i) && (*cell & MS_KIND) == MS_UNDECIDED) {
            *cell |= verdict;
            ms_push_cell(cell);
        }
    }
}

void ms_watch_around(uint8_t *number)
{
    for (uint8_t i = 0; i < MS_NEIGHBOURS; i++)
        if (number[ms_neighbour_steps[i]] & MS_UNKNOWN)
            number[ms_neighbour_steps[i]] |= MS_WATCHED;
}

void ms_wake_around(uint8_t *cell)
{
    for (uint8_t i = 0; i < MS_NEIGHBOURS; i++) {
        uint8_t *near = cell + ms_neighbour_steps[i];
        if ((*near & MS_KIND) == MS_STUCK) {
            *near &= (uint8_t)~MS_PAIRED;
            ms_push_cell(near);
        }
    }
}

static void settle_mine(uint8_t *mine)
{
    *mine &= MS_IS_MINE | MS_NEED;
    ms_mines_found++;
    for (uint8_t i = 0; i < MS_NEIGHBOURS; i++) {
        uint8_t *near = mine + ms_neighbour_steps[i];
        if ((--*near & MS_KIND) != MS_STUCK)
            continue;
        *near &= (uint8_t)~MS_PAIRED;
        if (!(*near & MS_NEED))
            ms_push_cell(near);
    }
}

/* Returns whether the number has an undecided neighbour that is safe. */
static uint8_t watch_one(uint8_t *number)
{
    for (uint8_t i = 0; i < MS_NEIGHBOURS; i++) {
        uint8_t *near = number + ms_neighbour_steps[i];
        if ((*near & (MS_KIND | MS_IS_MINE)) == MS_UNDECIDED) {
            *near |= MS_WATCHED;
            return 1;
        }
    }
    return 0;
}

void ms_open_stack(void)
{
    while (ms_stack_top != ms_work.cells) {
        uint8_t *cell = *--ms_stack_top;
        if (*cell & MS_WATCHED)
            ms_wake_around(cell);
        *cell &= MS_IS_MINE | MS_NEED;
        if (*cell & MS_IS_MINE) {
            settle_mine(cell);
        } else if (*cell && watch_one(cell)) {
            *cell |= MS_STUCK;
        } else {
            decide(cell, EVERY_NEIGHBOUR, 0); /* a mine has its verdict already */
            ms_safe_found++;
        }
    }
}

static void read_number(uint8_t *number)
{
    uint8_t need = *number &= MS_NEED;
    if (!need)
        decide(number, EVERY_NEIGHBOUR, 0);
    else if (need == ms_count_bits(ms_unknown_around(number)))
        decide(number, EVERY_NEIGHBOUR, MS_IS_MINE);
    else
        *number |= MS_STUCK;
}

void ms_follow_stack(void)
{
    if (ms_solver_deals)
        ms_open_stack();
    while (ms_stack_top != ms_work.cells) {
        uint8_t *cell = *--ms_stack_top;
        if (!(*cell & MS_UNKNOWN))
            read_number(cell);
        else if ((*cell & MS_IS_MINE) && (*cell & MS_ACCEPTED))
            settle_mine(cell);
        else
            ms_solver_has_news = 1;
    }
}

void ms_pair_number(uint8_t *number)
{
    uint8_t around = ms_unknown_around(number);
    *number |= MS_PAIRED;
    for (uint8_t i = 0; i < MS_PARTNERS; i++) {
        const ms_partner_t *place = ms_partners + i;
        /* With less in common, one of the two would not be stuck. This also keeps the partner
         * within the grid. */
        if (ms_count_bits(around & place->ours) < 2)
            continue;
        uint8_t *partner = number + place->step;
        /* An unpaired one has its turn to come. */
        if ((*partner & MS_STATE) != (MS_STUCK | MS_PAIRED))
            continue;
        uint8_t ours = around & (uint8_t)~place->ours;
        uint8_t theirs = ms_unknown_around(partner) & (uint8_t)~place->theirs;
        int excess = (*number & MS_NEED) - (*partner & MS_NEED);
        if (excess == ms_count_bits(ours)) {
            decide(number, ours, MS_IS_MINE);
            decide(partner, theirs, 0);
        } else if (-excess == ms_count_bits(theirs)) {
            decide(partner, theirs, MS_IS_MINE);
            decide(number, ours, 0);
        }
    }
}

uint8_t *ms_find_state(uint8_t *from, uint8_t state)
{
    for (; from != ms_solver_end; from++)
        if ((*from & MS_STATE) == state)
            return from;
    return 0;
}
#endif
