/* The runtime as assembly sees it, with the stack and the variables moved by flags. */
#include "results.h"
#include <gb/gb.h>

volatile uint8_t lines_seen, called, bytes[6];
uint8_t zeroed[40];

volatile SFR AT(0xFFA0) fast;

void use_restarts(void);
/* Each returns 0 if the registers that GBDK keeps came back unchanged. */
uint8_t spoilt_by_waiting(void);
uint8_t spoilt_by_vram_bytes(void);

void callee(void) { called++; }
void on_line(void) CRITICAL INTERRUPT { lines_seen++; }

void main(void)
{
    uint8_t local;
    RESULT((uint16_t)&local >> 8, 0xCF);
    RESULT(shadow_OAM, 0xC100);
    RESULT((uint16_t)zeroed >= 0xC1A0 && (uint16_t)zeroed < 0xC500, 1);
    RESULT(is_zero(zeroed, sizeof zeroed), 1);
    RESULT(is_zero(shadow_OAM, 160), 1);

    use_restarts();
    RESULT(called, 1);
    RESULT(bytes[0] << 8 | bytes[2], 0x0707);
    RESULT(bytes[3] << 8 | bytes[5], 0x0700);
    RESULT(spoilt_by_waiting(), 0);
    RESULT(spoilt_by_vram_bytes(), 0);

    fast = 7;
    fast += 2;
    RESULT(_HRAM[0x20], 9);

    for (uint8_t i = 0; i < 16; i++)
        _HRAM[i] = 0; /* The copy to OAM runs from elsewhere. */
    move_sprite(0, 12, 34);
    LYC_REG = 10;
    STAT_REG = STATF_LYC;
    wait_vbl_done();
    set_interrupts(VBL_IFLAG | LCD_IFLAG);
    wait_vbl_done();
    wait_vbl_done();
    RESULT(lines_seen, 2);
    RESULT(_OAMRAM[0] << 8 | _OAMRAM[1], 34 << 8 | 12);
    FINISH();
}
