/* Enters the rooms of a `world` asset. The asset's header includes this one.
 *
 *     rooms_room_t room;
 *     rooms_object_t objects[rooms_MOST_OBJECTS];
 *     const cs_world_t world = CS_WORLD(rooms, room, objects);
 *
 *     void go_through(const rooms_object_t *door)
 *     {
 *         uint8_t at = door->at;   // Entering replaces the objects, and so the door.
 *
 *         cs_world_enter(&world, door->to);
 *         x = objects[at].x;
 *         y = objects[at].y;
 *     }
 *
 * A room is then the current map of <cartsmith/map.h>: draw it with cs_map_scroll, and read it
 * with cs_map_lookup(x, y, rooms_solid).
 *
 * `room` has the room's own properties from Tiled, and these fields:
 *
 *     width, height   in pixels
 *     object_count    how many of `objects` are the room's
 *     first_object    objects[n] is number first_object + n of all rooms_OBJECT_COUNT in the world
 *
 * The functions switch banks and back, so they can be called from any bank. They are safe with the
 * screen on. VBK_REG must be 0.
 */
#ifndef CARTSMITH_WORLD_H
#define CARTSMITH_WORLD_H

#include <cartsmith/map.h>
#include <stdint.h>

/* Fill it with CS_WORLD. world.s knows the order of the fields. */
typedef struct cs_world_t {
    uint16_t room_count;
    const void *rooms;
    uint8_t room_bytes, object_bytes;
    void *room, *objects;
    const uint8_t *surround; /* the tile and the attribute to draw around a small room, or 0 */
    cs_map_t map;            /* what all rooms share */
} cs_world_t;

/* The initializer of a cs_world_t, for the asset `name`. cs_world_enter fills the game's variables
 * `room` and `objects`. If either is wrong, it does not compile. */
#define CS_WORLD(name, room, objects)                                                              \
    {name##_COUNT,                                                                                 \
     name,                                                                                         \
     CS_WORLD_SIZE(name##_room_t, sizeof(room) == sizeof(name##_room_t),                           \
                   CS_WORLD_needs_a_##name##_room_t),                                              \
     CS_WORLD_SIZE(name##_object_t,                                                                \
                   sizeof(objects) >= name##_MOST_OBJECTS * sizeof(*(objects)) &&                  \
                       sizeof(*(objects)) == sizeof(name##_object_t),                              \
                   CS_WORLD_needs_an_array_of_##name##_MOST_OBJECTS_objects),                      \
     &(room),                                                                                      \
     objects,                                                                                      \
     name##_CS_WORLD}

/* Makes room `number`, such as rooms_cave, the current map, as cs_map_load does. The next
 * cs_map_scroll draws it. Copies the room's entry and its objects to the variables that CS_WORLD
 * was given, where the game may change them. Returns 1. If there is no such room, as with
 * rooms_NONE, it returns 0 and does nothing. */
uint8_t cs_world_enter(const cs_world_t *world, uint16_t number);

/* The rest serves the macros above. SDCC stops at a member of size 0, and its message has that
 * member's name. */
#define CS_WORLD_SIZE(type, is_right, cure)                                                        \
    (sizeof(struct { char cure[(is_right) ? sizeof(type) : 0], last; }) - 1)
#define CS_WORLD_NO_SIZE 0, 0, 0, 0, 0, 0, 0
void cs_world_copy(const uint8_t *cells, uint8_t *to);

#endif
