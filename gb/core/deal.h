/* The classic deal: a partial Fisher-Yates shuffle of the cells that may hold a mine. */
#ifndef MS_DEAL_H
#define MS_DEAL_H

#include <stdint.h>

#include "banked.h"

/* Places ms_game.mines on a board that has none, sparing the game's first cell and, when the
 * mines still fit, its neighbours. Draws from ms_random as it stands. Uses ms_scratch and
 * ms_work. */
void ms_deal(void) MS_BANKED;

/* Fills ms_work.cells with the board's cells in reading order. */
void ms_list_cells(void);

/* Mines `mines` (at least 1) of the first `listed` cells of ms_work.cells. The last of the list
 * takes the place of each one drawn. */
void ms_scatter(uint16_t listed, uint16_t mines);

/* The largest boards take longest to list, so they get the same deal without a list. Such a board
 * is MS_UNLISTED_WIDTH wide, which turns a position into a cell by a shift. Its last position
 * stays within the 256 from MS_UNLISTED_BASE, so it fits a byte and every draw has 10 bits. */
#define MS_UNLISTED_WIDTH 32
#define MS_UNLISTED_BASE 0x300

/* As ms_scatter. A position holds its own cell until that has MS_CELL_MINE. From then on, the
 * cell's byte of ms_scratch says which position, less MS_UNLISTED_BASE, took its place. */
void ms_scatter_unlisted(uint16_t listed, uint16_t mines);

#endif
