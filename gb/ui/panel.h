/* The window under the board: the status line, and below it a note or the result. */
#ifndef PANEL_H
#define PANEL_H

#include <stdint.h>

#define STATUS_ROWS 2
#define NOTE_ROWS 4
#define RESULT_ROWS 6

/* Sets the window's height, and fits the camera to what is left, with the cursor in view if
 * `show_cursor`. */
void panel_resize(uint8_t rows, uint8_t show_cursor);

/* The upper status row: mines left and the clock. */
void panel_draw_counts(void);

/* Draws the upper row again if the clock shows another second. Returns whether it did. */
uint8_t panel_update_clock(void);

/* Both status rows, with that face and message. With no message, the level's name. */
void panel_draw_status(uint8_t face, const char *message);

/* A status row has half of the face at its left, and half of the small map at its right. */
extern uint8_t panel_face;
void panel_begin_row(uint8_t row);
void panel_end_row(uint8_t row);

/* Adds the level's name and mode to the line. */
void panel_write_level(void);

#endif
