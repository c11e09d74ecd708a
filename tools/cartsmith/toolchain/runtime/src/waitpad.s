; uint8_t waitpad(uint8_t buttons) and void waitpadup(void). They clobber de.

        .area _HOME

_waitpad::
        ld      d, a
1$:     call    _joypad
        and     d
        jr      z, 1$
        ret

; A contact bounces as it opens, so 256 reads in a row must find nothing held.
_waitpadup::
        ld      d, #0
1$:     call    _joypad
        or      a
        jr      nz, _waitpadup
        dec     d
        jr      nz, 1$
        ret
