#pragma bank 2

#include "times_screen.h"

#include "input.h"
#include "levels.h"
#include "line.h"
#include "menu.h"
#include "screens.h"
#include "session.h"
#include "tiles.h"

#define VALUE_COLUMN 10
#define TIMES_ROW 5
#define COUNTS_ROW 11
#define COUNTS 4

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

static void draw(uint8_t level, uint8_t no_guess)
{
    static const ms_table_t unplayed = {.played = 0};
    const ms_size_t *size = session_size_of(level);
    const ms_table_t *table = ms_find_table(size, no_guess);

    line_begin();
    line_text(session_name_of(level));
    line_at(14);
    line_number(size->width);
    line_tile('x');
    line_number(size->height);
    line_align_right();
    menu_draw_item(MENU_FIRST_ROW, 1);

    line_begin();
    line_text(no_guess ? "No guess" : "Classic");
    line_at(VALUE_COLUMN);
    line_tile(TILE_MINE_ICON);
    line_number(size->mines);
    line_align_right();
    menu_draw(MENU_FIRST_ROW + 1);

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

void times_screen(uint8_t level) BANKED
{
    uint8_t no_guess = session_no_guess();
    menu_open("Best times");
    menu_rule(COUNTS_ROW + COUNTS);
    menu_text(MENU_LAST_ROW - 1, "D-pad level");
    menu_text(MENU_LAST_ROW, "A mode      B back");
    for (;;) {
        draw(level, no_guess);
        uint8_t event = input_wait();
        if (event == J_B || event == J_SELECT)
            return;
        if (event == J_A)
            no_guess = !no_guess;
        level = menu_step(event == J_LEFT ? J_UP : event == J_RIGHT ? J_DOWN : event, level,
                          level_count + 1);
    }
}
