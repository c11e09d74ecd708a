/* Hints: one cell that the open numbers prove, whatever the flags say. */
#ifndef MS_HINT_H
#define MS_HINT_H

#include <stdint.h>

#include "banked.h"
#include "game.h"

enum {
    MS_HINT_NONE,
    MS_HINT_SAFE, /* a covered safe cell, which may have a wrong flag */
    MS_HINT_MINE  /* a mine without a flag */
};

#define MS_MAX_PROOFS 2

/* The proofs are open numbers within three cells of `cell`. With none, the count of mines proves
 * it. Any other mine that the proof relies on has been proved too, and has a flag. */
typedef struct {
    ms_place_t cell;
    uint8_t proof_count;
    ms_place_t proofs[MS_MAX_PROOFS];
} ms_hint_t;

extern ms_hint_t ms_hint;

/* Fills ms_hint with the simplest deduction, and of those the nearest to the given cell. Only a
 * game in play has any, and finding one makes it unranked. Uses ms_scratch and ms_work. */
uint8_t ms_find_hint(uint8_t row, uint8_t col) MS_BANKED;

#endif
