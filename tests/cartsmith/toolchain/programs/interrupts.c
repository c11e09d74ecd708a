/* Handlers, waiting and buttons. The test holds A and Left. */
#include "check.h"
#include <gb/gb.h>

volatile uint8_t order, blanks, line, ticks;

void first(void) { order = 1; }
void second(void) { order = order == 1 ? 2 : 9; }
void count(void) { blanks++; }
void on_line(void) { line = LY_REG; }
void on_timer(void) { ticks++; }

void main(void)
{
    CHECK(LCDC_REG == (LCDCF_ON | LCDCF_WIN9C00) && BGP_REG == 0xE4 && CURRENT_BANK == 1);
    CRITICAL {
        add_VBL(first);
        add_VBL(second);
        add_VBL(count);
        add_LCD(on_line);
        add_TIM(on_timer);
    }
    LYC_REG = 50;
    STAT_REG = STATF_LYC;
    TAC_REG = TACF_START | TACF_16KHZ;
    set_interrupts(VBL_IFLAG | LCD_IFLAG | TIM_IFLAG);

    wait_vbl_done();
    uint16_t start = sys_time;
    blanks = 0;
    for (uint8_t frame = 0; frame < 10; frame++) {
        wait_vbl_done();
        CHECK(LY_REG >= 144);
    }
    CHECK(sys_time == start + 10 && blanks == 10 && order == 2);
    CHECK((line == 50 || line == 51) && ticks >= 10);

    remove_VBL(second);
    wait_vbl_done();
    CHECK(order == 1 && blanks == 11);

    disable_interrupts();
    blanks = 0;
    delay(40);
    set_bkg_tile_xy(0, 0, 1);
    delay(40);
    CHECK(blanks == 0);
    enable_interrupts();

    wait_vbl_done();
    start = sys_time;
    delay(500);
    CHECK(sys_time - start >= 29 && sys_time - start <= 32);

    CHECK(joypad() == (J_A | J_LEFT) && waitpad(J_A | J_B) == J_A);
    DISPLAY_OFF;
    wait_vbl_done();
    CHECK(!(LCDC_REG & LCDCF_ON) && IE_REG == (VBL_IFLAG | LCD_IFLAG | TIM_IFLAG));
    FINISH();
}
