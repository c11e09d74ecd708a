/* Which part of the board is on the screen. */
#ifndef CAMERA_H
#define CAMERA_H

#include <stdint.h>

#include "game.h"

/* Added to every position, since a small board's view starts left of it and above it. */
#define CAMERA_BIAS 80

/* In pixels. */
typedef struct {
    volatile uint8_t position, target;
    uint8_t least, most;
    uint8_t view;
} camera_axis_t;

extern camera_axis_t camera_x, camera_y;
extern ms_place_t cursor;

/* Fits the camera to the board and to a view of that many rows, with a jump. The first keeps as
 * much of the old view as it can, and the second puts the cursor in the middle. */
void camera_fit(uint8_t view_rows);
void camera_centre(uint8_t view_rows);

/* Ends a glide at once. */
void camera_jump(void);

/* Glides until the cursor has some cells round it. Returns whether the view will move. */
uint8_t camera_follow(void);

/* Glides one cell that way. Returns whether the view will move. */
uint8_t camera_pan(uint8_t direction);

/* Once a frame, from an interrupt. */
void camera_glide(void);

#endif
