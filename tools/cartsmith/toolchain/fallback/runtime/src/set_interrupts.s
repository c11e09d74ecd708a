; void set_interrupts(uint8_t flags). Clobbers a.

        .include "hardware.inc"
        .area _HOME

_set_interrupts::
        di
        ldh     (IE), a
        xor     a
        ldh     (IFLAGS), a
        reti
