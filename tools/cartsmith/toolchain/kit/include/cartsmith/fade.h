/* Fades the whole screen to black or white, and back, on a DMG and on a CGB.
 *
 *     cs_fade_out(CS_FADE_BLACK, 16);
 *     cs_map_load(&cave);
 *     cs_map_draw(0, 0);
 *     cs_fade_in(16);
 *
 * From the start of a fade out to the end of the fade in, cs_map_load, set_bkg_palette,
 * set_sprite_palette and their _entry forms change only the colours that the fade comes back to.
 * So nothing flashes, and other palettes come back as they were.
 *
 * The screen changes in a VBlank handler, which is added before main starts. Like vsync, a fade
 * needs that interrupt to be on. Call these functions from any bank, but not from an interrupt.
 */
#ifndef CARTSMITH_FADE_H
#define CARTSMITH_FADE_H

#include <stdint.h>

#define CS_FADE_WHITE 0
#define CS_FADE_BLACK 1

/* Fades to `color` in that many frames, and returns when the screen shows nothing else. With 0
 * frames it takes one, and with the screen off none. Start main with cs_fade_out(color, 0) to hide
 * the first loading. */
void cs_fade_out(uint8_t color, uint8_t frames);

/* Fades back in, and returns when that is done. It switches the screen on. If nothing has faded
 * since power-on, it starts from white. Otherwise it leaves a screen that is not faded alone. */
void cs_fade_in(uint8_t frames);

/* These start the same fades, and return at once. A fade that is under way turns round. */
void cs_fade_start_out(uint8_t color, uint8_t frames);
void cs_fade_start_in(uint8_t frames);

/* Call it once a frame, at any time in the frame. Returns 1 while a fade is under way, and 0 once
 * its end is on the screen. */
uint8_t cs_fade_step(void);

/* Sets BGP_REG, OBP0_REG and OBP1_REG, or on a faded screen the values that they come back to.
 * A fade also takes up a plain write to those registers, but that may show for one frame. */
void cs_fade_set_dmg_palettes(uint8_t bgp, uint8_t obp0, uint8_t obp1);

#endif
