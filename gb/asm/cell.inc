; The grid, as core/board.h has it.
	.include "ms_limits.inc"

MS_CELL_MINE_BIT = 4
MS_CELL_BORDER_BIT = 7
MS_CELL_FLAG = 0x20
MS_CELL_OPEN = 0x40
MS_STRIDE = MS_MAX_WIDTH + 1
MS_GRID_SIZE = (MS_MAX_HEIGHT + 2) * MS_STRIDE + 1

; Takes hl = a cell. Puts a mine there and counts it in the cells around. Clobbers de, hl.
; 52 cycles.
	.macro PUT_MINE
	set MS_CELL_MINE_BIT, (hl)
	ld de, #-MS_STRIDE - 1
	add hl, de
	ld de, #MS_STRIDE - 2
	inc (hl)
	inc hl
	inc (hl)
	inc hl
	inc (hl)
	add hl, de
	inc (hl)
	inc hl
	inc hl
	inc (hl)
	add hl, de
	inc (hl)
	inc hl
	inc (hl)
	inc hl
	inc (hl)
	.endm
