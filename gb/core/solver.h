/* The solver: what follows from one number, and from two that overlap. It works on a grid of its
 * own in ms_scratch, with a stack of cells to visit in ms_work.
 *
 * Whatever a rule proves stays provable as more becomes known, so the order of the steps never
 * changes where the solver ends. It can be tuned without changing any board or hint. */
#ifndef MS_SOLVER_H
#define MS_SOLVER_H

#include <stdint.h>

#include "board.h"
#include "game.h"

/* A byte of the solver's grid. */
#define MS_NEED 0x0F /* of a number: its mines that are still to be found */
#define MS_STATE 0xF0
#define MS_UNKNOWN 0x80
#define MS_IDLE 0x40 /* undecided or stuck, and not on the stack */
#define MS_KIND (MS_UNKNOWN | MS_IDLE)

/* Kinds. MS_UNKNOWN alone is a decided cell. The border, a known mine and a number that is on the
 * stack or has nothing more to tell have neither bit. */
#define MS_UNDECIDED (MS_UNKNOWN | MS_IDLE)
#define MS_STUCK MS_IDLE

/* A stuck number that has been compared with its partners, and has not changed since. */
#define MS_PAIRED 0x20

/* The other two bits of any other cell. While dealing, every mine has MS_IS_MINE from the start. */
#define MS_IS_MINE 0x10
#define MS_ACCEPTED 0x20 /* for a hint: if it proves to be a mine, the solver builds on that */
#define MS_WATCHED 0x20  /* while dealing: once it is known, the stuck numbers around are read */

/* Another number that may share neighbours with ours, and which of ours and of its own those are.
 * In a mask of neighbours, the highest bit is the first in reading order. */
typedef struct {
    uint8_t ours, theirs;
    int16_t step;
} ms_partner_t;

/* Those that share two neighbours or more. With one, a pair tells no more than each alone. */
#define MS_PARTNERS 20
extern const ms_partner_t ms_partners[MS_PARTNERS];

/* The mines that the solver has come to know since it started and, while dealing, the numbers that
 * have nothing more to tell. Once every safe cell is known, that is all of them. */
extern uint16_t ms_mines_found, ms_safe_found;

/* When one of these holds, the count of mines decides every cell that is still unknown. */
#define ms_all_mines_found() (ms_mines_found == ms_game.mines)
#define ms_all_safe_found() (ms_safe_found == ms_game.covered_safe)

/* While dealing, the solver opens the safe cells that it finds and accepts every mine. For a hint
 * it sees the open cells alone, and accepts the mines that have flags. Any other cell that it
 * decides is news: that is left MS_UNKNOWN without MS_IDLE, and sets ms_solver_has_news. */
extern uint8_t ms_solver_deals, ms_solver_has_news;

/* The last cell of the border around the board, and the place for the stack's next entry. */
extern uint8_t *ms_solver_end;
extern uint8_t **ms_stack_top;

#define ms_solver_cell(cell) (ms_scratch + ((cell) - ms_cells))
#define ms_board_cell(cell) (ms_cells + ((cell) - ms_scratch))

/* Starts from the board as it is, with its open cells on the stack. */
void ms_solver_start(uint8_t deals);

/* Compares each unpaired number with its partners, and then follows the stack. Returns whether any
 * cell was decided. */
uint8_t ms_sweep_pairs(void);

/* With the stack empty, compares unpaired numbers with their partners until one decides a cell,
 * reading on from `from` and round to the top. Returns that number, or 0. */
uint8_t *ms_find_pair(uint8_t *from);

/* The hot paths, in deduce.c. Their twins are deduce.s, open.s, pairs.s and solver.s in asm. */

/* Fills the solver's grid from the board. An open cell becomes a number on the stack, which is
 * empty before. Any other cell keeps the bits `keep` and gains the bits `add`. */
void ms_load_grid(uint8_t keep, uint8_t add);

/* Pushes an idle cell: a stuck number to be read again, or an undecided cell as safe. */
void ms_push_cell(uint8_t *cell);

/* Empties the stack, deciding all that single numbers can. */
void ms_follow_stack(void);

/* ms_follow_stack while dealing. It sees the mines, which proves nothing more but saves counting: a
 * number with a need is stuck just as long as it has an unknown neighbour that is safe. So it
 * watches one of those, and is not read again until that is known or its need is 0. */
void ms_open_stack(void);

/* Watches all of a number's unknown neighbours. */
void ms_watch_around(uint8_t *number);

/* Pushes the stuck numbers around a cell, to be read again. */
void ms_wake_around(uint8_t *cell);

/* Pushes what an unpaired number and the paired ones around it decide. */
void ms_pair_number(uint8_t *number);

/* The first cell at or after `from` that has that MS_STATE, or 0. */
uint8_t *ms_find_state(uint8_t *from, uint8_t state);

/* The mask of a cell's unknown neighbours. */
uint8_t ms_unknown_around(const uint8_t *cell);

uint8_t ms_count_bits(uint8_t mask);

#endif
