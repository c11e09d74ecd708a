; Plays the `sound` entries of assets.yaml, one at a time. An effect is a list of commands:
;
;   $40 + CHANNELS      comes first, with a bit for each channel that the effect uses
;   $10 to $3F, VALUE   writes VALUE to that register, at $FF10 to $FF3F
;   $80 + FRAMES        waits for 1 to 127 frames
;   $80                 ends the effect

INCLUDE "hardware.inc"

DEF WAIT EQU $80

SECTION "Sound variables", WRAM0
wSoundWait: db          ; the frames until the next command, or 0 if nothing plays
wSoundNext: dw

SECTION "Sound", ROM0

; Stops all sound, and sets each channel's registers to the zeros that an effect expects.
; Takes and returns nothing. Clobbers AF.
InitSound::
    xor a
    ld [wSoundWait], a
    ldh [rNR52], a
    ld a, NR52_ON
    ldh [rNR52], a
    ld a, NR50_LOUDEST
    ldh [rNR50], a
    ld a, NR51_CENTRED
    ldh [rNR51], a
    ret

; Takes an effect in HL. Returns nothing. Clobbers AF, C and HL.
PlaySound::
    call InitSound
    inc hl              ; With no music to spare, the channels do not matter.
    jr RunCommands

; Call it once a frame. Takes and returns nothing. Clobbers AF, C and HL.
TickSound::
    ld hl, wSoundWait
    ld a, [hl]
    and a
    ret z
    dec [hl]
    ret nz
    ld hl, wSoundNext
    ld a, [hl+]
    ld h, [hl]
    ld l, a
    ; Falls through.

; Goes on to the next wait. Takes the commands in HL. Returns nothing. Clobbers AF, C and HL.
RunCommands:
    ld a, [hl+]
    ld c, a
    sub WAIT
    jr nc, .wait
    ld a, [hl+]
    ldh [c], a
    jr RunCommands
.wait
    ld [wSoundWait], a
    ld a, l
    ld [wSoundNext], a
    ld a, h
    ld [wSoundNext + 1], a
    ret
