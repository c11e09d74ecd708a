/* Finds the places where the board is still to be solved. */
#ifndef UNSOLVED_H
#define UNSOLVED_H

#include <gb/gb.h>
#include <stdint.h>

/* Moves the cursor to the next such place in reading order (step 1) or the one before (-1), round
 * the ends of the board. Returns 0 if there is no other. */
uint8_t unsolved_jump(int8_t step) BANKED;

#endif
