/* The interrupts: what happens in every frame, however busy the game is. */
#ifndef DISPLAY_H
#define DISPLAY_H

#include <stdint.h>

#define SCREEN_ROWS 18

/* The text map holds the panel under the board from its first row, and then these. */
#define MENU_MAP_ROW 8
#define BOTTOM_EDGE_ROW 30
#define TOP_EDGE_ROW 31

enum { DISPLAY_TITLE, DISPLAY_BOARD, DISPLAY_MENU };

/* These take effect in the next frame. */
extern volatile uint8_t display_mode;
extern volatile uint8_t display_panel_rows;

/* Set while the panel and the camera change, so that no frame shows half of that. */
extern volatile uint8_t display_frozen;

/* While this is set, each frame is added to ms_clock. */
extern volatile uint8_t clock_running;

/* Set on the first Super Game Boy, whose frames are shorter. */
extern uint8_t clock_on_sgb;

/* Leaves the LCD off. */
void display_init(void);

/* Switch the LCD off and on. While it is off, nothing is left of the last screen's mode. */
void display_stop(void);
void display_start(uint8_t mode);

#endif
