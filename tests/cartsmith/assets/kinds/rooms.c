/* Enters the room that the test asks for, with the screen on, from banked code. */
#pragma bank 255
#include <string.h>

#include "banked.h"
#include "dense.h"
#include "meta.h"
#include "packed.h"
#include "plain.h"

/* The five worlds have the same maps, and so their structs have the same fields. */
plain_room_t room;
plain_object_t objects[plain_MOST_OBJECTS];
const cs_world_t worlds[] = {CS_WORLD(plain, room, objects), CS_WORLD(meta, room, objects),
                             CS_WORLD(banked, room, objects), CS_WORLD(packed, room, objects),
                             CS_WORLD(dense, room, objects)};
const uint8_t *const tables[] = {plain_solid, meta_solid, banked_solid, packed_solid, dense_solid};

volatile uint8_t which, number, is_entering, has_entered, is_busy, solid;
volatile int16_t x, y;
char title[16];

void play(void) BANKED
{
    SHOW_BKG;
    DISPLAY_ON;
    cs_viewport_set(0, 0, 160, 136);
    for (;;) {
        if (is_busy) {
            if (is_entering) {
                has_entered = cs_world_enter(&worlds[which], number);
                strcpy(title, room.title);
            }
            cs_map_scroll(x, y);
            solid = cs_map_lookup(x, y, tables[which]);
            is_busy = is_entering = 0;
        }
        vsync();
        move_bkg((uint8_t)cs_map_x, (uint8_t)cs_map_y);
    }
}
