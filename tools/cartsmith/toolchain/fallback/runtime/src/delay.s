; void delay(uint16_t milliseconds): 1,049 cycles for each, and 0 means 65,536.
; Clobbers a and de.

        .area _HOME

LOOPS = 208                     ; of 5 cycles; the outer loop takes the other 9

_delay::
        ld      a, #LOOPS
1$:     nop
        dec     a
        jr      nz, 1$
        dec     de
        ld      a, d
        or      e
        jr      nz, _delay
        ret
