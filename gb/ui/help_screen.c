#pragma bank 2

#include "display.h"
#include "game.h"
#include "input.h"
#include "line.h"
#include "menu.h"
#include "screens.h"
#include "tiles.h"
#include "view.h"

#define NUMBER_COLUMN 16
#define PICTURE_ROW 2
#define PICTURE_ROWS 3

/* A page's first rows are a picture, if it has one. There a digit is an open cell, ? a covered one,
 * # a flag, > an arrow to the right and, in the row below, ^ points at the cell that is pressed. */
typedef struct {
    const char *heading;
    uint8_t has_picture;
    const char *rows;
} page_t;

static const page_t pages[] = {
    {"Opening", 1,
     " ?????      ??100\n"
     " ?????  A>  11100\n"
     " ?????      00000\n"
     "   ^\n"
     "A opens a cell.\n"
     "The first is safe.\n"
     "\n"
     "A number counts\n"
     "the mines in the 8\n"
     "cells around it.\n"
     "\n"
     "Open a mine, and\n"
     "the game is lost."},
    {"Flags", 1,
     " 00000      00000\n"
     " 00111  B>  00111\n"
     " 001??      001#?\n"
     "    ^\n"
     "The 1 on its left\n"
     "touches no other\n"
     "covered cell, so\n"
     "this is a mine.\n"
     "\n"
     "B sets a flag, or\n"
     "takes it away.\n"
     "A cell with a flag\n"
     "cannot be opened."},
    {"Winning", 0, 0},
    {"Chords", 1,
     " ?????      ?????\n"
     " ?#???  A>  ?#211\n"
     " ??1??      ?1100\n"
     "   ^\n"
     "A on a number with\n"
     "that many flags\n"
     "opens all its\n"
     "other neighbours.\n"
     "\n"
     "If a flag is\n"
     "wrong, that opens\n"
     "a mine."},
    {"Quick flags", 1,
     " 12210      12210\n"
     " 1??10  B>  1##10\n"
     " 12210      12210\n"
     "  ^\n"
     "B on a number\n"
     "flags its covered\n"
     "neighbours, when\n"
     "they must all be\n"
     "mines."},
    {"Deducing", 1,
     " ?????      1#2#1\n"
     " 11211  >   11211\n"
     " 00000      00000\n"
     "\n"
     "The first 1 has a\n"
     "mine in two cells.\n"
     "The next 1 touches\n"
     "both, so its third\n"
     "cell is safe.\n"
     "\n"
     "That leaves the 2\n"
     "only two cells:\n"
     "both are mines."},
    {"Buttons", 0,
     "D-pad moves, and\n"
     " wraps at an edge.\n"
     "\n"
     "SELECT + D-pad\n"
     " jumps to the next\n"
     " unsolved place.\n"
     "\n"
     "START pauses play,\n"
     " for a hint. Hold\n"
     " it to restart.\n"
     "\n"
     "A+B+SELECT+START\n"
     " resets."},
    {"Best times", 0,
     "Each level keeps\n"
     "its five best.\n"
     "\n"
     "An unranked game,\n"
     "as after a hint,\n"
     "sets no best time.\n"
     "\n"
     "3BV is the fewest\n"
     "opens for a win.\n"
     "\n"
     "The # code deals\n"
     "the board again."},
};

#define FLAG_TEST                                                                                  \
    "\n\n"                                                                                         \
    "A wrong flag with\n"                                                                          \
    "0 mines left makes\n"                                                                         \
    "the game unranked."

/* The page that has no rows of its own takes them from the game's rule. */
static const char *how_to_win(void)
{
    if (ms_game.win_rule == MS_WIN_OPEN)
        return "To win, open every\n"
               "cell that has no\n"
               "mine.\n"
               "\n"
               "Flags are only\n"
               "reminders.";
    if (ms_game.win_rule == MS_WIN_FLAG)
        return "To win, flag every\n"
               "mine, and no other\n"
               "cell." FLAG_TEST;
    return "To win, open every\n"
           "cell that has no\n"
           "mine.\n"
           "\n"
           "Or flag every\n"
           "mine, and no other\n"
           "cell." FLAG_TEST;
}

#define PAGE_COUNT (uint8_t)(sizeof pages / sizeof pages[0])

static uint8_t picture_tile(char symbol)
{
    if (symbol >= '0' && symbol <= '8')
        return symbol - '0';
    switch (symbol) {
    case '?': return MS_VIEW_COVERED;
    case '#': return MS_VIEW_FLAG;
    case '>': return TILE_POINTER;
    case '^': return TILE_UP;
    }
    return symbol;
}

static void draw_page(uint8_t number)
{
    const page_t *page = pages + number;
    const char *text = page->rows ? page->rows : how_to_win();
    line_begin();
    line_text(page->heading);
    line_at(NUMBER_COLUMN);
    menu_write_pair(number + 1, '/', PAGE_COUNT);
    line_draw_accent(MENU_MAP_ROW);
    for (uint8_t row = PICTURE_ROW; row < MENU_LAST_ROW - 1; row++) {
        uint8_t in_picture = page->has_picture && row <= PICTURE_ROW + PICTURE_ROWS;
        line_begin();
        for (; *text && *text != '\n'; text++)
            line_tile(in_picture ? picture_tile(*text) : *text);
        if (*text)
            text++;
        menu_draw(row);
    }
    menu_text(MENU_LAST_ROW,
              number == PAGE_COUNT - 1 ? "A done     B close" : "A next     B close");
}

void help_screen(void) BANKED
{
    uint8_t page = 0;
    menu_open("");
    menu_rule(MENU_LAST_ROW - 1);
    for (;;) {
        draw_page(page);
        uint8_t event = input_wait();
        if (event == J_B || event == J_SELECT || event == J_START)
            return;
        if (event == J_A && page == PAGE_COUNT - 1)
            return;
        page = menu_turn_page(event == J_A ? J_RIGHT : event, page, PAGE_COUNT);
    }
}
