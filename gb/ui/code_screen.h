#ifndef CODE_SCREEN_H
#define CODE_SCREEN_H

#include <stdint.h>

/* Adds a board code to the line, in groups of five. */
void code_write_digits(const uint8_t *digits);

#endif
