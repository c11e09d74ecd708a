; void vsync(void), which is also wait_vbl_done. Clobbers only a.
; As under GBDK, it never returns while interrupts are disabled.

        .include "hardware.inc"
        .area _HOME

_vsync::
_wait_vbl_done::
        ldh     a, (LCDC)
        rla
        ret     nc
        xor     a
        ldh     (rt_vblank_done), a
1$:     halt
        nop                             ; Run twice if an interrupt was pending at the halt.
        ldh     a, (rt_vblank_done)
        or      a
        jr      z, 1$
        ret
