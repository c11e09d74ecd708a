; uint8_t *get_bkg_xy_addr(uint8_t x, uint8_t y), and the same for the window.
; They return the address in hl as well as bc, and keep de.

        .include "hardware.inc"
        .area _HOME

_get_win_xy_addr::
        ld      b, #1 << LCDC_WINDOW_MAP_BIT
        jr      map_address
_get_bkg_xy_addr::
        ld      b, #1 << LCDC_BG_MAP_BIT
map_address:
        and     #MAP_SIDE - 1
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
        add     hl, bc
        ld      b, h
        ld      c, l
        ret
