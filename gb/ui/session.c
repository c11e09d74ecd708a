#include "session.h"

#include <gb/gb.h>
#include <string.h>

#include "battery.h"
#include "battery_tally.h"
#include "board.h"
#include "camera.h"
#include "display.h"
#include "input.h"
#include "levels.h"
#include "sound.h"

uint8_t session_level;

static ms_setup_t setup;

const ms_size_t *session_size_of(uint8_t level)
{
    static ms_size_t size;
    if (level == level_count)
        return &ms_profile.custom;
    const level_t *named = levels + level;
    size.mines = named->mines;
    size.width = named->width;
    size.height = named->height;
    return &size;
}

const char *session_name_of(uint8_t level)
{
    return level == level_count ? "Custom" : levels[level].name;
}

uint8_t session_level_of(const ms_size_t *size)
{
    if (session_level < level_count && !memcmp(session_size_of(session_level), size, sizeof *size))
        return session_level;
    uint8_t level = 0;
    while (level < level_count && memcmp(session_size_of(level), size, sizeof *size))
        level++;
    return level;
}

const ms_size_t *session_board_size(void)
{
    static ms_size_t size;
    size.mines = ms_game.mines;
    size.width = ms_width;
    size.height = ms_height;
    return &size;
}

static uint8_t level_of_board(void) { return session_level_of(session_board_size()); }

uint8_t session_no_guess(void)
{
    return ms_profile.mode == MS_MODE_DEFAULT ? levels_no_guess
                                              : ms_profile.mode == MS_MODE_NO_GUESS;
}

const ms_clock_t *session_clock(void)
{
    static ms_clock_t copy;
    disable_interrupts();
    copy.seconds = ms_clock.seconds;
    copy.parts = ms_clock.parts;
    enable_interrupts();
    return &copy;
}

uint8_t session_finish(void) { return battery_count_game(level_of_board() != level_count); }

static void give_up(void)
{
    clock_running = 0;
    if (ms_game.status == MS_PLAYING) {
        input_await_reset();
        session_finish();
    }
    memset(&ms_clock, 0, sizeof ms_clock);
}

/* Returns whether a board of that size can exist. */
static uint8_t prepare(const ms_size_t *size)
{
    memset(&setup, 0, sizeof setup);
    setup.mines = size->mines;
    setup.width = size->width;
    setup.height = size->height;
    setup.no_guess = session_no_guess();
    setup.win_rule = levels_win_rule;
    return ms_setup_is_legal(&setup);
}

static void begin_prepared(void)
{
    ms_new_game(&setup);
    session_level = level_of_board();
    cursor.row = (uint8_t)(ms_height - 1) / 2u;
    cursor.col = (uint8_t)(ms_width - 1) / 2u;
}

void session_begin(void)
{
    give_up();
    prepare(&ms_profile.level);
    begin_prepared();
}

void session_begin_known(ms_setup_t *known)
{
    give_up();
    known->win_rule = levels_win_rule;
    ms_new_game(known);
    ms_game.unranked = MS_UNRANKED_KNOWN_BOARD;
    session_level = level_of_board();
    memcpy(&cursor, &known->first, sizeof cursor);
    memcpy(&ms_game.first, &cursor, sizeof cursor);
}

void session_retry(void)
{
    ms_describe_game(&setup);
    session_begin_known(&setup);
    ms_game.unranked |= MS_UNRANKED_RETRY;
}

void session_load(void)
{
    memset(&ms_clock, 0, sizeof ms_clock);
    uint8_t resumed = battery_load();
    input_entropy ^= (uint32_t)ms_profile.games_ended << 16;
    sound_set_muted(ms_profile.muted);
    if (!prepare(&ms_profile.custom))
        memcpy(&ms_profile.custom, session_size_of(0), sizeof(ms_size_t));
    /* The level last chosen may have gone from levels.yaml. */
    const ms_size_t *known = session_size_of(session_level_of(&ms_profile.level));
    if (memcmp(known, &ms_profile.level, sizeof(ms_size_t)))
        memcpy(&ms_profile.level, session_size_of(0), sizeof(ms_size_t));

    if (resumed) {
        ms_clock_round_up();
        session_level = level_of_board();
    } else {
        prepare(&ms_profile.level);
        begin_prepared();
    }
}
