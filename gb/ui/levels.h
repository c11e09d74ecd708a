/* The levels and rule defaults, which the build makes from levels.yaml. */
#ifndef LEVELS_H
#define LEVELS_H

#include <stdint.h>

#include "game.h"

typedef struct {
    const char *name;
    const char *size_text;
    uint8_t width, height;
    uint16_t mines;
} level_t;

extern const level_t levels[];
extern const uint8_t level_count, levels_win_rule, levels_no_guess;

#endif
