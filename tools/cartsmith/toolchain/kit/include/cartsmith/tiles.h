/* Plays the tile animations of a Tiled map or a world, by rewriting those tiles in VRAM.
 *
 *     cs_map_load(&level);
 *     cs_tiles_play(CS_TILES(cave));
 *     for (;;) {
 *         vsync();
 *         move_bkg(cs_map_x, cs_map_y);
 *         cs_tiles_step();
 *     }
 *
 * Each function switches to the animations' ROM bank and back, so it can be called from any bank.
 * All are safe with the screen on. VBK_REG must be 0. As with set_bkg_data, LCDC_REG decides where
 * tiles go. Do not call them from an interrupt.
 */
#ifndef CARTSMITH_TILES_H
#define CARTSMITH_TILES_H

#include <stdint.h>

/* Both arguments of cs_tiles_play, for the asset `name`. It need not have an animated tile. */
#define CS_TILES(name) name##_CS_TILES

/* Starts these animations in place of any others, and draws their first frames.
 * Call it after the map's tiles have been loaded. */
void cs_tiles_play(uint8_t bank, const uint8_t *animations);

/* Call it once a frame, best just after vsync. To pause, do not call it.
 * It rewrites at most 8 tiles of 8x8. Any more follow in the next calls, and the animations keep
 * their time meanwhile. */
void cs_tiles_step(void);

/* Makes cs_tiles_step do nothing: for when other tiles are loaded in the map's place. */
void cs_tiles_stop(void);

#endif
