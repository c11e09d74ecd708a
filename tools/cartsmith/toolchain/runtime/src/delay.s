; void delay(uint16_t milliseconds): 1,049 cycles for each.

        .area _HOME

LOOPS = 208                     ; of 5 cycles; the outer loop takes the other 9

_delay::
        ld      a, d
        or      e
        ret     z
        dec     de
        ld      a, #LOOPS
1$:     nop
        dec     a
        jr      nz, 1$
        jr      _delay
