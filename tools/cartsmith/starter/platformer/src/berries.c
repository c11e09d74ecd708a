#include "berries.h"

#include <gb/gb.h>
#include <cartsmith/map.h>

#include "player.h"
#include "status.h"

#include "berry.h"
#include "level.h"
#include "pick.h"

uint8_t berries_picked;

static uint8_t is_there[level_things_COUNT];

void berries_start(void)
{
    for (uint8_t n = 0; n < level_things_COUNT; n++)
        is_there[n] = level_things[n].type == level_TYPE_berry;
    berries_picked = 0;
    status_show("BERRIES", berries_picked);
}

void berries_pick(void)
{
    const level_object_t *thing = level_things;

    for (uint8_t n = 0; n < level_things_COUNT; n++, thing++) {
        if (is_there[n] && player_is_near(thing->x, thing->y)) {
            is_there[n] = 0;
            status_set_number(++berries_picked);
            cs_sound_play(BANK(pick), pick);
        }
    }
}

uint8_t berries_draw(uint8_t first_sprite)
{
    const level_object_t *thing = level_things;
    uint8_t sprite = first_sprite;

    for (uint8_t n = 0; n < level_things_COUNT; n++, thing++) {
        /* Unsigned, a place to the left of the screen or above it is a large number too. */
        uint16_t x = thing->x - cs_map_x + DEVICE_SPRITE_PX_OFFSET_X;
        uint16_t y;

        if (x >= SCREENWIDTH + 2 * DEVICE_SPRITE_PX_OFFSET_X || !is_there[n])
            continue;
        y = thing->y - cs_map_y + DEVICE_SPRITE_PX_OFFSET_Y;
        if (y < SCREENHEIGHT + 2 * DEVICE_SPRITE_PX_OFFSET_Y)
            sprite += move_metasprite_ex(berry_metasprites[0], berry_TILE_ORIGIN, 0, sprite, x, y);
    }
    return sprite - first_sprite;
}
