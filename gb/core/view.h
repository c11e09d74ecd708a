/* What the player sees of a cell. */
#ifndef MS_VIEW_H
#define MS_VIEW_H

#include <stdint.h>

/* 0 to 8 are open cells with that count. */
enum { MS_VIEW_COVERED = 9, MS_VIEW_FLAG, MS_VIEW_MINE, MS_VIEW_HIT_MINE, MS_VIEW_WRONG_FLAG };

/* The look of a cell's byte while the game has its present status. */
uint8_t ms_view_of(uint8_t cell);

#endif
