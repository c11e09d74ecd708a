#include "walk.h"

#include "settings.h"

uint8_t walk(uint8_t position, int8_t direction, uint8_t limit)
{
    int16_t next = position + direction * WALK_SPEED;

    if (next < 0)
        return 0;
    return next > limit ? limit : (uint8_t)next;
}
