#include "display.h"

#include <gb/gb.h>
#include <gb/cgb.h>
#include <cartsmith/sound.h>

#include "board.h"
#include "board_map.h"
#include "camera.h"
#include "clock.h"
#include "input.h"
#include "sprites.h"
#include "tiles.h"

/* Buttons are read early in a frame and the camera moves late in it. That leaves the game the
 * lines between to act on a press, which then shows in the very next frame. */
#define INPUT_LINE 8
#define CAMERA_LINE 116
#define MIDDLE_LINE 64

#define SHADES_LIGHT_TO_DARK 0xE4
#define SPRITE_SHADES 0xE0
#define WINDOW_LEFT 7
#define SHOW_BOARD (LCDCF_ON | LCDCF_BGON | LCDCF_OBJON | LCDCF_WINON | LCDCF_WIN9C00)
#define SHOW_EDGE (SHOW_BOARD | LCDCF_BG9C00)

volatile uint8_t display_mode, display_panel_rows, display_frozen, clock_running;
uint8_t clock_on_sgb;

/* The board's view in the next frame. It is fixed together with the sprites, so the two agree. */
static uint8_t scroll_x, scroll_y, window_top;

/* The tallest boards fill the tile map, and leave no row for the frame. So the lines above or below
 * such a board show a row of the text map. These are the first line of the board and the first
 * after it, or 0 while that edge is out of view. */
static uint8_t board_start, board_end;

/* The interrupt comes two lines early, since it may be late. */
#define EARLY 2

static void wait_until_just_before(uint8_t line)
{
    line--;
    while (LY_REG < line) {
    }
    while (STAT_REG & STATF_BUSY) {
    }
}

static void find_edges(void)
{
    uint8_t top = camera_y.position, spare = camera_y.most - top;
    if (top < CAMERA_BIAS) {
        board_start = CAMERA_BIAS - top;
        if (board_start < EARLY)
            board_start = EARLY;
    } else if (spare < TILE_SIDE) {
        board_end = camera_y.view - TILE_SIDE + spare;
    }
}

static void prepare_frame(void)
{
    /* At the title, the camera may have no place yet. */
    if (display_frozen || display_mode == DISPLAY_TITLE)
        return;
    camera_glide();
    sprites_animate();
    if (!sprites_moved)
        return;
    sprites_place();
    scroll_x = camera_x.position - CAMERA_BIAS;
    scroll_y = camera_y.position - CAMERA_BIAS;
    window_top = (uint8_t)(SCREEN_ROWS - display_panel_rows) * TILE_SIDE;
    board_start = board_end = 0;
    if (ms_height > MOST_CELLS_IN_FRAME)
        find_edges();
}

static void on_line(void)
{
    uint8_t shows_board = LCDC_REG & LCDCF_WINON;
    if (LYC_REG < MIDDLE_LINE) {
        LYC_REG = board_end ? board_end - EARLY : CAMERA_LINE;
        if (board_start && shows_board) {
            wait_until_just_before(board_start);
            LCDC_REG = SHOW_BOARD;
        }
        input_poll();
        return;
    }
    if (board_end && shows_board) {
        uint8_t scroll = BOTTOM_EDGE_ROW * TILE_SIDE - board_end;
        wait_until_just_before(board_end);
        SCY_REG = scroll;
        LCDC_REG = SHOW_EDGE;
    }
    prepare_frame();
    cs_sound_tick();
}

static void apply_mode(void)
{
    LYC_REG = board_start ? board_start - EARLY : INPUT_LINE;
    if (display_mode == DISPLAY_BOARD) {
        SCX_REG = scroll_x;
        SCY_REG = scroll_y;
        WY_REG = window_top;
        LCDC_REG = board_start ? SHOW_EDGE : SHOW_BOARD;
    } else if (display_mode == DISPLAY_MENU) {
        SCX_REG = 0;
        SCY_REG = MENU_MAP_ROW * TILE_SIDE;
        LCDC_REG = LCDCF_ON | LCDCF_BGON | LCDCF_BG9C00;
    } else {
        SCX_REG = SCY_REG = 0;
        LCDC_REG = LCDCF_ON | LCDCF_BGON;
    }
}

static void on_vertical_blank(void)
{
    apply_mode();
    if (!clock_running)
        return;
    if (clock_on_sgb)
        ms_clock_tick_sgb();
    else
        ms_clock_tick();
}

void display_init(void)
{
    if (_cpu == CGB_TYPE)
        cpu_fast();
    display_stop();
    BGP_REG = SHADES_LIGHT_TO_DARK;
    OBP0_REG = SPRITE_SHADES;
    OBP1_REG = SHADES_LIGHT_TO_DARK;
    WX_REG = WINDOW_LEFT;
    STAT_REG = STATF_LYC;
    disable_interrupts();
    add_VBL(on_vertical_blank);
    add_LCD(on_line);
    enable_interrupts();
}

void display_stop(void)
{
    /* A vertical blank that is handled late would switch the LCD on again. */
    set_interrupts(0);
    DISPLAY_OFF;
    LCDC_REG = 0; /* set_bkg_tiles and its kin write to whichever map this names */
}

void display_start(uint8_t mode)
{
    display_mode = mode;
    prepare_frame();
    set_interrupts(VBL_IFLAG | LCD_IFLAG);
    apply_mode();
}
