#pragma bank 255 /* any bank with room, which leaves more of bank 0 for the rest */

#include "panel.h"

#include <gb/cgb.h>
#include <cartsmith/text.h>

#include "screen.h"
#include "state.h"

#include "blip.h"
#include "frame.h"
#include "labels.h"
#include "lines.h"

#define COLUMNS 20
#define ROWS (lines_ROWS + 2)
#define RIGHT (COLUMNS - 1)
#define BOTTOM (ROWS - 1)

/* The tiles of frame.png. An icon has two, of which the second goes below the first. */
enum {
    PAPER = frame_TILE_ORIGIN,
    TOP_LEFT,
    TOP_EDGE,
    TOP_RIGHT,
    LEFT_EDGE,
    RIGHT_EDGE,
    BOTTOM_LEFT,
    BOTTOM_EDGE,
    BOTTOM_RIGHT,
    MORE,
    FULL_HEART,
    EMPTY_HEART = FULL_HEART + 2,
    ARROW = EMPTY_HEART + 2,
    NO_ARROW = ARROW + 2,
    TEXT_TILES = frame_TILE_ORIGIN + frame_TILE_COUNT
};

#define BOX(text, x, y, first_tile)                                                                \
    CS_TEXT_BOX_COLORED(text, CS_TEXT_WINDOW, x, y, first_tile, 3, 0, frame_PALETTE_ORIGIN)

/* Only the two choices are ever shown together, so the others can share their tiles. */
static const cs_text_box_t dialogue = BOX(lines, 1, 1, TEXT_TILES);
static const cs_text_box_t room_name = BOX(labels, 1, 0, TEXT_TILES);
static const cs_text_box_t choices[] = {
    BOX(labels, 6, 1, TEXT_TILES),
    BOX(labels, 6, 1 + labels_ROWS, TEXT_TILES + labels_TILE_COUNT),
};

volatile uint8_t panel_top;

void panel_start(void) BANKED
{
    set_win_data(frame_TILE_ORIGIN, frame_TILE_COUNT, frame_tiles);
    if (_cpu == CGB_TYPE) {
        set_bkg_palette(frame_PALETTE_ORIGIN, frame_PALETTE_COUNT, frame_palettes);
        VBK_REG = 1;
        fill_win_rect(0, 0, COLUMNS, ROWS, frame_PALETTE_ORIGIN);
        VBK_REG = 0;
    }
    WX_REG = DEVICE_WINDOW_PX_OFFSET_X;
}

static void draw_icon(uint8_t x, uint8_t y, uint8_t icon)
{
    set_win_tile_xy(x, y, icon);
    set_win_tile_xy(x, y + 1, icon + 1);
}

void panel_show_status(uint8_t name) BANKED
{
    panel_top = STATUS_TOP;
    vsync();
    fill_win_rect(0, 0, COLUMNS, ROWS, PAPER);
    cs_text_draw(&room_name, name);
    panel_show_health();
}

void panel_show_health(void) BANKED
{
    for (uint8_t n = 0; n < FULL_HEALTH; n++)
        draw_icon(RIGHT - FULL_HEALTH + n, 0, n < state.health ? FULL_HEART : EMPTY_HEART);
}

static void draw_row(uint8_t y, uint8_t left, uint8_t middle, uint8_t right)
{
    set_win_tile_xy(0, y, left);
    fill_win_rect(1, y, COLUMNS - 2, 1, middle);
    set_win_tile_xy(RIGHT, y, right);
}

void panel_show_frame(void) BANKED
{
    draw_row(0, TOP_LEFT, TOP_EDGE, TOP_RIGHT);
    for (uint8_t y = 1; y < BOTTOM; y++)
        draw_row(y, LEFT_EDGE, PAPER, RIGHT_EDGE);
    draw_row(BOTTOM, BOTTOM_LEFT, BOTTOM_EDGE, BOTTOM_RIGHT);
    panel_top = DIALOGUE_TOP;
}

void panel_say(uint16_t line) BANKED
{
    cs_text_start(&dialogue, line);
    for (;;) {
        uint8_t typing = cs_text_step();

        set_win_tile_xy(RIGHT - 1, BOTTOM, typing == CS_TEXT_MORE ? BOTTOM_EDGE : MORE);
        if (typing == CS_TEXT_MORE && sys_time % 4 == 0)
            cs_sound_play(BANK(blip), blip);
        screen_next_frame();
        if (!(pressed & (J_A | J_B | J_START)))
            continue;
        if (typing == CS_TEXT_MORE)
            cs_text_finish_page();
        else if (typing == CS_TEXT_PAGE_FULL)
            cs_text_next_page();
        else
            return;
    }
}

uint8_t panel_choose(uint8_t first, uint8_t second, uint8_t chosen) BANKED
{
    cs_text_draw(&choices[0], first);
    cs_text_draw(&choices[1], second);
    do {
        for (uint8_t n = 0; n < 2; n++)
            draw_icon(choices[n].x - 1, choices[n].y, n == chosen ? ARROW : NO_ARROW);
        screen_next_frame();
        if (pressed & (J_UP | J_DOWN | J_SELECT))
            chosen = !chosen;
    } while (!(pressed & (J_A | J_START)));
    cs_sound_play(BANK(blip), blip);
    return chosen;
}
