/* Shows a `map` asset of any size, plain or with metatiles, and scrolls over it.
 *
 *     const cs_map_t level = CS_MAP(cave);
 *
 *     cs_map_load(&level);
 *     for (;;) {
 *         if (!cs_map_lookup(x, y + 16, cave_solid)) y++;
 *         cs_map_scroll(x - 80, y - 72);
 *         vsync();
 *         move_bkg(cs_map_x, cs_map_y);
 *     }
 *
 * With music, vsync may return after the picture has begun. Call move_bkg from a VBlank handler
 * that is added before the music's, as the platformer starter does.
 *
 * Each function switches to the map's ROM bank and back, so it can be called from any bank. All are
 * safe with the screen on, as GBDK's are. VBK_REG must be 0. Do not draw from an interrupt.
 */
#ifndef CARTSMITH_MAP_H
#define CARTSMITH_MAP_H

#include <cartsmith/unpack.h>
#include <stdint.h>

/* Fill it with CS_MAP. A cell is what a byte of NAME_map covers: a tile, or a metatile.
 * map.s knows the order of the fields. */
typedef struct cs_map_t {
    int16_t last_x, last_y;               /* the pixel at the bottom right */
    int16_t last_camera_x, last_camera_y; /* as far as the camera goes */
    uint16_t columns;                     /* cells in a row of the map */
    uint8_t view_columns, view_rows;      /* cells that the viewport can touch */
    uint8_t has_metatiles;
    uint8_t bank;
    const uint8_t *cells;
    const uint8_t *tile_numbers, *attributes; /* one for each cell, or four for each metatile */
    uint8_t tiles_bank, first_tile;
    uint16_t tile_count;
    const uint8_t *tiles;
    uint8_t palettes_bank, first_palette, palette_count;
    const uint16_t *palettes;
    uint8_t tables_bank; /* of the metatiles and the tile properties */
    void (*load)(void);  /* so that a game with no compressed map links no code for one */
    cs_unpacker_t unpack_tiles, unpack_cells;        /* 0 for what is not compressed */
    const uint8_t *packed_cells, *packed_attributes; /* unpacked to `cells` and `attributes` */
    uint8_t *ram;
} cs_map_t;

/* The initializer of a cs_map_t, for the asset `name`. It must not be 1bpp. A compressed map's
 * cells are unpacked into RAM that the link sets aside: as much as the largest such map needs. */
#define CS_MAP(name) name##_CS_MAP

/* A copy of the map that was loaded last. Read it, but do not change it. */
extern cs_map_t cs_map_current;

/* The camera: the map's pixel at the screen's top left. Give it to move_bkg after vsync, and take
 * it from a sprite's place in the map to get its place on the screen. */
extern int16_t cs_map_x, cs_map_y;

/* Makes `map` the one that the other functions use, and loads its tiles, and its palettes on a CGB.
 * As with set_bkg_data, LCDC_REG decides where tiles go. The next cs_map_scroll draws the view. */
void cs_map_load(const cs_map_t *map);

/* Shows maps in this rectangle of the screen only, because a status bar covers the rest. For a bar
 * of 16 pixels it is (0, 0, 160, 128) at the bottom, and (0, 16, 160, 128) at the top. The camera
 * then goes far enough to bring each pixel of the map into the rectangle, and cs_map_scroll(x, y)
 * puts (x, y) at the rectangle's top left. cs_map_x and cs_map_y still count from the screen's.
 * It holds for the current map and all later ones. The next cs_map_scroll draws the view. */
void cs_viewport_set(uint8_t x, uint8_t y, uint8_t width, uint8_t height);

/* Moves the camera to (x, y), or as near as the map's edges allow, and draws the cells that come
 * into view. It can be called at any time in a frame: after a move of up to 64 pixels, those cells
 * are off the screen until move_bkg. A longer move is drawn rightly too, but may be seen. */
void cs_map_scroll(int16_t x, int16_t y);

/* As cs_map_scroll, but draws the whole view: for after something else has used the background. */
void cs_map_draw(int16_t x, int16_t y);

/* The byte of NAME_map at a pixel. Outside the map, it is that of the nearest pixel inside. */
uint8_t cs_map_at(int16_t x, int16_t y);

/* table[cs_map_at(x, y)], read from the map's bank. `table` is a tile property, as NAME_solid. */
uint8_t cs_map_lookup(int16_t x, int16_t y, const uint8_t *table);

/* The rest serves NAME_CS_MAP, in a map's header. */
#define CS_MAP_ALL_0 ((const uint8_t *)1) /* attributes that are not stored */
#define CS_MAP_PAST(size, screen) ((size) > (screen) ? (size) - (screen) : 0)
#define CS_MAP_VIEW(size, screen, big)                                                             \
    (((size) > (screen) ? (screen) + 8 + 8 * big : (size)) >> (3 + big))
/* clang-format off */
#define CS_MAP_SIZE(name, big)                                                                     \
    name##_WIDTH - 1, name##_HEIGHT - 1,                                                           \
    CS_MAP_PAST(name##_WIDTH, 160), CS_MAP_PAST(name##_HEIGHT, 144),                               \
    name##_WIDTH >> (3 + big),                                                                     \
    CS_MAP_VIEW(name##_WIDTH, 160, big), CS_MAP_VIEW(name##_HEIGHT, 144, big)
#define CS_MAP_ART(name, tiles_of, palettes_of)                                                    \
    BANK(tiles_of), name##_TILE_ORIGIN, name##_TILE_COUNT, name##_tiles,                           \
    BANK(palettes_of), name##_PALETTE_ORIGIN, name##_PALETTE_COUNT, name##_palettes
/* clang-format on */
void cs_mapvram_tiles(void);
void cs_mappack_load(void);

#endif
