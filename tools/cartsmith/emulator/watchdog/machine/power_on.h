/* What the boot ROM leaves behind, from Pan Docs, "Power-Up Sequence". No boot ROM is run. */
#include "machine.h"

enum { ENTRY = 0x100, BOOT_STACK = 0xFFFE, CGB_FLAG_AT = 0x143, BOOT_DOT = 404 };
/* On hardware, DIV depends on the model and the header. Here it is as PyBoy has it, because games
 * take their seeds from it, and recordings made there must deal the same game. In M-cycles. */
enum { DIVIDER_LEAD = 11 };

static void set_entry_registers(Machine *m)
{
    /* B, C, D, E, H, L, F and A. */
    static const uint8_t dmg[] = {0x00, 0x13, 0x00, 0xD8, 0x01, 0x4D, 0xB0, 0x01};
    static const uint8_t colour[] = {0x00, 0x00, 0xFF, 0x56, 0x00, 0x0D, 0x80, 0x11};
    static const uint8_t compatible[] = {0x00, 0x00, 0x00, 0x08, 0x00, 0x7C, 0x80, 0x11};
    memcpy(m->p.r, m->setup.dmg ? dmg : m->setup.colour ? colour : compatible, sizeof m->p.r);
    if (m->setup.model == MODEL_GBA) { /* Its boot ROM ends with `inc b`. */
        m->p.r[B] = 1;
        m->p.r[F] = 0;
    }
    m->p.pc = ENTRY;
    m->p.sp = BOOT_STACK;
}

/* A CGB gives these colours to every DMG cartridge that is not Nintendo's own. */
static void set_palettes(Machine *m)
{
    static const uint16_t greys[] = {0x7FFF, 0x5294, 0x294A, 0};
    static const uint16_t background[] = {0x7FFF, 0x1BEF, 0x6180, 0};
    static const uint16_t objects[] = {0x7FFF, 0x421F, 0x1CF2, 0};
    memset(m->lcd.palettes[0], 0xFF, sizeof m->lcd.palettes[0]);
    if (m->setup.colour)
        return;
    memcpy(m->lcd.palettes[0], m->setup.dmg ? greys : background, sizeof greys);
    for (size_t at = 0; at < 2 * sizeof greys; at += sizeof greys)
        memcpy(m->lcd.palettes[1] + at, m->setup.dmg ? greys : objects, sizeof greys);
}

static void set_ports(Machine *m)
{
    PORT(IF) = INT_VBLANK;
    PORT(NR11) = 0x80;
    PORT(NR12) = PORT(NR51) = 0xF3;
    PORT(NR50) = 0x77;
    PORT(NR52) = POWER | 1 << PULSE_1; /* The chime has faded, and its channel is still on. */
    PORT(LCDC) = LCDC_ON | LCDC_LOW_TILES | LCDC_BACKGROUND;
    PORT(DMA) = m->setup.dmg ? 0xFF : 0;
    PORT(BGP) = 0xFC;
    PORT(HDMA5) = 0xFF;
}

static void power_on(Machine *m)
{
    set_entry_registers(m);
    set_palettes(m);
    set_ports(m);
    place_stack(m, BOOT_STACK);
    set_up_pointees();
    m->p.last_sram_write = m->timer_reloaded_at = NEVER;
    m->wram_offset = WRAM_BANK_SIZE;
    m->cartridge.rom_bank = 1;
    m->cartridge.sram_enabled = m->setup.mapper == MAPPER_NONE;
    m->cartridge.is_multicart = is_multicart(m);
    map_banks(m);
    memset(m->p.picture, WHITE, sizeof m->p.picture);

    /* The boot ROM hands over late in the last line of the vertical blank. */
    m->p.dots = m->speed_set_at = m->cartridge.clock_counted_at = BOOT_DOT;
    m->cycle_dots = CYCLE_DOTS;
    m->lcd.line = LINES - 1;
    m->lcd.mode = MODE_VBLANK;
    m->lcd.sources = ON_VBLANK;
    m->lcd.matches = true;
    next_phase(&m->lcd, BEGIN_LINE, LINE_DOTS);
    memset(m->due, 0xFF, sizeof m->due);
    m->divider_reset_at = BOOT_DOT - DIVIDER_LEAD * CYCLE_DOTS;
    schedule_falls(m);
}
