; <cartsmith/sound.h>. audio/effects/effect.py writes the commands that this plays:
;   0x10 to 0x3F, VALUE   write VALUE to that register, at 0xFF10 to 0xFF3F
;   0x40 + CHANNELS       take those channels: clear them, and those of the effect before
;   0x80 + FRAMES         wait 1 to 127 frames
;   0x80                  the end
; Only the tick touches a channel. Play and stop leave it a request, so interrupts can stay on.
	.module cs_sound

TAKE = 0x40
WAIT = 0x80
CHANNEL_BITS = 0x0F
STOP_REQUEST = 1
PLAY_REQUEST = 2

NR10 = 0x10
NR50 = 0x24
NR51 = 0x25
NR52 = 0x26
REGISTERS_A_CHANNEL = 5
ROM_BANK = 0x2100			; Every mapper takes this, and MBC2 does not take $2000.

	.area _DATA			; The code steps through these in order. They start as 0.
cs_sound_wanted:	.ds 3		; The requested effect's bank and address.
cs_sound_request:	.ds 1
cs_sound_frames_left:	.ds 1		; Until the next command; 0 when nothing plays.
cs_sound_next:		.ds 3		; That command's bank and address.
cs_sound_held:		.ds 1		; The effect's channels.

	.area _HOME

; Takes nothing. Clobbers AF, B, DE and HL.
_cs_sound_init::
	ld	a, #0x80
	ldh	(NR52), a
	ld	a, #0x77
	ldh	(NR50), a
	ld	a, #0xFF
	ldh	(NR51), a
	; Falls through.

; Takes nothing. Clobbers AF, B, DE and HL.
_cs_sound_stop::
	xor	a
	ld	de, #cs_sound_silence
	ld	b, #STOP_REQUEST
	jr	cs_sound_ask

; Takes the bank in A and the effect in DE. Clobbers B and HL.
_cs_sound_play::
	ld	b, #PLAY_REQUEST
cs_sound_ask:
	ld	hl, #cs_sound_request
	ld	(hl), #0		; A tick must not meet half of each address.
	ld	hl, #cs_sound_wanted
	ld	(hl+), a
	ld	(hl), e
	inc	hl
	ld	(hl), d
	inc	hl
	ld	(hl), b
	ret

cs_sound_silence:
	.db	TAKE, WAIT

; Takes nothing. Returns 0 or 1 in A. Clobbers F and HL.
_cs_sound_is_playing::
	ld	hl, #cs_sound_request	; First, since a tick turns a request into frames_left.
	ld	a, (hl+)
	or	a
	jr	z, 1$
	dec	a			; 0 for a stop, 1 for a play.
	ret
1$:	or	(hl)
	ret	z
	ld	a, #1
	ret

; Takes nothing. Returns the channels in A.
_cs_sound_channels::
	ld	a, (cs_sound_held)
	ret

; Takes nothing. Clobbers AF, BC, DE and HL. docs/measurements.md gives its cycles.
_cs_sound_tick::
	ld	hl, #cs_sound_request
	ld	a, (hl+)
	or	a
	jr	nz, 1$
	or	(hl)
	ret	z
	dec	(hl)
	ret	nz
	inc	hl
	jr	2$

1$:	xor	a
	ld	(cs_sound_request), a
	ld	hl, #cs_sound_wanted

2$:	ldh	a, (__current_bank)
	ld	d, a			; D = the bank to go back to
	ld	a, (hl+)
	ld	e, a			; E = the effect's bank
	or	a
	call	nz, cs_sound_map
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a

3$:	ld	a, (hl+)
	cp	#TAKE
	jr	nc, 4$
	ld	c, a
	ld	a, (hl+)
	ldh	(c), a
	jr	3$

4$:	sub	#WAIT
	jr	nc, 5$
	call	cs_sound_take
	jr	3$

5$:	jr	nz, 6$
	ld	(cs_sound_held), a	; The end.
6$:	ld	b, h
	ld	c, l
	ld	hl, #cs_sound_frames_left
	ld	(hl+), a
	ld	a, e
	ld	(hl+), a
	ld	(hl), c
	inc	hl
	ld	(hl), b
	or	a
	ret	z
	ld	a, d
	; Falls through.

; Takes the bank in A. The variable goes first, as in SWITCH_ROM.
cs_sound_map:
	ldh	(__current_bank), a
	ld	(ROM_BANK), a
	ret

; Takes the new channels in A's low bits. Clobbers AF and BC.
; Zeros stop a note, and are what a file expects in any register that it does not write.
cs_sound_take:
	and	#CHANNEL_BITS
	ld	c, a
	ld	a, (cs_sound_held)
	or	c
	ld	b, a			; B = the channels to clear
	ld	a, c
	ld	(cs_sound_held), a
	ld	a, #NR10
1$:	srl	b
	jr	nc, 2$
	ld	c, a
	xor	a
	.rept	REGISTERS_A_CHANNEL
	ldh	(c), a
	inc	c
	.endm
	ld	a, c
	jr	1$
2$:	ret	z
	add	#REGISTERS_A_CHANNEL
	jr	1$
