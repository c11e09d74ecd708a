/* Keeps one block of the game's state in the cartridge's battery RAM. A power cut at any moment
 * leaves the old save or the new one. cartsmith's docs/guide/saves.md gives the format.
 *
 *     struct { uint8_t room, lives; } state = {0, 3};    // what a new game starts with
 *
 *     cs_save_load(&state, sizeof state);
 *     cs_save_store(&state, sizeof state);
 *
 * A later version may add fields at the end of `state`, and only there.
 *
 * cart.yaml needs `ram: 8` or more, and `battery: true`. The save takes $B000 to $BFFF of RAM
 * bank 0. Each function leaves the cartridge's RAM disabled, with that bank selected. Interrupts
 * stay on, so no handler may enable, disable or switch that RAM, and `state` must not lie in it.
 */
#ifndef CARTSMITH_SAVE_H
#define CARTSMITH_SAVE_H

#include <stdint.h>

/* The most bytes that a save holds. */
#define CS_SAVE_MAX_SIZE 2040

/* Returns the bytes that it filled: 0 with no save, and fewer than `size` from a shorter save. The
 * rest of `state` is left alone. Of a longer save, it reads the first `size` bytes. */
uint16_t cs_save_load(void *state, uint16_t size);

/* Replaces the save, and returns 1. It returns 0, and the old save stands, if the cartridge does
 * not keep what is written or `size` is too large. A constant that is too large fails the build. */
uint8_t cs_save_store(const void *state, uint16_t size);

/* After it, there is no save. It returns as cs_save_store does. */
uint8_t cs_save_erase(void);

#ifdef __SDCC
/* Only a constant 0 makes a null pointer, and only a null pointer gives this `?:` the type of its
 * other side. So a size that is not known before the game runs counts as fitting. */
#define CS_SAVE_FITS(size)                                                                         \
    (sizeof *(1 ? (void *)!((size) / (CS_SAVE_MAX_SIZE + 1)) : (int *)1) != sizeof(int))
/* Nothing defines it. The link says why. */
uint8_t cs_save_too_large(const void *state, uint16_t size);
#define cs_save_store(state, size)                                                                 \
    (CS_SAVE_FITS(size) ? cs_save_store : cs_save_too_large)(state, size)
#endif

#endif
