/* Unpacks the data of `compress: rle` a part at a time. One stream is open at once. */
#ifndef CARTSMITH_GBDK_RLEDECOMPRESS_H
#define CARTSMITH_GBDK_RLEDECOMPRESS_H

#include <stdint.h>
#include <types.h>

#define RLE_STOP 0

/* Starts on `packed`, whose bank must be in view at each call below. Returns 1. */
uint8_t rle_init(void *packed);
/* Writes the next `count` bytes (0 means 256) to RAM. Returns RLE_STOP if the data ended first. */
uint8_t rle_decompress(void *to, uint8_t count);

#endif
