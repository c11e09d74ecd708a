; The player: a cat in a boat.

INCLUDE "hardware.inc"
INCLUDE "game.inc"
INCLUDE "boat.inc"

DEF LEFT_EDGE EQU boat_WIDTH / 2
DEF RIGHT_EDGE EQU SCREEN_WIDTH - boat_WIDTH / 2
ASSERT DASH_SPEED <= LEFT_EDGE, "the boat would wrap around the screen"

SECTION "Boat variables", WRAM0
wBoatX:: db             ; its middle
wSmile:: db             ; the frames for which the cat still smiles

SECTION "Boat", ROM0

; Takes and returns nothing. Clobbers AF, B and HL.
MoveBoat::
    ld hl, hHeld
    ld b, ROW_SPEED
    bit BUTTON_A, [hl]
    jr z, .steer
    ld b, DASH_SPEED
.steer
    ld a, [wBoatX]
    bit BUTTON_LEFT, [hl]
    jr nz, .left
    bit BUTTON_RIGHT, [hl]
    ret z
    add b
    cp RIGHT_EDGE
    jr c, .moved
    ld a, RIGHT_EDGE
    jr .moved
.left
    sub b
    cp LEFT_EDGE
    jr nc, .moved
    ld a, LEFT_EDGE
.moved
    ld [wBoatX], a
    ret

; Takes and returns nothing. Clobbers all registers.
DrawBoat::
    ldh a, [hFrame]
    and 32              ; It bobs by a pixel, every 32 frames.
    cp 1
    ld a, BOAT_Y
    adc 0
    ld b, a
    ld a, [wBoatX]
    ld c, a
    ld hl, wSmile
    ld a, [hl]
    and a
    jr z, .draw
    dec [hl]
    ld a, 1
.draw
    ld hl, boat_metasprites
    jp DrawSprite
