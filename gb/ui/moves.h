/* The player's moves at the cursor: each goes to the core, then to the screen and the speaker. */
#ifndef MOVES_H
#define MOVES_H

#include <stdint.h>

/* Draws a new or a resumed game. With `same_size`, the frame is there already. */
void moves_show_board(uint8_t same_size);

void moves_open(void);
void moves_flag(void);

/* Returns whether it has put the cursor on a safe cell. */
uint8_t moves_hint(void);

/* Moves the cursor by one cell, round the edges. */
void moves_step(uint8_t direction);

/* Moves it to the next unsolved place (1), or the one before (-1). */
void moves_jump(int8_t step);

/* Shows a message until the next move, or with 0 the level's name. */
void moves_say(const char *message);

/* Saving takes up to a frame and a half, so moves leave it to the screen. */
extern uint8_t moves_unsaved;

#endif
