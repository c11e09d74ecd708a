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

/* The same for the shorter frame of the first Super Game Boy. */
void ms_clock_tick_sgb(void);

/* Goes on to the next whole second, also from a whole one. The clock is saved once a second, so
 * this gives a resumed game all the time that the power switch may have taken. */
void ms_clock_round_up(void);

uint8_t ms_clock_hundredths(void);

#endif
