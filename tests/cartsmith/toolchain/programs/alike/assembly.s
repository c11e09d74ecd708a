; The half of assembly.c that C cannot say.

        .area _OWN_VECTOR (ABS)
        .org 0x48
        jp      _on_line

        .area _CODE

; Calls callee(), fills bytes[0..2] with 7 and copies two of them on. Clobbers everything.
_use_restarts::
        ld      hl, #_callee
        rst     0x20
        ld      hl, #_bytes
        ld      a, #7
        ld      c, #3
        rst     0x28
        ld      de, #_bytes
        ld      c, #2
        rst     0x30
        ret

; Returns 0 in a if bc, de and hl were kept. Clobbers everything.
_spoilt_by_waiting::
        ld      de, #1
        call    mark
        call    _delay
        call    _joypad
        ld      de, #0x3344
        ld      a, #1
        call    _waitpadup
        call    _set_interrupts
        call    _wait_vbl_done
        ld      a, d
        xor     #0x33
        ret     nz
        ld      a, e
        xor     #0x44
        ret     nz
        jr      changes

; Returns 0 in a if bc and hl were kept. Clobbers everything.
_spoilt_by_vram_bytes::
        call    mark
        ld      de, #0x9800
        push    hl
        call    _set_vram_byte
        pop     hl
        ld      de, #0x9800
        call    _get_vram_byte
        jr      changes

; Sets bc and hl to what `changes` expects.
mark:   ld      bc, #0x1122
        ld      hl, #0x5566
        ret

; Returns 0 in a if bc and hl are as `mark` left them.
changes:
        ld      a, b
        xor     #0x11
        ret     nz
        ld      a, c
        xor     #0x22
        ret     nz
        ld      a, h
        xor     #0x55
        ret     nz
        ld      a, l
        xor     #0x66
        ret
