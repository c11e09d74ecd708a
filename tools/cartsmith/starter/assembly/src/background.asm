; Loads the pictures of assets.yaml, and draws maps and text. Drawing works while the LCD is on.

INCLUDE "hardware.inc"
INCLUDE "boat.inc"
INCLUDE "font.inc"
INCLUDE "lake.inc"
INCLUDE "logo.inc"

SETCHARMAP font

; Loads an asset's tiles and colours. Takes its name, the address of tile 0 or 128, and rBCPS or
; rOCPS. Clobbers all registers.
MACRO load_picture
    ASSERT \1_TILE_ORIGIN % 128 + \1_TILE_COUNT <= 128, "\1 does not fit in its block of tiles"
    ld de, \1_tiles
    ld hl, \2 + \1_TILE_ORIGIN % 128 * TILE_BYTES
    ld bc, \1_tiles_BYTES
    call Copy
    ld hl, \1_palettes
    ld a, CPS_ADVANCE | \1_PALETTE_ORIGIN * PALETTE_BYTES
    ld b, \1_palettes_BYTES
    ld c, LOW(\3)
    call LoadColors
ENDM

SECTION "Background", ROM0

; The LCD must be off. Takes and returns nothing. Clobbers all registers.
LoadGraphics::
    load_picture lake, BG_TILES_LOW, rBCPS
    load_picture logo, BG_TILES_HIGH, rBCPS
    load_picture font, BG_TILES_HIGH, rBCPS
    load_picture boat, SPRITE_TILES, rOCPS     ; These include the items.
    ld a, SHADES_AS_DRAWN
    ldh [rBGP], a
    ld a, boat_OBP
    ldh [rOBP0], a
    ; Falls through.

; Fills the screen with the lake. Takes and returns nothing. Clobbers all registers.
DrawLake::
    ld hl, BG_MAP
    ld bc, (lake_HEIGHT / 8) << 8 | lake_WIDTH / 8
    ld de, lake_map_attributes
    call DrawAttributes
    ld de, lake_map
    jr DrawMap

; Takes a place in the map in HL. Returns nothing. Clobbers all registers.
DrawLogo::
    ld bc, (logo_HEIGHT / 8) << 8 | logo_WIDTH / 8
    ld de, logo_map_attributes
    call DrawAttributes
    ld de, logo_map
    ; Falls through.

; Takes the bytes in DE, a place in the map in HL, the rows in B and the columns in C.
; Returns nothing. Clobbers all registers.
DrawMap:
    push bc
    push hl
.cell
    ld a, [de]
    inc de
    call PutByte
    inc hl
    dec c
    jr nz, .cell
    pop hl
    ld bc, BG_MAP_WIDTH
    add hl, bc
    pop bc
    dec b
    jr nz, DrawMap
    ret

; Takes the same as DrawMap, and does nothing on a DMG. Returns nothing. Clobbers AF and DE.
DrawAttributes:
    ldh a, [hIsColor]
    and 1
    ret z
    ldh [rVBK], a
    push bc
    push hl
    call DrawMap
    pop hl
    pop bc
    xor a
    ldh [rVBK], a
    ret

; Takes colours in HL, their bytes in B, LOW(rBCPS) or LOW(rOCPS) in C, and its value in A.
; A DMG ignores them. Returns nothing. Clobbers AF, BC and HL.
LoadColors:
    ldh [c], a
    inc c
.byte
    ld a, [hl+]
    ldh [c], a
    dec b
    jr nz, .byte
    ret

; Takes a text that ends in 0 in DE, and a place in the map in HL.
; Returns HL just past the text. Clobbers AF and DE.
PrintText::
    ld a, [de]
    and a
    ret z
    inc de
    call PrintLetter
    jr PrintText

; Prints three digits. Takes the number in A, and a place in the map in HL.
; Returns HL just past them. Clobbers AF and BC.
PrintNumber::
    ld b, 100
    call .digit
    ld b, 10
    call .digit
    ld b, 1
.digit                  ; Prints A / B, and leaves the remainder in A.
    ld c, '0' - 1
.count
    inc c
    sub b
    jr nc, .count
    add b
    ld b, a
    ld a, c
    call PrintLetter
    ld a, b
    ret

; Takes a tile of the font in A, and a place in the map in HL. Returns HL + 1. Clobbers AF.
PrintLetter:
    push af
    ldh a, [hIsColor]
    and 1
    ldh [rVBK], a
    ld a, font_PALETTE_ORIGIN
    call nz, PutByte
    xor a
    ldh [rVBK], a
    pop af
    call PutByte
    inc hl
    ret

; Writes to VRAM as soon as the LCD allows. Takes the byte in A, and its address in HL.
; Returns and clobbers nothing.
PutByte:
    push af
.wait
    ldh a, [rSTAT]
    and STAT_BUSY
    jr nz, .wait
    pop af
    ld [hl], a
    ret
