/* Handlers, what switches interrupts on, and a wait that never ends. */
#include "results.h"
#include <gb/cgb.h>
#include <gb/gb.h>

volatile uint8_t calls;

void count(void) { calls++; }
void leave(void)
{
    calls += 16;
    remove_VBL(leave);
}

uint8_t blanks_in_40_ms(void)
{
    uint16_t start = sys_time;
    delay(40);
    return sys_time - start;
}

void main(void)
{
    add_VBL(count);
    add_VBL(count);
    wait_vbl_done();
    calls = 0;
    wait_vbl_done();
    RESULT(calls, 2);
    remove_VBL(count);
    remove_VBL(leave);
    wait_vbl_done();
    RESULT(calls, 3);
    remove_VBL(count);
    add_VBL(leave);
    add_VBL(count);
    wait_vbl_done();
    RESULT(calls, 19);

    disable_interrupts();
    set_bkg_tile_xy(0, 0, 0);
    set_bkg_palette_entry(0, 0, 0);
    add_TIM(count);
    joypad();
    DISPLAY_OFF;
    wait_vbl_done();
    DISPLAY_ON;
    RESULT(blanks_in_40_ms(), 0);
    IF_REG = TIM_IFLAG;
    cpu_fast();
    RESULT(IF_REG & TIM_IFLAG, 0);
    RESULT(blanks_in_40_ms(), 0);
    IF_REG = TIM_IFLAG;
    set_interrupts(VBL_IFLAG);
    RESULT(IF_REG & TIM_IFLAG, 0);
    RESULT(blanks_in_40_ms() > 0, 1);

    /* The test runs on for a few frames, and would see the result below. */
    FINISH();
    CRITICAL {
        wait_vbl_done();
    }
    RESULT(1, 0);
}
