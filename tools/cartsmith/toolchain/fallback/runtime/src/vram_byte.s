; One byte of VRAM at a time.

        .include "hardware.inc"
        .area _HOME

; uint8_t *set_bkg_tile_xy(uint8_t x, uint8_t y, uint8_t tile): returns the entry's address.
_set_win_tile_xy::
        and     #MAP_SIDE - 1
        call    ___win_address
        jr      set_tile_xy
_set_bkg_tile_xy::
        and     #MAP_SIDE - 1
        call    ___bkg_address
set_tile_xy:
        ld      d, h
        ld      e, l
        ldhl    sp, #2
        ld      a, (hl)
        call    _set_vram_byte
        pop     hl
        inc     sp
        jp      (hl)

; void set_vram_byte(uint8_t *address, uint8_t value). Clobbers de.
_set_vram_byte::
        push    hl
        push    af
        push    de
        ldhl    sp, #3
        ld      d, h
        ld      e, l
        pop     hl
        jr      copy_byte

; uint8_t get_vram_byte(uint8_t *address). Clobbers de.
_get_vram_byte::
        push    hl
        push    af
        ldhl    sp, #1
copy_byte:
        push    bc
        ld      b, #1
        call    rt_vram_copy
        pop     bc
        pop     af
        pop     hl
        ret
