#pragma bank 2

#include "result.h"

#include "clock.h"
#include "code.h"
#include "code_screen.h"
#include "game.h"
#include "line.h"
#include "notes.h"
#include "panel.h"
#include "score.h"
#include "tiles.h"

static void draw_verdict(uint8_t place)
{
    uint8_t won = ms_game.status == MS_WON;
    panel_face = won ? TILE_FACE_WON : TILE_FACE_LOST;
    panel_begin_row(0);
    line_text(won ? "Cleared!" : "Boom!  A: retry");
    panel_end_row(0);

    panel_begin_row(1);
    if (place) {
        line_tile(TILE_STAR);
        line_text("Best time #");
        line_number(place);
    } else if (!won || !ms_game.unranked) {
        panel_write_level();
    } else {
        notes_write_unranked();
    }
    panel_end_row(1);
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
    if (ms_game.covered_safe) { /* after a loss, or a win by flags */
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

void result_draw(uint8_t place) BANKED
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
