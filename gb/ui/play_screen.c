/* The board's screen: what each button means there, and when to save. */
#include "battery_game.h"
#include "board.h"
#include "camera.h"
#include "display.h"
#include "game.h"
#include "input.h"
#include "menu.h"
#include "minimap.h"
#include "moves.h"
#include "notes.h"
#include "panel.h"
#include "screens.h"
#include "session.h"
#include "sound.h"
#include "sprites.h"
#include "tiles.h"

/* A guarded button that comes sooner than this many frames after another, or after the screen has
 * changed, is a thumb that has not stopped yet. */
#define QUIET_AFTER_TITLE 120
#define QUIET_AFTER_MENU 24
#define QUIET_AFTER_LOSS 20

static uint8_t guarded; /* of A and B; neither once the cursor has moved */
static uint8_t quiet_needed;
static uint16_t quiet_since;

static void guard(uint8_t buttons, uint8_t frames)
{
    guarded = buttons;
    quiet_needed = frames;
    quiet_since = sys_time;
}

static uint8_t was_quiet(void)
{
    uint16_t before = quiet_since;
    quiet_since = sys_time;
    return (uint16_t)(quiet_since - before) >= quiet_needed && !input_may_be_mashed();
}

/* Whether the game has been resumed, and the player has yet to show that the title is behind. */
static uint8_t is_just_resumed(void) { return guarded == A_AND_B; }

static void save_changes(void)
{
    if (ms_game.status == MS_PLAYING)
        battery_save_game();
    moves_unsaved = 0;
}

static void restart(void)
{
    uint8_t width = ms_width, height = ms_height;
    sound_play(SOUND_SELECT);
    session_begin();
    guarded = 0;
    moves_show_board(width == ms_width && height == ms_height);
}

/* Does what the player left a menu for. */
static void return_from_menu(uint8_t result)
{
    if (is_just_resumed() && result != MENU_KNOWN_BOARD)
        battery_save_clock(); /* as rounded up, before the board can be seen */
    if (!is_just_resumed() || result == MENU_HINT)
        guard(input_latest & A_AND_B, QUIET_AFTER_MENU);
    if (result == MENU_NEW_GAME) {
        restart();
    } else if (result == MENU_KNOWN_BOARD) {
        guarded = 0;
        moves_show_board(0);
    } else if (result == MENU_HINT && moves_hint()) {
        guarded = 0;
    } else if (ms_game.status == MS_READY) {
        guarded &= J_B;
        moves_say(0);
    }
    sprites_moved = 1; /* the cursor's look may have changed */
    display_mode = DISPLAY_BOARD;
    clock_running = ms_game.status == MS_PLAYING;
    if (result == MENU_KNOWN_BOARD)
        moves_open();
    quiet_since = sys_time;
}

/* Select leads to the level screen, and Start to the pause. */
static void visit_menu(uint8_t button)
{
    uint8_t cause = is_just_resumed() ? PAUSE_BY_TAPPING : PAUSE_BY_START;
    save_changes();
    return_from_menu(button == J_SELECT ? level_screen() : pause_screen(cause));
}

static void act_in_play(uint8_t event)
{
    if ((event & guarded) && !was_quiet()) {
        if (is_just_resumed())
            moves_say(event == J_A ? "Move, then A" : "Move, then B");
        return;
    }
    guarded = 0;
    if (event <= INPUT_DIRECTIONS)
        moves_step(event);
    else if (event == J_A)
        moves_open();
    else if (event == J_B)
        moves_flag();
    else
        moves_jump(event == INPUT_NEXT ? 1 : -1);
    if (ms_game.status == MS_LOST)
        guard(J_A, QUIET_AFTER_LOSS);
}

/* A second tap at the title must not sweep the names of the buttons away. */
static void restart_by_start(void)
{
    uint8_t welcoming = ms_game.status == MS_READY && display_panel_rows != STATUS_ROWS;
    restart();
    if (welcoming)
        notes_show_welcome();
}

static void act_after_end(uint8_t event)
{
    if (event == J_B) {
        panel_resize(display_panel_rows == RESULT_ROWS ? STATUS_ROWS : RESULT_ROWS, 0);
    } else if (event <= INPUT_DIRECTIONS) {
        if (camera_pan(event))
            minimap_draw();
    } else if (event == J_A && ms_game.status == MS_LOST && (guarded != J_A || was_quiet())) {
        guarded = 0;
        session_retry();
        moves_show_board(1);
        moves_open();
    }
}

static void rest(void)
{
    if (ms_game.status == MS_PLAYING && panel_update_clock())
        battery_save_clock();
    else if (moves_unsaved && !input_reset_may_follow()) /* a reset is to take that move back */
        save_changes();
    else
        input_sleep();
}

static void begin(void)
{
    tiles_load();
    moves_show_board(0);
    if (ms_game.status == MS_PLAYING) {
        guard(A_AND_B, QUIET_AFTER_TITLE);
        input_expect_mashing();
        return_from_menu(pause_screen(PAUSE_AFTER_TITLE));
    } else {
        guard(input_latest & J_B, QUIET_AFTER_MENU);
        notes_show_welcome();
        display_start(DISPLAY_BOARD);
    }
}

void play_screen(void)
{
    begin();
    for (;;) {
        uint8_t event = input_take();
        if (!event)
            rest();
        else if (event == J_SELECT || (event == J_START && ms_game.status == MS_PLAYING))
            visit_menu(event);
        else if (event == J_START)
            restart_by_start();
        else if (ms_game.status <= MS_PLAYING)
            act_in_play(event);
        else
            act_after_end(event);
    }
}
