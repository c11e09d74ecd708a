; The generator, as core/random.c has it, in the two halves of a step.
	.globl _ms_random

STATE_A = 2
STATE_B = 4
STATE_C = 6
MAX_DRAWS = 16

; Takes hl = B. Returns bc = B, de = the next A. Clobbers a, hl. 17 cycles.
	.macro NEXT_A
	ld b, h
	ld c, l
	xor a
	add hl, hl
	rla
	add hl, hl
	rla
	add hl, hl
	rla			; a:h = B >> 5
	xor b
	ld d, a
	ld a, h
	xor c
	ld e, a
	.endm

; Takes bc = the output. Returns hl = the next B, and stores the next C. Clobbers a, de. 40 cycles.
	.macro NEXT_B_AND_C
	ld hl, #_ms_random + STATE_C
	ld a, (hl+)
	ld h, (hl)
	ld l, a
	ld d, h
	ld e, l
	add hl, hl
	add hl, hl
	add hl, hl
	add hl, de

	ld a, d			; left by 6 is right by 2, with the bytes swapped
	rr d
	rr e
	rra
	rr d
	rr e
	rra
	add a, c
	ld (_ms_random + STATE_C), a
	ld a, e
	adc a, b
	ld (_ms_random + STATE_C + 1), a
	.endm
