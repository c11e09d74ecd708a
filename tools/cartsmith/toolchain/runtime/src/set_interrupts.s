; void set_interrupts(uint8_t flags). Clobbers a and l.

        .include "hardware.inc"
        .area _HOME

_set_interrupts::
        di
        ld      l, a
        xor     a
        ldh     (IFLAGS), a
        ld      a, l
        ldh     (IE), a
        reti
