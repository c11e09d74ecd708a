; uint8_t waitpad(uint8_t buttons), which clobbers de, and void waitpadup(void), which keeps all.

        .area _HOME

_waitpad::
        ld      d, a
1$:     call    _joypad
        and     d
        jr      z, 1$
        ret

; A contact bounces as it opens, so 256 reads in a row must find nothing held.
_waitpadup::
        push    af
        push    de
1$:     ld      d, #0
2$:     call    _joypad
        or      a
        jr      nz, 1$
        dec     d
        jr      nz, 2$
        pop     de
        pop     af
        ret
