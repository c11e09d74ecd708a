; int strcmp(const char *left, const char *right): -1, 0 or 1, by unsigned bytes, as under GBDK.
; SDCC's own returns a difference, whose sign is wrong for some bytes above 127.

        .area _HOME

_strcmp::
        ld      h, b
        ld      l, c
        ld      bc, #0
1$:     ld      a, (de)
        cp      (hl)
        jr      nz, 2$
        or      a
        ret     z
        inc     de
        inc     hl
        jr      1$
2$:     inc     bc
        ret     nc
        ld      bc, #-1
        ret
