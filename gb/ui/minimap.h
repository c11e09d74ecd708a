/* A picture of the board at a dot for 2x2 cells. Dots with a covered cell that has no flag are
 * bright, and the part in view is lighter than the rest. */
#ifndef MINIMAP_H
#define MINIMAP_H

#include <stdint.h>

/* Reads a new board. */
void minimap_read_all(void);

/* Reads the rows that the latest move changed. Returns whether any dot has changed. */
uint8_t minimap_read_changes(void);

/* Draws where the camera is heading. It is blank while the whole board is in view. */
void minimap_draw(void);

#endif
