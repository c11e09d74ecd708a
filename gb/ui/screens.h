/* The screens. Each runs until the player leaves it; those that return say what for (MENU_). */
#ifndef SCREENS_H
#define SCREENS_H

#include <gb/gb.h>
#include <stdint.h>

void title_screen(void) BANKED;

/* Never returns. */
void play_screen(void);

/* PAUSE_BY_TAPPING is a Start that may be left over from the title. */
enum { PAUSE_BY_START, PAUSE_BY_TAPPING, PAUSE_AFTER_TITLE };
uint8_t pause_screen(uint8_t cause) BANKED;

uint8_t level_screen(void) BANKED;
uint8_t custom_screen(void) BANKED;
uint8_t code_screen(void) BANKED;
void times_screen(void) BANKED;
void help_screen(void) BANKED;

/* Says that no board without a guess was found. MENU_NEW_GAME accepts a classic one. */
uint8_t no_board_screen(void) BANKED;

#endif
