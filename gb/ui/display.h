/* The interrupts: what happens in every frame, however busy the game is. */
#ifndef DISPLAY_H
#define DISPLAY_H

#include <stdint.h>

#define SCREEN_ROWS 18

/* The text map holds the panel under the board from its first row, and menus from this one. */
#define MENU_MAP_ROW 8

enum { DISPLAY_TITLE, DISPLAY_BOARD, DISPLAY_MENU };

/* These take effect in the next vertical blank. */
extern volatile uint8_t display_mode;
extern volatile uint8_t display_panel_rows;

/* While this is set, each frame is added to ms_clock. */
extern volatile uint8_t clock_running;

/* Leaves the LCD off. */
void display_init(void);

/* Switch the LCD off and on. */
void display_stop(void);
void display_start(uint8_t mode);

#endif
