#include "sprites.h"

#include <gb/gb.h>

#include "board.h"
#include "board_map.h"
#include "camera.h"
#include "display.h"
#include "hint.h"
#include "profile.h"
#include "tiles.h"

#define OAM_LEFT 8
#define OAM_TOP 16
#define HALF_TILE (TILE_SIDE / 2)
#define OWN_CELL_WEIGHT 2
#define SECOND_LOOK 2 /* tiles after the cursor's first */

/* The busy cursor spreads by one pixel every 8 frames, up to 3. */
#define PULSE_SHIFT 3
#define PULSE_MASK 3

/* Marks go out for 16 frames in every 32. */
#define BLINK_MASK 0x10

/* Every shade is in use all over a high-contrast board, so there a cursor at rest blinks: it takes
 * its other look for the last 8 frames in every 32. */
#define OTHER_LOOK_MASK 0x18
#define STEP_MASK ((1 << PULSE_SHIFT) - 1)

volatile uint8_t sprites_moved;

static uint8_t cursor_look, frames_at_rest, mark_count;
static uint8_t lowest_y; /* of a sprite that is clear of the panel */
static uint8_t *entry;
static uint8_t x, y, tile, properties;

void sprites_set_cursor(uint8_t look)
{
    cursor_look = look;
    sprites_moved = 1;
}

void sprites_set_marks(uint8_t count)
{
    mark_count = count;
    sprites_moved = 1;
}

/* Sets x and y to the cell's corner in OAM's terms. Returns whether it is all above the panel. */
static uint8_t locate(const ms_place_t *place)
{
    y = (uint8_t)(place->row * TILE_SIDE) + (uint8_t)(CAMERA_BIAS + OAM_TOP) - camera_y.position;
    x = (uint8_t)(place->col * TILE_SIDE) + (uint8_t)(CAMERA_BIAS + OAM_LEFT) - camera_x.position;
    return y <= lowest_y;
}

static void put(uint8_t at_x)
{
    uint8_t *byte = entry;
    *byte++ = y;
    *byte++ = at_x;
    *byte++ = tile;
    *byte++ = properties;
    entry = byte;
}

static void put_two_corners(uint8_t reach)
{
    put(x - reach);
    tile++;
    put(x + reach);
}

/* In high contrast the first look is black, for flags and among open cells; the second is white. */
static uint8_t takes_first_look(const uint8_t *cell)
{
    if (!ms_profile.high_contrast)
        return cursor_look != CURSOR_STILL || (*cell & MS_CELL_OPEN);
    uint8_t lightness = *cell & MS_CELL_OPEN ? OWN_CELL_WEIGHT : 0;
    for (uint8_t i = 0; i < MS_NEIGHBOURS; i++)
        if (cell[ms_neighbour_steps[i]] & MS_CELL_OPEN)
            lightness++;
    return (*cell & MS_CELL_FLAG) || lightness > MS_NEIGHBOURS / 2;
}

static void put_cursor(void)
{
    uint8_t reach = HALF_TILE, top = y;
    uint8_t variant = takes_first_look(ms_cell_at(cursor.row, cursor.col)) ? 0 : SECOND_LOOK;
    if ((uint8_t)(frames_at_rest & OTHER_LOOK_MASK) == OTHER_LOOK_MASK)
        variant ^= SECOND_LOOK;
    if (cursor_look == CURSOR_BUSY)
        reach += ((uint8_t)sys_time >> PULSE_SHIFT) & PULSE_MASK;
    properties = 0;
    tile = SPRITE_TILE_CURSOR_TOP + variant;
    y = top - reach;
    put_two_corners(reach);
    tile = SPRITE_TILE_CURSOR_BOTTOM + variant;
    y = top + reach;
    if (y > lowest_y) {
        tile = SPRITE_TILE_CURSOR_CUT + variant;
        y = top;
    }
    put_two_corners(reach);
}

/* A mark lies behind its cell, so it shows only round the digit. */
static void put_marks(void)
{
    tile = (uint8_t)sys_time & BLINK_MASK ? SPRITE_TILE_MARK : SPRITE_TILE_BLANK;
    properties = S_PRIORITY | S_PALETTE;
    for (uint8_t i = 0; i < mark_count; i++)
        if (locate(ms_hint.proofs + i))
            put(x);
}

/* The widest boards fill the tile map, so sprites stand in for the side of the frame. */
static void put_edge(void)
{
    uint8_t left = camera_x.position, top = camera_y.position;
    uint8_t spare = camera_x.most - left;
    properties = tile_edge_palette;
    if (left < CAMERA_BIAS) {
        x = CAMERA_BIAS - left;
    } else if (spare < TILE_SIDE) {
        x = SCREENWIDTH + spare;
        properties |= S_FLIPX;
    } else {
        return;
    }
    uint16_t last_row_y = (uint16_t)(ms_height - 1) * TILE_SIDE + (CAMERA_BIAS + OAM_TOP) - top;
    uint8_t last = last_row_y < lowest_y ? (uint8_t)last_row_y : lowest_y;
    tile = SPRITE_TILE_EDGE;
    for (y = top < CAMERA_BIAS ? OAM_TOP + CAMERA_BIAS - top : OAM_TOP; y < last; y += TILE_SIDE)
        put(x);
    y = last;
    put(x);
}

void sprites_animate(void)
{
    /* A blink is a whole number of the pulse's steps. */
    uint8_t into_step = (uint8_t)sys_time & STEP_MASK;
    if (sprites_moved)
        frames_at_rest = 0;
    else if (ms_profile.high_contrast && !(++frames_at_rest & STEP_MASK))
        sprites_moved = 1;
    if (!into_step && (mark_count || cursor_look == CURSOR_BUSY))
        sprites_moved = 1;
}

void sprites_place(void)
{
    static uint8_t *end_in_use = (uint8_t *)shadow_OAM;
    sprites_moved = 0;
    lowest_y = (uint8_t)(SCREEN_ROWS - 1 - display_panel_rows) * TILE_SIDE + OAM_TOP;
    entry = (uint8_t *)shadow_OAM;
    if (cursor_look != CURSOR_HIDDEN && locate(&cursor))
        put_cursor();
    if (mark_count)
        put_marks();
    if (ms_width > MOST_CELLS_IN_FRAME)
        put_edge();
    for (uint8_t *unused = entry; unused < end_in_use; unused += sizeof shadow_OAM[0])
        *unused = 0;
    end_in_use = entry;
}
