#pragma bank 2

#include "game.h"
#include "input.h"
#include "line.h"
#include "menu.h"
#include "screens.h"
#include "session.h"

enum { RESUME, HINT, RESTART, SOUND, ITEMS };

static const char *const labels[ITEMS] = {"Resume", "Hint", "Restart", "Sound"};
static const char *const notes[ITEMS] = {"", "Sets no best time", "Gives up this game", ""};

static void draw(uint8_t chosen)
{
    for (uint8_t item = 0; item < ITEMS; item++) {
        line_begin();
        line_text(labels[item]);
        if (item == SOUND)
            menu_write_switch(!ms_profile.muted);
        menu_draw_item(3 + 2 * item, item == chosen);
    }
    menu_text(12, notes[chosen]);
}

uint8_t pause_screen(void) BANKED
{
    /* Once a hint has been taken, another costs nothing. */
    uint8_t chosen = ms_game.unranked & MS_UNRANKED_HINT ? HINT : RESUME;
    menu_open("Paused");
    menu_rule(14);
    menu_text(15, "START resumes");
    menu_text(16, "Hold it to restart");
    for (;;) {
        draw(chosen);
        uint8_t event = input_wait();
        if (event == J_START)
            return input_is_long_press(J_START) ? MENU_NEW_GAME : MENU_BACK;
        if (event == J_B || (event == J_A && chosen == RESUME))
            return MENU_BACK;
        if (event == J_A && chosen == RESTART)
            return MENU_NEW_GAME;
        if (event == J_SELECT)
            return level_screen();
        if (event == J_A && chosen == HINT)
            return MENU_HINT;
        if (chosen == SOUND && (event & (J_A | J_LEFT | J_RIGHT)))
            menu_toggle_sound();
        chosen = menu_step(event, chosen, ITEMS);
    }
}
