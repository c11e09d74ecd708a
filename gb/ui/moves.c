#include "moves.h"

#include "battery_game.h"
#include "board.h"
#include "board_map.h"
#include "camera.h"
#include "display.h"
#include "game.h"
#include "hint.h"
#include "input.h"
#include "menu.h"
#include "minimap.h"
#include "no_guess.h"
#include "notes.h"
#include "panel.h"
#include "result.h"
#include "screens.h"
#include "session.h"
#include "sound.h"
#include "sprites.h"
#include "tiles.h"
#include "unsolved.h"

uint8_t moves_unsaved;

static uint8_t showing_message, told_unranked;

static void say(uint8_t face, const char *message)
{
    showing_message = message != 0;
    panel_draw_status(face, message);
}

void moves_say(const char *message) { say(TILE_FACE_PLAYING, message); }

static uint8_t cell_at_cursor(void) { return *ms_cell_at(cursor.row, cursor.col); }

static uint8_t has_just_lost_rank(void) { return ms_game.unranked && !told_unranked; }

/* Says so if the game has stopped being ranked. Any earlier note goes. */
static void update_note(void)
{
    if (has_just_lost_rank()) {
        told_unranked = 1;
        notes_show_unranked();
    } else if (display_panel_rows != STATUS_ROWS) {
        panel_resize(STATUS_ROWS, 1);
    }
}

void moves_show_board(uint8_t same_size)
{
    display_frozen = 1; /* until panel_resize */
    if (!same_size)
        board_map_draw_surround();
    board_map_draw_all();
    minimap_read_all();
    sprites_set_marks(0);
    sprites_set_cursor(CURSOR_STILL);
    moves_say(0);
    camera_centre(SCREEN_ROWS - STATUS_ROWS);
    panel_resize(STATUS_ROWS, 1);
    moves_unsaved = told_unranked = 0;
    if (ms_game.status == MS_PLAYING)
        update_note();
}

static void end_game(void)
{
    sound_play(ms_game.status == MS_WON ? SOUND_WIN : SOUND_LOSE);
    sprites_set_cursor(CURSOR_HIDDEN);
    result_draw(session_finish());
    minimap_read_all();
    panel_resize(RESULT_ROWS, 1);
}

static void show_move(uint8_t outcome)
{
    static const uint8_t sounds[] = {SOUND_DENY, SOUND_OPEN, SOUND_FLOOD, SOUND_FLAG, SOUND_UNFLAG};
    clock_running = ms_game.status == MS_PLAYING;
    sound_play(sounds[outcome]);
    if (outcome == MS_NOTHING)
        return;
    /* Stored before it is shown, so that the power switch cannot take a test of the flags back. */
    if (clock_running && outcome >= MS_FLAGGED && has_just_lost_rank())
        battery_save_game();
    board_map_draw_changes();
    sprites_set_marks(0);
    moves_unsaved = 1;
    if (ms_game.status > MS_PLAYING) {
        end_game();
        return;
    }
    if (showing_message)
        moves_say(0);
    else if (outcome >= MS_FLAGGED)
        panel_draw_counts();
    if (minimap_read_changes())
        minimap_draw();
    update_note();
}

static uint8_t deal_without_guesses(void)
{
    ms_deal_cancelled = 0;
    say(TILE_FACE_THINKING, "Dealing...");
    sprites_set_cursor(CURSOR_BUSY);
    uint8_t outcome = ms_open(cursor.row, cursor.col);
    sprites_set_cursor(CURSOR_STILL);
    if (outcome != MS_NO_BOARD && outcome != MS_NOTHING)
        return outcome;
    moves_say(0);
    if (outcome == MS_NOTHING)
        return outcome;

    /* Presses made during the search were meant for a board that has not come. */
    input_flush();
    if (ms_deal_cancelled)
        return MS_NOTHING;
    sound_play(SOUND_DENY);
    if (no_board_screen() == MENU_NEW_GAME)
        ms_game.no_guess = 0;
    moves_say(0);
    display_mode = DISPLAY_BOARD;
    return ms_game.no_guess ? MS_NOTHING : ms_open(cursor.row, cursor.col);
}

