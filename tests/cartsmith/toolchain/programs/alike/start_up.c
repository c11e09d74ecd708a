/* The state in which main() starts, and what the headers say. */
#include "results.h"
#include <gbdk/metasprites.h>
#include <gbdk/platform.h>
#include <gbdk/version.h>
#include <limits.h>
#include <stddef.h>

uint8_t zeroed[300];
uint16_t initialised = 0x1234;
volatile int8_t minus_one = -1;
volatile uint8_t bright = 0xFF;

void main(void)
{
    RESULT(sys_time, 0);
    RESULT(LCDC_REG, 0xC0);
    RESULT(STAT_REG & 0x78, 0);
    RESULT(SCX_REG | SCY_REG | WY_REG, 0);
    RESULT(WX_REG, 7);
    RESULT(BGP_REG, 0xE4);
    RESULT(OBP0_REG, 0xE4);
    RESULT(OBP1_REG, 0x1B);
    RESULT(IE_REG & 0x1F, VBL_IFLAG);
    RESULT(NR52_REG & AUDENA_ON, 0);
    RESULT(TAC_REG & TACF_START, 0);
    RESULT(_cpu, CGB_TYPE);
    RESULT(_is_GBA, 0);
    RESULT(CURRENT_BANK, 1);
    RESULT(*(volatile uint8_t *)0xFF90, 1);
    RESULT(shadow_OAM, 0xC000);
    RESULT(is_zero(shadow_OAM, 160), 1);
    RESULT(is_zero(zeroed, sizeof zeroed), 1);
    RESULT(initialised, 0x1234);

#if __GBDK_VERSION >= 410 && HARDWARE_SPRITE_CAN_FLIP_X && HARDWARE_SPRITE_CAN_FLIP_Y
    RESULT(1, 1);
#else
    RESULT(0, 1);
#endif
#if defined(NINTENDO) && defined(GAMEBOY) && defined(__TARGET_gb) && defined(__PORT_sm83)
    RESULT(1, 1);
#else
    RESULT(0, 1);
#endif
    RESULT(minus_one < MINWNDPOSX && minus_one < MINWNDPOSY, 1);
    RESULT(minus_one < MAXWNDPOSX && minus_one < MAXWNDPOSY, 1);
    RESULT(MAXWNDPOSX << 8 | MAXWNDPOSY, 166U << 8 | 143);
    RESULT(RGB(bright, 1, bright), 0x7C3F);
    RESULT(RGB8(bright, 8, minus_one), 0x7C3F);
    RESULT(RGBHTML(0xFF0810), 0x083F);
    RESULT(DMG_PALETTE(bright, 0, 5, 2), 0x93);
    RESULT(sizeof(metasprite_t) << 8 | sizeof(OAM_item_t), 0x0404);
    RESULT(sizeof(BOOLEAN) + sizeof(WORD) + sizeof(UINT32) + sizeof(size_t), 9);
    RESULT(CHAR_MIN, -128);
    FINISH();
}
