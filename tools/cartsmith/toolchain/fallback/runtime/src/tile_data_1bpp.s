; void set_bkg_1bpp_data(uint8_t first, uint8_t count, const uint8_t *data), and its kin.

        .include "hardware.inc"
        .area _HOME

_set_sprite_1bpp_data::
        ld      c, a
        ld      a, #1 << LCDC_TILES_8000_BIT
        jr      set_1bpp_data
_set_win_1bpp_data::
_set_bkg_1bpp_data::
        ld      c, a
        ldh     a, (LCDC)
set_1bpp_data:
        ld      b, e
        pop     hl
        pop     de
        push    hl
        call    rt_tile_address
        ld      c, b
1$:     add     sp, #-TILE_BYTES        ; Each row goes to both planes of a tile on the stack.
        push    hl
        ldhl    sp, #2
        ld      b, #TILE_BYTES / 2
2$:     ld      a, (de)
        inc     de
        ld      (hl+), a
        ld      (hl+), a
        dec     b
        jr      nz, 2$
        pop     hl
        push    de
        push    hl
        ldhl    sp, #4
        ld      d, h
        ld      e, l
        pop     hl
        ld      b, #TILE_BYTES
        call    rt_vram_copy
        pop     de
        add     sp, #TILE_BYTES
        call    rt_next_tile
        dec     c
        jr      nz, 1$
        ret
