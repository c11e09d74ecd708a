; The game from its title to its end, with the score and the lives.

INCLUDE "hardware.inc"
INCLUDE "game.inc"
INCLUDE "font.inc"

SETCHARMAP font             ; Strings become the font's tiles.

DEF SCORE_AT EQU BG_MAP + 6
DEF LOGO_AT EQU BG_MAP + 3 * BG_MAP_WIDTH + 2
DEF HEART_Y EQU 5
DEF HEART_GAP EQU 9

; Takes a column, a row and a string. Returns HL just past the text. Clobbers AF and DE.
MACRO print_at
    ld hl, BG_MAP + (\2) * BG_MAP_WIDTH + (\1)
    ld de, Text\@
    call PrintText
    PUSHS "Text\@", ROM0
Text\@: db \3, 0
    POPS
ENDM

SECTION "Game variables", WRAM0
wScore: db
wBest: db
wLives:: db

SECTION "Game", ROM0

; Takes nothing, and never returns.
Main::
    xor a
    ld [wBest], a
    ld [wSmile], a
    ld a, SCREEN_WIDTH / 2
    ld [wBoatX], a
    ld hl, LOGO_AT
    call DrawLogo
.again
    call WaitForStart
    call Play
    ld hl, lullaby
    call PlaySound
    print_at 5, 4, "GAME  OVER"
    print_at 6, 6, "BEST "
    ld a, [wBest]
    call PrintNumber
    jr .again

; Takes and returns nothing. Clobbers all registers.
WaitForStart:
    print_at 4, 9, "PRESS START!"
.frame
    call DrawBoat
    call NextFrame
    ldh a, [hPressed]
    bit BUTTON_START, a
    jr z, .frame
    ret

; Plays until the last life is lost. Takes and returns nothing. Clobbers all registers.
Play:
    call DrawLake
    call ResetStars
    ld a, LIVES
    ld [wLives], a
    print_at 0, 0, "STARS "
    xor a
    ld [wScore], a
    call PrintNumber
    ld hl, begin
    call PlaySound
.frame
    call MoveBoat
    call UpdateStars
    call DrawBoat
    call DrawHearts
    call NextFrame
    ld a, [wLives]
    and a
    jr nz, .frame
    ret

; The score stops at 255. Takes and returns nothing. Clobbers AF, BC and HL.
AddPoint::
    ld a, [wScore]
    inc a
    ret z
    ld [wScore], a
    ld hl, wBest
    cp [hl]
    jr c, .print
    ld [hl], a
.print
    ld hl, SCORE_AT
    jp PrintNumber

; Takes and returns nothing. Clobbers all registers.
DrawHearts:
    FOR N, LIVES
        ld a, [wLives]
        cp N + 1
        ret c
        ld bc, HEART_Y << 8 | SCREEN_WIDTH - HEART_GAP / 2 - N * HEART_GAP
        ld a, ITEM_HEART
        ld hl, items_metasprites
        call DrawSprite
    ENDR
    ret
