/* The part of GBDK's <gb/gb.h> that cartsmith's runtime has.
 *
 * A function that touches VRAM waits until it may, so each is safe with the LCD on, with
 * interrupts on or off, and inside a handler.
 */
#ifndef CARTSMITH_GB_GB_H
#define CARTSMITH_GB_GB_H

#include <gb/hardware.h>
#include <gbdk/version.h>
#include <stdint.h>
#include <types.h>

#define NINTENDO
#define GAMEBOY

/* The console */

#define DMG_TYPE 0x01
#define MGB_TYPE 0xFF
#define CGB_TYPE 0x11
#define GBA_NOT_DETECTED 0
#define GBA_DETECTED 1
#define DEVICE_SUPPORTS_COLOR (_cpu == CGB_TYPE)

extern uint8_t _cpu;
extern uint8_t _is_GBA;

/* Time */

extern volatile uint16_t sys_time; /* Vertical blanks since power-on. */

/* Sleeps until the next vertical blank's handlers have run. Returns at once if the LCD is off,
 * and never if interrupts are disabled. */
void wait_vbl_done(void) PRESERVES_REGS(b, c, d, e, h, l);
void vsync(void);
/* Half as long at double speed. 0 means 65,536. */
void delay(uint16_t milliseconds);

/* Interrupts. Each takes up to four handlers, called in the order they were added. */

#define EMPTY_IFLAG 0x00U
#define VBL_IFLAG 0x01U
#define LCD_IFLAG 0x02U
#define TIM_IFLAG 0x04U
#define SIO_IFLAG 0x08U
#define JOY_IFLAG 0x10U

typedef void (*int_handler)(void);

void add_VBL(int_handler handler);
void add_LCD(int_handler handler);
void add_TIM(int_handler handler);
void add_SIO(int_handler handler);
void add_JOY(int_handler handler);
void remove_VBL(int_handler handler);
void remove_LCD(int_handler handler);
void remove_TIM(int_handler handler);
void remove_SIO(int_handler handler);
void remove_JOY(int_handler handler);
/* Forgets pending interrupts, chooses which may come, and enables them. */
void set_interrupts(uint8_t flags) PRESERVES_REGS(b, c, d, e);

inline void enable_interrupts(void) { __asm__("ei"); }
inline void disable_interrupts(void) { __asm__("di"); }

/* Buttons */

#define J_RIGHT 0x01U
#define J_LEFT 0x02U
#define J_UP 0x04U
#define J_DOWN 0x08U
#define J_A 0x10U
#define J_B 0x20U
#define J_SELECT 0x40U
#define J_START 0x80U

uint8_t joypad(void) PRESERVES_REGS(b, c, h, l);
uint8_t waitpad(uint8_t buttons) PRESERVES_REGS(b, c, h, l);
void waitpadup(void) PRESERVES_REGS(b, c, h, l);

/* Banks */

