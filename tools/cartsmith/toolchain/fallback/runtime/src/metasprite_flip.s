; uint8_t move_metasprite_ex(const metasprite_t *metasprite, uint8_t base_tile, uint8_t base_prop,
;                            uint8_t base_sprite, uint8_t x, uint8_t y), and its mirror images.

        .include "hardware.inc"
        .area _HOME

METASPRITE_END = 0x80
FLIP_X_BIT = 5
FLIP_Y_BIT = 6
LCDC_TALL_SPRITES_BIT = 2

; Places on the stack.
FLIPS = 0
BASE_TILE = 1
BASE_PROP = 4
BASE_SPRITE = 5
X = 6
Y = 7

_move_metasprite_flipx::
        ld      c, #1 << FLIP_X_BIT
        jr      move
_move_metasprite_flipy::
        ld      c, #1 << FLIP_Y_BIT
        jr      move
_move_metasprite_flipxy::
        ld      c, #(1 << FLIP_X_BIT) | (1 << FLIP_Y_BIT)
        jr      move
_move_metasprite_ex::
        ld      c, #0
move:
        ld      b, a
        push    bc
        ; A mirrored sprite is placed by what was its far edge.
        ldhl    sp, #X
        bit     FLIP_X_BIT, c
        jr      z, 1$
        ld      a, (hl)
        sub     #8
        ld      (hl), a
1$:     inc     hl
        bit     FLIP_Y_BIT, c
        jr      z, 2$
        ldh     a, (LCDC)
        bit     LCDC_TALL_SPRITES_BIT, a
        ld      a, #-8
        jr      z, 9$
        add     a
9$:     add     (hl)
        ld      (hl), a

2$:     ldhl    sp, #BASE_SPRITE
        ld      a, (hl)
        cp      #SPRITE_COUNT
        jr      nc, 7$
        add     a
        add     a
        ld      c, a
        ld      b, #>_shadow_OAM

3$:     ld      a, (de)                 ; dy
        cp      #METASPRITE_END
        jr      z, 6$
        inc     de
        ldhl    sp, #FLIPS
        bit     FLIP_Y_BIT, (hl)
        jr      z, 4$
        cpl
        inc     a
4$:     ldhl    sp, #Y
        add     (hl)
        ld      (hl), a
        ld      (bc), a
        inc     c

        ld      a, (de)                 ; dx
        inc     de
        ldhl    sp, #FLIPS
        bit     FLIP_X_BIT, (hl)
        jr      z, 5$
        cpl
        inc     a
5$:     ldhl    sp, #X
        add     (hl)
        ld      (hl), a
        ld      (bc), a
        inc     c

        ld      a, (de)                 ; dtile
        inc     de
        ldhl    sp, #BASE_TILE
        add     (hl)
        ld      (bc), a
        inc     c

        ld      a, (de)                 ; props
        inc     de
        ldhl    sp, #BASE_PROP
        add     (hl)
        ldhl    sp, #FLIPS
        xor     (hl)
        ld      (bc), a
        inc     c
        ld      a, c
        cp      #4 * SPRITE_COUNT
        jr      c, 3$

6$:     ld      a, c
        rrca
        rrca
        ldhl    sp, #BASE_SPRITE
7$:     sub     (hl)
        pop     hl
        pop     hl
        add     sp, #4
        jp      (hl)
