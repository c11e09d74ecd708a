/* The cursor, the marks on the numbers that prove a hint, and the side of a wide board's frame. */
#ifndef SPRITES_H
#define SPRITES_H

#include <stdint.h>

/* CURSOR_OPENING looks as if its cell were open already, since a sprite shows a frame late. */
enum { CURSOR_HIDDEN, CURSOR_STILL, CURSOR_OPENING, CURSOR_BUSY };

/* Set whenever the camera, the cursor or the marks change. */
extern volatile uint8_t sprites_moved;

void sprites_set_cursor(uint8_t look);

/* Marks that many of ms_hint's proofs. */
void sprites_set_marks(uint8_t count);

/* Once a frame, from an interrupt. */
void sprites_animate(void);

/* From an interrupt, in each frame in which sprites_moved is set. */
void sprites_place(void);

#endif
