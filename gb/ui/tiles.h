/* Where each picture's tiles and palettes are in VRAM. docs/minesweeper/art.md gives the sheets'
 * order. */
#ifndef TILES_H
#define TILES_H

#include <gb/gb.h>
#include <gb/cgb.h>
#include <stdint.h>

#define TILE_SIDE 8
#define TILE_BYTES 16

/* Tiles 0 to 13 are the looks of core/view.h, and a character's tile is its ASCII code. */
enum {
    TILE_BACKDROP = 14,
    TILE_FRAME_TOP_LEFT = 16,
    TILE_FRAME_LEFT = 19,
    TILE_FRAME_RIGHT,
    TILE_FRAME_BOTTOM_LEFT,
    TILE_FLAG_ICON = 128,
    TILE_CLOCK_ICON,
    TILE_POINTER,
    TILE_UP,
    TILE_DOWN,
    TILE_RULE,
    TILE_STAR,
    TILE_MINE_ICON,
    /* Four tiles each, in reading order. */
    TILE_FACE_PLAYING,
    TILE_FACE_WON = TILE_FACE_PLAYING + 4,
    TILE_FACE_LOST = TILE_FACE_WON + 4,
    TILE_FACE_THINKING = TILE_FACE_LOST + 4,
    TILE_MINIMAP = TILE_FACE_THINKING + 4, /* column by column */
    TILE_END = TILE_MINIMAP + 4
};

/* The sheet's tiles, up to the edge. A part of the cursor is a left and a right tile for its
 * first look, and then two for its second. */
enum {
    SPRITE_TILE_CURSOR_TOP,
    SPRITE_TILE_MARK = 4,
    SPRITE_TILE_CURSOR_BOTTOM,
    SPRITE_TILE_EDGE = 9,
    SPRITE_TILE_CURSOR_CUT, /* the bottom, less what would lie on the panel */
    SPRITE_TILE_BLANK = 14
};

/* Where a background tile from 128 up lies in VRAM. */
#define HIGH_TILE(tile) ((uint8_t *)0x8000 + (tile) * TILE_BYTES)

/* Each tile's CGB palette; in the second table, characters have the accent colour. */
extern uint8_t tile_palettes[TILE_END], tile_accent_palettes[TILE_END];

extern uint8_t tile_edge_palette;

/* Loads the font, the icons, the cursor and the cells. */
void tiles_load(void) BANKED;

/* Loads the cells and the sprites in the look that the player has chosen. */
void tiles_load_cells(void) BANKED;

/* As set_bkg_palette, but brighter on a GBA, whose screen is dark. Call it from bank 3. */
void tiles_set_palettes(uint8_t first, uint8_t count, const palette_color_t *colours);

#endif
