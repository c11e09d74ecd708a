/* The video routines, with arguments at and past their limits. */
#include "results.h"
#include <gb/cgb.h>
#include <gb/gb.h>
#include <gb/metasprites.h>
#include <string.h>

uint8_t data[1024];
const metasprite_t trio[] = {METASPR_ITEM(-8, -4, 0, 0), METASPR_ITEM(0, 127, 255, S_FLIPX),
                             METASPR_ITEM(100, 8, 2, 7), METASPR_TERM};

/* Each of these wipes what it has summed, for the next call. */
uint16_t taken(uint8_t *start, uint16_t length)
{
    uint16_t sum = digest(start, length);
    memset(start, 0, length);
    return sum;
}
#define BACKGROUND() taken(_SCRN0, 1024)
#define WINDOW() taken(_SCRN1, 1024)
#define PATTERNS() taken(_VRAM, 6144)
#define SPRITES() taken((uint8_t *)shadow_OAM, 160)

uint16_t background_colors(void)
{
    uint8_t bytes[64];
    for (uint8_t i = 0; i < sizeof bytes; i++) {
        BCPS_REG = i;
        bytes[i] = BCPD_REG;
    }
    return digest(bytes, sizeof bytes);
}

void maps(void)
{
    RESULT(get_bkg_xy_addr(31, 7), 0x98FF);
#if __GBDK_VERSION >= 450
    RESULT(get_bkg_xy_addr(33, 0), 0x9801);
    RESULT(get_bkg_xy_addr(33, 7), 0x98E1);
    RESULT(get_win_xy_addr(255, 41), 0x9D3F);
#endif
    RESULT(set_bkg_tile_xy(33, 34, 5), 0x9841);
    RESULT(set_win_tile_xy(255, 255, 5), 0x9FFF);
    RESULT(get_bkg_tile_xy(33, 1), 5);
    RESULT(BACKGROUND() + WINDOW(), 0xAD55);
    set_bkg_tiles(33, 0, 3, 2, data);
    set_bkg_tiles(62, 39, 5, 3, data);
    set_bkg_tiles(29, 30, 40, 4, data);
    RESULT(BACKGROUND(), 0x357B);
    set_win_tiles(3, 3, 0, 2, data);
    RESULT(WINDOW(), 0xEBEB);
    set_win_tiles(3, 3, 2, 0, data);
    RESULT(WINDOW(), 0xBFA7);
    fill_bkg_rect(34, 2, 1, 1, 7);
    fill_bkg_rect(5, 31, 200, 2, 8);
    RESULT(BACKGROUND(), 0x0E26);
    fill_win_rect(5, 5, 0, 1, 9);
    fill_win_rect(7, 7, 1, 0, 10);
    RESULT(WINDOW(), 0x31CC);
}

void patterns(void)
{
    set_bkg_data(126, 4, data);
    set_win_data(254, 4, data);
    RESULT(PATTERNS(), 0x4CE1);
    set_sprite_data(254, 4, data);
    set_sprite_1bpp_data(255, 2, data + 99);
    RESULT(PATTERNS(), 0xA1BC);
    set_sprite_1bpp_data(200, 0, (const uint8_t *)_SCRN0);
    set_bkg_1bpp_data(127, 2, data);
    LCDC_REG |= LCDCF_BG8000;
    set_bkg_data(255, 2, data);
    RESULT(PATTERNS(), 0x413A);
}

void sprites(void)
{
    RESULT(move_metasprite(trio, 3, 0, 250, 2), 3);
    RESULT(move_metasprite(trio, 3, 38, 50, 60), 2);
    RESULT(move_metasprite(trio, 3, 40, 50, 60), 0);
    hide_metasprite(trio, 255);
    hide_metasprite(trio, 39);
    hide_sprites_range(2, 1);
    hide_sprites_range(1, 1);
    scroll_sprite(0, -9, 9);
    RESULT(SPRITES(), 0x2036);

    RESULT(move_metasprite_ex(trio, 3, S_PALETTE | 1, 0, 250, 2), 3);
    RESULT(move_metasprite_flipx(trio, 4, 1, 3, 5, 60), 3);
    RESULT(move_metasprite_flipy(trio, 5, 0, 6, 50, 3), 3);
    SPRITES_8x16;
    RESULT(move_metasprite_flipy(trio, 6, 0, 9, 50, 60), 3);
    RESULT(move_metasprite_flipxy(trio, 7, S_FLIPX, 38, 50, 60), 2);
    RESULT(move_metasprite_flipx(trio, 7, 0, 40, 50, 60), 0);
    RESULT(SPRITES(), 0x3D74);
}

void colors(void)
{
    set_bkg_palette(0, 8, (const palette_color_t *)data);
    set_bkg_palette(7, 2, (const palette_color_t *)data + 50);
    set_bkg_palette_entry(9, 5, 0x1234);
    RESULT(background_colors(), 0x12BF);
    set_bkg_palette(3, 0, (const palette_color_t *)data);
    RESULT(background_colors(), 0x2FE1);
}

void main(void)
{
    for (uint16_t i = 0; i < sizeof data; i++)
        data[i] = i * 7 + (i >> 8) + 1;
    DISPLAY_OFF;
    memset(_VRAM, 0, 0x2000);
    maps();
    patterns();
    sprites();
    colors();
    FINISH();
}
