/* Unpacks the data of `compress: gb`, or of GBDK's gbcompress. */
#ifndef CARTSMITH_GB_GBDECOMPRESS_H
#define CARTSMITH_GB_GBDECOMPRESS_H

#include <stdint.h>
#include <types.h>

/* Returns how many bytes it wrote. `to` needs room for them all, and may be in VRAM only while the
   LCD is off. */
uint16_t gb_decompress(const uint8_t *packed, uint8_t *to);

/* Unpack 2bpp tiles straight into VRAM, from tile `first` on. Safe with the LCD on. */
void gb_decompress_bkg_data(uint8_t first, const uint8_t *packed);
void gb_decompress_win_data(uint8_t first, const uint8_t *packed);
void gb_decompress_sprite_data(uint8_t first, const uint8_t *packed);

#endif
