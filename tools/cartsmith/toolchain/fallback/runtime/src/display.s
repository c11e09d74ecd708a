; Switching the LCD. Both routines clobber only a.

        .include "hardware.inc"
        .area _HOME

FALSE_MODE_0_LOOPS = 10         ; of 4 cycles: 80 dots at double speed

; Switching off outside vertical blank can harm a DMG's screen. Interrupts are masked from the
; line before, so that no handler can use up the blank or come between the check and the write.
_display_off::
        ldh     a, (LCDC)
        rla
        ret     nc
        call    rt_note_interrupts
1$:     ldh     a, (rt_enabled_interrupts)
        ldh     (IE), a
        xor     a
        ldh     (IE), a
2$:     ldh     a, (LY)
        sub     #FIRST_VBLANK_LINE - 1
        jr      z, 2$
        cp      #LAST_LINE - (FIRST_VBLANK_LINE - 1)
        jr      nc, 1$
        ldh     a, (STAT)               ; LY changes a cycle before the mode does.
        rra
        jr      nc, 2$
        ldh     a, (LCDC)
        res     LCDC_ON_BIT, a
        ldh     (LCDC), a
        ldh     a, (rt_enabled_interrupts)
        ldh     (IE), a
        ret

; The first line reports mode 0 where others report mode 2, so STAT gives no warning of its
; mode 3. Wait that out.
___display_on::
        ldh     a, (LCDC)
        set     LCDC_ON_BIT, a
        ldh     (LCDC), a
        ld      a, #FALSE_MODE_0_LOOPS
1$:     dec     a
        jr      nz, 1$
        ret
