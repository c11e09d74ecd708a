#include "game.h"

#include <string.h>

#include "board.h"
#include "deal.h"
#include "flood.h"
#include "no_guess.h"
#include "random.h"

ms_game_t ms_game;

static const int8_t row_steps[MS_NEIGHBOURS] = {-1, -1, -1, 0, 0, 1, 1, 1};

static uint8_t outcome;

uint8_t ms_setup_is_legal(const ms_setup_t *setup)
{
    uint8_t width = setup->width, height = setup->height;
    return width >= MS_MIN_SIDE && width <= MS_MAX_WIDTH && height >= MS_MIN_SIDE &&
           height <= MS_MAX_HEIGHT && setup->mines && setup->mines < (uint16_t)(width * height) &&
           setup->first.row < height && setup->first.col < width;
}

uint8_t ms_new_game(const ms_setup_t *setup)
{
    if (!ms_setup_is_legal(setup))
        return 0;
    ms_board_clear(setup->width, setup->height);
    memset(&ms_game, 0, sizeof ms_game);
    ms_game.seed = setup->seed;
    ms_game.mines = setup->mines;
    ms_game.no_guess = setup->no_guess;
    ms_game.win_rule = setup->win_rule;
    ms_game.covered_safe = ms_width * ms_height - ms_game.mines;
    return 1;
}

void ms_describe_game(ms_setup_t *setup)
{
    setup->seed = ms_game.seed;
    setup->mines = ms_game.mines;
    setup->width = ms_width;
    setup->height = ms_height;
    setup->first.row = ms_game.first.row;
    setup->first.col = ms_game.first.col;
    setup->no_guess = ms_game.no_guess;
    setup->win_rule = ms_game.win_rule;
}

void ms_keep_mines(void)
{
    ms_game.mines_placed = 1;
    ms_game.unranked |= MS_UNRANKED_KNOWN_BOARD;
}

int16_t ms_mines_left(void)
{
    return ms_game.status == MS_WON ? 0 : (int16_t)(ms_game.mines - ms_game.flags);
}

static void mark_changed(uint8_t top, uint8_t end)
{
    if (top < ms_game.changed_top)
        ms_game.changed_top = top;
    if (end > ms_game.changed_end)
        ms_game.changed_end = end < ms_height ? end : ms_height;
}

/* Returns whether a move there can do anything. */
static uint8_t begin_move(uint8_t row, uint8_t col)
{
    ms_game.changed_top = ms_height;
    ms_game.changed_end = 0;
    outcome = MS_NOTHING;
    return ms_game.status <= MS_PLAYING && row < ms_height && col < ms_width;
}

static uint8_t end_move(void)
{
    if (ms_game.status == MS_PLAYING) {
        if ((ms_game.win_rule & MS_WIN_OPEN) && !ms_game.covered_safe) {
            ms_game.status = MS_WON;
        } else if ((ms_game.win_rule & MS_WIN_FLAG) && ms_game.flags == ms_game.mines) {
            if (ms_game.flagged_mines == ms_game.mines)
                ms_game.status = MS_WON;
            else /* the game going on has told the player that a flag is wrong */
                ms_game.unranked |= MS_UNRANKED_FLAGS;
        }
    }
    if (ms_game.status > MS_PLAYING)
        mark_changed(0, ms_height);
    return outcome;
}

static uint8_t start_play(uint8_t row, uint8_t col)
{
    ms_game.first.row = row;
    ms_game.first.col = col;
    if (!ms_game.mines_placed) {
        ms_random_seed(ms_game.seed);
        if (!ms_game.no_guess)
            ms_deal();
        else if (!ms_deal_no_guess())
            return 0;
        ms_game.mines_placed = 1;
    }
    if (ms_game.flags)
        ms_game.flagged_mines = ms_count_cells(MS_CELL_MINE | MS_CELL_FLAG);
    ms_game.status = MS_PLAYING;
    return 1;
}

