; void set_bkg_palette(uint8_t first, uint8_t count, const palette_color_t *colors),
; and the same for sprites. As under GBDK, the count is taken modulo 32, and 0 means 32.

        .include "hardware.inc"
        .area _HOME

AUTO_INCREMENT = 0x80

_set_sprite_palette::
        ld      c, #<OCPS
        jr      set_palette
_set_bkg_palette::
        ld      c, #<BCPS
set_palette:
        add     a
        add     a
        ld      d, a
        ld      a, e
        dec     a
        and     #31
        inc     a
        add     a
        add     a
        ld      b, a
        ld      a, d
        pop     de
        pop     hl
        push    de

; Writes b colours (1 to 128) from hl, starting at colour a (0 to 31) of the palettes
; whose index register is at c. IE is masked as in vram.s. The index is set for every colour,
; as a handler may move it.
rt_set_colors::
        add     a
        ld      e, a
        ld      a, (__cpu)
        cp      #CGB_TYPE
        ret     nz
        call    rt_note_interrupts
1$:     xor     a
        ldh     (IE), a
        ld      a, e
        or      #AUTO_INCREMENT
        ldh     (c), a
        ldh     a, (STAT)
        and     #STAT_BUSY
        jr      nz, 2$
        inc     c
        ld      a, (hl+)
        ldh     (c), a
        ld      a, (hl+)
        ldh     (c), a
        dec     c
        inc     e
        inc     e
        dec     b
2$:     ldh     a, (rt_enabled_interrupts)
        ldh     (IE), a
        jr      nz, 1$
        ret
