/* Shows every colour of every palette, and carries out `order` from banked code. */
#include <cartsmith/fade.h>
#include <cartsmith/map.h>
#include <gb/cgb.h>
#include <gb/gb.h>

#include "room.h"

enum { NOTHING, OUT, IN, START_OUT, START_IN, RELOAD, POKE, OFF, FAST, HOG, LATE, ROOM };

volatile uint8_t order, color, frames, took, is_fading;
palette_color_t colors[64];

static const cs_map_t level = CS_MAP(room);

void far_fade(uint8_t is_out) BANKED;

/* As a song's tick may, this outlasts the vertical blank. */
static void hog(void)
{
    while (LY_REG >= 144 || LY_REG < 20) {
    }
}

static void hold_up_the_blank(void)
{
    while (LY_REG >= 140) {
    }
}

/* The rows of the screen have a palette each. So do the sprites, which have their DMG's too. */
static void draw(void)
{
    static const uint8_t stripes[16] = {0x33, 0x0F, 0x33, 0x0F, 0x33, 0x0F, 0x33, 0x0F,
                                        0x33, 0x0F, 0x33, 0x0F, 0x33, 0x0F, 0x33, 0x0F};
    set_bkg_data(0, 1, stripes);
    set_sprite_data(0, 1, stripes);
    for (uint8_t row = 0; row < 18; row++) {
        VBK_REG = 1;
        fill_bkg_rect(0, row, 20, 1, row & 7);
        VBK_REG = 0;
        fill_bkg_rect(0, row, 20, 1, 0);
        move_sprite(row, 12, 16 + 8 * row);
        set_sprite_prop(row, (row & 7) | (row & 1) << 4);
    }
}

static void reload(void)
{
    set_bkg_palette(7, 2, colors + 3); /* It wraps round to the first. */
    set_sprite_palette(2, 1, colors + 9);
    set_bkg_palette_entry(3, 1, RGB(31, 2, 9));
    set_sprite_palette_entry(7, 3, RGB(4, 30, 1));
    cs_fade_set_dmg_palettes(0x1B, 0x93, 0x6C);
}

void main(void)
{
    uint16_t next = 1;

    DISPLAY_OFF;
    for (uint8_t i = 0; i < 64; i++)
        colors[i] = next = next * 25173 + 13849;
    set_bkg_palette(0, 8, colors);
    set_sprite_palette(0, 8, colors + 32);
    draw();
    SHOW_BKG;
    SHOW_SPRITES;
    cs_fade_in(8);

    while (1) {
        uint8_t start = (uint8_t)sys_time, now = order;
        if (now == OUT || now == IN)
            far_fade(now == OUT);
        if (now == START_OUT)
            cs_fade_start_out(color, frames);
        if (now == START_IN)
            cs_fade_start_in(frames);
        if (now == RELOAD)
            reload();
        if (now == POKE)
            BGP_REG = 0x4E;
        if (now == OFF) {
            DISPLAY_OFF;
        }
        if (now == FAST)
            cpu_fast();
        if (now == HOG)
            add_VBL(hog);
        if (now == LATE) {
            add_LCD(hold_up_the_blank);
            LYC_REG = 142;
            STAT_REG = STATF_LYC;
            set_interrupts(VBL_IFLAG | LCD_IFLAG);
        }
        if (now == ROOM) {
            cs_map_load(&level);
            cs_map_draw(0, 0);
        }
        is_fading = cs_fade_step();
        if (now) {
            took = (uint8_t)sys_time - start;
            order = NOTHING;
        }
        vsync();
    }
}
