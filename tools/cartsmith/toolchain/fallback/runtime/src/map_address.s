; uint8_t *__bkg_address(uint8_t x, uint8_t y), and the same for the window.
; They return the address in hl as well as bc, and keep de.
; As under GBDK, x is added to the address's low byte, so an x past 31 lands in a later row.

        .include "hardware.inc"
        .area _HOME

___win_address::
        ld      b, #1 << LCDC_WINDOW_MAP_BIT
        jr      map_address
___bkg_address::
        ld      b, #1 << LCDC_BG_MAP_BIT
map_address:
        ld      c, a
        ldh     a, (LCDC)
        and     b
        ld      b, #>0x9800
        jr      z, 1$
        ld      b, #>0x9C00
1$:     ld      a, e
        and     #MAP_SIDE - 1
        add     a
        add     a
        add     a
        ld      l, a
        ld      h, #0
        add     hl, hl
        add     hl, hl
        ld      a, h
        add     b
        ld      h, a
        ld      b, a
        ld      a, l
        add     c
        ld      l, a
        ld      c, a
        ret
