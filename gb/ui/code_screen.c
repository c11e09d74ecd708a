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
#define CODE_ROW 2
#define CODE_COLUMN 2
#define NOTE_ROW 5
#define KEYS_ROW 7
#define LAST_DIGIT (MS_CODE_DIGITS - 1)

/* B leaves from the first digit, but not so soon that one tap too many would lose the code. */
#define LINGER_FRAMES 60

static uint8_t digits[MS_CODE_DIGITS];
static uint8_t caret; /* the digit that A types */
static uint8_t key;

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
    line_at(CODE_COLUMN);
    code_write_digits(digits);
    line_draw_accent(MENU_MAP_ROW + CODE_ROW);
    line_begin();
    line_at(CODE_COLUMN + caret + (caret >= GROUP) + (caret >= 2 * GROUP));
    line_tile(TILE_UP);
    menu_draw(CODE_ROW + 1);
    menu_text(NOTE_ROW, note);

    line_begin();
    line_text(caret ? "B:left" : "B:back");
    if (digits[caret] != NOT_TYPED)
        line_text(" START:right");
    menu_draw(MENU_LAST_ROW);
}

static uint8_t is_complete(void) { return digits[LAST_DIGIT] != NOT_TYPED; }

/* It never passes a digit that is still to be typed, so a code has no gaps. */
static void advance_caret(void)
{
    if (digits[caret] != NOT_TYPED)
        caret = caret == LAST_DIGIT ? 0 : caret + 1;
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
    static uint16_t moved_left_at;
    caret = key = 0;
    memset(digits, NOT_TYPED, sizeof digits);
    menu_open("Enter a board code");
    menu_rule(MENU_LAST_ROW - 3);
    menu_warn_of_giving_up(MENU_LAST_ROW - 2);
    menu_text(MENU_LAST_ROW - 1, "A:type SELECT:back");
    for (uint8_t row = 0; row < KEY_ROWS; row++)
        draw_keys(row);
    draw_code("");
    for (;;) {
        uint8_t event = input_wait();
        if (event == J_SELECT)
            return MENU_BACK;
        if (event == J_B && !caret) {
            if (digits[0] == NOT_TYPED || (uint16_t)(sys_time - moved_left_at) >= LINGER_FRAMES)
                return MENU_BACK;
            continue;
        }
        if (event <= INPUT_DIRECTIONS) {
            move_key(event);
            continue;
        }
        if (event == J_B) {
            caret--;
            moved_left_at = sys_time;
        } else if (event == J_START) {
            advance_caret();
        } else if (event == J_A) {
            digits[caret] = key;
            if (is_complete() && ms_code_read(&setup, digits)) {
                session_begin_known(&setup);
                return MENU_KNOWN_BOARD;
            }
            sound_play(is_complete() ? SOUND_DENY : SOUND_SELECT);
            if (caret != LAST_DIGIT)
                caret++;
        }
        draw_code(is_complete() ? "That code is wrong" : "");
    }
}
