/* Board codes: a setup as 14 digits of 5 bits. docs/minesweeper/formats.md gives the layout. */
#ifndef MS_CODE_H
#define MS_CODE_H

#include <stdint.h>

#include "game.h"

#define MS_CODE_DIGITS 14
#define MS_CODE_BASE 32

/* The character for each digit. */
extern const char ms_code_alphabet[MS_CODE_BASE + 1];

/* The setup's sides are at most 32. */
void ms_code_write(const ms_setup_t *setup, uint8_t *digits);

/* Fills all but the win rule. Returns 0 if the digits are no board's code. */
uint8_t ms_code_read(ms_setup_t *setup, const uint8_t *digits);

#endif
