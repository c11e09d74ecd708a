/* Unpacks the arrays of an asset that has `compress`. Its header includes this one, and names the
 * two functions that suit its format: NAME_UNPACK and NAME_UNPACK_VRAM. Code that calls those need
 * not change when the format does.
 *
 *     uint8_t buffer[title_map_SIZE];
 *
 *     CS_UNPACK_BKG_TILES(title, title_TILE_ORIGIN);
 *     title_UNPACK(title_map, buffer);
 *     set_bkg_tiles(0, 0, title_WIDTH / 8, title_HEIGHT / 8, buffer);
 *
 * If the asset is in a ROM bank, that bank must be switched in. A game links only the functions
 * that it names.
 */
#ifndef CARTSMITH_UNPACK_H
#define CARTSMITH_UNPACK_H

#include <stdint.h>

/* Any of the functions below. `to` needs room for ARRAY_SIZE bytes. */
typedef void (*cs_unpacker_t)(const uint8_t *packed, uint8_t *to);

/* NAME_UNPACK is one of these. `to` is in RAM, or in VRAM while the screen is off. */
void cs_plain_unpack(const uint8_t *packed, uint8_t *to);
void cs_rle_unpack(const uint8_t *packed, uint8_t *to);
void cs_gb_unpack(const uint8_t *packed, uint8_t *to);
void cs_zx0_unpack(const uint8_t *packed, uint8_t *to);

/* NAME_UNPACK_VRAM is one of these. `to` is in the bank of VRAM that VBK_REG selects, and the
 * screen may be on. Tiles that pass $97FF go on at $8800, as the background's tile 128 follows its
 * tile 127. Do not call these from an interrupt. */
void cs_plainvram_unpack(const uint8_t *packed, uint8_t *to);
void cs_rlevram_unpack(const uint8_t *packed, uint8_t *to);
void cs_gbvram_unpack(const uint8_t *packed, uint8_t *to);
void cs_zx0vram_unpack(const uint8_t *packed, uint8_t *to);

/* Where a tile of the background and the window is. As with set_bkg_data, LCDC_REG decides. */
uint8_t *cs_unpack_bkg_address(uint8_t tile);

/* Unpack NAME_tiles into VRAM, from tile `first` on. `name` is the asset that owns the tiles. They
 * must be 2bpp, and no more than 256: unpack any others to RAM, and load them from there. */
#define CS_UNPACK_BKG_TILES(name, first)                                                           \
    name##_UNPACK_VRAM(name##_CS_PACKED_TILES, cs_unpack_bkg_address(first))
#define CS_UNPACK_SPRITE_TILES(name, first)                                                        \
    name##_UNPACK_VRAM(name##_CS_PACKED_TILES, (uint8_t *)(0x8000u + 16u * (uint8_t)(first)))

#endif
