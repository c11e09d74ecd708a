/* The player's settings, counts and best times. The structs are stored as they are. */
#ifndef MS_PROFILE_H
#define MS_PROFILE_H

#include <stdint.h>

#define MS_BEST_TIMES 5
#define MS_MAX_TABLES 40
#define MS_NO_TIME 0xFF /* in each byte of a place that is still free */

typedef struct {
    uint16_t mines;
    uint8_t width, height;
} ms_size_t;

/* High byte first, so that memcmp orders times. */
typedef struct {
    uint8_t seconds_high, seconds_low, hundredths;
} ms_time_t;

#define MS_TABLE_NO_GUESS 0x01
#define MS_TABLE_LISTED 0x02 /* played as a named level: the last kind to give up its place */

/* The results for one size, number of mines and mode. */
typedef struct {
    ms_size_t size;
    uint16_t played, won, streak, best_streak;
    uint8_t traits;
    ms_time_t best[MS_BEST_TIMES];
} ms_table_t;

enum { MS_MODE_DEFAULT, MS_MODE_CLASSIC, MS_MODE_NO_GUESS };

typedef struct {
    uint16_t games_ended; /* a stored game is resumed only while this is what it was then */
    ms_size_t level;      /* the last one chosen; all 0 for none */
    ms_size_t custom;
    uint8_t mode;
    uint8_t muted;
    uint8_t high_contrast;
    uint8_t table_count;
    ms_table_t tables[MS_MAX_TABLES];
} ms_profile_t;

extern ms_profile_t ms_profile;

/* Gives a clean profile where battery RAM holds none. */
void ms_profile_load(void);
void ms_profile_save(void);

/* Forgets every time and count, and keeps the settings. The caller saves the profile. */
void ms_erase_records(void);

/* The table for that size and mode, or 0 if no such game has ended. */
ms_table_t *ms_find_table(const ms_size_t *size, uint8_t no_guess);

/* Counts the present game, which is won, lost or given up, with the time on ms_clock.
 * Returns its place among the best times, from 1, or 0. The caller saves the profile. */
uint8_t ms_count_game(uint8_t listed);

#endif
