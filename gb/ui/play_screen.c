#include "battery.h"
#include "board.h"
#include "board_map.h"
#include "camera.h"
#include "display.h"
#include "game.h"
#include "hint.h"
#include "input.h"
#include "menu.h"
#include "minimap.h"
#include "panel.h"
#include "result.h"
#include "screens.h"
#include "session.h"
#include "sound.h"
#include "sprites.h"
#include "tiles.h"

/* Saving takes up to a frame and a half, so it waits until the queued presses are done. */
static uint8_t unsaved;
static uint8_t showing_message;

static void say(uint8_t face, const char *message)
{
    showing_message = message != 0;
    panel_draw_status(face, message);
}

static void save_changes(void)
{
    if (unsaved && ms_game.status == MS_PLAYING)
        battery_save_game();
    unsaved = 0;
}

static void show_new_board(uint8_t same_size)
{
    if (!same_size)
        board_map_draw_surround();
    board_map_draw_all();
    sprites_set_marks(0);
    sprites_set_cursor(CURSOR_STILL);
    say(TILE_FACE_PLAYING, 0);
    camera_centre(SCREEN_ROWS - STATUS_ROWS);
    panel_resize(STATUS_ROWS, 1);
}

static void end_game(void)
{
    sound_play(ms_game.status == MS_WON ? SOUND_WIN : SOUND_LOSE);
    sprites_set_cursor(CURSOR_HIDDEN);
    result_draw(session_finish());
    panel_resize(RESULT_ROWS, 1);
}

static void show_move(uint8_t outcome)
{
    static const uint8_t sounds[] = {SOUND_DENY, SOUND_OPEN, SOUND_FLOOD, SOUND_FLAG, SOUND_UNFLAG};
    clock_running = ms_game.status == MS_PLAYING;
    sound_play(sounds[outcome]);
    if (outcome == MS_NOTHING)
        return;
    board_map_draw_changes();
    sprites_set_marks(0);
    unsaved = 1;
    if (ms_game.status > MS_PLAYING)
        end_game();
    else if (showing_message)
        say(TILE_FACE_PLAYING, 0);
    else if (outcome >= MS_FLAGGED)
        panel_draw_counts();
}

static uint8_t deal_without_guesses(void)
{
    say(TILE_FACE_THINKING, "Dealing...");
    sprites_set_cursor(CURSOR_BUSY);
    uint8_t outcome = ms_open(cursor.row, cursor.col);
    sprites_set_cursor(CURSOR_STILL);
    if (outcome != MS_NO_BOARD && outcome != MS_NOTHING)
        return outcome;
    say(TILE_FACE_PLAYING, 0);
    if (outcome == MS_NOTHING)
        return outcome;

    sound_play(SOUND_DENY);
    if (no_board_screen() == MENU_NEW_GAME)
        ms_game.no_guess = 0;
    say(TILE_FACE_PLAYING, 0);
    display_mode = DISPLAY_BOARD;
    return ms_game.no_guess ? MS_NOTHING : ms_open(cursor.row, cursor.col);
}

static void open_cell(void)
{
    uint8_t dealing = ms_game.status == MS_READY;
    if (dealing && !(ms_game.unranked & MS_UNRANKED_KNOWN_BOARD))
        ms_game.seed = input_seed;
    show_move(dealing && ms_game.no_guess ? deal_without_guesses()
                                          : ms_open(cursor.row, cursor.col));
}

static void follow_cursor(void)
{
    if (camera_follow())
        minimap_draw();
}

static void give_hint(void)
{
    sprites_set_marks(0);
    say(TILE_FACE_THINKING, "Thinking...");
    sprites_set_cursor(CURSOR_BUSY);
    uint8_t kind = ms_find_hint(cursor.row, cursor.col);
    sprites_set_cursor(CURSOR_STILL);
    /* Stored before it is shown, so that the power switch cannot take the hint back. */
    battery_save_game();
    if (kind == MS_HINT_NONE) {
        sound_play(SOUND_DENY);
        say(TILE_FACE_THINKING, "No sure move");
        return;
    }
    cursor.row = ms_hint.cell.row;
    cursor.col = ms_hint.cell.col;
    sprites_set_marks(ms_hint.proof_count);
    follow_cursor();
    camera_jump();
    sound_play(SOUND_HINT);
    say(TILE_FACE_PLAYING, kind == MS_HINT_MINE                                  ? "Mine: flag it"
                           : *ms_cell_at(cursor.row, cursor.col) & MS_CELL_FLAG ? "Safe: unflag it"
                                                                                : "Safe: open it");
}

static void move_cursor(uint8_t direction)
{
    if (direction == J_LEFT && cursor.col)
        cursor.col--;
    else if (direction == J_RIGHT && (uint8_t)(cursor.col + 1) < ms_width)
        cursor.col++;
    else if (direction == J_UP && cursor.row)
        cursor.row--;
    else if (direction == J_DOWN && (uint8_t)(cursor.row + 1) < ms_height)
        cursor.row++;
    else
        return;
    sound_play(SOUND_MOVE);
    follow_cursor();
    /* "Safe: open it" must not follow the cursor to another cell. */
    if (showing_message) {
        sprites_set_marks(0);
        say(TILE_FACE_PLAYING, 0);
    }
}

static void restart(void)
{
    uint8_t width = ms_width, height = ms_height;
    sound_play(SOUND_SELECT);
    session_begin();
    show_new_board(width == ms_width && height == ms_height);
}

/* Goes to the level screen for Select, and to the pause for Start. */
static void visit(uint8_t button)
{
    clock_running = 0;
    unsaved = 1;
    save_changes();
    uint8_t result = button == J_SELECT ? level_screen() : pause_screen();
    if (result == MENU_NEW_GAME)
        restart();
    else if (result == MENU_KNOWN_BOARD)
        show_new_board(0);
    else if (ms_game.status == MS_READY)
        say(TILE_FACE_PLAYING, 0);
    display_mode = DISPLAY_BOARD;
    clock_running = ms_game.status == MS_PLAYING;
    if (result == MENU_KNOWN_BOARD)
        open_cell();
    else if (result == MENU_HINT)
        give_hint();
}

static void act_in_play(uint8_t event)
{
    if (event <= INPUT_DIRECTIONS)
        move_cursor(event);
    else if (event == J_A)
        open_cell();
    else if (event == J_B && (*ms_cell_at(cursor.row, cursor.col) & MS_CELL_OPEN))
        show_move(ms_flag_around(cursor.row, cursor.col));
    else if (event == J_B)
        show_move(ms_toggle_flag(cursor.row, cursor.col));
}

static void act_after_end(uint8_t event)
{
    if (event == J_B)
        panel_resize(display_panel_rows == RESULT_ROWS ? STATUS_ROWS : RESULT_ROWS, 0);
    else if (event <= INPUT_DIRECTIONS && camera_pan(event))
        minimap_draw();
}

static void rest(void)
{
    if (ms_game.status == MS_PLAYING && panel_update_clock())
        battery_save_clock();
    else if (unsaved)
        save_changes();
    else
        input_sleep();
}

void play_screen(void)
{
    tiles_load();
    show_new_board(0);
    sprites_place();
    display_start(DISPLAY_BOARD);
    clock_running = ms_game.status == MS_PLAYING;
    for (;;) {
        uint8_t event = input_take();
        if (!event)
            rest();
        else if (event == J_SELECT || (event == J_START && ms_game.status == MS_PLAYING))
            visit(event);
        else if (event == J_START)
            restart();
        else if (ms_game.status <= MS_PLAYING)
            act_in_play(event);
        else
            act_after_end(event);
    }
}
