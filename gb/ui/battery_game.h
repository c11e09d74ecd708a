/* Saves the game in progress to battery RAM. */
#ifndef BATTERY_GAME_H
#define BATTERY_GAME_H

#include <gb/gb.h>

/* The clock and the cursor. */
void battery_save_clock(void) BANKED;

/* Those, and the board. */
void battery_save_game(void) BANKED;

#endif
