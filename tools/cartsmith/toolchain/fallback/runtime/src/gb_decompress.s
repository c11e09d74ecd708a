; gb_decompress and its kin. codegen/compression/gb_and_rle.py gives the format.

        .include "hardware.inc"
        .area _HOME

; uint16_t gb_decompress(const uint8_t *packed, uint8_t *to): returns the bytes written.
_gb_decompress::
        ld      h, b
        ld      l, c
        push    hl
        ld      c, #0
        call    unpack
        pop     de
        ld      a, l
        sub     e
        ld      c, a
        ld      a, h
        sbc     d
        ld      b, a
        ret

; void gb_decompress_bkg_data(uint8_t first, const uint8_t *packed)
_gb_decompress_sprite_data::
        ld      c, a
        ld      a, #1 << LCDC_TILES_8000_BIT
        jr      to_tiles
_gb_decompress_win_data::
_gb_decompress_bkg_data::
        ld      c, a
        ldh     a, (LCDC)
to_tiles:
        ld      b, a
        call    rt_tile_address
        ld      c, #>0x8000
        bit     LCDC_TILES_8000_BIT, b
        jr      nz, unpack
        ld      c, #>0x8800

; Takes the packed bytes at de, and where they go in hl. For tiles, c is the high byte of the lowest
; tile's address; for RAM it is 0. Returns the end in hl. Clobbers a, b and de.
unpack:
        ld      a, (de)
        or      a
        ret     z
        and     #0x3F
        inc     a
        ld      b, a
        ld      a, (de)
        inc     de
        cp      #0xC0
        jr      c, 1$
        call    copy
        jr      unpack

1$:     cp      #0x80
        jr      c, 2$
        inc     de                      ; Earlier bytes again: the distance follows.
        ld      a, (de)
        inc     de
        push    de
        dec     de
        dec     de
        push    af
        ld      a, (de)
        ld      e, a
        pop     af
        ld      d, a
        jr      4$

2$:     cp      #0x40                   ; A run is its first 1 or 2 bytes, then a copy of those.
        ld      a, #2
        sbc     #0
        push    af
        push    bc
        ld      b, a
        call    copy
        pop     bc
        pop     af
        dec     b
        jr      z, unpack
        push    de
        ld      de, #-1
        dec     a
        jr      z, 4$
        dec     e
        sla     b

4$:     push    hl                      ; de is how far back to copy from.
        add     hl, de
        ld      d, h
        ld      e, l
        pop     hl
        ld      a, d
        cp      c
        jr      nc, 5$
        add     #>0x1000                ; Before $8800 came the tiles that end at $97FF.
        ld      d, a
5$:     call    copy
        pop     de
        jr      unpack

; Copies b bytes (1 to 255) from de to hl, and moves both past them. Takes c as unpack does.
; Clobbers a and b.
copy:
        inc     c
        dec     c
        jr      nz, 2$
1$:     ld      a, (de)
        ld      (hl+), a
        inc     de
        dec     b
        jr      nz, 1$
        ret

2$:     ld      a, #>0x9700
        cp      h
        jr      z, 3$
        cp      d
        jp      nz, rt_vram_copy
3$:     push    bc                      ; Near the end of the tiles, either address may wrap.
        ld      b, #1
        call    rt_vram_copy
        pop     bc
        call    rt_next_tile
        ld      a, d
        cp      #>0x9800
        jr      nz, 4$
        ld      d, #>0x8800
4$:     dec     b
        jr      nz, 3$
        ret
