#include "clock.h"

ms_clock_t ms_clock;

void ms_clock_tick(void)
{
    if (ms_clock.seconds == UINT16_MAX)
        return;
    ms_clock.parts += MS_CLOCK_PARTS_PER_FRAME;
    if (ms_clock.parts >= MS_CLOCK_PARTS_PER_SECOND) {
        ms_clock.parts -= MS_CLOCK_PARTS_PER_SECOND;
        ms_clock.seconds++;
    }
}

uint8_t ms_clock_hundredths(void)
{
    return (uint8_t)(ms_clock.parts / (MS_CLOCK_PARTS_PER_SECOND / 100 + 1));
}
