/* Notes under the status line, which stay until the next move. */
#ifndef NOTES_H
#define NOTES_H

#include <gb/gb.h>
#include <stdint.h>

#define NO_RAM_NOTE "No RAM: cannot save"

/* Names the buttons, and says so if nothing can be saved. */
void notes_show_welcome(void) BANKED;

/* Says that the game is unranked, and why. */
void notes_show_unranked(void) BANKED;

/* Adds the short form of that to the line. Call it from bank 2. */
void notes_write_unranked(void);

#endif
