; void *memcpy(void *to, const void *from, size_t count): 7 cycles a byte, to SDCC's 10.

        .area _HOME

_memcpy::
___memcpy::
        push    de
        push    bc
        ldhl    sp, #6
        ld      a, (hl+)
        ld      c, a
        ld      b, (hl)
        pop     hl
        srl     b
        rr      c
        jr      nc, 1$
        ld      a, (hl+)
        ld      (de), a
        inc     de
1$:     srl     b
        rr      c
        inc     b
        inc     c
        jr      c, 3$
        jr      4$
2$:     .rept   2
        ld      a, (hl+)
        ld      (de), a
        inc     de
        .endm
3$:     .rept   2
        ld      a, (hl+)
        ld      (de), a
        inc     de
        .endm
4$:     dec     c
        jr      nz, 2$
        dec     b
        jr      nz, 2$
        pop     bc
        pop     hl
        pop     de
        jp      (hl)
