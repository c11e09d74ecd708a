; void *memset(void *start, int value, size_t count): 3 cycles a byte.
; SDCC's own is compiled C, several times slower.

        .area _HOME

_memset::
        ld      a, c
        pop     hl
        pop     bc
        push    hl
        ld      h, d
        ld      l, e
        srl     b
        rr      c
        jr      nc, 1$
        ld      (hl+), a
1$:     srl     b
        rr      c
        jr      nc, 2$
        ld      (hl+), a
        ld      (hl+), a
2$:     inc     b
        inc     c
        jr      4$
3$:     ld      (hl+), a
        ld      (hl+), a
        ld      (hl+), a
        ld      (hl+), a
4$:     dec     c
        jr      nz, 3$
        dec     b
        jr      nz, 3$
        ld      b, d
        ld      c, e
        ret
