#pragma bank 2

#include <string.h>

#include "battery.h"
#include "board_map.h"
#include "game.h"
#include "input.h"
#include "levels.h"
#include "line.h"
#include "menu.h"
#include "screens.h"
#include "session.h"
#include "sound.h"
#include "tiles.h"
#include "times_screen.h"

#define VISIBLE_ITEMS 12
#define DETAIL_ROW (MENU_FIRST_ROW + VISIBLE_ITEMS + 1)
#define SIZE_COLUMN 14

/* The list is the levels, then these. RESUME comes first, and only while a game is in progress. */
enum { CUSTOM, NO_GUESS, TIMES, CODE, SOUND, CONTRAST, HELP, RESUME, LEVEL };

static const char *const labels[LEVEL] = {
    "Custom...", "No guess",      "Best times...",  "Enter code...",
    "Sound",     "High contrast", "How to play...", "Resume",
};
static const char *const notes[LEVEL] = {
    "Any size and mines", "Logic alone wins",  "Times and streaks", "Replay a board", "",
    "Colour-blind safe",  "Rules and buttons", "Back to your game",
};

static uint8_t first_level, item_count, top, chosen;

static uint8_t kind_of(uint8_t item)
{
    if (item < first_level)
        return RESUME;
    item -= first_level;
    return item < level_count ? LEVEL : item - level_count;
}

static void draw_item(uint8_t item)
{
    uint8_t kind = kind_of(item);
    line_begin();
    if (kind == LEVEL) {
        const level_t *level = levels + (uint8_t)(item - first_level);
        line_text(level->name);
        line_at(SIZE_COLUMN);
        line_text(level->size_text);
        line_align_right();
    } else {
        line_text(labels[kind]);
    }
    if (kind == NO_GUESS)
        menu_write_switch(session_no_guess());
    else if (kind == SOUND)
        menu_write_switch(!ms_profile.muted);
    else if (kind == CONTRAST)
        menu_write_switch(ms_profile.high_contrast);

    line_at(LINE_WIDTH - 1);
    if (top && item == top)
        line_tile(TILE_UP);
    else if (item + 1 == top + VISIBLE_ITEMS && item + 1 < item_count)
        line_tile(TILE_DOWN);
    menu_draw_item(MENU_FIRST_ROW + item - top, item == chosen);
}

static void draw_details(void)
{
    uint8_t kind = kind_of(chosen);
    if (kind == LEVEL || kind == CUSTOM || kind == CODE)
        menu_warn_of_giving_up(DETAIL_ROW + 1);
    else
        menu_text(DETAIL_ROW + 1, "");
    if (kind != LEVEL) {
        menu_text(DETAIL_ROW, notes[kind]);
        return;
    }
    const ms_size_t *size = session_size_of(chosen - first_level);
    const ms_table_t *table = ms_find_table(size, session_no_guess());
    line_begin();
    line_tile(TILE_MINE_ICON);
    line_number(size->mines);
    line_at(8);
    line_tile(TILE_STAR);
    times_write(table, 0);
    line_align_right();
    menu_draw(DETAIL_ROW);
}

static void draw_list(void)
{
    for (uint8_t item = top; item < item_count && item < (uint8_t)(top + VISIBLE_ITEMS); item++)
        draw_item(item);
}

/* Returns whether the list had to scroll to show the chosen item. */
static uint8_t scroll(void)
{
    if (chosen < top)
        top = chosen;
    else if (chosen >= (uint8_t)(top + VISIBLE_ITEMS))
        top = chosen - (VISIBLE_ITEMS - 1);
    else
        return 0;
    return 1;
}

static void draw_all(void)
{
    menu_open("New game");
    scroll();
    draw_list();
    menu_rule(DETAIL_ROW - 1);
    menu_text(MENU_LAST_ROW, "A choose    B back");
}

static void toggle(uint8_t kind)
{
    if (kind == SOUND) {
        menu_toggle_sound();
        return;
    }
    if (kind == NO_GUESS) {
        ms_profile.mode = session_no_guess() ? MS_MODE_CLASSIC : MS_MODE_NO_GUESS;
        if (ms_game.status == MS_READY && !ms_game.unranked) /* a known board keeps its mode */
            ms_game.no_guess = session_no_guess();
    } else if (kind == CONTRAST) {
        ms_profile.high_contrast = !ms_profile.high_contrast;
        tiles_load_cells();
        board_map_draw_surround();
        board_map_draw_all();
    } else {
        return;
    }
    sound_play(SOUND_SELECT);
    battery_save_profile();
}

/* Returns MENU_BACK to stay on this screen. */
static uint8_t choose(uint8_t kind)
{
    uint8_t result = MENU_BACK;
    if (kind == LEVEL) {
        session_level = chosen - first_level;
        memcpy(&ms_profile.level, session_size_of(session_level), sizeof(ms_size_t));
        battery_save_profile();
        return MENU_NEW_GAME;
    }
    if (kind == CUSTOM) {
        result = custom_screen();
    } else if (kind == CODE) {
        result = code_screen();
    } else if (kind == TIMES) {
        times_screen();
    } else if (kind == HELP) {
        help_screen();
    } else {
        toggle(kind);
        return MENU_BACK;
    }
    if (result == MENU_BACK)
        draw_all();
    return result;
}

uint8_t level_screen(void) BANKED
{
    first_level = ms_game.status == MS_PLAYING;
    item_count = first_level + level_count + RESUME;
    chosen = first_level ? 0 : session_level;
    top = 0;
    draw_all();
    for (;;) {
        draw_details();
        uint8_t event = input_wait(), before = chosen, kind = kind_of(chosen);
        if (event == J_B || event == J_SELECT)
            return MENU_BACK;
        if (event == J_A || event == J_START) {
            uint8_t result = kind == RESUME ? MENU_BACK : choose(kind);
            if (kind == RESUME || result != MENU_BACK)
                return result;
        } else if (event == J_LEFT || event == J_RIGHT) {
            toggle(kind);
        }
        chosen = menu_step(event, chosen, item_count);
        if (scroll()) {
            draw_list();
        } else {
            draw_item(before);
            draw_item(chosen);
        }
    }
}