/* After a leap the view jumps, since a glide would leave the cursor out of sight. */
static void follow_cursor(uint8_t leapt)
{
    uint8_t view_moves = camera_follow();
    if (leapt)
        camera_jump();
    if (view_moves)
        minimap_draw();
}

/* An A that begins a reset must not lose the game. But the wait shows that there is a mine, so
 * the game that survives it is unranked. */
static void spare_for_reset(void)
{
    uint8_t unranked = ms_game.unranked;
    ms_game.unranked |= MS_UNRANKED_RESET;
    battery_save_game();
    input_await_reset();
    ms_game.unranked = unranked;
}

static void open_cell(void)
{
    sprites_set_cursor(CURSOR_OPENING);
    uint8_t outcome = ms_game.status == MS_READY && ms_game.no_guess
                          ? deal_without_guesses()
                          : ms_open(cursor.row, cursor.col);
    sprites_set_cursor(CURSOR_STILL);
    show_move(outcome);
}

static void open_first_cell(void)
{
    if (ms_game.unranked & MS_UNRANKED_KNOWN_BOARD) {
        /* The cursor may have left it after a cancelled deal. */
        cursor.row = ms_game.first.row;
        cursor.col = ms_game.first.col;
        follow_cursor(1);
    } else {
        ms_game.seed = input_seed;
        update_note();
    }
    open_cell();
    /* No reset takes this back, or a poor opening could be dropped without ending the streak. */
    if (ms_game.status == MS_PLAYING)
        battery_save_game();
    moves_unsaved = 0;
}

void moves_open(void)
{
    /* A thumb may roll from B to A on a number. Elsewhere the two are the start of a reset. */
    if ((input_held & J_B) && !(cell_at_cursor() & MS_CELL_OPEN))
        return;
    if (ms_game.status == MS_READY) {
        open_first_cell();
        return;
    }
    if (ms_open_would_lose(cursor.row, cursor.col) && input_reset_may_follow())
        spare_for_reset();
    open_cell();
}

void moves_flag(void)
{
    show_move(cell_at_cursor() & MS_CELL_OPEN ? ms_flag_around(cursor.row, cursor.col)
                                              : ms_toggle_flag(cursor.row, cursor.col));
}

uint8_t moves_hint(void)
{
    sprites_set_marks(0);
    uint8_t kind = ms_find_hint(cursor.row, cursor.col);
    if (kind == MS_HINT_NONE) {
        sound_play(SOUND_DENY);
        say(TILE_FACE_THINKING, "No sure move");
        return 0;
    }
    /* Stored before it is shown, so that the power switch cannot take the hint back. */
    battery_save_game();
    cursor.row = ms_hint.cell.row;
    cursor.col = ms_hint.cell.col;
    sprites_set_marks(ms_hint.proof_count);
    follow_cursor(1);
    sound_play(SOUND_HINT);
    moves_say(kind == MS_HINT_MINE              ? "Mine: flag it"
              : cell_at_cursor() & MS_CELL_FLAG ? "Safe: unflag it"
                                                : "Safe: open it");
    update_note();
    return kind == MS_HINT_SAFE;
}

static void show_cursor(uint8_t leapt)
{
    sound_play(SOUND_MOVE);
    follow_cursor(leapt);
    /* "Safe: open it" must not follow the cursor to another cell. */
    if (showing_message) {
        sprites_set_marks(0);
        moves_say(0);
    }
}

void moves_step(uint8_t direction)
{
    uint8_t across = direction & (J_LEFT | J_RIGHT), back = direction & (J_LEFT | J_UP);
    uint8_t *place = across ? &cursor.col : &cursor.row;
    uint8_t last = (across ? ms_width : ms_height) - 1;
    uint8_t wraps = *place == (back ? 0 : last);
    if (back)
        *place = wraps ? last : *place - 1;
    else
        *place = wraps ? 0 : *place + 1;
    show_cursor(wraps);
}

void moves_jump(int8_t step)
{
    if (unsolved_jump(step)) {
        show_cursor(1);
    } else {
        sound_play(SOUND_DENY);
        moves_say("No other place");
    }
}
