; Each frame draws all its sprites afresh, into a copy of OAM. The first drawn is in front.

INCLUDE "hardware.inc"

; A frame of a `sprites` asset is a list of objects: dy, dx, tile and flags. Each dy and dx counts
; from the object before. This dy ends the list.
DEF END_OF_FRAME EQU $80
DEF OAM_BYTES EQU OBJECT_COUNT * OBJECT_BYTES

SECTION "Shadow OAM", WRAM0, ALIGN[8]   ; A DMA starts at a multiple of 256.
wShadowOam:: ds OAM_BYTES

SECTION "Sprite variables", HRAM
hOamUsed: db            ; the bytes of wShadowOam that this frame has filled

SECTION "Sprites", ROM0

; Takes an asset's NAME_metasprites in HL, a frame's number in A, and the screen's y and x in
; B and C. Objects that do not fit in OAM are left out. Returns nothing. Clobbers all registers.
DrawSprite::
    ld e, a
    ld d, 0
    add hl, de
    add hl, de
    ld a, [hl+]
    ld d, [hl]
    ld e, a
    ld h, HIGH(wShadowOam)
    ldh a, [hOamUsed]
    ld l, a
.object
    cp OAM_BYTES
    ret z
    ld a, [de]
    cp END_OF_FRAME
    ret z
    inc de
    add b
    ld b, a
    add OBJECT_TOP
    ld [hl+], a
    ld a, [de]
    inc de
    add c
    ld c, a
    add OBJECT_LEFT
    ld [hl+], a
    REPT 2              ; the tile and the flags
        ld a, [de]
        inc de
        ld [hl+], a
    ENDR
    ld a, l
    ldh [hOamUsed], a
    jr .object

; Starts a new frame's sprites. Takes and returns nothing. Clobbers AF, B and HL.
ClearSprites::
    xor a
    ldh [hOamUsed], a
    ld hl, wShadowOam
    ld b, OAM_BYTES
.byte
    ld [hl+], a
    dec b
    jr nz, .byte
    ret
