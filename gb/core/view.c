#include "view.h"

#include "board.h"
#include "game.h"

uint8_t ms_view_of(uint8_t cell)
{
    uint8_t mine = cell & MS_CELL_MINE;
    if (cell & MS_CELL_OPEN)
        return mine ? MS_VIEW_HIT_MINE : cell & MS_CELL_COUNT;
    if (cell & MS_CELL_FLAG)
        return ms_game.status == MS_LOST && !mine ? MS_VIEW_WRONG_FLAG : MS_VIEW_FLAG;
    if (mine && ms_game.status == MS_LOST)
        return MS_VIEW_MINE;
    if (mine && ms_game.status == MS_WON)
        return MS_VIEW_FLAG;
    return MS_VIEW_COVERED;
}
