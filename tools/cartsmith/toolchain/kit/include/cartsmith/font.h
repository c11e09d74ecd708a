/* Turns text into the tile numbers of a `font` asset.
 *
 *     static const uint8_t charmap[] = font_CHARMAP;
 *
 *     void print(uint8_t x, uint8_t y, const char *text) {
 *         while (*text) set_bkg_tile_xy(x++, y, cs_font_next(charmap, &text));
 *     }
 *
 * NAME_CHARMAP starts with a tile number for each ASCII code, so `charmap['A']` works too. Each
 * other character follows as its UTF-8 bytes, a zero and its tile number. A last zero ends it.
 */
#ifndef CARTSMITH_FONT_H
#define CARTSMITH_FONT_H

#include <stdint.h>

/* Returns the tile of the UTF-8 character at `*text`, and moves `*text` past it. A character that
 * the font lacks gets NAME_MISSING_TILE. So does the end of the string, where `*text` stays.
 * If the table or the text is in a ROM bank, that bank must be switched in. */
uint8_t cs_font_next(const uint8_t *charmap, const char **text);

#endif
