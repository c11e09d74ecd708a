; The five interrupts. Each calls its list of handlers, which ends at a null pointer.
; As under GBDK, a game may put its own code at any vector but the first.

        .include "hardware.inc"
        .include "game.inc"

LIST_BYTES = 2 * (MAX_HANDLERS + 1)

        .area _DATA
_sys_time:: .ds 2
rt_vblank_handlers:: .ds LIST_BYTES
rt_lcd_handlers:: .ds LIST_BYTES
rt_timer_handlers:: .ds LIST_BYTES
rt_serial_handlers:: .ds LIST_BYTES
rt_joypad_handlers:: .ds LIST_BYTES

        .area _VECTORS (ABS)
        .org 0x40
        push    af
        push    hl
        call    .refresh_OAM
        jr      rt_vblank
        .if FILL_VECTOR_48
        .org 0x48
        push    af
        push    hl
        ld      hl, #rt_lcd_handlers
        jr      rt_dispatch
        .endif
        .if FILL_VECTOR_50
        .org 0x50
        push    af
        push    hl
        ld      hl, #rt_timer_handlers
        jr      rt_dispatch
        .endif
        .if FILL_VECTOR_58
        .org 0x58
        push    af
        push    hl
        ld      hl, #rt_serial_handlers
        jr      rt_dispatch
        .endif
        .if FILL_VECTOR_60
        .org 0x60
        push    af
        push    hl
        ld      hl, #rt_joypad_handlers
        jr      rt_dispatch
        .endif

        .org 0x68
rt_vblank::
        ld      hl, #_sys_time
        inc     (hl)
        jr      nz, 1$
        inc     hl
        inc     (hl)
1$:     ld      a, #1
        ldh     (rt_vblank_done), a
        ld      hl, #rt_vblank_handlers

; Takes the list in hl, and af and hl on the stack.
rt_dispatch::
        push    bc
        push    de
1$:     ld      a, (hl+)
        ld      e, a
        or      (hl)
        jr      z, 2$
        ld      a, (hl+)
        push    hl
        ld      h, a
        ld      l, e
        call    rt_call_hl
        pop     hl
        jr      1$
2$:     pop     de
        pop     bc
        pop     hl
        ldh     a, (IE)                 ; A handler may have changed it; see vram.s.
        ldh     (rt_enabled_interrupts), a
; The game may have just seen in STAT that VRAM is free. Return when that is true again: mode 2
; lasts 20 cycles and the return takes 11, so a write within 8 cycles of the game's check is safe.
3$:     ldh     a, (STAT)
        and     #STAT_BUSY
        jr      nz, 3$
        pop     af
        reti

rt_call_hl::
        jp      (hl)

; Copies IE to rt_enabled_interrupts, so that the caller can mask IE and put it back. Clobbers a.
rt_note_interrupts::
        push    hl
        ld      hl, #IE
1$:     ld      a, (hl)
        ldh     (rt_enabled_interrupts), a
        cp      (hl)                    ; A handler may have changed IE since the read.
        jr      nz, 1$
        pop     hl
        ret
