#pragma bank 2

#include "menu.h"

#include "battery.h"
#include "display.h"
#include "input.h"
#include "line.h"
#include "session.h"
#include "sound.h"
#include "tiles.h"

#define SWITCH_COLUMN 15
#define FIGURE_COLUMN 14
#define TAP_FRAMES 12
#define BAR_TILES 18

void menu_draw(uint8_t row) { line_draw(MENU_MAP_ROW + row); }

void menu_draw_item(uint8_t row, uint8_t chosen)
{
    if (!chosen) {
        menu_draw(row);
        return;
    }
    line_at(0);
    line_tile(TILE_POINTER);
    line_draw_accent(MENU_MAP_ROW + row);
}

void menu_text(uint8_t row, const char *text)
{
    line_begin();
    line_text(text);
    menu_draw(row);
}

void menu_rule(uint8_t row)
{
    line_at(0);
    for (uint8_t i = LINE_WIDTH; i; i--)
        line_tile(TILE_RULE);
    menu_draw(row);
}

void menu_open(const char *heading)
{
    line_begin();
    line_text(heading);
    line_draw_accent(MENU_MAP_ROW);
    menu_rule(1);
    for (uint8_t row = MENU_FIRST_ROW; row <= MENU_LAST_ROW; row++)
        menu_text(row, "");
    clock_running = 0; /* not before, since the board could still be seen */
    if (LCDC_REG & LCDCF_ON)
        display_mode = DISPLAY_MENU;
    else
        display_start(DISPLAY_MENU);
}

void menu_write_pair(uint8_t first, uint8_t between, uint8_t second)
{
    line_number(first);
    line_tile(between);
    line_number(second);
}

void menu_draw_level(uint8_t row, uint8_t level, const ms_size_t *size, uint8_t no_guess)
{
    line_begin();
    line_text(session_name_of(level));
    line_at(FIGURE_COLUMN);
    menu_write_pair(size->width, 'x', size->height);
    line_align_right();
    menu_draw(row);

    line_begin();
    line_text(no_guess ? "No guess" : "Classic");
    line_at(FIGURE_COLUMN);
    line_tile(TILE_MINE_ICON);
    line_number(size->mines);
    line_align_right();
    menu_draw(row + 1);
}

void menu_warn_of_giving_up(uint8_t row)
{
    menu_text(row, ms_game.status == MS_PLAYING ? "Gives up your game" : "");
}

void menu_write_switch(uint8_t on)
{
    line_at(SWITCH_COLUMN);
    line_text(on ? "on" : "off");
    line_align_right();
}

uint8_t menu_step(uint8_t event, uint8_t item, uint8_t count)
{
    if (event == J_UP)
        item = (item ? item : count) - 1;
    else if (event == J_DOWN)
        item = item + 1 == count ? 0 : item + 1;
    else
        return item;
    sound_play(SOUND_MOVE);
    return item;
}

uint8_t menu_turn_page(uint8_t event, uint8_t page, uint8_t count)
{
    return menu_step(event == J_LEFT ? J_UP : event == J_RIGHT ? J_DOWN : event, page, count);
}

static uint8_t stays_down(uint8_t button, uint8_t frames)
{
    for (; (uint8_t)(input_held & ~INPUT_DIRECTIONS) == button; frames--) {
        if (!frames)
            return 1;
        wait_vbl_done();
    }
    return 0;
}

uint8_t menu_hold(uint8_t button, const char *doing, uint8_t frames_a_tile)
{
    if (!stays_down(button, TAP_FRAMES))
        return 0;
    menu_text(MENU_LAST_ROW - 1, doing);
    for (uint8_t filled = 1; filled <= BAR_TILES; filled++) {
        line_begin();
        for (uint8_t i = 0; i < BAR_TILES; i++)
            line_tile(i < filled ? TILE_RULE : '.');
        menu_draw(MENU_LAST_ROW);
        if (!stays_down(button, frames_a_tile))
            return 0;
    }
    return 1;
}

void menu_toggle_sound(void)
{
    ms_profile.muted = !ms_profile.muted;
    sound_set_muted(ms_profile.muted);
    sound_play(SOUND_SELECT);
    battery_save_profile();
}
