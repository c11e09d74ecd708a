/* Levels, and the beginning and end of each game. */
#ifndef SESSION_H
#define SESSION_H

#include <stdint.h>

#include "clock.h"
#include "game.h"
#include "profile.h"

/* Loads the profile, then the game in progress or else a new one. */
void session_load(void);

/* Gives up a game in progress, and begins one of the size in ms_profile.level. */
void session_begin(void);

/* The same for the board of a code, with the cursor on its first cell. */
void session_begin_known(ms_setup_t *setup);

/* The same for the board that has just been lost. */
void session_retry(void);

/* Counts the game that has just ended. Returns its place among the best times, or 0. */
uint8_t session_finish(void);

/* A copy of the clock that no interrupt changes. */
const ms_clock_t *session_clock(void);

/* Whether the next game is to need no guess. */
uint8_t session_no_guess(void);

/* Levels by number. The one after the last of levels.yaml is the custom level. */
const ms_size_t *session_size_of(uint8_t level);
const char *session_name_of(uint8_t level);

/* Of levels that share a size, the one last chosen. A size that has no name is custom. */
uint8_t session_level_of(const ms_size_t *size);

/* The size and the level of the present board. */
const ms_size_t *session_board_size(void);
extern uint8_t session_level;

#endif
