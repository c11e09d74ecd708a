#pragma bank 2

#include "code_screen.h"

#include <string.h>

#include "code.h"
#include "display.h"
#include "input.h"
#include "line.h"
#include "menu.h"
#include "screens.h"
#include "session.h"
#include "sound.h"
#include "tiles.h"

#define GROUP 5
#define NOT_TYPED MS_CODE_BASE
#define KEY_COLUMN_BITS 3
#define KEY_COLUMNS (1 << KEY_COLUMN_BITS)
#define KEY_ROWS (MS_CODE_BASE / KEY_COLUMNS)
#define CODE_ROW 3
#define NOTE_ROW 5
#define KEYS_ROW 7

static uint8_t digits[MS_CODE_DIGITS];
static uint8_t typed, key;

void code_write_digits(const uint8_t *digit)
{
    for (uint8_t i = 0; i < MS_CODE_DIGITS; i++, digit++) {
        if (i == GROUP || i == 2 * GROUP)
            line_tile('-');
        line_tile(*digit == NOT_TYPED ? '_' : ms_code_alphabet[*digit]);
    }
}

static void draw_keys(uint8_t row)
{
    uint8_t first = row * KEY_COLUMNS;
    line_begin();
    for (uint8_t each = first; each < (uint8_t)(first + KEY_COLUMNS); each++) {
        line_tile(each == key ? TILE_POINTER : ' ');
        line_tile(ms_code_alphabet[each]);
    }
    menu_draw(KEYS_ROW + 2 * row);
}

static void draw_code(const char *note)
{
    line_begin();
    line_at(2);
    code_write_digits(digits);
    line_draw_accent(MENU_MAP_ROW + CODE_ROW);
    menu_text(NOTE_ROW, note);
}

static void move_key(uint8_t direction)
{
    uint8_t before = key;
    if (direction & (J_UP | J_DOWN))
        key = (key + (direction == J_UP ? -KEY_COLUMNS : KEY_COLUMNS)) & (MS_CODE_BASE - 1);
    else
        key = (key & -KEY_COLUMNS) | ((key + (direction == J_LEFT ? -1 : 1)) & (KEY_COLUMNS - 1));
    draw_keys(before >> KEY_COLUMN_BITS);
    draw_keys(key >> KEY_COLUMN_BITS);
    sound_play(SOUND_MOVE);
}

uint8_t code_screen(void) BANKED
{
    static ms_setup_t setup;
    typed = key = 0;
    memset(digits, NOT_TYPED, sizeof digits);
    menu_open("Enter a board code");
    menu_rule(MENU_LAST_ROW - 2);
    menu_text(MENU_LAST_ROW - 1, "A type     B erase");
    menu_text(MENU_LAST_ROW, "SELECT back");
    for (uint8_t row = 0; row < KEY_ROWS; row++)
        draw_keys(row);
    draw_code("");
    for (;;) {
        uint8_t event = input_wait();
        if (event == J_SELECT || (event == J_B && !typed))
            return MENU_BACK;
        if (event == J_B) {
            digits[--typed] = NOT_TYPED;
            draw_code("");
        } else if (event == J_A && typed < MS_CODE_DIGITS) {
            digits[typed++] = key;
            if (typed < MS_CODE_DIGITS) {
                sound_play(SOUND_SELECT);
                draw_code("");
            } else if (ms_code_read(&setup, digits)) {
                session_begin_known(&setup);
                return MENU_KNOWN_BOARD;
            } else {
                sound_play(SOUND_DENY);
                draw_code("That code is wrong");
            }
        } else if (event <= INPUT_DIRECTIONS) {
            move_key(event);
        }
    }
}
