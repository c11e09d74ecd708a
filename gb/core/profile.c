#ifdef __SDCC
#pragma bank 2
#endif

#include "profile.h"

#include <string.h> /* first: after stddef.h, GBDK 4.1 defines NULL a second time */
#include <stddef.h>

#include "board.h"
#include "clock.h"
#include "game.h"
#include "slots.h"

ms_profile_t ms_profile;

static uint16_t stored_length(uint8_t table_count)
{
    return (uint16_t)(offsetof(ms_profile_t, tables) + table_count * sizeof(ms_table_t));
}

void ms_profile_load(void)
{
    const uint8_t *stored = ms_record_read(MS_RECORD_PROFILE);
    memset(&ms_profile, 0, sizeof ms_profile);
    if (!stored)
        return;
    uint8_t table_count = stored[offsetof(ms_profile_t, table_count)];
    if (table_count <= MS_MAX_TABLES && ms_record_length == stored_length(table_count))
        memcpy(&ms_profile, stored, ms_record_length);
}

void ms_profile_save(void)
{
    ms_record_begin(MS_RECORD_PROFILE);
    ms_record_append(&ms_profile, stored_length(ms_profile.table_count));
    ms_record_commit();
}

void ms_erase_records(void)
{
    ms_profile.table_count = 0;
    memset(ms_profile.tables, 0, sizeof ms_profile.tables);
}

ms_table_t *ms_find_table(const ms_size_t *size, uint8_t no_guess)
{
    ms_table_t *table = ms_profile.tables;
    for (uint8_t left = ms_profile.table_count; left; left--, table++)
        if ((table->traits & MS_TABLE_NO_GUESS) == no_guess &&
            !memcmp(&table->size, size, sizeof *size))
            return table;
    return 0;
}

static uint8_t has_time(const ms_table_t *table) { return table->best[0].hundredths != MS_NO_TIME; }

/* Orders tables: named levels above custom ones, then with a time above without, then by play. */
static uint16_t worth(const ms_table_t *table)
{
    enum { PLAY_LIMIT = 0x0FFF, WITH_TIME = 0x1000, LISTED = 0x2000 };
    uint16_t value = table->played < PLAY_LIMIT ? table->played : PLAY_LIMIT;
    if (has_time(table))
        value |= WITH_TIME;
    if (table->traits & MS_TABLE_LISTED)
        value |= LISTED;
    return value;
}

/* With all tables in use, a best time gives way only to another. Returns 0 if there is no room. */
static ms_table_t *new_table(uint8_t brings_time)
{
    ms_table_t *chosen = 0;
    if (ms_profile.table_count < MS_MAX_TABLES) {
        chosen = ms_profile.tables + ms_profile.table_count++;
    } else {
        ms_table_t *table = ms_profile.tables;
        for (uint8_t left = MS_MAX_TABLES; left; left--, table++)
            if ((brings_time || !has_time(table)) && (!chosen || worth(table) < worth(chosen)))
                chosen = table;
        if (!chosen)
            return 0;
    }
    memset(chosen, 0, sizeof *chosen);
    memset(chosen->best, MS_NO_TIME, sizeof chosen->best);
    return chosen;
}

static void count_one(uint16_t *count)
{
    if (*count != UINT16_MAX)
        ++*count;
}

static uint8_t enter_time(ms_time_t *best)
{
    static ms_time_t time;
    uint8_t place = MS_BEST_TIMES;
    time.seconds_high = (uint8_t)(ms_clock.seconds >> 8);
    time.seconds_low = (uint8_t)ms_clock.seconds;
    time.hundredths = ms_clock_hundredths();
    best += MS_BEST_TIMES;
    while (place && memcmp(&time, best - 1, sizeof time) < 0) {
        if (place < MS_BEST_TIMES)
            memcpy(best, best - 1, sizeof time);
        place--;
        best--;
    }
    if (place == MS_BEST_TIMES)
        return 0;
    memcpy(best, &time, sizeof time);
    return place + 1;
}

uint8_t ms_count_game(uint8_t listed)
{
    static ms_size_t size;
    uint8_t sets_time = ms_game.status == MS_WON && !ms_game.unranked;
    ms_profile.games_ended++;
    if (ms_game.unranked & MS_UNRANKED_KNOWN_BOARD)
        return 0;

    size.mines = ms_game.mines;
    size.width = ms_width;
    size.height = ms_height;
    ms_table_t *table = ms_find_table(&size, ms_game.no_guess);
    if (!table) {
        table = new_table(sets_time);
        if (!table)
            return 0;
        memcpy(&table->size, &size, sizeof size);
        table->traits = ms_game.no_guess;
    }
    if (listed)
        table->traits |= MS_TABLE_LISTED;
    count_one(&table->played);
    if (ms_game.status != MS_WON) {
        table->streak = 0;
        return 0;
    }
    count_one(&table->won);
    if (ms_game.unranked & MS_UNRANKED_RESET) /* but for the reset, this was a loss */
        table->streak = 0;
    else if (!(ms_game.unranked & (MS_UNRANKED_FLAGS | MS_UNRANKED_HINT)))
        count_one(&table->streak);
    if (table->streak > table->best_streak)
        table->best_streak = table->streak;
    return sets_time ? enter_time(table->best) : 0;
}
