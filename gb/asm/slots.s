; The copy to battery RAM. Costs are M-cycles.
	.module slots_asm
	.globl _ms_record_cursor, _ms_record_sums
	.area _CODE

; Twin of ms_record_append in core/slots.c.
; Takes de = bytes, bc = length. Clobbers all. About 70 cycles, and 20 a byte.
_ms_record_append::
	ld hl, #_ms_record_cursor
	ld a, (hl+)
	ld h, (hl)
	ld l, a
	dec bc			; count c down first, then 256 at a time
	inc c
1$:	push bc
	ld a, (_ms_record_sums)
	ld b, a
	ld a, (_ms_record_sums + 1)
2$:	push af
	ld a, (de)
	inc de
	ld (hl+), a
	add a, b
	ld b, a
	pop af
	add a, b
	dec c
	jr nz, 2$
	ld (_ms_record_sums + 1), a
	ld a, b
	ld (_ms_record_sums), a
	pop bc
	ld c, #0
	ld a, b
	dec b
	or a
	jr nz, 1$
	ld a, l
	ld (_ms_record_cursor), a
	ld a, h
	ld (_ms_record_cursor + 1), a
	ret
