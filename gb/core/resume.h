/* Keeps the game in progress in battery RAM. The clock and the cursor have a small record of
 * their own, since they change far more often than the board. */
#ifndef MS_RESUME_H
#define MS_RESUME_H

#include <stdint.h>

#include "clock.h"
#include "game.h"

void ms_save_clock(const ms_clock_t *clock, const ms_place_t *cursor);

/* The game is MS_PLAYING. Save the clock first, so a cut between the two gives no time back. */
void ms_save_game(void);

/* Call after ms_profile_load, and before the first save. Restores the game, ms_clock and the
 * cursor, or returns 0, after which the caller starts a new game. */
uint8_t ms_resume_game(ms_place_t *cursor);

#endif
