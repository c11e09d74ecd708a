/* The grid of cells, and the working memory that the core's algorithms share. */
#ifndef MS_BOARD_H
#define MS_BOARD_H

#include <stdint.h>

#include "ms_limits.h"

/* A cell is one byte. The battery save stores these bits, so they never move. */
#define MS_CELL_COUNT 0x0F /* mines among the eight neighbours */
#define MS_CELL_MINE 0x10
#define MS_CELL_FLAG 0x20
#define MS_CELL_OPEN 0x40
#define MS_CELL_BORDER 0x80

/* Border cells surround the board, so that no loop over neighbours tests a bound.
 * One border column serves the right of a row and the left of the next. */
#define MS_STRIDE (MS_MAX_WIDTH + 1)
#define MS_GRID_SIZE ((MS_MAX_HEIGHT + 2) * MS_STRIDE + 1)
#define MS_MAX_CELLS (MS_MAX_WIDTH * MS_MAX_HEIGHT)
#define MS_MIN_SIDE 2
#define MS_NEIGHBOURS 8

/* A run of zeros that the flood has opened, with the cell at each end. */
typedef struct {
    uint8_t *start;
    uint8_t length;
    uint8_t row;
} ms_span_t;

/* Runs in a row have a cell between them, and the flood meets each run once. */
#define MS_MAX_SPANS ((MS_MAX_WIDTH + 1) / 2 * MS_MAX_HEIGHT)

typedef union {
    uint8_t *cells[MS_MAX_CELLS];
    ms_span_t spans[MS_MAX_SPANS];
} ms_work_t;

extern uint8_t ms_width, ms_height;
extern uint8_t ms_cells[MS_GRID_SIZE];
extern const int8_t ms_neighbour_steps[MS_NEIGHBOURS]; /* in reading order */

/* Neither keeps anything between two calls into the core. */
extern uint8_t ms_scratch[MS_GRID_SIZE];
extern ms_work_t ms_work;

/* Makes an empty board of that size. */
void ms_board_clear(uint8_t width, uint8_t height);

/* Rows and columns count from 0. */
uint8_t *ms_cell_at(uint8_t row, uint8_t col);

/* How many cells have every one of `bits`. */
uint16_t ms_count_cells(uint8_t bits);

/* Puts a mine on a cell that has none, and counts it in the cells around. */
void ms_put_mine(uint8_t *cell);

#endif
