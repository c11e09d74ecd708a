#include "clock.h"

/* A Super Game Boy shows 61.168 frames a second, so its frame has 390 and 149/256 parts. */
#define SGB_PARTS_PER_FRAME 390u
#define SGB_FRACTION 149u

ms_clock_t ms_clock;

static void add_parts(uint16_t parts)
{
    if (ms_clock.seconds == UINT16_MAX)
        return;
    ms_clock.parts += parts;
    if (ms_clock.parts >= MS_CLOCK_PARTS_PER_SECOND) {
        ms_clock.parts -= MS_CLOCK_PARTS_PER_SECOND;
        ms_clock.seconds++;
    }
}

void ms_clock_tick(void) { add_parts(MS_CLOCK_PARTS_PER_FRAME); }

void ms_clock_tick_sgb(void)
{
    static uint8_t fraction;
    fraction += SGB_FRACTION;
    add_parts(fraction < SGB_FRACTION ? SGB_PARTS_PER_FRAME + 1 : SGB_PARTS_PER_FRAME);
}

void ms_clock_round_up(void) { add_parts(MS_CLOCK_PARTS_PER_SECOND - ms_clock.parts); }

uint8_t ms_clock_hundredths(void)
{
    return (uint8_t)(ms_clock.parts / (MS_CLOCK_PARTS_PER_SECOND / 100 + 1));
}
