/* Pictures made of several sprites. */
#ifndef CARTSMITH_GB_METASPRITES_H
#define CARTSMITH_GB_METASPRITES_H

#include <stdint.h>
#include <types.h>

/* `dy` and `dx` count from the sprite before, `dtile` from the base tile. */
typedef struct metasprite_t {
    int8_t dy, dx;
    uint8_t dtile, props;
} metasprite_t;

#define metasprite_end (-128)
#define METASPR_ITEM(dy, dx, dtile, props) {(dy), (dx), (dtile), (props)}
#define METASPR_TERM {metasprite_end, 0, 0, 0}

/* Returns how many sprites it took. Those past the fortieth are left out. */
uint8_t move_metasprite(const metasprite_t *metasprite, uint8_t base_tile, uint8_t base_sprite,
                        uint8_t x, uint8_t y);
/* The same, with `base_prop` added to each sprite's flags; then mirrored about the pivot. */
uint8_t move_metasprite_ex(const metasprite_t *metasprite, uint8_t base_tile, uint8_t base_prop,
                           uint8_t base_sprite, uint8_t x, uint8_t y);
uint8_t move_metasprite_flipx(const metasprite_t *metasprite, uint8_t base_tile, uint8_t base_prop,
                              uint8_t base_sprite, uint8_t x, uint8_t y);
uint8_t move_metasprite_flipy(const metasprite_t *metasprite, uint8_t base_tile, uint8_t base_prop,
                              uint8_t base_sprite, uint8_t x, uint8_t y);
uint8_t move_metasprite_flipxy(const metasprite_t *metasprite, uint8_t base_tile, uint8_t base_prop,
                               uint8_t base_sprite, uint8_t x, uint8_t y);
void hide_metasprite(const metasprite_t *metasprite, uint8_t base_sprite);
/* Hides `from` up to, and not including, `to`. */
void hide_sprites_range(uint8_t from, uint8_t to);

#endif
