/* The rules. There is one game, in globals: the SM83 reaches those far faster than pointers. */
#ifndef MS_GAME_H
#define MS_GAME_H

#include <stdint.h>

/* Bits: `either` is both. */
enum { MS_WIN_OPEN = 1, MS_WIN_FLAG = 2, MS_WIN_EITHER = 3 };

enum { MS_READY, MS_PLAYING, MS_WON, MS_LOST };

/* Bits: why a game sets no best time. */
enum {
    MS_UNRANKED_FLAGS = 1,
    MS_UNRANKED_HINT = 2,
    MS_UNRANKED_KNOWN_BOARD = 4,
    MS_UNRANKED_LOST_CLOCK = 8,
    MS_UNRANKED_RETRY = 16, /* with MS_UNRANKED_KNOWN_BOARD: it is known from a loss */
    MS_UNRANKED_RESET = 32  /* a reset took back a press that would have lost */
};

/* What a move did. */
enum {
    MS_NOTHING,
    MS_OPENED,
    MS_FLOODED,
    MS_FLAGGED,
    MS_UNFLAGGED,
    MS_NO_BOARD /* no board without a guess was found; the game is still MS_READY */
};

typedef struct {
    uint8_t row, col;
} ms_place_t;

/* All that decides a board. */
typedef struct {
    uint32_t seed;
    uint16_t mines;
    uint8_t width, height;
    ms_place_t first;
    uint8_t no_guess;
    uint8_t win_rule;
} ms_setup_t;

typedef struct {
    uint32_t seed; /* this and no_guess may be changed until the first open */
    uint16_t mines;
    uint16_t flags;
    uint16_t flagged_mines;
    uint16_t covered_safe;
    ms_place_t first;
    uint8_t no_guess;
    uint8_t win_rule;
    uint8_t status;
    uint8_t unranked;
    uint8_t mines_placed;
    /* The rows that the latest move may have changed; none unless top < end. */
    uint8_t changed_top, changed_end;
} ms_game_t;

extern ms_game_t ms_game;

/* Whether the size, the mines and the first cell are within the limits. */
uint8_t ms_setup_is_legal(const ms_setup_t *setup);

/* Starts a game, whose first cell will be the one first opened. Returns 0, and leaves the
 * present game alone, if the setup is not legal. */
uint8_t ms_new_game(const ms_setup_t *setup);

/* The setup that deals the present board again. */
void ms_describe_game(ms_setup_t *setup);

/* Plays the mines that the caller has placed with ms_put_mine, instead of dealing. */
void ms_keep_mines(void);

/* Opens a covered cell, or chords an open one. */
uint8_t ms_open(uint8_t row, uint8_t col);

/* Whether ms_open there would lose a game in play. */
uint8_t ms_open_would_lose(uint8_t row, uint8_t col);

uint8_t ms_toggle_flag(uint8_t row, uint8_t col);

/* On an open number whose covered neighbours must all be mines, flags them. */
uint8_t ms_flag_around(uint8_t row, uint8_t col);

int16_t ms_mines_left(void);

#endif
