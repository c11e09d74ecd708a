/* The no-guess deal. Board codes depend on every step of it; docs/minesweeper/no-guess.md gives
 * them. */
#ifndef MS_NO_GUESS_H
#define MS_NO_GUESS_H

#include <stdint.h>

#include "banked.h"

/* An interrupt may set this during a deal, which then soon ends as if it had found no board. */
extern volatile uint8_t ms_deal_cancelled;

/* As ms_deal, but the board can be solved from the first cell without a guess. Flags stay and
 * play no part. Returns 0, and leaves no mines, if no such board turns up within the bound of
 * work. Uses ms_scratch and ms_work. */
uint8_t ms_deal_no_guess(void) MS_BANKED;

#endif
