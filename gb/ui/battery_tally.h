/* Adds a finished game to the profile in battery RAM. */
#ifndef BATTERY_TALLY_H
#define BATTERY_TALLY_H

#include <gb/gb.h>
#include <stdint.h>

/* Counts and saves the game that has just ended, as ms_count_game does. */
uint8_t battery_count_game(uint8_t listed) BANKED;

#endif
