/* The objects of type `berry` in the level's layer `things`. */
#ifndef BERRIES_H
#define BERRIES_H

#include <stdint.h>

extern uint8_t berries_picked;

void berries_start(void);

/* Takes any that the player is near. */
void berries_pick(void);

/* Uses hardware sprites from this one on, and returns how many. */
uint8_t berries_draw(uint8_t first_sprite);

#endif
