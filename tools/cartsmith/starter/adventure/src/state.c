#include "state.h"

#include <string.h>
#include <cartsmith/save.h>

#include "room.h"

#include "items.h"

#if items_COUNT > MOST_ITEMS || rooms_OBJECT_COUNT > MOST_WORLD_OBJECTS || rooms_COUNT > 255
#error "The game has outgrown its save. Make room in state.h."
#endif

state_t state;

void state_reset(void)
{
    state.room = rooms_home;
    state.arrival = rooms_home_OBJECT_start;
    state.health = FULL_HEALTH;
    memset(state.has, 0, sizeof state.has);
    memset(state.done, 0, sizeof state.done);
}

uint8_t state_load(void)
{
    state_reset();
    return cs_save_load(&state, sizeof state) != 0;
}

void state_save(void) { cs_save_store(&state, sizeof state); }

uint8_t state_is_done(uint8_t object)
{
    uint16_t number = room.first_object + object;

    return (state.done[number / 8] >> (number % 8)) & 1;
}

void state_set_done(uint8_t object)
{
    uint16_t number = room.first_object + object;

    state.done[number / 8] |= 1 << (number % 8);
}
