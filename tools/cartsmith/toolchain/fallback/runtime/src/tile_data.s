; void set_bkg_data(uint8_t first, uint8_t count, const uint8_t *data), and its kin.

        .include "hardware.inc"
        .area _HOME

_set_sprite_data::
        ld      c, a
        ld      a, #1 << LCDC_TILES_8000_BIT
        jr      set_data
_set_win_data::
_set_bkg_data::
        ld      c, a
        ldh     a, (LCDC)
set_data:
        ld      b, e
        pop     hl
        pop     de
        push    hl
        call    rt_tile_address
        ld      c, b
1$:     ld      b, #TILE_BYTES
        call    rt_vram_copy
        call    rt_next_tile
        dec     c
        jr      nz, 1$
        ret
