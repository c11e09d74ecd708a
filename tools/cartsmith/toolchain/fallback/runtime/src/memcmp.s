; int memcmp(const void *left, const void *right, size_t count): -1, 0 or 1. 14 cycles a byte.
; SDCC's own is compiled C, three times the size.

        .area _HOME

_memcmp::
        push    bc
        ldhl    sp, #4
        ld      a, (hl+)
        ld      c, a
        ld      b, (hl)
        pop     hl
        inc     b
        inc     c
        jr      2$
1$:     ld      a, (de)
        sub     (hl)
        jr      nz, 3$
        inc     de
        inc     hl
2$:     dec     c
        jr      nz, 1$
        dec     b
        jr      nz, 1$
        jr      4$                      ; The counting has left bc = 0.
3$:     sbc     a
        ld      b, a
        or      #1
        ld      c, a
4$:     pop     hl
        pop     de
        jp      (hl)
