; uint8_t move_metasprite(const metasprite_t *metasprite, uint8_t base_tile,
;                         uint8_t base_sprite, uint8_t x, uint8_t y)

        .include "hardware.inc"
        .area _HOME

METASPRITE_END = 0x80

_move_metasprite::
        push    af                      ; base_tile
        ldhl    sp, #6
        ld      a, (hl-)
        ld      b, a                    ; y
        ld      a, (hl-)
        ld      c, a                    ; x
        ld      a, (hl)
        cp      #SPRITE_COUNT
        jr      nc, 3$
        add     a
        add     a
        ld      l, a
        ld      h, #>_shadow_OAM
1$:     ld      a, (de)
        cp      #METASPRITE_END
        jr      z, 2$
        inc     de
        add     b
        ld      b, a
        ld      (hl+), a
        ld      a, (de)
        inc     de
        add     c
        ld      c, a
        ld      (hl+), a
        push    hl
        ldhl    sp, #3
        ld      a, (de)
        inc     de
        add     (hl)
        pop     hl
        ld      (hl+), a
        ld      a, (de)
        inc     de
        ld      (hl+), a
        ld      a, l
        cp      #4 * SPRITE_COUNT
        jr      c, 1$
2$:     ld      a, l
        rrca
        rrca
        ldhl    sp, #4
3$:     sub     (hl)                    ; base_sprite
        pop     hl
        pop     hl
        add     sp, #3
        jp      (hl)
