; void add_VBL(int_handler handler), and the same for the other interrupts.

        .include "hardware.inc"
        .area _HOME

_add_JOY::
        ld      hl, #rt_joypad_handlers
        jr      add_handler
_add_SIO::
        ld      hl, #rt_serial_handlers
        jr      add_handler
_add_TIM::
        ld      hl, #rt_timer_handlers
        jr      add_handler
_add_LCD::
        ld      hl, #rt_lcd_handlers
        jr      add_handler
_add_VBL::
        ld      hl, #rt_vblank_handlers
add_handler:
        ld      b, #MAX_HANDLERS
1$:     ld      a, (hl+)
        or      (hl)
        jr      z, 2$
        inc     hl
        dec     b
        jr      nz, 1$
        ret
2$:     call    rt_note_interrupts      ; No interrupt may find half a pointer.
        xor     a
        ldh     (IE), a
        ld      (hl), d
        dec     hl
        ld      (hl), e
        ldh     a, (rt_enabled_interrupts)
        ldh     (IE), a
        ret
