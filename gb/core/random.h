/* Random numbers: the "small fast chaotic" generator in its 16-bit form (sfc16).
 * It needs no multiplication, and neighbouring seeds give unrelated streams.
 * Board codes depend on every bit of it. */
#ifndef MS_RANDOM_H
#define MS_RANDOM_H

#include <stdint.h>

typedef struct {
    uint16_t counter, a, b, c;
} ms_random_t;

extern ms_random_t ms_random;

void ms_random_seed(uint32_t seed);
uint16_t ms_random_next(void);

/* A number from 0 to bound - 1, in bounded time. The bound is at least 1. */
uint16_t ms_random_below(uint16_t bound);

#endif
