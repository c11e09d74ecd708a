#ifdef __SDCC
#pragma bank 2
#endif

#include "resume.h"

#include <string.h>

#include "board.h"
#include "profile.h"
#include "slots.h"

static struct {
    uint16_t games_ended;
    ms_clock_t clock;
    ms_place_t cursor;
} stored_clock;

/* The cells follow, a byte each. */
static struct {
    ms_setup_t setup;
    uint16_t games_ended;
    uint8_t unranked;
    uint8_t unused;
} stored_game;

void ms_save_clock(const ms_clock_t *clock, const ms_place_t *cursor)
{
    stored_clock.games_ended = ms_profile.games_ended;
    memcpy(&stored_clock.clock, clock, sizeof *clock);
    memcpy(&stored_clock.cursor, cursor, sizeof *cursor);
    ms_record_begin(MS_RECORD_CLOCK);
    ms_record_append(&stored_clock, sizeof stored_clock);
    ms_record_commit();
}

void ms_save_game(void)
{
    const uint8_t *row = ms_cell_at(0, 0);
    ms_describe_game(&stored_game.setup);
    stored_game.games_ended = ms_profile.games_ended;
    stored_game.unranked = ms_game.unranked;
    stored_game.unused = 0;
    ms_record_begin(MS_RECORD_GAME);
    ms_record_append(&stored_game, sizeof stored_game);
    for (uint8_t left = ms_height; left; left--, row += MS_STRIDE)
        ms_record_append(row, ms_width);
    ms_record_commit();
}

/* Returns whether the cells make a game in progress. The counts are worked out again. */
static uint8_t restore_cells(const uint8_t *stored)
{
    uint16_t mines = 0;
    for (uint8_t row = 0; row < ms_height; row++) {
        uint8_t *cell = ms_cell_at(row, 0);
        for (uint8_t left = ms_width; left; left--, cell++) {
            uint8_t value = *stored++;
            *cell |= value & (MS_CELL_FLAG | MS_CELL_OPEN);
            if (value & MS_CELL_OPEN) {
                if (value & (MS_CELL_MINE | MS_CELL_FLAG))
                    return 0;
                ms_game.covered_safe--;
            }
            if (value & MS_CELL_FLAG)
                ms_game.flags++;
            if (value & MS_CELL_MINE) {
                ms_put_mine(cell);
                mines++;
                if (value & MS_CELL_FLAG)
                    ms_game.flagged_mines++;
            }
        }
    }
    return mines == ms_game.mines;
}

static uint8_t restore_game(void)
{
    const uint8_t *stored = ms_record_read(MS_RECORD_GAME);
    if (!stored)
        return 0;
    memcpy(&stored_game, stored, sizeof stored_game);
    if (stored_game.games_ended != ms_profile.games_ended || stored_game.setup.no_guess > 1 ||
        !stored_game.setup.win_rule || stored_game.setup.win_rule > MS_WIN_EITHER ||
        !ms_new_game(&stored_game.setup) ||
        ms_record_length != sizeof stored_game + ms_width * ms_height)
        return 0;
    memcpy(&ms_game.first, &stored_game.setup.first, sizeof ms_game.first);
    ms_game.unranked = stored_game.unranked;
    ms_game.mines_placed = 1;
    ms_game.status = MS_PLAYING;
    return restore_cells(stored + sizeof stored_game);
}

static uint8_t clock_fits_game(void)
{
    return stored_clock.games_ended == ms_profile.games_ended &&
           stored_clock.clock.parts < MS_CLOCK_PARTS_PER_SECOND &&
           stored_clock.cursor.row < ms_height && stored_clock.cursor.col < ms_width;
}

uint8_t ms_resume_game(ms_place_t *cursor)
{
    const uint8_t *stored = ms_record_read(MS_RECORD_CLOCK);
    uint8_t has_clock = stored && ms_record_length == sizeof stored_clock;
    if (has_clock)
        memcpy(&stored_clock, stored, sizeof stored_clock);
    if (!restore_game())
        return 0;
    if (!has_clock || !clock_fits_game()) {
        /* The board can still be finished, but its time is unknown. */
        memset(&stored_clock, 0, sizeof stored_clock);
        ms_game.unranked |= MS_UNRANKED_LOST_CLOCK;
    }
    memcpy(&ms_clock, &stored_clock.clock, sizeof ms_clock);
    memcpy(cursor, &stored_clock.cursor, sizeof *cursor);
    return 1;
}
