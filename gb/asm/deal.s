; Placing mines and counting them. Costs are M-cycles.
	.module deal_asm
	.include "cell.inc"
	.globl _ms_cells, _ms_work, _ms_width, _ms_height, _ms_random_below
	.area _CODE

; Twin of ms_put_mine in core/board.c.
; Takes de = cell. Clobbers de, hl. 58 cycles.
_ms_put_mine::
	ld h, d
	ld l, e
	PUT_MINE
	ret

	.area _CODE_1

; Twin of ms_list_cells in core/deal.c.
; Clobbers all. 12 cycles a cell.
_ms_list_cells::
	ld hl, #_ms_work
	ld de, #_ms_cells + MS_STRIDE + 1
	ld a, (_ms_height)
	ld b, a
1$:	ld a, (_ms_width)
	ld c, a
	push de
2$:	ld a, e
	ld (hl+), a
	ld a, d
	ld (hl+), a
	inc de
	dec c
	jr nz, 2$
	pop de
	ld a, e
	add a, #MS_STRIDE
	ld e, a
	jr nc, 3$
	inc d
3$:	dec b
	jr nz, 1$
	ret

; Twin of ms_scatter in core/deal.c.
; Takes de = listed, bc = mines. Clobbers all. 125 cycles a mine, and ms_random_below.
_ms_scatter::
	push bc
	push de
	call _ms_random_below
	pop de
	dec de
	push de
	ld hl, #_ms_work
	add hl, de
	add hl, de
	ld a, (hl+)
	ld d, (hl)		; d:a = the last of the list
	ld hl, #_ms_work
	add hl, bc
	add hl, bc
	ld e, (hl)
	ld (hl+), a
	ld a, d
	ld d, (hl)
	ld (hl), a
	ld h, d
	ld l, e			; the cell drawn
	PUT_MINE
	pop de
	pop bc
	dec bc
	ld a, b
	or c
	jr nz, _ms_scatter
	ret
