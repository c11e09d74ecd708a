/* What the menus share, in bank 2. A menu hides the board and stops the clock. */
#ifndef MENU_H
#define MENU_H

#include <stdint.h>

#include "profile.h"

#define MENU_FIRST_ROW 2
#define MENU_LAST_ROW 17

/* What the player leaves a menu for. */
enum { MENU_BACK, MENU_NEW_GAME, MENU_KNOWN_BOARD, MENU_HINT };

/* Shows an empty menu with a heading, and switches the LCD on if it is off. */
void menu_open(const char *heading);

/* Draws the line that has been built. */
void menu_draw(uint8_t row);

/* The same, with the pointer and the accent colour if `chosen`. */
void menu_draw_item(uint8_t row, uint8_t chosen);

void menu_text(uint8_t row, const char *text);
void menu_rule(uint8_t row);

/* Two rows: the level's name and size, and under them the mode and the mines. */
void menu_draw_level(uint8_t row, uint8_t level, const ms_size_t *size, uint8_t no_guess);

/* Warns that a new game gives up the one in progress. With none, the row is blank. */
void menu_warn_of_giving_up(uint8_t row);

/* Adds two numbers with a sign between, as in 16x16 or 2/5. */
void menu_write_pair(uint8_t first, uint8_t between, uint8_t second);

/* Adds "on" or "off" at the right of the line. */
void menu_write_switch(uint8_t on);

/* The item that Up or Down leads to, round the ends; for other events, `item`. */
uint8_t menu_step(uint8_t event, uint8_t item, uint8_t count);

/* The same for pages, which Left and Right turn too. */
uint8_t menu_turn_page(uint8_t event, uint8_t page, uint8_t count);

/* Waits while the button is down alone. If that is more than a tap, a bar grows in the last two
 * rows. Returns whether it filled. */
uint8_t menu_hold(uint8_t button, const char *doing, uint8_t frames_a_tile);

void menu_toggle_sound(void);

#endif
