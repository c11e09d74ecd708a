/* The room's objects of the type `foe`. foes.csv says how each sort behaves. */
#ifndef ENEMY_H
#define ENEMY_H

#include <gb/gb.h>
#include <stdint.h>

/* `n` is an index in `objects`. */
void enemy_start(uint8_t n) BANKED;
void enemy_move(uint8_t n) BANKED;
void enemy_draw(uint8_t n) BANKED;

#endif
