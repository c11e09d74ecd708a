; The flood. Costs are M-cycles.
	.module flood_asm
	.include "cell.inc"
	.globl _ms_work, _ms_flood_top, _ms_flood_bottom

; A cell below this has no flag, is not open and is not border.
FIRST_STOPPER = MS_CELL_FLAG

	.area _DATA
next_span:
	.ds 2

	.area _CODE

; Twin of ms_flood in core/flood.c.
; Takes de = cell, a = row. Returns bc = cells opened. Clobbers all.
; About 24 cycles a zero, and 250 for each run of zeros.
_ms_flood::
	ld (_ms_flood_top), a
	ld (_ms_flood_bottom), a
	ld b, a
	ld hl, #next_span
	ld a, #<_ms_work
	ld (hl+), a
	ld (hl), #>_ms_work
	ld h, d
	ld l, e
	ld de, #0		; cells opened, from here on
	call open_run

1$:	ld hl, #next_span
	ld a, (hl+)
	ld h, (hl)
	ld l, a
	cp #<_ms_work
	jr nz, 2$
	ld a, h
	cp #>_ms_work
	jr nz, 2$
	ld b, d
	ld c, e
	ret

2$:	dec hl
	ld a, (hl-)
	ld b, a			; row
	ld a, (hl-)
	ld c, a			; length
	push bc
	ld a, (hl-)
	ld b, a
	ld c, (hl)		; start
	ld a, l
	ld (next_span), a
	ld a, h
	ld (next_span + 1), a
	ld hl, #-MS_STRIDE
	add hl, bc
	pop bc

	push hl
	push bc
	dec b
	call open_beside_run
	pop bc
	pop hl
	ld a, l
	add a, #2 * MS_STRIDE
	ld l, a
	jr nc, 3$
	inc h
3$:	inc b
	call open_beside_run
	jr 1$

; Takes hl = first cell, c = length, b = row. Counts in de. Clobbers a, c, hl.
open_beside_run:
	ld a, (hl+)
	cp #FIRST_STOPPER
	jr c, 2$
1$:	dec c
	jr nz, open_beside_run
	ret
2$:	dec hl
	or a
	jr z, 3$
	or #MS_CELL_OPEN
	ld (hl+), a
	inc de
	jr 1$
3$:	ld a, c
	add a, l
	ld c, a			; the low byte of the address past the last cell
	push bc
	call open_run
	pop bc
	inc hl			; go on after the run, unless that is past the last cell
	ld a, c
	sub l
	ret z
	ld c, a
	rla
	jr nc, open_beside_run
	ret

; Takes hl = a covered zero, b = row. Returns hl = the cell right of the run. Counts in de.
; Clobbers a, bc.
open_run:
	ld a, (hl-)
	or a
	jr z, open_run
	inc hl			; the cell left of the run
	push hl
	ld c, l
	cp #FIRST_STOPPER
	jr nc, 1$
	or #MS_CELL_OPEN
	inc de
1$:	ld (hl+), a
	ld a, (hl)
2$:	or #MS_CELL_OPEN
	ld (hl+), a
	inc de
	ld a, (hl)
	or a
	jr z, 2$
	cp #FIRST_STOPPER
	jr nc, 3$
	or #MS_CELL_OPEN
	ld (hl), a
	inc de
3$:	ld a, l
	sub c
	inc a
	ld c, a			; length
	push hl

	ld hl, #_ms_flood_top
	ld a, b
	cp (hl)
	jr nc, 4$
	ld (hl), a
4$:	ld hl, #_ms_flood_bottom
	cp (hl)
	jr c, 5$
	ld (hl), a
5$:	ld hl, #next_span
	ld a, (hl+)
	ld h, (hl)
	ld l, a
	inc hl
	inc hl
	ld a, c
	ld (hl+), a
	ld a, b
	ld (hl+), a
	ld a, l
	ld (next_span), a
	ld a, h
	ld (next_span + 1), a
	ld bc, #-4
	add hl, bc
	ld b, h
	ld c, l
	ldhl sp, #2		; the start, under the end
	ld a, (hl+)
	ld (bc), a
	inc bc
	ld a, (hl)
	ld (bc), a
	pop hl
	pop bc
	ret
