; void remove_VBL(int_handler handler), and the same for the other interrupts.

        .include "hardware.inc"
        .area _HOME

_remove_JOY::
        ld      hl, #rt_joypad_handlers
        jr      remove_handler
_remove_SIO::
        ld      hl, #rt_serial_handlers
        jr      remove_handler
_remove_TIM::
        ld      hl, #rt_timer_handlers
        jr      remove_handler
_remove_LCD::
        ld      hl, #rt_lcd_handlers
        jr      remove_handler
_remove_VBL::
        ld      hl, #rt_vblank_handlers
remove_handler:
        ld      a, (hl+)
        ld      c, a
        ld      a, (hl+)
        ld      b, a
        or      c
        ret     z
        ld      a, c
        cp      e
        jr      nz, remove_handler
        ld      a, b
        cp      d
        jr      nz, remove_handler

        call    rt_note_interrupts      ; No interrupt may find the list half moved.
        xor     a
        ldh     (IE), a
        ld      d, h
        ld      e, l
        dec     de
        dec     de
1$:     ld      a, (hl+)
        ld      (de), a
        inc     de
        ld      c, a
        ld      a, (hl+)
        ld      (de), a
        inc     de
        or      c
        jr      nz, 1$
        ldh     a, (rt_enabled_interrupts)
        ldh     (IE), a
        ret
