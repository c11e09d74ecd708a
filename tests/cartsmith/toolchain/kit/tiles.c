/* Plays whichever map's animations the test asks for, with another bank in view and a busy timer.
 */
#include <cartsmith/map.h>
#include <cartsmith/tiles.h>
#include <gbdk/platform.h>

#include "lake.h"
#include "plain.h"
#include "pond.h"
#include "rich.h"

const cs_map_t maps[] = {CS_MAP(lake), CS_MAP(pond), CS_MAP(rich), CS_MAP(plain)};

volatile uint8_t to_load, steps, is_at_8000, to_stop, bank_after;

static void do_nothing(void) {}

static void load(uint8_t number)
{
    LCDC_REG = is_at_8000 ? LCDC_REG | LCDCF_BG8000 : LCDC_REG & ~LCDCF_BG8000;
    cs_map_load(&maps[number - 1]);
    cs_map_scroll(0, 0);
    if (number == 1)
        cs_tiles_play(CS_TILES(lake));
    else if (number == 2)
        cs_tiles_play(CS_TILES(pond));
    else if (number == 3)
        cs_tiles_play(CS_TILES(rich));
    else
        cs_tiles_play(CS_TILES(plain));
}

void main(void)
{
    CRITICAL {
        add_TIM(do_nothing);
    }
    TMA_REG = 0x90;
    TAC_REG = TACF_START | TACF_262KHZ;
    set_interrupts(VBL_IFLAG | TIM_IFLAG);
    SWITCH_ROM(1);
    cs_tiles_step();
    SHOW_BKG;
    DISPLAY_ON;
    for (;;) {
        if (to_load) {
            load(to_load);
            to_load = 0;
        }
        if (to_stop)
            cs_tiles_stop();
        /* It does not wait for VBlank, so the steps come at all moments of a frame. */
        for (; steps; steps--)
            cs_tiles_step();
        bank_after = CURRENT_BANK;
    }
}
