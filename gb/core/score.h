/* 3BV: the fewest presses that open a board without chords. Each opening takes one, and so does
 * each number that touches none. */
#ifndef MS_SCORE_H
#define MS_SCORE_H

#include <stdint.h>

uint16_t ms_3bv(void);

/* The presses that the cells still covered would take. */
uint16_t ms_3bv_left(void);

/* Copies the grid to ms_scratch, keeping only `bits` of each cell. */
void ms_copy_grid(uint8_t bits);

/* The first byte at or after `from` that is 0. There must be one. */
uint8_t *ms_find_zero(uint8_t *from);

#endif
