/* The Super Game Boy: a border from an `sgb_border` asset, and colours for the game's screen.
 * cart.yaml needs `sgb: true`. On any other console these calls do nothing.
 *
 *     static const uint16_t colors[] = {RGB(31, 31, 28), RGB(20, 26, 12), RGB(8, 14, 10), 0};
 *
 *     cs_sgb_show_border(BANK(frame), &frame_sgb);
 *     cs_sgb_set_colors(colors);
 *
 * No interrupt handler runs while a command or a border is being sent.
 */
#ifndef CARTSMITH_SGB_H
#define CARTSMITH_SGB_H

#include <stdint.h>

/* NAME_sgb in a border's header. sgb.s knows the order of the fields. */
typedef struct cs_sgb_border_t {
    void (*unpack)(const uint8_t *packed, uint8_t *to); /* NULL if it is not compressed */
    const uint8_t *tiles;
    uint16_t tile_bytes; /* when unpacked */
    const uint8_t *map;
    const uint16_t *palettes;
    uint8_t palette_bytes;
} cs_sgb_border_t;

/* 1 on a Super Game Boy, else 0. The first call takes 21 frames, and none on a Game Boy
 * Color. The answer is kept. The other functions call this one themselves. */
uint8_t cs_sgb_detect(void);

/* Sends a border, which takes up to 76 frames, or about 100 with zx0; the game's picture is frozen
 * meanwhile. `bank` is BANK(NAME): it is switched in, and then the caller's again.
 * On a Super Game Boy this leaves VRAM all zeros, so call it before loading tiles and maps. */
void cs_sgb_show_border(uint8_t bank, const cs_sgb_border_t *border);

/* Gives the screen's four shades these colours, from white's to black's. Takes 4 frames.
 * If `colors` is in a ROM bank, that bank must be switched in. */
void cs_sgb_set_colors(const uint16_t *colors);

/* Sends any other packet of 16 bytes, as Pan Docs lists them. Takes 4 frames. */
void cs_sgb_send(const uint8_t *packet);

#endif
