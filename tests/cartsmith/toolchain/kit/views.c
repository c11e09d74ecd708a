/* Shows the map and the viewport that the test asks for, with the screen on, from banked code. */
#pragma bank 5
#include <cartsmith/map.h>
#include <gbdk/platform.h>

#include "borrower.h"
#include "cave.h"
#include "plain.h"
#include "rich.h"
#include "runs.h"
#include "tall.h"

const cs_map_t maps[] = {CS_MAP(cave), CS_MAP(runs), CS_MAP(borrower),
                         CS_MAP(tall), CS_MAP(rich), CS_MAP(plain)};

volatile uint8_t to_load, viewport[4], is_busy, solid;
volatile int16_t x, y;

void play(void) BANKED
{
    uint8_t is_cave = 0;

    SHOW_BKG;
    DISPLAY_ON;
    for (;;) {
        if (is_busy) {
            if (to_load) {
                cs_map_load(&maps[to_load - 1]);
                is_cave = to_load == 1;
            }
            if (viewport[2])
                cs_viewport_set(viewport[0], viewport[1], viewport[2], viewport[3]);
            to_load = viewport[2] = 0;
            cs_map_scroll(x, y);
            solid = is_cave ? cs_map_lookup(x, y, cave_solid) : 0;
            is_busy = 0;
        }
        vsync();
        move_bkg((uint8_t)cs_map_x, (uint8_t)cs_map_y);
    }
}
