; The solver's passes over its grid. Costs are M-cycles.
	.module solver_asm
	.include "solver.inc"
	.globl _ms_cells, _ms_scratch, _ms_solver_end, _ms_stack_top
	.area _CODE_1

; Twin of ms_load_grid in core/deduce.c.
; Takes a = bits to keep, e = bits to add. Clobbers all.
; 13 cycles a covered cell, 26 a border cell and 53 an open one.
_ms_load_grid::
	ld c, a
	ld b, e
	ld hl, #_ms_cells
	ld de, #_ms_scratch
	jr 3$
1$:	and c
	or b
	ld (de), a
2$:	inc de
3$:	ld a, (hl+)
	cp #MS_CELL_OPEN
	jr c, 1$
	bit MS_CELL_BORDER_BIT, a
	jr z, 4$

	and c
	or b
	and #MS_NEED
	ld (de), a
	ld a, (_ms_solver_end)
	cp e
	jr nz, 2$
	ld a, (_ms_solver_end + 1)
	cp d
	jr nz, 2$
	ret

4$:	and #MS_NEED
	ld (de), a
	push hl
	ld hl, #_ms_stack_top
	ld a, (hl+)
	ld h, (hl)
	ld l, a
	ld a, e
	ld (hl+), a
	ld a, d
	ld (hl+), a
	ld a, l
	ld (_ms_stack_top), a
	ld a, h
	ld (_ms_stack_top + 1), a
	pop hl
	jr 2$

; Twin of ms_find_state in core/deduce.c.
; Takes de = from, a = state. Returns bc. Clobbers all. About 55 cycles, and 6 a cell.
_ms_find_state::
	ld c, a
	ld hl, #_ms_solver_end
	ld a, (hl+)
	ld h, (hl)
	ld l, a
	ld a, (hl)
	push af
	ld (hl), c		; stops the search
	ld b, d
	ld d, h
	ld h, b
	ld a, e
	ld e, l
	ld l, a			; hl = from, de = the end
	ld b, #MS_NEED + 1
1$:
	.rept 3
	ld a, (hl+)
	sub c
	cp b
	jr c, 2$
	.endm
	ld a, (hl+)
	sub c
	cp b
	jr nc, 1$
2$:	pop af
	ld (de), a
	dec hl
	ld b, h
	ld c, l
	ld a, l
	cp e
	ret nz
	ld a, h
	sub d
	ret nz
	ld b, a
	ld c, a
	ret
