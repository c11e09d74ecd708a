; The two passes over the grid that 3BV needs. Costs are M-cycles.
	.module score_asm
	.include "cell.inc"
	.globl _ms_cells, _ms_scratch
	.area _CODE

; Twin of ms_copy_grid in core/score.c.
; Takes a = bits. Clobbers all. 11 cycles a cell.
_ms_copy_grid::
	ld b, a
	ld hl, #_ms_cells
	ld de, #_ms_scratch
	ld a, #MS_GRID_SIZE / 255
	ld c, #MS_GRID_SIZE % 255
1$:	push af
2$:	ld a, (hl+)
	and b
	ld (de), a
	inc de
	dec c
	jr nz, 2$
	dec c
	pop af
	sub #1
	jr nc, 1$
	ret

; Twin of ms_find_zero in core/score.c.
; Takes de = from. Returns bc. Clobbers a, hl. 6 cycles a cell.
_ms_find_zero::
	ld h, d
	ld l, e
1$:	ld a, (hl+)
	or a
	jr nz, 1$
	dec hl
	ld b, h
	ld c, l
	ret
