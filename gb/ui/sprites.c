#include "sprites.h"

#include <gb/gb.h>

#include "camera.h"
#include "hint.h"
#include "tiles.h"

#define OAM_LEFT 8
#define OAM_TOP 16
#define HALF_TILE (TILE_SIDE / 2)

/* The busy cursor spreads by one pixel every 4 frames, up to 3. */
#define PULSE_SHIFT 2
#define PULSE_MASK 3

/* Marks go out for 8 frames in every 32. */
#define BLINK_MASK 0x18

volatile uint8_t sprites_moved;

static uint8_t cursor_look, mark_count;
static uint8_t *entry;
static uint8_t x, y, tile, flips;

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

/* Sets x and y to the cell's corner in OAM's terms. Returns whether all of it is above the panel. */
static uint8_t locate(const ms_place_t *place)
{
    y = (uint8_t)(place->row * TILE_SIDE) + (uint8_t)(CAMERA_BIAS + OAM_TOP) - camera_y.position;
    x = (uint8_t)(place->col * TILE_SIDE) + (uint8_t)(CAMERA_BIAS + OAM_LEFT) - camera_x.position;
    return y <= (uint8_t)(camera_y.view + (OAM_TOP - TILE_SIDE));
}

static void put(uint8_t at_x)
{
    uint8_t *byte = entry;
    *byte++ = y;
    *byte++ = at_x;
    *byte++ = tile;
    *byte++ = flips;
    entry = byte;
}

static void put_two_corners(uint8_t reach)
{
    put(x - reach);
    flips |= S_FLIPX;
    put(x + reach);
}

static void put_cursor(void)
{
    uint8_t reach = HALF_TILE, top = y;
    if (cursor_look == CURSOR_BUSY) {
        reach += ((uint8_t)sys_time >> PULSE_SHIFT) & PULSE_MASK;
        sprites_moved = 1;
    }
    tile = SPRITE_TILE_CORNER;
    flips = 0;
    y = top - reach;
    put_two_corners(reach);
    flips = S_FLIPY;
    y = top + reach;
    if (y > (uint8_t)(camera_y.view + (OAM_TOP - TILE_SIDE))) {
        tile = SPRITE_TILE_CUT_CORNER;
        y = top;
    }
    put_two_corners(reach);
}

void sprites_place(void)
{
    static uint8_t *end_in_use = (uint8_t *)shadow_OAM;
    if (!sprites_moved)
        return;
    sprites_moved = 0;
    entry = (uint8_t *)shadow_OAM;
    if (cursor_look != CURSOR_HIDDEN && locate(&cursor))
        put_cursor();
    if (mark_count)
        sprites_moved = 1;
    tile = (uint8_t)sys_time & BLINK_MASK ? SPRITE_TILE_MARK : SPRITE_TILE_BLANK;
    flips = 0;
    for (uint8_t i = 0; i < mark_count; i++)
        if (locate(ms_hint.proofs + i))
            put(x);
    for (uint8_t *unused = entry; unused < end_in_use; unused += sizeof shadow_OAM[0])
        *unused = 0;
    end_in_use = entry;
}
