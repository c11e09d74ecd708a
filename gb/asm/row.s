; The way into VRAM. Costs are M-cycles.
	.module row_asm
	.globl _row_buffer, _row_length
	.area _CODE

STAT = 0xFF41
STAT_BUSY = 0x02		; set in modes 2 and 3

; Twin of row_look_up in ui/row.c.
; Takes de = indexes, bc = table. Clobbers all. 26 cycles a byte.
_row_look_up::
	ld a, (_row_length)
	ld h, #0
	ld l, a
	add hl, de
	push hl			; past the last index
	ld hl, #_row_buffer
	ld d, #0
	ld e, a
	add hl, de
	ld d, h
	ld e, l			; past the last result
	pop hl
	dec hl
1$:	ld a, (hl-)
	push hl
	ld l, a
	ld h, #0
	add hl, bc
	ld a, (hl)
	pop hl
	dec de
	ld (de), a
	ld a, e
	cp #<_row_buffer
	jr nz, 1$
	ret

; Twin of row_copy in ui/row.c.
; Takes de = vram. Clobbers a, c, de, hl. 13 cycles a byte, and the wait for modes 2 and 3.
; Once STAT has shown mode 0 or 1, VRAM is free for at least the 20 cycles of mode 2. The second
; write comes 14 cycles after that read, and no interrupt can come between.
_row_copy::
	ld hl, #_row_buffer
	ld a, (_row_length)
	srl a
	ld c, a
	jr nc, 3$
	inc c
1$:	di
	ldh a, (STAT)
	and #STAT_BUSY
	jr z, 4$
	ei
	jr 1$

2$:	ei
	nop			; lets a waiting interrupt in
3$:	di
	ldh a, (STAT)
	and #STAT_BUSY
	jr nz, 2$
	ld a, (hl+)
	ld (de), a
	inc de
4$:	ld a, (hl+)
	ld (de), a
	ei
	inc de
	dec c
	jr nz, 3$
	ret
