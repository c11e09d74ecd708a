; The `rst` routines that GBDK gives to assembly. Each gives way to a game's own code.

        .include "game.inc"
        .area _RESTARTS (ABS)

; rst 0x20 calls hl.
        .if FILL_VECTOR_20
        .org 0x20
        jp      (hl)
        .endif

; rst 0x28 writes a to c bytes (0 means 256) from hl on. Returns hl past them, and c = 0.
        .if FILL_VECTOR_28
        .org 0x28
fill:   ld      (hl+), a
        dec     c
        jr      nz, fill
        ret
        .endif

; rst 0x30 copies c bytes (0 means 256) from de to hl. Returns both past them, and c = 0.
; Clobbers a.
        .if FILL_VECTOR_30
        .org 0x30
copy:   ld      a, (de)
        inc     de
        ld      (hl+), a
        dec     c
        jr      nz, copy
        ret
        .endif
