/* Opens a zero and all that follows from it, a run of zeros at a time. */
#ifndef MS_FLOOD_H
#define MS_FLOOD_H

#include <stdint.h>

/* The first and the last row in which the latest flood opened a zero. */
extern uint8_t ms_flood_top, ms_flood_bottom;

/* `cell` is a covered zero without a flag, in ms_cells or ms_scratch. Returns how many cells
 * were opened. Uses ms_work. */
uint16_t ms_flood(uint8_t *cell, uint8_t row);

#endif
