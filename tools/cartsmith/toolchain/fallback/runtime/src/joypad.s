; uint8_t joypad(void): the d-pad in the low four bits, the buttons in the high. Clobbers e.

        .include "hardware.inc"
        .area _HOME

_joypad::
        ld      a, #P1_BUTTONS
        call    read_keys
        swap    a
        ld      e, a
        ld      a, #P1_DPAD
        call    read_keys
        or      e
        ld      e, a
        ld      a, #P1_NEITHER
        ldh     (P1), a
        ld      a, e
        ret

; The lines take time to settle: only the last read counts.
read_keys:
        ldh     (P1), a
        call    1$
        call    1$
1$:     ldh     a, (P1)
        cpl
        and     #0x0F
        ret
