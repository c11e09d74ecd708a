/* Draws the board. Cell (0, 0) is the tile map's first tile; the frame wraps round its edges. */
#ifndef BOARD_MAP_H
#define BOARD_MAP_H

/* A longer side leaves the map no room for the frame: display.c and sprites.c then supply it. */
#define MOST_CELLS_IN_FRAME 30

/* The backdrop and the frame. */
void board_map_draw_surround(void);

void board_map_draw_all(void);

/* The rows that the latest move changed. */
void board_map_draw_changes(void);

#endif
