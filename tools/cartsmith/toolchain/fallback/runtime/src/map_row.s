; One row of a rectangle in a tile map.

        .include "hardware.inc"
        .area _HOME

; Copies c entries (0 means 256) from de to the map at hl, wrapping at the right edge.
; Returns de past them and hl one row down, wrapping at the bottom. Keeps bc.
rt_map_row::
        push    bc
        push    hl
1$:     ld      a, l
        cpl
        and     #MAP_SIDE - 1
        ld      b, c
        dec     b
        cp      b
        jr      nc, 2$
        inc     a                       ; entries up to the edge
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
        call    rt_vram_copy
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
