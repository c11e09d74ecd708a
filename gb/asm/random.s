; The random numbers. Costs are M-cycles, from the first instruction through the return.
	.module random_asm
	.include "random.inc"
	.area _CODE

; Twin of ms_random_next in core/random.c.
; Returns bc. Clobbers all. 114 cycles.
_ms_random_next::
	ld hl, #_ms_random + STATE_B
	ld a, (hl+)
	ld h, (hl)
	ld l, a
	NEXT_A

	ld hl, #_ms_random
	ld a, (hl)
	add a, c
	ld c, a
	inc (hl)
	inc hl
	ld a, (hl)
	jr nz, 1$
	inc (hl)
1$:	adc a, b
	ld b, a			; bc = counter + B
	inc hl
	ld a, (hl)
	ld (hl), e
	add a, c
	ld c, a
	inc hl
	ld a, (hl)
	ld (hl), d
	adc a, b
	ld b, a			; and A

	NEXT_B_AND_C
	ld a, l
	ld (_ms_random + STATE_B), a
	ld a, h
	ld (_ms_random + STATE_B + 1), a
	ret

; Twin of ms_random_below in core/random.c.
; Takes de = bound. Returns bc. Clobbers all. About 30 cycles, and 155 for each draw.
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
	jr 3$
2$:	ld a, e			; spread its highest bit down by 1, 2 and 4
	srl a
	or e
	ld l, a
	srl a
	srl a
	or l
	ld l, a
	swap a
	and #0x0F
	or l
	ld l, a

3$:	ld a, #MAX_DRAWS
4$:	push af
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
	jr c, 5$
	pop af
	ret
5$:	pop af
	dec a
	jr nz, 4$

	scf			; every draw was too large: subtract the bound from the last
	ld a, c
	sbc a, e
	ld c, a
	ld a, b
	sbc a, d
	ld b, a
	ret
