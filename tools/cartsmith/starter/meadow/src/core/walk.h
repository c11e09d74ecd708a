#ifndef WALK_H
#define WALK_H

#include <stdint.h>

/* Takes one step in `direction` (-1, 0 or 1), and stops at 0 and at `limit`. */
uint8_t walk(uint8_t position, int8_t direction, uint8_t limit);

#endif
