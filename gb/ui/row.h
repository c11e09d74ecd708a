/* Everything reaches VRAM a row at a time, through one buffer and one copy that is safe with the
 * screen on. */
#ifndef ROW_H
#define ROW_H

#include <stdint.h>

#define MAP_SIDE 32
#define BOARD_MAP ((uint8_t *)0x9800)
#define TEXT_MAP ((uint8_t *)0x9C00)

extern uint8_t row_buffer[MAP_SIDE];
extern uint8_t row_length; /* 1 to MAP_SIDE */

/* row_buffer[i] = table[indexes[i]] */
void row_look_up(const uint8_t *indexes, const uint8_t *table);

/* For the small map: a bit for each 2x2 cells of the board's row at `cells` and the next, the
 * leftmost highest. It is set if one of the four is covered and has no flag. */
uint16_t row_covered_dots(const uint8_t *cells);

/* Copies the row to VRAM while the LCD is not reading it. Leaves interrupts enabled.
 * `vram` is a multiple of 32. */
void row_copy(uint8_t *vram);

/* Copies the row to a tile map, and on a CGB the palette that `palettes` gives each tile.
 * Leaves row_buffer changed. */
void row_draw(uint8_t *map, const uint8_t *palettes);

#endif
