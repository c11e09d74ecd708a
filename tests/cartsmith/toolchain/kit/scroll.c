/* Shows whichever map the test asks for, with the screen on and a busy timer. */
#include <cartsmith/map.h>
#include <gbdk/platform.h>

#include "big.h"
#include "cave.h"
#include "rich.h"
#include "small.h"
#include "wide.h"

const cs_map_t maps[] = {CS_MAP(cave), CS_MAP(wide), CS_MAP(big), CS_MAP(small), CS_MAP(rich)};

volatile uint8_t to_load, is_busy, cell, solid, bank_after;
volatile int16_t x, y, berry_x;

static void do_nothing(void) {}

static uint8_t is_cave;

void main(void)
{
    CRITICAL {
        add_TIM(do_nothing);
    }
    TMA_REG = 0x90;
    TAC_REG = TACF_START | TACF_262KHZ;
    set_interrupts(VBL_IFLAG | TIM_IFLAG);
    SWITCH_ROM(BANK(cave));
    for (uint8_t n = 0; n < cave_things_COUNT; n++) {
        if (cave_things[n].type == cave_TYPE_berry)
            berry_x = cave_things[n].x;
    }
    SWITCH_ROM(1);
    SHOW_BKG;
    DISPLAY_ON;
    for (;;) {
        if (is_busy) {
            if (to_load) {
                cs_map_load(&maps[to_load - 1]);
                is_cave = to_load == 1;
            }
            to_load = 0;
            cs_map_scroll(x, y);
            cell = cs_map_at(x, y);
            solid = is_cave ? cs_map_lookup(x, y, cave_solid) : 0;
            bank_after = CURRENT_BANK;
            is_busy = 0;
        }
        vsync();
        move_bkg((uint8_t)cs_map_x, (uint8_t)cs_map_y);
    }
}
