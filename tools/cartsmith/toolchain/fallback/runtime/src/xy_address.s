; uint8_t *get_bkg_xy_addr(uint8_t x, uint8_t y), and the same for the window.
; They wrap x at 32, and keep de and hl.

        .include "hardware.inc"
        .area _HOME

_get_win_xy_addr::
        push    hl
        and     #MAP_SIDE - 1
        call    ___win_address
        pop     hl
        ret

_get_bkg_xy_addr::
        push    hl
        and     #MAP_SIDE - 1
        call    ___bkg_address
        pop     hl
        ret
