/* The solver's hot paths, which solver.h describes. */
#include "solver.h"

#ifndef MS_USE_ASM
#define FIRST_NEIGHBOUR 0x80
#define EVERY_NEIGHBOUR 0xFF

static uint8_t **next_in_ring(uint8_t **entry)
{
    return ++entry == ms_work.cells + MS_MAX_CELLS ? ms_work.cells : entry;
}

/* No cell is in the queue twice, and one is always out of it, so the ring never fills. */
void ms_enqueue(uint8_t *cell)
{
    *cell &= (uint8_t)~MS_IDLE;
    *ms_queue_end = cell;
    ms_queue_end = next_in_ring(ms_queue_end);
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
            ms_enqueue(cell);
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
            ms_enqueue(cell);
        }
    }
}

/* Makes a decided cell known. Returns whether it is a number to be read. */
static uint8_t settle(uint8_t *cell)
{
    uint8_t is_mine = *cell & MS_IS_MINE;
    if (is_mine ? !(*cell & MS_ACCEPTED) : !ms_solver_deals) {
        ms_solver_has_news = 1;
        return 0;
    }
    *cell &= MS_IS_MINE | MS_NEED;
    if (is_mine)
        ms_mines_unknown--;
    else
        ms_safe_unknown--;
    for (uint8_t i = 0; i < MS_NEIGHBOURS; i++) {
        uint8_t *near = cell + ms_neighbour_steps[i];
        if (is_mine)
            --*near;
        if ((*near & MS_KIND) == MS_STUCK)
            ms_enqueue(near);
    }
    return !is_mine;
}

static void read_number(uint8_t *number)
{
    uint8_t need = *number &= MS_NEED;
    if (!need)
        decide(number, EVERY_NEIGHBOUR, 0);
    else if (need == ms_count_bits(ms_unknown_around(number)))
        decide(number, EVERY_NEIGHBOUR, MS_IS_MINE);
    else
        *number |= MS_STUCK | MS_UNPAIRED;
}

void ms_follow_queue(void)
{
    for (uint8_t **entry = ms_work.cells; entry != ms_queue_end; entry = next_in_ring(entry)) {
        uint8_t *cell = *entry;
        if (!(*cell & MS_UNKNOWN) || settle(cell))
            read_number(cell);
    }
    ms_queue_end = ms_work.cells;
}

void ms_pair_number(uint8_t *number)
{
    uint8_t around = ms_unknown_around(number);
    *number &= (uint8_t)~MS_UNPAIRED;
    for (const ms_partner_t *place = ms_partners; place < ms_partners + MS_CLOSE_PARTNERS; place++) {
        /* With less in common, one of the two would not be stuck. This also keeps the partner
         * within the grid. */
        if (ms_count_bits(around & place->ours) < 2)
            continue;
        uint8_t *partner = number + place->step;
        if ((*partner & MS_STATE) != MS_STUCK) /* an unpaired one has its turn to come */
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
