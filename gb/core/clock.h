/* The game clock, counted in frames. */
#ifndef MS_CLOCK_H
#define MS_CLOCK_H

#include <stdint.h>

/* A second is 23891 / 400 = 59.7275 frames. */
#define MS_CLOCK_PARTS_PER_SECOND 23891u
#define MS_CLOCK_PARTS_PER_FRAME 400u

typedef struct {
    uint16_t seconds;
    uint16_t parts;
} ms_clock_t;

extern ms_clock_t ms_clock;

/* Adds one frame. The clock stops at 65,535 seconds. */
void ms_clock_tick(void);

uint8_t ms_clock_hundredths(void);

#endif
