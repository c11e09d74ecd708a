#ifdef __SDCC
#pragma bank 1
#endif

#include "no_guess.h"

#include "deal.h"
#include "game.h"
#include "random.h"
#include "solver.h"

/* The bound of work. A pass costs a unit for each cell, and a repair one for each row. */
#define MAX_WORK 14000
#define MAX_WORK_PER_CELL 128
#define STEP_WORK 16 /* on top, for each pass and each repair */
#define LANDING_DRAWS 8

volatile uint8_t ms_deal_cancelled;

static int16_t work_left;

/* The known cells that a pass's repairs have changed. Whether a step holds depends only on its
 * numbers being safe, and on which of the cells that it decides are mines. So once the next pass
 * knows these cells and their neighbours, the steps of the last one are sure to solve the rest. */
#define MAX_DOUBTS 8
#define TOO_MANY_DOUBTS (MAX_DOUBTS + 1)
static uint8_t *doubts[MAX_DOUBTS];
static uint8_t doubt_count;

static uint8_t spend(uint16_t work)
{
    work_left -= work + STEP_WORK;
    return work_left >= 0 && !ms_deal_cancelled;
}

static void doubt(uint8_t *cell)
{
    if (doubt_count < MAX_DOUBTS)
        doubts[doubt_count++] = cell;
    else
        doubt_count = TOO_MANY_DOUBTS;
}

/* Drops the doubts that the solver has cleared up. Returns whether any is left. */
static uint8_t has_doubts(void)
{
    if (doubt_count == TOO_MANY_DOUBTS)
        return 1;
    for (; doubt_count; doubt_count--) {
        uint8_t *cell = doubts[doubt_count - 1];
        if ((*cell & MS_UNKNOWN) || ms_unknown_around(cell))
            return 1;
    }
    return 0;
}

/* Goes on until the solver sticks, or the count of mines decides the rest. Before a pass's first
 * repair the doubts are the last pass's, and it is enough to clear those up. */
static uint8_t solve(uint8_t is_repaired)
{
    uint8_t *number = ms_scratch;
    do {
        ms_follow_stack();
        if (ms_all_mines_found() || ms_all_safe_found() || !(is_repaired || has_doubts()))
            return 1;
    } while (!ms_deal_cancelled && (number = ms_find_pair(number)));
    return 0;
}

/* The first cell in that state that touches an unknown one. */
static uint8_t *find_on_frontier(uint8_t *cell, uint8_t state)
{
    while ((cell = ms_find_state(cell, state)) && !ms_unknown_around(cell))
        cell++;
    return cell;
}

static uint8_t *find_round_from(uint8_t *start, uint8_t state)
{
    uint8_t *cell = find_on_frontier(start, state);
    return cell ? cell : find_on_frontier(ms_scratch, state);
}

/* A mine of the first stuck number, reading on from a random row. If no number is stuck, the
 * first of the proved mines that wall the unknown cells off. */
static uint8_t *mine_in_the_way(void)
{
    uint8_t *start = ms_solver_cell(ms_cell_at((uint8_t)ms_random_below(ms_height), 0));
    uint8_t *number = find_round_from(start, MS_STUCK | MS_PAIRED);
    if (!number)
        return find_round_from(start, MS_IS_MINE);
    for (const int8_t *step = ms_neighbour_steps;; step++) {
        uint8_t *cell = number + *step;
        if ((*cell & MS_UNKNOWN) && (*cell & MS_IS_MINE))
            return cell;
    }
}

static uint8_t is_near(uint8_t place, uint8_t first) { return (uint8_t)(place - first + 1) <= 2; }

/* Spares the first cell's neighbours even where the deal could not. The first number of such a
 * board is never 0, so no repair can mend it, wherever its mines land. */
static uint8_t *landing(void)
{
    for (uint8_t draws = LANDING_DRAWS; draws; draws--) {
        uint8_t row = (uint8_t)ms_random_below(ms_height);
        uint8_t col = (uint8_t)ms_random_below(ms_width);
        if (is_near(row, ms_game.first.row) && is_near(col, ms_game.first.col))
            continue;
        uint8_t *cell = ms_cell_at(row, col);
        if (!(*cell & MS_CELL_MINE))
            return ms_solver_cell(cell);
    }
    return 0;
}

/* Adds `change` to the counts, or the needs, around a cell of either grid. */
static void count_around(uint8_t *cell, int8_t change)
{
    const int8_t *step = ms_neighbour_steps;
    for (uint8_t left = MS_NEIGHBOURS; left; left--)
        cell[*step++] += change;
}

/* Adds (1) or removes (-1) the mine under a cell of the solver's grid. */
static void change_mine(uint8_t *cell, int8_t change)
{
    uint8_t *on_board = ms_board_cell(cell);
    *on_board ^= MS_CELL_MINE;
    count_around(on_board, change);

    if (*cell & MS_UNKNOWN) {
        *cell ^= MS_IS_MINE;
        count_around(cell, change);
        ms_wake_around(cell);
        return;
    }
    doubt(cell);
    if (change > 0) { /* a known cell stays known, so no number's need changes */
        if (!(*cell & MS_STUCK))
            ms_safe_found--;
        *cell = (*cell & MS_NEED) | MS_IS_MINE;
        ms_mines_found++;
    } else {
        *cell = (*cell & MS_NEED) | MS_UNDECIDED;
        ms_mines_found--;
        ms_push_cell(cell);
    }
}

static void repair(void)
{
    uint8_t *source = mine_in_the_way();
    uint8_t *target = landing();
    if (target) {
        /* The target first: a number on the stack must not turn into a mine. */
        change_mine(target, 1);
        change_mine(source, -1);
    }
}

static uint8_t find_board(void)
{
    uint16_t cells = ms_game.mines + ms_game.covered_safe;
    uint8_t *first = ms_solver_cell(ms_cell_at(ms_game.first.row, ms_game.first.col));
    ms_deal();
    work_left = cells > MAX_WORK / MAX_WORK_PER_CELL ? MAX_WORK : cells * MAX_WORK_PER_CELL;
    doubt_count = TOO_MANY_DOUBTS; /* the first pass has no other to build on */

    /* A repair may spoil a step taken before it, so only a pass without any counts. */
    while (spend(cells)) {
        if (!doubt_count)
            return 1;
        ms_solver_start(1);
        ms_push_cell(first);
        if (solve(0))
            return 1;
        doubt_count = 0;
        do {
            if (!spend(ms_height))
                return 0;
            repair();
        } while (!solve(1));
    }
    return 0;
}

uint8_t ms_deal_no_guess(void) MS_BANKED
{
    if (find_board() && !ms_deal_cancelled)
        return 1;
    for (uint8_t *cell = ms_cells; cell != ms_cells + MS_GRID_SIZE; cell++)
        *cell &= MS_CELL_FLAG | MS_CELL_BORDER;
    return 0;
}
