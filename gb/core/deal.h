/* The classic deal: a partial Fisher-Yates shuffle of the cells that may hold a mine. */
#ifndef MS_DEAL_H
#define MS_DEAL_H

#include <stdint.h>

/* Places ms_game.mines on a board that has none, sparing the game's first cell and, when the
 * mines still fit, its neighbours. Draws from ms_random as it stands. */
void ms_deal(void);

/* Fills ms_work.cells with the board's cells in reading order. */
void ms_list_cells(void);

/* Mines `mines` (at least 1) of the first `listed` cells of ms_work.cells. The last of the list
 * takes the place of each one drawn. */
void ms_scatter(uint16_t listed, uint16_t mines);

#endif
