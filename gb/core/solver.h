/* The solver: what follows from one number, and from two that overlap. It works on a grid of its
 * own in ms_scratch, with a ring of cells to visit in ms_work.
 *
 * Whatever a rule proves stays provable as more becomes known, so the order of the steps never
 * changes where the solver ends. It can be tuned without changing any board or hint. */
#ifndef MS_SOLVER_H
#define MS_SOLVER_H

#include <stdint.h>

#include "board.h"

/* A byte of the solver's grid. */
#define MS_NEED 0x0F /* of a number: its mines that are still to be found */
#define MS_STATE 0xF0
#define MS_UNKNOWN 0x80
#define MS_IDLE 0x40 /* undecided or stuck, and not in the queue */
#define MS_KIND (MS_UNKNOWN | MS_IDLE)
#define MS_IS_MINE 0x10
#define MS_ACCEPTED 0x20 /* of an unknown cell: if it proves a mine, the solver builds on that */
#define MS_UNPAIRED 0x20 /* of a stuck number: changed since it was compared with others */

/* States. A number that has nothing more to tell has none, and nor has the border. */
#define MS_UNDECIDED (MS_UNKNOWN | MS_IDLE)
#define MS_STUCK MS_IDLE

/* Another number that may share neighbours with ours, and which of ours and of its own those are.
 * In a mask of neighbours, the highest bit is the first in reading order. */
typedef struct {
    uint8_t ours, theirs;
    int16_t step;
} ms_partner_t;

#define MS_PARTNERS 24
#define MS_CLOSE_PARTNERS 20 /* the first ones, which share two neighbours or more */
extern const ms_partner_t ms_partners[MS_PARTNERS];

/* The mines and the safe cells that the solver has yet to find. */
extern uint16_t ms_mines_unknown, ms_safe_unknown;

/* While dealing, the solver opens the safe cells that it finds and accepts every mine. For a hint
 * it sees the open cells alone, and accepts the mines that have flags. Any other cell that it
 * decides is news: that is left MS_UNKNOWN without MS_IDLE, and sets ms_solver_has_news. */
extern uint8_t ms_solver_deals, ms_solver_has_news;

/* The last cell of the border around the board, and the place for the queue's next entry. */
extern uint8_t *ms_solver_end;
extern uint8_t **ms_queue_end;

#define ms_solver_cell(cell) (ms_scratch + ((cell) - ms_cells))
#define ms_board_cell(cell) (ms_cells + ((cell) - ms_scratch))

/* Starts from the board as it is, with its open cells in the queue. */
void ms_solver_start(uint8_t deals);

/* Compares each unpaired number with its partners. While dealing, follows the queue after each;
 * otherwise once, at the end. Returns whether any cell was decided. */
uint8_t ms_sweep_pairs(void);

/* The hot paths, in deduce.c. Their twins are in asm/deduce.s, asm/pairs.s and asm/solver.s. */

/* Fills the solver's grid from the board. An open cell becomes a number in the queue, which is
 * empty before. Any other cell keeps the bits `keep` and gains the bits `add`. */
void ms_load_grid(uint8_t keep, uint8_t add);

/* Queues an idle cell: a stuck number to be read again, or an undecided cell as safe. */
void ms_enqueue(uint8_t *cell);

/* Empties the queue, deciding all that single numbers can. */
void ms_follow_queue(void);

/* Queues what an unpaired number and the paired ones around it decide. */
void ms_pair_number(uint8_t *number);

/* The first cell in that state at or after `from`, or 0. */
uint8_t *ms_find_state(uint8_t *from, uint8_t state);

/* The mask of a cell's unknown neighbours. */
uint8_t ms_unknown_around(const uint8_t *cell);

uint8_t ms_count_bits(uint8_t mask);

#endif
