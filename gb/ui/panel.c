#include "panel.h"

#include <string.h>

#include "board.h"
#include "camera.h"
#include "clock.h"
#include "display.h"
#include "game.h"
#include "line.h"
#include "minimap.h"
#include "session.h"
#include "tiles.h"

#define TEXT_COLUMN 3
#define CLOCK_COLUMN 10
#define MINIMAP_COLUMN 18
#define MOST_ROWS_ABOVE_NOTE 10
#define NO_GUESS_LABEL " no guess"

uint8_t panel_face;

static uint16_t shown_seconds;

void panel_resize(uint8_t rows, uint8_t show_cursor)
{
    /* A note that hides none of the board leaves it where it is. */
    uint8_t hides_nothing = rows == NOTE_ROWS && ms_height <= MOST_ROWS_ABOVE_NOTE;
    display_frozen = 1;
    camera_fit(SCREEN_ROWS - (hides_nothing ? STATUS_ROWS : rows));
    if (show_cursor) {
        camera_follow();
        camera_jump();
    }
    display_panel_rows = rows;
    display_frozen = 0;
    minimap_draw();
}

void panel_begin_row(uint8_t row)
{
    line_begin();
    line_at(0);
    line_tile(panel_face + 2 * row);
    line_tile(panel_face + 2 * row + 1);
    line_at(TEXT_COLUMN);
}

void panel_end_row(uint8_t row)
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
    panel_begin_row(0);
    line_tile(TILE_FLAG_ICON);
    if (left < 0) {
        line_tile('-');
        left = -left;
    }
    line_number(left);
    if (panel_face == TILE_FACE_THINKING && ms_game.status == MS_READY) {
        line_at(CLOCK_COLUMN - 1);
        line_text("B cancels");
    } else {
        line_at(CLOCK_COLUMN);
        line_tile(TILE_CLOCK_ICON);
        line_number(shown_seconds);
    }
    panel_end_row(0);
}

uint8_t panel_update_clock(void)
{
    /* The low byte alone can be read without stopping the interrupt that counts it. */
    if ((uint8_t)shown_seconds == (uint8_t)ms_clock.seconds)
        return 0;
    panel_draw_counts();
    return 1;
}

void panel_write_level(void)
{
    const char *name = session_name_of(session_level);
    line_text(name);
    if (ms_game.no_guess)
        line_text(strlen(name) + strlen(NO_GUESS_LABEL) <= MINIMAP_COLUMN - TEXT_COLUMN
                      ? NO_GUESS_LABEL
                      : " NG");
}

void panel_draw_status(uint8_t face, const char *message)
{
    panel_face = face;
    panel_begin_row(1);
    if (message)
        line_text(message);
    else
        panel_write_level();
    panel_end_row(1);
    panel_draw_counts();
}
