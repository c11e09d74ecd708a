; The grid, as core/board.h has it.
	.include "ms_limits.inc"

MS_CELL_MINE_BIT = 4
MS_CELL_BORDER_BIT = 7
MS_CELL_FLAG = 0x20
MS_CELL_OPEN = 0x40
MS_STRIDE = MS_MAX_WIDTH + 1
MS_GRID_SIZE = (MS_MAX_HEIGHT + 2) * MS_STRIDE + 1
