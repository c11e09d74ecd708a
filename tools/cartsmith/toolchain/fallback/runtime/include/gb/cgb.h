/* Colour and double speed. On a DMG these functions do nothing. */
#ifndef CARTSMITH_GB_CGB_H
#define CARTSMITH_GB_CGB_H

#include <stdint.h>
#include <types.h>

typedef uint16_t palette_color_t;

/* From 5 bits a channel, from 8 bits a channel, and from 0xRRGGBB. */
#define RGB(r, g, b) ((uint16_t)(((r) & 31U) | ((g) & 31U) << 5 | ((b) & 31U) << 10))
#define RGB8(r, g, b) RGB((r) >> 3, (g) >> 3, (b) >> 3)
#define RGBHTML(rgb) RGB8((uint32_t)(rgb) >> 16, (rgb) >> 8, rgb)

#define RGB_BLACK RGB(0, 0, 0)
#define RGB_DARKGRAY RGB(10, 10, 10)
#define RGB_LIGHTGRAY RGB(21, 21, 21)
#define RGB_WHITE RGB(31, 31, 31)
#define RGB_RED RGB(31, 0, 0)
#define RGB_GREEN RGB(0, 31, 0)
#define RGB_BLUE RGB(0, 0, 31)
#define RGB_YELLOW RGB(31, 31, 0)
#define RGB_CYAN RGB(0, 31, 31)

/* A palette is four colours. A count of 0 means 32. Safe with the LCD on. */
void set_bkg_palette(uint8_t first, uint8_t count, const palette_color_t *colors);
void set_sprite_palette(uint8_t first, uint8_t count, const palette_color_t *colors);
void set_bkg_palette_entry(uint8_t palette, uint8_t entry, palette_color_t color);
void set_sprite_palette_entry(uint8_t palette, uint8_t entry, palette_color_t color);

void cpu_fast(void);
void cpu_slow(void);

#endif
