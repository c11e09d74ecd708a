#include "random.h"

#define SEED_FILLER 0x4D53
#define WARM_UP_ROUNDS 12

ms_random_t ms_random;

void ms_random_seed(uint32_t seed)
{
    ms_random.counter = 1;
    ms_random.a = (uint16_t)seed;
    ms_random.b = (uint16_t)(seed >> 16);
    ms_random.c = SEED_FILLER;
    for (uint8_t round = WARM_UP_ROUNDS; round; round--)
        ms_random_next();
}

#ifndef MS_USE_ASM
/* Each draw fits more often than not, so fewer than one call in 65,536 uses them all. */
#define MAX_DRAWS 16

uint16_t ms_random_next(void)
{
    uint16_t b = ms_random.b, c = ms_random.c;
    uint16_t result = (uint16_t)(ms_random.a + b + ms_random.counter++);
    ms_random.a = b ^ (b >> 5);
    ms_random.b = (uint16_t)(c + (c << 3));
    ms_random.c = (uint16_t)(((c << 6) | (c >> 10)) + result);
    return result;
}

uint16_t ms_random_below(uint16_t bound)
{
    uint16_t mask = 0, drawn;
    uint8_t draws = MAX_DRAWS;
    while (mask < bound - 1)
        mask = (uint16_t)(mask * 2 + 1);
    do {
        drawn = ms_random_next() & mask;
        if (drawn < bound)
            return drawn;
    } while (--draws);
    return drawn - bound;
}
#endif
