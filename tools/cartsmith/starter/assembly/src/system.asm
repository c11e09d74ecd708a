; Starts the console, and keeps the beat: a frame at a time, with its buttons.
;
; A label that starts with w is in WRAM, and one with h is in HRAM. RAM is not cleared at the
; start, so a test or `cartsmith fuzz` can tell you of a variable that is read before it is set.

INCLUDE "hardware.inc"

SECTION "Stack", WRAM0
wStack: ds 128
.end

SECTION "System variables", HRAM
hIsColor:: db           ; not 0 on a CGB
hFrame:: db             ; counts up, and wraps
hHeld:: db              ; the buttons that are down
hPressed:: db           ; those of them that were up a frame ago
hIsFrameReady: db       ; set by NextFrame, and cleared by VBlank

SECTION "VBlank vector", ROM0[$40]
VBlankVector:
    jp VBlank

SECTION "Header", ROM0[$100]
EntryPoint:
    jp Start
    ds $150 - @, 0      ; cartsmith fills in the header, from cart.yaml.

SECTION "System", ROM0

; Takes the console's model in A, from the boot ROM. Never returns.
Start:
    ld sp, wStack.end
    sub A_ON_A_CGB
    sub 1               ; Only a CGB's 0 borrows,
    sbc a               ; and so becomes $FF.
    ldh [hIsColor], a
.untilVBlank            ; Switching the LCD off at any other time can harm a DMG.
    ldh a, [rLY]
    cp SCREEN_HEIGHT
    jr nz, .untilVBlank
    xor a
    ldh [rLCDC], a
    ldh [rSCY], a
    ldh [rSCX], a
    ldh [hFrame], a
    ldh [hHeld], a
    ldh [hIsFrameReady], a

    ld de, CopyOamInRom
    ld hl, hCopyOam
    ld bc, hCopyOam.end - hCopyOam
    call Copy
    call LoadGraphics
    call ClearSprites
    call hCopyOam
    call InitSound

    ld a, LCDC_ON | LCDC_SPRITES | LCDC_BG
    ldh [rLCDC], a
    ld a, IE_VBLANK
    ldh [rIE], a
    xor a
    ldh [rIF], a
    ei
    jp Main

; The interrupt's handler. Shows the sprites, unless they are only half drawn. Clobbers nothing.
VBlank:
    push af
    ldh a, [hIsFrameReady]
    and a
    call nz, hCopyOam
    xor a
    ldh [hIsFrameReady], a
    pop af
    reti

; Shows the sprites that were drawn since the last call, and starts the next frame.
; Takes and returns nothing. Clobbers all registers.
NextFrame::
    ld a, 1
    ldh [hIsFrameReady], a
.sleep
    halt
    ldh a, [hIsFrameReady]
    and a
    jr nz, .sleep
    ld hl, hFrame
    inc [hl]
    call ClearSprites
    call TickSound
    ; Falls through.

; Sets hHeld and hPressed. Takes and returns nothing. Clobbers AF and B.
ReadButtons:
    ld a, JOYP_PAD
    call ReadButtonRow
    swap a
    ld b, a
    ld a, JOYP_BUTTONS
    call ReadButtonRow
    or b
    ld b, a
    ldh a, [hHeld]
    cpl
    and b
    ldh [hPressed], a
    ld a, b
    ldh [hHeld], a
    ld a, JOYP_NEITHER
    ldh [rJOYP], a
    ret

; Takes a row in A. Returns its four buttons in A, with 1 for down. Clobbers F.
ReadButtonRow:
    ldh [rJOYP], a
    REPT 6              ; The wires need time to settle.
        ldh a, [rJOYP]
    ENDR
    cpl
    and $0F
    ret

; Takes the source in DE, the target in HL and a count in BC, which is not 0.
; Returns DE and HL just past the bytes. Clobbers AF and BC.
Copy::
    ld a, [de]
    ld [hl+], a
    inc de
    dec bc
    ld a, b
    or c
    jr nz, Copy
    ret

; During a DMA, a DMG's CPU can reach only HRAM. So Start copies this routine there.
CopyOamInRom:
LOAD "OAM DMA", HRAM
; Copies wShadowOam to the LCD's own OAM. Takes and returns nothing. Clobbers AF.
hCopyOam:
    ld a, HIGH(wShadowOam)
    ldh [rDMA], a
    ld a, OBJECT_COUNT  ; The DMA takes 4 cycles for each object, and so does this loop.
.wait
    dec a
    jr nz, .wait
    ret
.end
ENDL
