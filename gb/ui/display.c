#include "display.h"

#include <gb/gb.h>
#include <gb/cgb.h>
#include <cartsmith/sound.h>

#include "camera.h"
#include "clock.h"
#include "input.h"
#include "sprites.h"
#include "tiles.h"

/* Buttons are read early in a frame and the camera moves late in it. That leaves the game the
 * lines between to act on a press, which then shows in the very next frame. */
#define INPUT_LINE 8
#define CAMERA_LINE 116

#define SHADES_LIGHT_TO_DARK 0xE4
#define SPRITE_SHADES 0xE0
#define WINDOW_LEFT 7

volatile uint8_t display_mode, display_panel_rows, clock_running;

static void on_line(void)
{
    if (LYC_REG == INPUT_LINE) {
        LYC_REG = CAMERA_LINE;
        input_poll();
    } else {
        LYC_REG = INPUT_LINE;
        if (display_mode == DISPLAY_BOARD) {
            camera_glide();
            sprites_place();
        }
        cs_sound_tick();
    }
}

static void apply_mode(void)
{
    if (display_mode == DISPLAY_BOARD) {
        SCX_REG = camera_x.position - CAMERA_BIAS;
        SCY_REG = camera_y.position - CAMERA_BIAS;
        WY_REG = (uint8_t)(SCREEN_ROWS - display_panel_rows) * TILE_SIDE;
        LCDC_REG = LCDCF_ON | LCDCF_BGON | LCDCF_OBJON | LCDCF_WINON | LCDCF_WIN9C00;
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
    if (clock_running)
        ms_clock_tick();
}

void display_init(void)
{
    if (_cpu == CGB_TYPE)
        cpu_fast();
    display_stop();
    LCDC_REG = 0;
    BGP_REG = SHADES_LIGHT_TO_DARK;
    OBP0_REG = SPRITE_SHADES;
    WX_REG = WINDOW_LEFT;
    LYC_REG = INPUT_LINE;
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
}

void display_start(uint8_t mode)
{
    display_mode = mode;
    set_interrupts(VBL_IFLAG | LCD_IFLAG);
    apply_mode();
}
