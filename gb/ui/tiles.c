#pragma bank 3

#include "tiles.h"

#include <gb/gbdecompress.h>
#include <string.h>

#include "board.h"
#include "cells.h"
#include "cells_contrast.h"
#include "cursor.h"
#include "font.h"
#include "profile.h"
#include "status.h"

#define FONT_PALETTE 5
#define STATUS_PALETTE 6
#define PALETTE_COLOURS 4
#define CHANNEL_BITS 5
#define CHANNEL_MAX 31

uint8_t tile_palettes[TILE_END], tile_accent_palettes[TILE_END];
uint8_t tile_edge_palette;

/* Lifts the middle tones, and leaves black and white as they are. */
static palette_color_t brighten(palette_color_t colour)
{
    palette_color_t result = 0;
    for (uint8_t shift = 0; shift < 3 * CHANNEL_BITS; shift += CHANNEL_BITS) {
        uint8_t level = (colour >> shift) & CHANNEL_MAX;
        level += (uint8_t)(level * (CHANNEL_MAX - level)) >> CHANNEL_BITS;
        result |= (palette_color_t)level << shift;
    }
    return result;
}

static palette_color_t *for_this_screen(const palette_color_t *colours)
{
    static palette_color_t palette[PALETTE_COLOURS];
    for (uint8_t i = 0; i < PALETTE_COLOURS; i++)
        palette[i] = _is_GBA ? brighten(colours[i]) : colours[i];
    return palette;
}

void tiles_set_palettes(uint8_t first, uint8_t count, const palette_color_t *colours)
{
    if (_cpu != CGB_TYPE)
        return;
    for (; count; count--, colours += PALETTE_COLOURS)
        set_bkg_palette(first++, 1, for_this_screen(colours));
}

/* The sheet holds the plain look's tiles, and then as many in high contrast. */
static void load_sprites(uint8_t first)
{
    enum { HALF = TILE_BYTES / 2, CUT_TILES = SPRITE_TILE_BLANK - SPRITE_TILE_CURSOR_CUT };
    const uint8_t *tiles = cursor_tiles + first * TILE_BYTES;
    set_sprite_data(0, SPRITE_TILE_CURSOR_CUT, tiles);
    tile_edge_palette = cursor_tile_pals[first + SPRITE_TILE_EDGE];

    tiles += SPRITE_TILE_CURSOR_BOTTOM * TILE_BYTES;
    memset(ms_scratch, 0, (CUT_TILES + 1) * TILE_BYTES);
    for (uint8_t at = 0; at < CUT_TILES * TILE_BYTES; at += TILE_BYTES)
        memcpy(ms_scratch + HALF + at, tiles + at, HALF);
    set_sprite_data(SPRITE_TILE_CURSOR_CUT, CUT_TILES + 1, ms_scratch);

    if (_cpu == CGB_TYPE)
        for (uint8_t i = 0; i < cursor_PALETTE_COUNT; i++)
            set_sprite_palette(i, 1, for_this_screen(cursor_palettes + i * PALETTE_COLOURS));
}

void tiles_load_cells(void) BANKED
{
    load_sprites(ms_profile.high_contrast ? cursor_TILE_COUNT / 2 : 0);
    if (ms_profile.high_contrast) {
        set_bkg_data(0, cells_contrast_TILE_COUNT, cells_contrast_tiles);
        tiles_set_palettes(0, cells_contrast_PALETTE_COUNT, cells_contrast_palettes);
        memcpy(tile_palettes, cells_contrast_tile_pals, cells_contrast_TILE_COUNT);
    } else {
        set_bkg_data(0, cells_TILE_COUNT, cells_tiles);
        tiles_set_palettes(0, cells_PALETTE_COUNT, cells_palettes);
        memcpy(tile_palettes, cells_tile_pals, cells_TILE_COUNT);
    }
}

void tiles_load(void) BANKED
{
    gb_decompress_bkg_data(' ', font_tiles);
    gb_decompress_bkg_data(TILE_FLAG_ICON, status_tiles);
    tiles_set_palettes(FONT_PALETTE, 1, font_palettes);
    tiles_set_palettes(STATUS_PALETTE, status_PALETTE_COUNT, status_palettes);
    memset(tile_palettes, FONT_PALETTE, TILE_END);
    memset(tile_accent_palettes, STATUS_PALETTE, TILE_END);
    for (uint8_t i = 0; i < status_TILE_COUNT; i++)
        tile_accent_palettes[TILE_FLAG_ICON + i] = tile_palettes[TILE_FLAG_ICON + i] =
            STATUS_PALETTE + status_tile_pals[i];
    tiles_load_cells();
}
