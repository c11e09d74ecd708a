; void fill_bkg_rect(uint8_t x, uint8_t y, uint8_t w, uint8_t h, uint8_t tile),
; and the same for the window. A w or h of 0 means 256.

        .include "hardware.inc"
        .area _HOME

_fill_win_rect::
        call    ___win_address
        jr      fill_rect
_fill_bkg_rect::
        call    ___bkg_address
fill_rect:
        ld      d, h
        ld      e, l
        ldhl    sp, #2
        ld      a, (hl+)                ; w
        dec     a
        cp      #MAP_SIDE
        jr      c, 1$
        ld      a, #MAP_SIDE - 1        ; More would only wrap over the same entries.
1$:     inc     a
        ld      c, a
        ld      a, (hl+)
        ld      b, a                    ; h
        ld      a, (hl)                 ; tile

        add     sp, #-MAP_SIDE          ; One row, on the stack, is the source of every row.
        ldhl    sp, #0
        push    bc
2$:     ld      (hl+), a
        dec     c
        jr      nz, 2$
        pop     bc

3$:     push    de
        ldhl    sp, #2
        ld      d, h
        ld      e, l
        pop     hl
        call    rt_map_row
        ld      d, h
        ld      e, l
        dec     b
        jr      nz, 3$
        add     sp, #MAP_SIDE
        pop     hl
        add     sp, #3
        jp      (hl)
