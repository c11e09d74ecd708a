; int strncmp(const char *left, const char *right, size_t count)
; Returns the difference of two signed chars, as under GBDK. SDCC's own takes them as unsigned.

        .area _HOME

_strncmp::
        push    bc
        ldhl    sp, #4
        ld      a, (hl+)
        ld      c, a
        ld      b, (hl)
        pop     hl
1$:     ld      a, b
        or      c
        jr      z, 3$
        dec     bc
        ld      a, (de)
        cp      (hl)
        jr      nz, 2$
        inc     de
        inc     hl
        or      a
        jr      nz, 1$
        ld      b, a
        ld      c, a
        jr      3$
2$:     ld      a, (hl)                 ; With their top bits flipped, they subtract as unsigned.
        xor     #0x80
        ld      c, a
        ld      a, (de)
        xor     #0x80
        sub     c
        ld      c, a
        sbc     a
        ld      b, a
3$:     pop     hl
        pop     de
        jp      (hl)
