#pragma bank 2

#include <string.h>

#include "battery.h"
#include "board.h"
#include "input.h"
#include "line.h"
#include "menu.h"
#include "screens.h"
#include "session.h"
#include "sound.h"

enum { WIDTH, HEIGHT, MINES, MINES_BY_TENS, MINES_BY_HUNDREDS, ITEMS };

#define ITEMS_ROW 3
#define SHARE_ROW 13

static const char *const labels[ITEMS] = {
    "Width", "Height", "Mines", "Mines by 10", "Mines by 100",
};
static const int8_t steps[ITEMS] = {1, 1, 1, 10, 100};

/* The mines here may be more than the size holds, so that they outlast a change of size. */
static uint16_t values[MINES + 1];

static uint16_t cell_count(void) { return (uint8_t)values[WIDTH] * (uint8_t)values[HEIGHT]; }

static uint16_t value_of(uint8_t item)
{
    return item == MINES && values[MINES] >= cell_count() ? cell_count() - 1 : values[item];
}

static void change(uint8_t item, int8_t step)
{
    int16_t least = MS_MIN_SIDE, most = item == WIDTH ? MS_MAX_WIDTH : MS_MAX_HEIGHT;
    if (item >= MINES) {
        item = MINES;
        least = 1;
        most = cell_count() - 1;
    }
    int16_t value = value_of(item) + step;
    values[item] = value < least ? least : value > most ? most : value;
    sound_play(SOUND_MOVE);
}

static void draw(uint8_t chosen)
{
    for (uint8_t item = 0; item < ITEMS; item++) {
        line_begin();
        line_text(labels[item]);
        line_at(13);
        line_tile('<');
        if (item > MINES)
            line_text("-+");
        else
            line_number(value_of(item));
        line_tile('>');
        line_align_right();
        menu_draw_item(ITEMS_ROW + 2 * item, item == chosen);
    }
    line_begin();
    line_number((uint16_t)((uint32_t)value_of(MINES) * 100 / cell_count()));
    line_text("% mines");
    menu_draw(SHARE_ROW);
}

uint8_t custom_screen(void) BANKED
{
    uint8_t chosen = WIDTH;
    values[WIDTH] = ms_profile.custom.width;
    values[HEIGHT] = ms_profile.custom.height;
    values[MINES] = ms_profile.custom.mines;
    menu_open("Custom level");
    menu_rule(MENU_LAST_ROW - 2);
    menu_warn_of_giving_up(MENU_LAST_ROW - 1);
    menu_text(MENU_LAST_ROW, "A play      B back");
    for (;;) {
        draw(chosen);
        uint8_t event = input_wait();
        if (event == J_B || event == J_SELECT)
            return MENU_BACK;
        if (event == J_A || event == J_START)
            break;
        if (event == J_LEFT || event == J_RIGHT)
            change(chosen, event == J_LEFT ? -steps[chosen] : steps[chosen]);
        chosen = menu_step(event, chosen, ITEMS);
    }
    ms_profile.custom.width = (uint8_t)values[WIDTH];
    ms_profile.custom.height = (uint8_t)values[HEIGHT];
    ms_profile.custom.mines = value_of(MINES);
    memcpy(&ms_profile.level, &ms_profile.custom, sizeof(ms_size_t));
    battery_save_profile();
    return MENU_NEW_GAME;
}
