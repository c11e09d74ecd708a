#include "panel.h"

#include <string.h>

#include "board.h"
#include "camera.h"
#include "clock.h"
#include "code.h"
#include "code_screen.h"
#include "display.h"
#include "game.h"
#include "line.h"
#include "minimap.h"
#include "score.h"
#include "session.h"
#include "tiles.h"

#define TEXT_COLUMN 3
#define CLOCK_COLUMN 10
#define MINIMAP_COLUMN 18
#define NO_GUESS_LABEL " no guess"

static uint8_t face;
static uint16_t shown_seconds;

void panel_resize(uint8_t rows, uint8_t show_cursor)
{
    camera_fit(SCREEN_ROWS - rows);
    if (show_cursor) {
        camera_follow();
        camera_jump();
    }
    display_panel_rows = rows;
    minimap_draw();
}

static void begin_status_row(uint8_t row)
{
    line_begin();
    line_at(0);
    line_tile(face + 2 * row);
    line_tile(face + 2 * row + 1);
    line_at(TEXT_COLUMN);
}

static void end_status_row(uint8_t row)
{
    line_at(MINIMAP_COLUMN);
    line_tile(TILE_MINIMAP + row);
    line_tile(TILE_MINIMAP + 2 + row);
    line_draw(row);
}

void panel_draw_counts(void)
{
    int16_t left = ms_mines_left();
    shown_seconds = session_clock()->seconds;
    begin_status_row(0);
    line_tile(TILE_FLAG_ICON);
    if (left < 0) {
        line_tile('-');
        left = -left;
    }
    line_number(left);
    line_at(CLOCK_COLUMN);
    line_tile(TILE_CLOCK_ICON);
    line_number(shown_seconds);
    end_status_row(0);
}

uint8_t panel_update_clock(void)
{
    /* The low byte alone can be read without stopping the interrupt that counts it. */
    if ((uint8_t)shown_seconds == (uint8_t)ms_clock.seconds)
        return 0;
    panel_draw_counts();
    return 1;
}

static void write_level(void)
{
    const char *name = session_name_of(session_level);
    line_text(name);
    if (ms_game.no_guess)
        line_text(strlen(name) + strlen(NO_GUESS_LABEL) <= MINIMAP_COLUMN - TEXT_COLUMN
                      ? NO_GUESS_LABEL
                      : " NG");
}

void panel_draw_status(uint8_t new_face, const char *message)
{
    face = new_face;
    begin_status_row(1);
    if (message)
        line_text(message);
    else
        write_level();
    end_status_row(1);
    panel_draw_counts();
}

static void draw_verdict(uint8_t place)
{
    uint8_t won = ms_game.status == MS_WON;
    face = won ? TILE_FACE_WON : TILE_FACE_LOST;
    begin_status_row(0);
    line_text(won ? "Cleared!" : "Boom!");
    end_status_row(0);

    begin_status_row(1);
    if (place) {
        line_tile(TILE_STAR);
        line_text("Best time #");
        line_number(place);
    } else if (!won || !ms_game.unranked) {
        write_level();
    } else {
        line_text("Unranked: ");
        line_text(ms_game.unranked & MS_UNRANKED_KNOWN_BOARD ? "code"
                  : ms_game.unranked & MS_UNRANKED_HINT      ? "hint"
                  : ms_game.unranked & MS_UNRANKED_FLAGS     ? "flags"
                                                             : "clock");
    }
    end_status_row(1);
}

static void write_rate(uint16_t presses, uint32_t hundredths)
{
    if (!hundredths) {
        line_text("--");
        return;
    }
    /* A press takes a frame at least, but a flood's share of them takes none. */
    uint32_t rate = (uint32_t)presses * 10000 / hundredths;
    uint16_t shown = rate > UINT16_MAX ? UINT16_MAX : (uint16_t)rate;
    line_decimal(shown / 100, shown % 100);
}

static void draw_figures(void)
{
    uint8_t hundredths = ms_clock_hundredths();
    uint16_t total = ms_3bv(), done = total;

    line_begin();
    line_text("Time");
    line_at(6);
    line_decimal(ms_clock.seconds, hundredths);
    line_text(" s");
    line_align_right();
    line_draw(2);

    line_begin();
    line_text("3BV ");
    if (ms_game.status == MS_LOST) {
        uint16_t left = ms_3bv_left();
        done = left < total ? total - left : 0;
        line_number(done);
        line_tile('/');
    }
    line_number(total);
    line_at(12);
    write_rate(done, (uint32_t)ms_clock.seconds * 100 + hundredths);
    line_text("/s");
    line_align_right();
    line_draw(3);
}

void panel_draw_result(uint8_t place)
{
    static ms_setup_t setup;
    static uint8_t digits[MS_CODE_DIGITS];
    draw_figures();

    ms_describe_game(&setup);
    ms_code_write(&setup, digits);
    line_begin();
    line_text("# ");
    code_write_digits(digits);
    line_draw_accent(4);

    line_begin();
    line_text("START new   B hide");
    line_draw(5);
    draw_verdict(place);
}
