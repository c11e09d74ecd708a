/* Fills VRAM, palettes and OAM with the LCD on, under a storm of slow timer interrupts. */
#include "check.h"
#include <gb/cgb.h>
#include <gb/gb.h>
#include <gbdk/metasprites.h>

uint8_t data[512];
const metasprite_t pair[] = {METASPR_ITEM(-8, -4, 0, 0), METASPR_ITEM(0, 8, 1, S_FLIPX),
                             METASPR_TERM};

void dawdle(void)
{
    static uint8_t length;
    length += 5;
    for (volatile uint8_t i = length & 7; i; i--)
        ;
}

void main(void)
{
    for (uint16_t i = 0; i < sizeof data; i++)
        data[i] = i * 7 + (i >> 8) + 1;
    DISPLAY_OFF;
    fill_bkg_rect(0, 0, 32, 32, 0);
    fill_win_rect(0, 0, 32, 32, 0);
    set_bkg_data(0, 2, data);
    CRITICAL {
        add_TIM(dawdle);
    }
    TMA_REG = 160;
    TAC_REG = TACF_START | TACF_262KHZ;
    set_interrupts(VBL_IFLAG | TIM_IFLAG);
    SHOW_BKG;
    SHOW_SPRITES;
    DISPLAY_ON;

    set_bkg_data(112, 32, data);
    set_sprite_data(2, 3, data);
    set_bkg_1bpp_data(200, 9, data);
    set_bkg_tiles(1, 2, 19, 17, data);
    set_bkg_tiles(29, 30, 5, 3, data);
    fill_bkg_rect(3, 20, 7, 5, 0x42);
    set_win_tiles(0, 0, 20, 2, data);
    fill_win_rect(30, 4, 4, 2, 0x43);
    CHECK(set_win_tile_xy(5, 9, 0x44) == (uint8_t *)0x9C00 + 9 * 32 + 5);
    CHECK(get_win_tile_xy(5, 9) == 0x44 && get_bkg_tile_xy(1, 2) == data[0]);
    if (_cpu == CGB_TYPE) {
        set_bkg_palette(0, 8, (palette_color_t *)data);
        set_sprite_palette(0, 8, (palette_color_t *)data + 32);
        set_bkg_palette_entry(7, 3, RGB8(255, 128, 8));
    }

    move_sprite(0, 20, 30);
    set_sprite_tile(0, 2);
    set_sprite_prop(0, S_FLIPY);
    CHECK(move_metasprite(pair, 3, 1, 50, 60) == 2);
    move_metasprite(pair, 3, 3, 50, 60);
    hide_metasprite(pair, 3);
    move_metasprite(pair, 3, 5, 50, 60);
    move_metasprite(pair, 3, 7, 50, 60);
    hide_sprites_range(5, 8);
    wait_vbl_done();
    DISPLAY_OFF;
    FINISH();
}
