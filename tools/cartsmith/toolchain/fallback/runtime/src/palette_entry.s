; void set_bkg_palette_entry(uint8_t palette, uint8_t entry, palette_color_t color),
; and the same for sprites.

        .include "hardware.inc"
        .area _HOME

_set_sprite_palette_entry::
        ld      c, #<OCPS
        jr      set_palette_entry
_set_bkg_palette_entry::
        ld      c, #<BCPS
set_palette_entry:
        add     a
        add     a
        add     e
        ld      b, #1
        ldhl    sp, #2
        call    rt_set_colors
        pop     hl
        pop     de
        jp      (hl)
