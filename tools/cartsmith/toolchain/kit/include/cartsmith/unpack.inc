; NAME_UNPACK and NAME_UNPACK_VRAM of an asset with `compress: zx0`, for a game in RGBDS assembly.
; Include this in one source. It is the kit's zx0.inc and unpackvram.s, which explain the code.
;
; Both take the packed bytes in DE, and where they go in BC. They clobber all registers.
;
; cs_zx0_unpack writes to RAM, or to VRAM while the screen is off.
; cs_zx0vram_unpack writes to VRAM at any time, and goes on at $8800 after $97FF. With the screen
; on, interrupts must be off, or their handlers must return in mode 0 or 1.

; \1 copies BC bytes from HL to DE. \2 does the same for an address of earlier output.
MACRO cs_zx0_blocks
    ld h, d
    ld l, e
    ld d, b
    ld e, c
    ld bc, -1
    push bc
    ld a, $80
.literals
    call cs_zx0_number
    push af
    call \1
    pop af
    add a
    jr c, .new_distance
    call cs_zx0_number
.match
    push hl
    push af
    ld hl, sp + 4
    ld a, [hl+]
    ld h, [hl]
    ld l, a
    add hl, de
    call \2
    pop af
    pop hl
    add a
    jr nc, .literals
.new_distance
    pop bc
    ld c, $FE
    call cs_zx0_number.next_pair
    inc c
    ret z
    ld b, c
    ld c, [hl]
    inc hl
    rr b
    rr c
    push bc
    ld bc, 1
    call nc, cs_zx0_number.digit
    inc bc
    jr .match
ENDM

PUSHS
SECTION "cartsmith's unpackers' variables", WRAM0
cs_zx0_lowest_page: ds 1

SECTION "cartsmith's unpackers", ROM0
cs_zx0_unpack::
    cs_zx0_blocks .copy, .copy
.copy
    dec bc
    inc b
    inc c
.byte
    ld a, [hl+]
    ld [de], a
    inc de
    dec c
    jr nz, .byte
    dec b
    jr nz, .byte
    ret

cs_zx0vram_unpack::
    ld a, $88 - 1
    cp b
    sbc a
    and $88
    ld [cs_zx0_lowest_page], a
    cs_zx0_blocks .copy, .repeat
.repeat
    ld a, [cs_zx0_lowest_page]
    scf
    sbc h
    jr c, .copy
    ld a, h
    add $98 - $88
    ld h, a
.copy
    dec bc
    inc b
    inc c
.byte
    ldh a, [$FF41]              ; STAT
    and 2
    jr nz, .byte
    ld a, [hl+]
    ld [de], a
    inc de
    ld a, $98
    cp h
    call z, .wrap_source
    cp d
    call z, .wrap_output
    dec c
    jr nz, .byte
    dec b
    jr nz, .byte
    ret
.wrap_source
    inc l
    dec l
    ret nz
    ld h, $88
    ret
.wrap_output
    inc e
    dec e
    ret nz
    ld d, $88
    ret

cs_zx0_number:
    ld bc, 1
.next_pair
    add a
    jr nz, .in_hand
    ld a, [hl+]
    rla
.in_hand
    ret c
.digit
    add a
    rl c
    rl b
    jr .next_pair
POPS
