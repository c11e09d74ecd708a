; Hiding sprites in shadow_OAM.

        .include "hardware.inc"
        .area _HOME

METASPRITE_END = 0x80

; void hide_metasprite(const metasprite_t *metasprite, uint8_t base_sprite)
_hide_metasprite::
        ld      c, a
1$:     ld      a, (de)
        cp      #METASPRITE_END
        ret     z
        call    hide_sprite
        ret     nc
        inc     de
        inc     de
        inc     de
        inc     de
        jr      1$

; void hide_sprites_range(uint8_t from, uint8_t to)
_hide_sprites_range::
        ld      c, a
1$:     ld      a, c
        cp      e
        ret     nc
        call    hide_sprite
        jr      1$

; Hides sprite c, if there is one, and moves c on. Returns carry if there is. Clobbers a and hl.
hide_sprite:
        ld      a, c
        inc     c
        cp      #SPRITE_COUNT
        ret     nc
        add     a
        add     a
        ld      l, a
        ld      h, #>_shadow_OAM
        ld      (hl), #0
        scf
        ret
