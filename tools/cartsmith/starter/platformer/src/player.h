/* The frog: how it runs, jumps and lands. */
#ifndef PLAYER_H
#define PLAYER_H

#include <stdint.h>

/* In the level's pixels: the hero's pivot, which is between its feet. */
extern int16_t player_x, player_y;

void player_start(void);

/* Call once a frame, with the buttons that are held. */
void player_move(uint8_t buttons);

/* Whether the middle of the hit box is in a tile with this property, such as level_goal. */
uint8_t player_touches(const uint8_t *property);

/* Whether the hit box is within a few pixels of this point. */
uint8_t player_is_near(int16_t x, int16_t y);

/* Uses the first hardware sprites, and returns how many. */
uint8_t player_draw(void);

#endif
