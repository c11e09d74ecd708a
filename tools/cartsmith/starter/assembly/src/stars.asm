; The stars. They fall in a ring, evenly spaced: when a star's y wraps from 255 to 0, it starts
; again at a new x.

INCLUDE "hardware.inc"
INCLUDE "game.inc"

DEF STAR_COUNT EQU 5
DEF CATCH_Y EQU BOAT_Y - 12
DEF SPLASH_DEPTH EQU 32     ; A splash lasts while its star sinks this far.
DEF SMILE_FRAMES EQU 20

; A star is three bytes: its y, its x, and one of these. Tests can read an exported constant.
DEF GONE EQU 0
DEF SINKING EQU 1
EXPORT DEF FALLING EQU 2
EXPORT DEF STAR_BYTES EQU 3

SECTION "Star variables", WRAM0
wStars: ds STAR_COUNT * STAR_BYTES
wSpeed: db
wFraction: db               ; the 64ths of a pixel that the stars have yet to fall
wRandom: db

SECTION "Stars", ROM0

; Takes and returns nothing. Clobbers AF and HL.
ResetStars::
    ldh a, [hFrame]         ; The moment at which the player starts is the seed.
    ld [wRandom], a
    ld a, FIRST_SPEED
    ld [wSpeed], a
    xor a
    ld [wFraction], a
    ld hl, wStars
    FOR N, STAR_COUNT
        ld [hl], 255 - N * 256 / STAR_COUNT
        inc hl
        ld [hl+], a
        ld [hl+], a         ; GONE
    ENDR
    ret

; Moves and draws all the stars. Takes and returns nothing. Clobbers all registers.
UpdateStars::
    ASSERT TOP_SPEED + 63 <= 255, "the speed and the fraction must fit in a byte"
    ld hl, wFraction
    ld a, [wSpeed]
    add [hl]
    ld d, a
    and 63
    ld [hl], a
    xor d                   ; The top two bits are the whole pixels.
    rlca
    rlca
    FOR N, STAR_COUNT
        ld hl, wStars + N * STAR_BYTES
        push af
        call UpdateStar
        pop af
    ENDR
    ret

; Takes a star in HL, and the pixels that it falls in A. Returns nothing. Clobbers all registers.
UpdateStar:
    add [hl]
    ld [hl+], a
    jr c, RestartStar
    ld b, a                 ; B is its y, C its x, and HL points at its state.
    ld a, [hl+]
    ld c, a
    ld a, [hl]
    cp SINKING
    ret c
    ld a, b
    jr z, DrawSplash
    cp WATER_Y
    jr nc, MissStar
    cp CATCH_Y
    jr c, .draw
    ld a, [wBoatX]
    sub c
    add REACH
    cp 2 * REACH + 1
    jr c, CatchStar
.draw
    ldh a, [hFrame]
    swap a                  ; It twinkles every 16 frames.
    and 1
    add ITEM_STAR
    ld hl, items_metasprites
    jp DrawSprite

; Takes a star's x in HL. Returns nothing. Clobbers AF, B and HL.
RestartStar:
    ld a, [wRandom]         ; 13 * n + 71 visits all 256 values, in a scattered order.
    ld b, a
    REPT 12
        add b
    ENDR
    add 71
    ld [wRandom], a
    srl a                   ; 128 places, in the middle of the screen
    add (SCREEN_WIDTH - 128) / 2
    ld [hl+], a
    ld [hl], FALLING
    ret

; Takes a sinking star's y in A, and its x in C. Returns nothing. Clobbers all registers.
DrawSplash:
    cp WATER_Y + SPLASH_DEPTH
    ret nc
    cp WATER_Y + SPLASH_DEPTH / 2
    ld a, ITEM_SPLASH + 1
    sbc 0                   ; the frame before, for the first half
    ld b, WATER_Y
    ld hl, items_metasprites
    jp DrawSprite

; Takes a star's state in HL. Returns nothing. Clobbers AF, C and HL.
MissStar:
    ld [hl], SINKING
    ld hl, wLives
    dec [hl]
    ld hl, splash
    jp PlaySound

; Takes a star's state in HL. Returns nothing. Clobbers AF, BC and HL.
CatchStar:
    ld [hl], GONE
    ld a, SMILE_FRAMES
    ld [wSmile], a
    ld hl, chime
    call PlaySound
    ld hl, wSpeed
    ld a, [hl]
    cp TOP_SPEED
    adc 0                   ; 1 more, while it is below
    ld [hl], a
    jp AddPoint