static void uncover(uint8_t *cell, uint8_t row)
{
    uint8_t value = *cell;
    if (value & (MS_CELL_FLAG | MS_CELL_OPEN | MS_CELL_BORDER))
        return;
    if (!value) {
        ms_game.covered_safe -= ms_flood(cell, row);
        mark_changed(ms_flood_top - (ms_flood_top > 0), ms_flood_bottom + 2);
        outcome = MS_FLOODED;
        return;
    }
    *cell = value | MS_CELL_OPEN;
    if (value & MS_CELL_MINE)
        ms_game.status = MS_LOST;
    else
        ms_game.covered_safe--;
    mark_changed(row, row + 1);
    if (outcome == MS_NOTHING)
        outcome = MS_OPENED;
}

/* How many neighbours have exactly `wanted` among their `bits`. */
static uint8_t count_around(const uint8_t *cell, uint8_t bits, uint8_t wanted)
{
    uint8_t count = 0;
    const int8_t *step = ms_neighbour_steps;
    for (uint8_t left = MS_NEIGHBOURS; left; left--)
        if ((uint8_t)(cell[*step++] & bits) == wanted)
            count++;
    return count;
}

static uint8_t can_chord(const uint8_t *cell)
{
    return count_around(cell, MS_CELL_FLAG, MS_CELL_FLAG) == (uint8_t)(*cell & MS_CELL_COUNT);
}

static void chord(uint8_t *cell, uint8_t row)
{
    if (can_chord(cell))
        for (uint8_t i = 0; i < MS_NEIGHBOURS; i++)
            uncover(cell + ms_neighbour_steps[i], (uint8_t)(row + row_steps[i]));
}

uint8_t ms_open(uint8_t row, uint8_t col)
{
    if (!begin_move(row, col))
        return MS_NOTHING;
    uint8_t *cell = ms_cell_at(row, col);
    if (*cell & MS_CELL_FLAG)
        return MS_NOTHING;
    if (ms_game.status == MS_READY && !start_play(row, col))
        return MS_NO_BOARD;
    if (*cell & MS_CELL_OPEN)
        chord(cell, row);
    else
        uncover(cell, row);
    return end_move();
}

uint8_t ms_open_would_lose(uint8_t row, uint8_t col)
{
    if (ms_game.status != MS_PLAYING || row >= ms_height || col >= ms_width)
        return 0;
    const uint8_t *cell = ms_cell_at(row, col);
    if (*cell & MS_CELL_OPEN)
        return count_around(cell, MS_CELL_MINE | MS_CELL_FLAG, MS_CELL_MINE) && can_chord(cell);
    return (uint8_t)(*cell & (MS_CELL_MINE | MS_CELL_FLAG)) == MS_CELL_MINE;
}

static void toggle_flag(uint8_t *cell, uint8_t row)
{
    *cell ^= MS_CELL_FLAG;
    int8_t step = (*cell & MS_CELL_FLAG) ? 1 : -1;
    ms_game.flags += step;
    if (*cell & MS_CELL_MINE)
        ms_game.flagged_mines += step;
    outcome = step > 0 ? MS_FLAGGED : MS_UNFLAGGED;
    mark_changed(row, row + 1);
}

uint8_t ms_toggle_flag(uint8_t row, uint8_t col)
{
    if (!begin_move(row, col))
        return MS_NOTHING;
    uint8_t *cell = ms_cell_at(row, col);
    if (*cell & MS_CELL_OPEN)
        return MS_NOTHING;
    toggle_flag(cell, row);
    return end_move();
}

uint8_t ms_flag_around(uint8_t row, uint8_t col)
{
    if (!begin_move(row, col))
        return MS_NOTHING;
    uint8_t *cell = ms_cell_at(row, col);
    uint8_t covered = count_around(cell, MS_CELL_OPEN | MS_CELL_BORDER, 0);
    if (*cell != (uint8_t)(MS_CELL_OPEN | covered))
        return MS_NOTHING;
    for (uint8_t i = 0; i < MS_NEIGHBOURS; i++) {
        uint8_t *near = cell + ms_neighbour_steps[i];
        if (!(*near & (MS_CELL_FLAG | MS_CELL_OPEN | MS_CELL_BORDER)))
            toggle_flag(near, (uint8_t)(row + row_steps[i]));
    }
    return end_move();
}
