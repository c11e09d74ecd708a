; void set_bkg_tiles(uint8_t x, uint8_t y, uint8_t w, uint8_t h, const uint8_t *tiles),
; and the same for the window. A w or h of 0 means 256.

        .area _HOME

_set_win_tiles::
        call    ___win_address
        jr      set_tiles
_set_bkg_tiles::
        call    ___bkg_address
set_tiles:
        push    hl
        ldhl    sp, #4
        ld      a, (hl+)
        ld      c, a                    ; w
        ld      a, (hl+)
        ld      b, a                    ; h
        ld      a, (hl+)
        ld      e, a
        ld      d, (hl)                 ; tiles
        pop     hl
1$:     call    rt_map_row
        dec     b
        jr      nz, 1$
        pop     hl
        add     sp, #4
        jp      (hl)
