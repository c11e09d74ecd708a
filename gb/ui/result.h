/* What the panel shows at the end of a game. */
#ifndef RESULT_H
#define RESULT_H

#include <gb/gb.h>
#include <stdint.h>

/* Draws all RESULT_ROWS, after a game that took that place among the best times (0 for none). */
void result_draw(uint8_t place) BANKED;

#endif
