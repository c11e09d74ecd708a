; The random numbers. Costs are M-cycles, from the first instruction through the return.
	.module random_asm
	.globl _ms_random
	.area _CODE

STATE_A = 2
STATE_B = 4
STATE_C = 6
MAX_DRAWS = 16

; Twin of ms_random_next in core/random.c.
; Returns bc. Clobbers all. 115 cycles.
_ms_random_next::
	ld hl, #_ms_random
	ld c, (hl)
	inc (hl)
	inc hl
	ld b, (hl)
	jr nz, 1$
	inc (hl)
1$:	inc hl
	ld a, (hl+)
	add a, c
	ld c, a
	ld a, (hl+)
	adc a, b
	ld b, a
	ld a, (hl+)
	ld e, a
	add a, c
	ld c, a
	ld a, (hl)
	ld d, a
	adc a, b
	ld b, a			; bc = counter + A + B, de = B

	ld h, d
	ld l, e
	xor a
	add hl, hl
	rla
	add hl, hl
	rla
	add hl, hl
	rla			; a:h = B >> 5
	xor d
	ld (_ms_random + STATE_A + 1), a
	ld a, h
	xor e
	ld (_ms_random + STATE_A), a

	ld hl, #_ms_random + STATE_C
	ld a, (hl+)
	ld d, (hl)
	ld e, a
	ld h, d
	ld l, e
	add hl, hl
	add hl, hl
	add hl, hl
	add hl, de
	ld a, l
	ld (_ms_random + STATE_B), a
	ld a, h

	ld h, e			; left by 6 is a swap of the bytes, then right by 2
	ld l, d
	rr d
	rr h
	rr l
	rr d
	rr h
	rr l
	add hl, bc
	ld d, h
	ld e, l
	ld hl, #_ms_random + STATE_B + 1
	ld (hl+), a
	ld a, e
	ld (hl+), a
	ld (hl), d
	ret

; Twin of ms_random_below in core/random.c.
; Takes de = bound. Returns bc. Clobbers all. About 40 cycles, and 165 for each draw.
_ms_random_below::
	dec de			; the largest result
	ld hl, #0x00FF		; the mask
	ld a, d
	or a
	jr z, 2$
1$:	scf
	rl h
	srl a
	jr nz, 1$
	jr 4$
2$:	ld l, a
	or e
	jr z, 4$
3$:	scf
	rl l
	srl a
	jr nz, 3$

4$:	ld a, #MAX_DRAWS
5$:	push af
	push de
	push hl
	call _ms_random_next
	pop hl
	pop de
	ld a, c
	and l
	ld c, a
	ld a, b
	and h
	ld b, a
	ld a, e
	sub c
	ld a, d
	sbc a, b
	jr c, 6$
	pop af
	ret
6$:	pop af
	dec a
	jr nz, 5$

	scf			; every draw was too large: subtract the bound from the last
	ld a, c
	sbc a, e
	ld c, a
	ld a, b
	sbc a, d
	ld b, a
	ret
