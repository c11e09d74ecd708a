/* The hero: walking, the sword, and getting hurt. */
#ifndef PLAYER_H
#define PLAYER_H

#include "room.h"

/* In the order of the frames of hero.png and blade.png. */
enum { DOWN, UP, LEFT, RIGHT };
extern const int8_t step_x[4], step_y[4];

/* The top left, in the room's pixels. */
extern int16_t player_x, player_y;
extern uint8_t player_facing;

void player_start(int16_t x, int16_t y);
void player_move(void);
void player_draw(void);

uint8_t player_faces(const rooms_object_t *object);
/* The harm that the sword does to this object now, or 0. */
uint8_t player_strikes(const rooms_object_t *object);
void player_hurt(uint8_t damage);
void player_heal(uint8_t hearts);

#endif
