; rle_init and rle_decompress. codegen/compression/gb_and_rle.py gives the format.

        .area _DATA
next:   .ds 2
left:   .ds 1                           ; Of the command that is under way; negative for a run.

        .area _HOME

; uint8_t rle_init(void *packed): returns 1.
_rle_init::
        ld      h, d
        ld      l, e
        ld      c, #0
        jr      pause

; uint8_t rle_decompress(void *to, uint8_t count): returns 0 if the data ended before that count.
_rle_decompress::
        ld      b, a
        ld      hl, #left
        ld      a, (hl-)
        ld      c, a
        ld      a, (hl-)
        ld      l, (hl)
        ld      h, a
        or      l
        ret     z

1$:     ld      a, c
        or      a
        jr      nz, 2$
        ld      a, (hl+)
        ld      c, a
        or      a
        jr      z, ended
2$:     rla
        ld      a, (hl+)
        ld      (de), a
        inc     de
        jr      nc, 3$
        inc     c
        jr      z, 4$
        dec     hl                      ; A run stays on its byte until it is over.
        jr      4$
3$:     dec     c
4$:     dec     b
        jr      nz, 1$

; Takes the place in hl and c, and keeps it. Returns 1.
pause:
        ld      a, l
        ld      (next), a
        ld      a, h
        ld      (next + 1), a
        ld      a, c
        ld      (left), a
        ld      a, #1
        ret

ended:
        ld      (next), a
        ld      (next + 1), a
        ret
