; Power-on. main() starts in the state that GBDK gives it: LCD on with every layer hidden, sound
; off, variables set, and only the VBlank interrupt enabled.
;
; The linker's flags place .STACK, _shadow_OAM and _HRAM. They may also place .refresh_OAM,
; the routine that copies sprites to OAM.

        .include "hardware.inc"
        .include "game.inc"

DMA_WAIT_LOOPS = 40             ; of 4 cycles each
DMG_SHADES = 0b11100100
DMG_SHADES_REVERSED = 0b00011011
WINDOW_LEFT_EDGE = 7

        .area _ENTRY (ABS)
        .org 0x100
        nop
        jp      rt_start

; The linker lays areas out in the order it first meets them.
        .area _CODE
        .area _HOME
        .area _BASE
        .area _CODE_0
        .area _LIT
        .area _INITIALIZER
        .area _GSINIT
        .area _GSFINAL
        ret
        .area _HRAM
        .ifeq GAME_PLACES_OAM_DMA
.refresh_OAM:: .ds 16           ; code: during DMA the CPU can read nothing but HRAM
        .endif
__current_bank:: .ds 1
rt_vblank_done:: .ds 1
rt_enabled_interrupts:: .ds 1   ; what IE holds whenever it is not masked
        .area _DATA
__cpu:: .ds 1
__is_GBA:: .ds 1
        .area _BSS
        .area _INITIALIZED
        .area _HEAP
        .area _HEAP_END

        .area _HOME
; Takes the boot ROM's a (the console) and b (bit 0: a GBA).
rt_start::
        di
        ld      sp, #.STACK
        ld      c, a
        push    bc
        xor     a
        ldh     (IE), a
        call    _display_off

        ld      hl, #_shadow_OAM
        ld      bc, #4 * SPRITE_COUNT
        call    clear
        ld      hl, #s__DATA
        ld      bc, #l__DATA
        call    clear
        ld      hl, #s__BSS
        ld      bc, #l__BSS
        call    clear

        ld      de, #s__INITIALIZED
        ld      hl, #s__INITIALIZER
        ld      bc, #l__INITIALIZER
        call    copy
        ld      de, #.refresh_OAM
        ld      hl, #oam_dma
        ld      c, #oam_dma_end - oam_dma
        call    copy
        call    .refresh_OAM

        pop     bc
        ld      a, c
        ld      (__cpu), a
        cp      #CGB_TYPE
        jr      nz, 2$
        ld      a, b
        and     #1
        ld      (__is_GBA), a

2$:     xor     a
        ldh     (SCY), a
        ldh     (SCX), a
        ldh     (WY), a
        ldh     (STAT), a
        ldh     (NR52), a
        ldh     (IFLAGS), a
        inc     a
        ldh     (IE), a
        ldh     (__current_bank), a
        ld      a, #WINDOW_LEFT_EDGE
        ldh     (WX), a
        ld      a, #DMG_SHADES
        ldh     (BGP), a
        ldh     (OBP0), a
        ld      a, #DMG_SHADES_REVERSED
        ldh     (OBP1), a
        ld      a, #1 << LCDC_WINDOW_MAP_BIT
        ldh     (LCDC), a
        call    ___display_on

        call    s__GSINIT
        ei
        call    _main
3$:     halt
        nop
        jr      3$

; The rest lies just below the header, where it takes no room from the game. GBDK fills that too.
        .area _START_UP_HELPERS (ABS)
        .org 0xE0

; Zeroes bc bytes, which may be none, from hl on. Clobbers a, bc and hl.
clear:  ld      a, b
        or      c
        ret     z
        xor     a
        ld      (hl+), a
        dec     bc
        jr      clear

; Copies bc bytes, which may be none, from hl to de. Returns bc = 0.
copy:   ld      a, b
        or      c
        ret     z
        ld      a, (hl+)
        ld      (de), a
        inc     de
        dec     bc
        jr      copy

oam_dma:
        ld      a, #>_shadow_OAM
        ldh     (DMA), a
        ld      a, #DMA_WAIT_LOOPS
1$:     dec     a
        jr      nz, 1$
        ret
oam_dma_end:
