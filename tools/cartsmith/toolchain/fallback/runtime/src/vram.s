; The one routine that touches VRAM.

        .include "hardware.inc"
        .area _HOME

; Copies b bytes (1 to 255) from de to hl, and moves both past them. Clobbers a and b.
; 10 cycles a byte with the LCD off; with it on, 18 a byte and the wait for modes 0 and 1.
;
; No interrupt may come between the check of STAT and the bytes that rely on it. The CPU cannot
; tell whether interrupts were enabled, so `di` and `ei` would wrongly enable them in a handler
; or a critical section: IE is masked instead. The second byte moves 17 cycles after the check,
; and mode 2 lasts 20.
rt_vram_copy::
        ldh     a, (LCDC)
        rla
        jr      c, 2$
1$:     ld      a, (de)
        ld      (hl+), a
        inc     de
        dec     b
        jr      nz, 1$
        ret

2$:     call    rt_note_interrupts
3$:     xor     a
        ldh     (IE), a
        ldh     a, (STAT)
        and     #STAT_BUSY
        jr      nz, 4$
        ld      a, (de)
        ld      (hl+), a
        inc     de
        dec     b
        jr      z, 4$
        ld      a, (de)
        ld      (hl+), a
        inc     de
        dec     b
4$:     ldh     a, (rt_enabled_interrupts)
        ldh     (IE), a
        jr      nz, 3$
        ret
