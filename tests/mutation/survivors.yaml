# Mutants that no test can catch, and why. The runner prints each survivor in this form.
- why: An empty statement in place of `continue` is the same loop.
  mutants:
    - 'hint.c: continue;  =>  ;'
- why: On a tie, the value assigned is the one already there.
  mutants:
    - 'game.c: if (top < ms_game.changed_top)  =>  if (top <= ms_game.changed_top)'
    - 'game.c: if (end > ms_game.changed_end)  =>  if (end >= ms_game.changed_end)'
- why: The value is only ever compared with 0.
  mutants:
    - 'no_guess.c: ms_solver_start(1);  =>  ms_solver_start(2);'
    - 'no_guess.c: } while (!solve(1));  =>  } while (!solve(2));'
    - 'no_guess.c: return 1;  =>  return 2;'
    - 'solver.c: decided = 1;  =>  decided = 2;'
- why: The two digits more are shifted out of the seed's 32 bits, but for the two bits it had.
  mutants:
    - 'code.c: for (uint8_t i = EXTRAS - 1; i >= SEED; i--)  =>  for (uint8_t i = EXTRAS + 1; i >= SEED; i--)'
- why: No record is long enough to fill its slot.
  mutants:
    - 'slots.c: (slot[SEQUENCE] & 1) != parity || left > slot_sizes[record] - PAYLOAD)  =>  (slot[SEQUENCE] & 1) != parity || left >= slot_sizes[record] - PAYLOAD)'
- why: The steps to the neighbours are symmetric, so these are the same eight cells.
  mutants:
    - 'deduce.c: uint8_t *near = cell + ms_neighbour_steps[i];  =>  uint8_t *near = cell - ms_neighbour_steps[i];'
    - 'deduce.c: uint8_t *near = mine + ms_neighbour_steps[i];  =>  uint8_t *near = mine - ms_neighbour_steps[i];'
- why: '`change` is 1 or -1.'
  mutants:
    - 'no_guess.c: if (change > 0) { /* a known cell stays known, so no number''s need changes */  =>  if (change >= 0) { /* a known cell stays known, so no number''s need changes */'
- why: The row more is border, which has no mine or flag to count and no cell to hint.
  mutants:
    - 'board.c: for (uint8_t row = 0; row < ms_height; row++) {  =>  for (uint8_t row = 0; row <= ms_height; row++) {'
    - 'hint.c: for (uint8_t row = 0; row < ms_height; row++, row_start += MS_STRIDE) {  =>  for (uint8_t row = 0; row <= ms_height; row++, row_start += MS_STRIDE) {'
- why: The stack is then emptied later. That costs time, but never changes where the solver ends.
  mutants:
    - 'solver.c: ms_follow_stack();  =>  ;'
- why: The second round asks only that `numbers` is not 1, and it always finds the proof.
  mutants:
    - 'hint.c: for (uint8_t numbers = 1; numbers <= MS_MAX_PROOFS; numbers++) {  =>  for (uint8_t numbers = 1; numbers <= MS_MAX_PROOFS; numbers--) {'
- why: The row more is searched in vain, since none of its cells is nearer.
  mutants:
    - 'hint.c: if (rows_away >= nearest)  =>  if (rows_away > nearest)'
- why: The range starts empty either way, since a board has two rows or more.
  mutants:
    - 'game.c: ms_game.changed_end = 0;  =>  ms_game.changed_end = 1;'
- why: The column more is border, which is neither open nor a mine.
  mutants:
    - 'game.c: if (ms_game.status != MS_PLAYING || row >= ms_height || col >= ms_width)  =>  if (ms_game.status != MS_PLAYING || row >= ms_height || col > ms_width)'
- why: The value goes to scratch memory after the deal has finished with it.
  mutants:
    - 'deal.c: toggle_spared(0);  =>  toggle_spared(1);'
- why: The limit decides only how soon a pass may end, not where.
  mutants:
    - 'no_guess.c: #define MAX_DOUBTS 8  =>  #define MAX_DOUBTS 9'
- why: Either way the fraction takes each of its 256 values in turn, so as many frames get the extra part.
  mutants:
    - 'clock.c: fraction += SGB_FRACTION;  =>  fraction -= SGB_FRACTION;'