#ifdef __SDCC
extern volatile __sfr _current_bank;
/* The compiler knows the bank of a banked function, so an empty one lends it to the name. */
#define BANKREF(name)                                                                              \
    void __func_##name(void) __banked __naked                                                      \
    {                                                                                              \
        __asm__(".local b___func_" #name "\n___bank_" #name " == b___func_" #name);                \
    }
#else
extern volatile uint8_t _current_bank;
#define BANKREF(name)
#endif
#define BANKREF_EXTERN(name) extern const uint8_t __bank_##name;
/* With a second cast, SDCC 4.2 would refuse it in an initializer. */
#define BANK(name) ((uint8_t)&__bank_##name)
#define CURRENT_BANK _current_bank

/* The variable goes first: a handler that switches banks puts back what it finds there. */
#define SWITCH_ROM(bank) (_current_bank = (bank), rROMB0 = _current_bank)
#define SWITCH_RAM(bank) (rRAMB = (bank))
#define ENABLE_RAM (rRAMG = 0x0A)
#define DISABLE_RAM (rRAMG = 0x00)
#define SWITCH_ROM_MBC1 SWITCH_ROM
#define SWITCH_RAM_MBC1 SWITCH_RAM
#define ENABLE_RAM_MBC1 ENABLE_RAM
#define DISABLE_RAM_MBC1 DISABLE_RAM
#define SWITCH_16_8_MODE_MBC1 (*(volatile uint8_t *)0x6000 = 0)
#define SWITCH_4_32_MODE_MBC1 (*(volatile uint8_t *)0x6000 = 1)
#define SWITCH_ROM_MBC5(bank) (rROMB1 = 0, SWITCH_ROM(bank))
#define SWITCH_RAM_MBC5 SWITCH_RAM
#define ENABLE_RAM_MBC5 ENABLE_RAM
#define DISABLE_RAM_MBC5 DISABLE_RAM

/* The display */

#define SCREENWIDTH DEVICE_SCREEN_PX_WIDTH
#define SCREENHEIGHT DEVICE_SCREEN_PX_HEIGHT
#define MINWNDPOSX 7
#define MINWNDPOSY 0
#define MAXWNDPOSX 166
#define MAXWNDPOSY 143

#define DMG_WHITE 0
#define DMG_LITE_GRAY 1
#define DMG_DARK_GRAY 2
#define DMG_BLACK 3
#define DMG_PALETTE(c0, c1, c2, c3)                                                                \
    ((uint8_t)(((c0) & 3) | ((c1) & 3) << 2 | ((c2) & 3) << 4 | ((c3) & 3) << 6))

/* Waits for vertical blank first. */
void display_off(void) PRESERVES_REGS(b, c, d, e, h, l);
void __display_on(void) PRESERVES_REGS(b, c, d, e, h, l);

#define DISPLAY_ON __display_on()
#define DISPLAY_OFF display_off()
#define SHOW_BKG (LCDC_REG |= LCDCF_BGON)
#define HIDE_BKG (LCDC_REG &= ~LCDCF_BGON)
#define SHOW_WIN (LCDC_REG |= LCDCF_WINON)
#define HIDE_WIN (LCDC_REG &= ~LCDCF_WINON)
#define SHOW_SPRITES (LCDC_REG |= LCDCF_OBJON)
#define HIDE_SPRITES (LCDC_REG &= ~LCDCF_OBJON)
#define SPRITES_8x16 (LCDC_REG |= LCDCF_OBJ16)
#define SPRITES_8x8 (LCDC_REG &= ~LCDCF_OBJ16)

inline void move_bkg(uint8_t x, uint8_t y) { SCX_REG = x, SCY_REG = y; }
inline void scroll_bkg(int8_t x, int8_t y) { SCX_REG += x, SCY_REG += y; }
inline void move_win(uint8_t x, uint8_t y) { WX_REG = x, WY_REG = y; }
inline void scroll_win(int8_t x, int8_t y) { WX_REG += x, WY_REG += y; }

/* Tile patterns. A count of 0 means 256. A 1bpp pattern is drawn in colours 0 and 3. */

void set_bkg_data(uint8_t first, uint8_t count, const uint8_t *data);
void set_win_data(uint8_t first, uint8_t count, const uint8_t *data);
void set_sprite_data(uint8_t first, uint8_t count, const uint8_t *data);
void set_bkg_1bpp_data(uint8_t first, uint8_t count, const uint8_t *data);
void set_win_1bpp_data(uint8_t first, uint8_t count, const uint8_t *data);
void set_sprite_1bpp_data(uint8_t first, uint8_t count, const uint8_t *data);
#define set_bkg_2bpp_data set_bkg_data
#define set_sprite_2bpp_data set_sprite_data

/* Tile maps. A rectangle wraps at the edges of the 32x32 map, and a width or height of 0 means 256.
 * An x past 31 starts in a later row, except in set_*_tile_xy and get_*_xy_addr. */

void set_bkg_tiles(uint8_t x, uint8_t y, uint8_t w, uint8_t h, const uint8_t *tiles);
void set_win_tiles(uint8_t x, uint8_t y, uint8_t w, uint8_t h, const uint8_t *tiles);
void fill_bkg_rect(uint8_t x, uint8_t y, uint8_t w, uint8_t h, uint8_t tile);
void fill_win_rect(uint8_t x, uint8_t y, uint8_t w, uint8_t h, uint8_t tile);
uint8_t *get_bkg_xy_addr(uint8_t x, uint8_t y);
uint8_t *get_win_xy_addr(uint8_t x, uint8_t y);
uint8_t *set_bkg_tile_xy(uint8_t x, uint8_t y, uint8_t tile);
uint8_t *set_win_tile_xy(uint8_t x, uint8_t y, uint8_t tile);
void set_vram_byte(uint8_t *address, uint8_t value);
uint8_t get_vram_byte(uint8_t *address);
uint8_t *__bkg_address(uint8_t x, uint8_t y);
uint8_t *__win_address(uint8_t x, uint8_t y);
#define get_bkg_tile_xy(x, y) get_vram_byte(__bkg_address(x, y))
#define get_win_tile_xy(x, y) get_vram_byte(__win_address(x, y))
#define set_tile_map set_bkg_tiles
#define set_tile_xy set_bkg_tile_xy
#define fill_rect fill_bkg_rect

/* Sprites. These change shadow_OAM, which every vertical blank copies to OAM. */

#define MAX_HARDWARE_SPRITES 40
#define HARDWARE_SPRITE_CAN_FLIP_X 1
#define HARDWARE_SPRITE_CAN_FLIP_Y 1
#define S_PALETTE 0x10U
#define S_FLIPX 0x20U
#define S_FLIPY 0x40U
#define S_PRIORITY 0x80U

typedef struct OAM_item_t {
    uint8_t y, x, tile, prop;
} OAM_item_t;

extern volatile OAM_item_t shadow_OAM[];

inline void move_sprite(uint8_t sprite, uint8_t x, uint8_t y)
{
    volatile OAM_item_t *item = &shadow_OAM[sprite];
    item->y = y;
    item->x = x;
}

inline void scroll_sprite(uint8_t sprite, int8_t x, int8_t y)
{
    volatile OAM_item_t *item = &shadow_OAM[sprite];
    item->y += y;
    item->x += x;
}

inline void hide_sprite(uint8_t sprite) { shadow_OAM[sprite].y = 0; }
inline void set_sprite_tile(uint8_t sprite, uint8_t tile) { shadow_OAM[sprite].tile = tile; }
inline void set_sprite_prop(uint8_t sprite, uint8_t prop) { shadow_OAM[sprite].prop = prop; }
inline uint8_t get_sprite_tile(uint8_t sprite) { return shadow_OAM[sprite].tile; }
inline uint8_t get_sprite_prop(uint8_t sprite) { return shadow_OAM[sprite].prop; }

#endif
