/* The room that the hero is in, and what its objects do. */
#ifndef ROOM_H
#define ROOM_H

#include <stdint.h>

#include "rooms.h"

/* Every object, and the hero, is this many pixels wide and high. */
#define SIDE 16
/* The type of an object that is gone. */
#define NOTHING 0

/* A copy of what Tiled has, which the game changes as it goes. */
extern rooms_room_t room;
extern rooms_object_t objects[rooms_MOST_OBJECTS];

extern uint8_t lamp_is_lit;

/* Fades to the room of `state`, and saves the game. */
void room_enter(void);
/* Plays one frame. */
void room_play(void);
/* Shows one of `lines` below the room. */
void room_say(uint16_t line);

/* Whether a step in that `way`, to a top left of (x, y), would end in a wall or outside the room.
 */
uint8_t room_has_wall(int16_t x, int16_t y, uint8_t way);
/* Whether a person, a chest or the like stands there. */
uint8_t room_has_obstacle(int16_t x, int16_t y);
/* Whether (x, y) is less than `reach` from the object's top left, both across and down. */
uint8_t is_near(const rooms_object_t *object, int16_t x, int16_t y, uint8_t reach);

#endif
