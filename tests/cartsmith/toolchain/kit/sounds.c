/* Carries out `order`, and shows what the player says. The tick runs in an interrupt. */
#include <gb/gb.h>

#include "far.h"
#include "low.h"
#include "near.h"

enum { NOTHING, NEAR, FAR, LOW, STOP, RACE };

volatile uint8_t order, is_playing, channels, lost_bank;

void main(void)
{
    uint8_t turn = 0;

    SWITCH_ROM(BANK(low));
    cs_sound_init();
    CRITICAL {
        add_VBL(cs_sound_tick);
    }
    while (order != RACE) {
        if (order == NEAR)
            cs_sound_play(BANK(near), near);
        if (order == FAR)
            cs_sound_play(BANK(far), far);
        if (order == LOW)
            cs_sound_play(BANK(low), low);
        if (order == STOP)
            cs_sound_stop();
        order = NOTHING;
        is_playing = cs_sound_is_playing();
        channels = cs_sound_channels();
        lost_bank |= CURRENT_BANK != BANK(low) || *(volatile uint8_t *)low != 0x40 + low_CHANNELS;
        vsync();
    }

    /* A quick timer, and a loop of uneven length, put a tick at every point of cs_sound_play. */
    CRITICAL {
        add_TIM(cs_sound_tick);
    }
    TAC_REG = 5;
    set_interrupts(TIM_IFLAG);
    while (1) {
        cs_sound_play(BANK(near), near);
        cs_sound_play(BANK(low), low);
        if (++turn & 4)
            TMA_REG = turn & 31;
    }
}
