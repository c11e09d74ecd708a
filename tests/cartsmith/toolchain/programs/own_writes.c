/* A game that checks STAT itself, while handlers come between its checks and its writes.
 * Then a handler that switches its own interrupt off, while the runtime is masking IE. */
#include "check.h"
#include <gb/gb.h>

volatile uint8_t shots;

void dawdle(void)
{
    static uint8_t length;
    length += 3;
    for (volatile uint8_t i = length & 7; i; i--)
        ;
}

void one_shot(void)
{
    shots++;
    IE_REG = VBL_IFLAG;
}

void write_and_wait(void) NAKED
{
    /* clang-format off */
    __asm
        ld hl, #0x9800
    1$: ldh a, (_STAT_REG)
        and #2
        jr nz, 1$
        nop
        nop
        ld (hl+), a ; 8 cycles after the check
        bit 5, h
        jr z, 1$
        ret
    __endasm;
    /* clang-format on */
}

void main(void)
{
    add_TIM(dawdle);
    TMA_REG = 190;
    TAC_REG = TACF_START | TACF_262KHZ;
    set_interrupts(VBL_IFLAG | TIM_IFLAG);
    for (uint8_t i = 0; i < 4; i++)
        write_and_wait();

    remove_TIM(dawdle);
    add_TIM(one_shot);
    for (uint8_t i = 0; i < 200; i++) {
        disable_interrupts();
        shots = 0;
        TIMA_REG = i;
        set_interrupts(VBL_IFLAG | TIM_IFLAG);
        fill_bkg_rect(0, 0, 32, 2, i);
        CHECK(shots == 1 && IE_REG == VBL_IFLAG);
    }
    FINISH();
}
