#pragma bank 2

#include "game.h"
#include "input.h"
#include "line.h"
#include "menu.h"
#include "notes.h"
#include "screens.h"
#include "session.h"

#define ITEMS_ROW 5
#define NOTE_ROW 15
#define FOOT_ROW 16

#define RESTART_FRAMES_A_TILE 2

enum { RESUME, HINT, RESTART, SOUND, HELP, ITEMS };

static const char *const labels[ITEMS] = {"Resume", "Hint", "Restart", "Sound", "How to play..."};

static void draw_note(uint8_t chosen)
{
    line_begin();
    if (chosen == RESTART)
        line_text("Gives up this game");
    else if (ms_game.unranked)
        notes_write_unranked();
    else if (chosen == HINT)
        line_text("Makes it unranked");
    menu_draw(NOTE_ROW);
}

static void draw_items(uint8_t chosen)
{
    for (uint8_t item = 0; item < ITEMS; item++) {
        line_begin();
        line_text(labels[item]);
        if (item == SOUND)
            menu_write_switch(!ms_profile.muted);
        menu_draw_item(ITEMS_ROW + 2 * item, item == chosen);
    }
    draw_note(chosen);
}

static void draw_foot(void)
{
    menu_text(FOOT_ROW, "Tap START: resume");
    menu_text(FOOT_ROW + 1, "Hold it:   restart");
}

static void draw_all(uint8_t chosen)
{
    menu_open("Paused");
    menu_draw_level(MENU_FIRST_ROW, session_level, session_board_size(), ms_game.no_guess);
    draw_items(chosen);
    menu_rule(NOTE_ROW - 1);
    draw_foot();
}

static uint8_t start_is_held_to_restart(void)
{
    if (menu_hold(J_START, "Restarting...", RESTART_FRAMES_A_TILE))
        return 1;
    draw_foot();
    return 0;
}

uint8_t pause_screen(uint8_t cause) BANKED
{
    /* Once a hint has been taken, another costs nothing. */
    uint8_t has_had_hint = ms_game.unranked & MS_UNRANKED_HINT;
    uint8_t chosen = cause == PAUSE_BY_START && has_had_hint ? HINT : RESUME;
    draw_all(chosen);
    if (cause != PAUSE_AFTER_TITLE && start_is_held_to_restart())
        return MENU_NEW_GAME;
    for (;;) {
        uint8_t event = input_wait();
        if (event == J_START)
            return start_is_held_to_restart() ? MENU_NEW_GAME : MENU_BACK;
        if (event == J_B || (event == J_A && chosen == RESUME))
            return MENU_BACK;
        if (event == J_SELECT)
            return level_screen();
        if (event == J_A && chosen == RESTART)
            return MENU_NEW_GAME;
        if (event == J_A && chosen == HINT) {
            menu_text(NOTE_ROW, "Thinking..."); /* with the board hidden, as the clock stands */
            return MENU_HINT;
        }
        if (event == J_A && chosen == HELP) {
            help_screen();
            draw_all(chosen);
        }
        if (chosen == SOUND && (event == J_A || event == J_LEFT || event == J_RIGHT))
            menu_toggle_sound();
        chosen = menu_step(event, chosen, ITEMS);
        draw_items(chosen);
    }
}
