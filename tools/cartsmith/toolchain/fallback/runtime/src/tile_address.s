; Where a tile's pattern is.

        .include "hardware.inc"
        .area _HOME

; Takes a tile in c, and an LCDC value in a that says how tiles are numbered.
; Returns the address in hl. Clobbers a.
rt_tile_address::
        ld      l, c
        ld      h, #0x8000 / TILE_BYTES >> 8
        bit     LCDC_TILES_8000_BIT, a
        jr      nz, 1$
        bit     7, l
        jr      nz, 1$
        inc     h                       ; Tiles 0 to 127 are at $9000.
1$:     add     hl, hl
        add     hl, hl
        add     hl, hl
        add     hl, hl
        ret

; Takes the address just past a tile in hl, and returns that of the next tile to write.
; As under GBDK, $8800 follows the last tile of VRAM. Clobbers a.
rt_next_tile::
        ld      a, h
        cp      #>0x9800
        ret     nz
        ld      h, #>0x8800
        ret
