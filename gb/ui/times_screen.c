#pragma bank 2

#include "times_screen.h"

#include <string.h>

#include "battery.h"
#include "input.h"
#include "levels.h"
#include "line.h"
#include "menu.h"
#include "notes.h"
#include "screens.h"
#include "session.h"
#include "sound.h"
#include "tiles.h"

#define VALUE_COLUMN 10
#define TIMES_ROW 5
#define COUNTS_ROW 11
#define COUNTS 4
#define ERASE_FRAMES_A_TILE 5

/* A page for each named level comes first, and then one for each of these. */
static const ms_size_t *custom_sizes[MS_MAX_TABLES + 1];
static uint8_t page_count;

void times_write(const ms_table_t *table, uint8_t place)
{
    const ms_time_t *time = table ? table->best + place : 0;
    if (time && time->hundredths != MS_NO_TIME)
        line_decimal((uint16_t)time->seconds_high << 8 | time->seconds_low, time->hundredths);
    else
        line_text("--.--");
}

static void draw_count(uint8_t row, const char *label, uint16_t count)
{
    line_begin();
    line_text(label);
    line_at(14);
    line_number(count);
    line_align_right();
    menu_draw(row);
}

/* The page for a size, which gets one if it has none. */
static uint8_t page_for(const ms_size_t *size)
{
    uint8_t page = session_level_of(size);
    if (page < level_count)
        return page;
    for (; page < page_count; page++)
        if (!memcmp(custom_sizes[page - level_count], size, sizeof *size))
            return page;
    custom_sizes[page - level_count] = size;
    return page_count++;
}

/* Returns the page of the present board. */
static uint8_t list_pages(void)
{
    page_count = level_count;
    for (uint8_t i = 0; i < ms_profile.table_count; i++)
        page_for(&ms_profile.tables[i].size);
    return page_for(session_board_size());
}

static const ms_size_t *size_on(uint8_t page)
{
    return page < level_count ? session_size_of(page) : custom_sizes[page - level_count];
}

static void draw_page(uint8_t page, uint8_t no_guess)
{
    static const ms_table_t unplayed = {.played = 0};
    const ms_size_t *size = size_on(page);
    const ms_table_t *table = ms_find_table(size, no_guess);

    line_begin();
    line_text("Page ");
    menu_write_pair(page + 1, '/', page_count);
    line_at(13);
    line_text("A mode");
    menu_draw(MENU_LAST_ROW - 1);

    menu_draw_level(MENU_FIRST_ROW, page < level_count ? page : level_count, size, no_guess);
    for (uint8_t place = 0; place < MS_BEST_TIMES; place++) {
        line_begin();
        line_number(place + 1);
        line_tile(place ? '.' : TILE_STAR);
        line_at(VALUE_COLUMN);
        times_write(table, place);
        line_align_right();
        menu_draw(TIMES_ROW + place);
    }

    if (!table)
        table = &unplayed;
    draw_count(COUNTS_ROW, "Played", table->played);
    draw_count(COUNTS_ROW + 1, "Won", table->won);
    draw_count(COUNTS_ROW + 2, "Streak", table->streak);
    draw_count(COUNTS_ROW + 3, "Best streak", table->best_streak);
}

static void ask_whether_to_erase(void)
{
    menu_open("Erase all records?");
    menu_text(3, "Every best time,");
    menu_text(4, "count and streak");
    menu_text(5, "goes for good.");
    menu_rule(MENU_LAST_ROW - 2);
    for (;;) {
        menu_text(MENU_LAST_ROW - 1, "Hold A to erase");
        menu_text(MENU_LAST_ROW, "B keeps them");
        uint8_t event = input_wait();
        if (event == J_B || event == J_SELECT)
            return;
        if (event == J_A && menu_hold(J_A, "Erasing...", ERASE_FRAMES_A_TILE))
            break;
    }
    ms_erase_records();
    battery_save_profile();
    sound_play(SOUND_SELECT);
}

/* Returns whether the player asks to erase the records. */
static uint8_t browse(void)
{
    uint8_t page = list_pages(), no_guess = session_no_guess();
    menu_open("Best times");
    if (!battery_has_ram)
        menu_text(TIMES_ROW - 1, NO_RAM_NOTE);
    menu_rule(COUNTS_ROW + COUNTS);
    menu_text(MENU_LAST_ROW, "START erase B back");
    for (;;) {
        draw_page(page, no_guess);
        uint8_t event = input_wait(), before = page;
        if (event == J_B || event == J_SELECT || event == J_START)
            return event == J_START;
        page = menu_turn_page(event, page, page_count);
        /* A custom size opens in a mode in which it has been played. */
        if (event == J_A ||
            (page != before && page >= level_count && !ms_find_table(size_on(page), no_guess) &&
             ms_find_table(size_on(page), !no_guess)))
            no_guess = !no_guess;
    }
}

void times_screen(void) BANKED
{
    while (browse())
        ask_whether_to_erase();
}
