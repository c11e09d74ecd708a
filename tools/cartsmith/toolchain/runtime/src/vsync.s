; void vsync(void), which is also wait_vbl_done. Clobbers only a, and enables interrupts.

        .include "hardware.inc"
        .area _HOME

_vsync::
_wait_vbl_done::
        ldh     a, (LCDC)
        rla
        ret     nc
        xor     a
        ldh     (rt_vblank_done), a
1$:     di                              ; A blank between the check and the halt must not be lost.
        ldh     a, (rt_vblank_done)
        or      a
        jr      nz, 2$
        halt
        nop                             ; Run twice if an interrupt was pending at the halt.
        ei
        jr      1$
2$:     reti
