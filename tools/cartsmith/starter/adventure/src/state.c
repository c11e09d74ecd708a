#include "state.h"

#include <string.h>
#include <cartsmith/save.h>

#include "items.h"
#include "rooms.h"

#if items_COUNT > MOST_ITEMS || rooms_COUNT > 255
#error "The game has outgrown its save. Make room in state.h."
#endif

state_t state;

void state_reset(void)
{
    state.room = rooms_home;
    state.arrival = rooms_home_OBJECT_start;
    state.health = FULL_HEALTH;
    memset(state.has, 0, sizeof state.has);
}

uint8_t state_load(void)
{
    state_reset();
    return cs_save_load(&state, sizeof state) != 0;
}

void state_save(void) { cs_save_store(&state, sizeof state); }
