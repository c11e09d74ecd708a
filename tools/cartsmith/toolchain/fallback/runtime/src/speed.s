; void cpu_fast(void) and void cpu_slow(void).

        .include "hardware.inc"
        .area _HOME

DOUBLE_SPEED = 0x80
PREPARE_SWITCH = 0x01

_cpu_slow::
        ld      b, #0
        jr      set_speed
_cpu_fast::
        ld      b, #DOUBLE_SPEED
set_speed:
        ld      a, (__cpu)
        cp      #CGB_TYPE
        ret     nz
        ldh     a, (KEY1)
        inc     a                       ; $FF: a CGB in DMG mode, where `stop` would never end.
        ret     z
        ldh     a, (KEY1)
        and     #DOUBLE_SPEED
        cp      b
        ret     z

        call    rt_note_interrupts      ; `stop` misbehaves if a button or an interrupt is pending.
        xor     a
        ldh     (IE), a
        ldh     (IFLAGS), a
        ld      a, #P1_NEITHER
        ldh     (P1), a
        ldh     a, (KEY1)
        or      #PREPARE_SWITCH
        ldh     (KEY1), a
        stop
        nop
        ldh     a, (rt_enabled_interrupts)
        ldh     (IE), a
        ret
