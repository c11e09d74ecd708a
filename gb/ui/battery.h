/* Battery RAM: each function enables it, uses the core's records, and disables it again. */
#ifndef BATTERY_H
#define BATTERY_H

#include <gb/gb.h>
#include <stdint.h>

/* Set by battery_load. */
extern uint8_t battery_has_ram;

/* Loads the profile, and the game in progress if there is one. Returns whether there is. */
uint8_t battery_load(void) BANKED;

void battery_save_profile(void) BANKED;

#endif
