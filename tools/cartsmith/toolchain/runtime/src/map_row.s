; One row of a rectangle in a tile map.

        .include "hardware.inc"
        .area _HOME

; Copies c entries, which may be none, from de to the map at hl, wrapping at the right edge.
; Returns de past them and hl one row down, wrapping at the bottom. Keeps bc.
rt_map_row::
        push    bc
        push    hl
1$:     ld      a, l
        cpl
        and     #MAP_SIDE - 1
        inc     a                       ; entries up to the edge
        cp      c
        jr      nc, 2$
        ld      b, a
        cpl
        inc     a
        add     c
        ld      c, a
        call    rt_vram_copy
        dec     hl
        ld      a, l
        and     #-MAP_SIDE
        ld      l, a
        jr      1$
2$:     ld      b, c
        ld      a, c
        or      a
        call    nz, rt_vram_copy
        pop     hl
        pop     bc

        ld      a, l
        add     #MAP_SIDE
        ld      l, a
        ret     nc
        inc     h
        ld      a, h
        and     #3                      ; A map is four pages.
        ret     nz
        ld      a, h
        sub     #4
        ld      h, a
        ret
