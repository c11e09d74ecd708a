/* The cartridge: its mapper, its RAM, and an MBC3's clock. The clock keeps the console's own time,
 * so that a recording replays alike. */
#include "machine.h"

enum { SECONDS, MINUTES, HOURS, DAYS, CONTROL };
enum { NINTH_DAY_BIT = 1, CLOCK_HALTED = 0x40, DAYS_OVERFLOWED = 0x80 };
enum { DAY_SECONDS = 24 * 60 * 60, COUNTED_DAYS = 512, FIRST_CLOCK_REGISTER = 8 };
enum { LOGO_AT = 0x104, LOGO_END = 0x134, MULTICART_BANKS = 16 };
enum { MBC2_BANK_LINE = 0x100, SRAM_PATIENCE = 60 * FRAME_DOTS };

static const uint8_t clock_bits[CLOCK_REGISTERS] = {0x3F, 0x3F, 0x1F, 0xFF, 0xC1};

static void count_days(uint32_t *clock, uint32_t count)
{
    uint32_t days = (clock[CONTROL] & NINTH_DAY_BIT) * 256 + clock[DAYS] + count;
    clock[DAYS] = days % 256;
    clock[CONTROL] = (clock[CONTROL] & ~NINTH_DAY_BIT) | (days / 256 & NINTH_DAY_BIT) |
                     (days >= COUNTED_DAYS ? DAYS_OVERFLOWED : 0);
}

/* A register that was set past its range runs on to its last bit, and carries nothing. */
static void count_second(uint32_t *clock)
{
    for (int unit = SECONDS; unit <= HOURS; unit++) {
        clock[unit] = (clock[unit] + 1) & clock_bits[unit];
        if (clock[unit] != (unit == HOURS ? 24 : 60))
            return;
        clock[unit] = 0;
    }
    count_days(clock, 1);
}

/* Brings the clock up to date, and then moves it on by `more_seconds`. */
OUT_OF_LINE void run_clock(Machine *m, uint32_t more_seconds)
{
    Cartridge *c = &m->cartridge;
    uint64_t dots = c->clock_dots + m->p.dots - c->clock_counted_at;
    c->clock_counted_at = m->p.dots;
    if (m->p.clock.running[CONTROL] & CLOCK_HALTED)
        return;
    c->clock_dots = dots % SECOND_DOTS;
    uint64_t seconds = dots / SECOND_DOTS + more_seconds;
    count_days(m->p.clock.running, seconds / DAY_SECONDS);
    for (seconds %= DAY_SECONDS; seconds; seconds--)
        count_second(m->p.clock.running);
}

/* An MBC1 that holds four games is wired another way. Only a second game's logo gives it away. */
static bool is_multicart(const Machine *m)
{
    bool alike = m->setup.rom_size == 4 * MULTICART_BANKS * ROM_BANK_SIZE;
    for (int at = LOGO_AT; at < LOGO_END; at++)
        alike &= rom[at] == rom[MULTICART_BANKS * ROM_BANK_SIZE + at];
    return alike;
}

static void map_banks(Machine *m)
{
    Cartridge *c = &m->cartridge;
    Mapper mapper = m->setup.mapper;
    unsigned low = 0, high = c->rom_bank, ram = c->ram_bank;
    if (mapper != MAPPER_MBC5 && !high)
        high = 1;
    if (mapper == MAPPER_MBC1) { /* Its two RAM bank lines are also the ROM's highest. */
        unsigned game_banks = c->is_multicart ? MULTICART_BANKS : 32;
        high = high % game_banks + ram % 4 * game_banks;
        ram = c->mode & 1 ? ram % 4 : 0;
        low = ram * game_banks;
    }
    c->low_rom_offset = low * ROM_BANK_SIZE % m->setup.rom_size;
    m->p.rom_offset = high * ROM_BANK_SIZE % m->setup.rom_size;
    c->sram_offset = ram * SRAM_BANK_SIZE;
}

static void write_mapper(Machine *m, uint16_t address, uint8_t value)
{
    static const uint8_t bank_bits[] = {
        [MAPPER_MBC1] = 0x1F, [MAPPER_MBC2] = 0x0F, [MAPPER_MBC3] = 0x7F};
    Cartridge *c = &m->cartridge;
    Mapper mapper = m->setup.mapper;
    if (mapper == MAPPER_NONE || (mapper == MAPPER_MBC2 && address >= 0x4000))
        return;
    if (mapper == MAPPER_MBC2 ? !(address & MBC2_BANK_LINE) : address < 0x2000) {
        if (!c->sram_enabled)
            c->sram_enabled_at = m->p.dots;
        c->sram_enabled = (value & 0x0F) == 0x0A;
    } else if (address < 0x4000 && mapper == MAPPER_MBC5) {
        c->rom_bank = address < 0x3000 ? (c->rom_bank & 0x100) | value
                                       : (c->rom_bank & 0xFF) | (value & 1) << 8;
    } else if (address < 0x4000) { /* An MBC3 of over 2 MiB is an MBC30, which has one more bit. */
        bool is_mbc30 = mapper == MAPPER_MBC3 && m->setup.rom_size > 128 * ROM_BANK_SIZE;
        c->rom_bank = is_mbc30 ? value : value & bank_bits[mapper];
    } else if (address < 0x6000) {
        c->ram_bank = value & 0x0F;
    } else {
        if (m->setup.has_clock && value & ~c->mode & 1) {
            run_clock(m, 0);
            memcpy(m->p.clock.latched, m->p.clock.running, sizeof m->p.clock.latched);
        }
        c->mode = value;
    }
    map_banks(m);
}

static bool shows_clock(const Machine *m)
{
    return m->setup.has_clock && m->cartridge.ram_bank >= FIRST_CLOCK_REGISTER;
}

static bool sram_refuses(Machine *m, uint16_t address)
{
    bool answers = m->cartridge.sram_enabled && (m->setup.sram_size || shows_clock(m));
    return refused(m, !answers, FAULT_SRAM_DISABLED, address);
}

static uint8_t *sram_byte(Machine *m, uint16_t address)
{
    return &m->p.sram[(m->cartridge.sram_offset + address - SRAM_START) % m->setup.sram_size];
}

static uint8_t read_sram(Machine *m, uint16_t address)
{
    unsigned unit = m->cartridge.ram_bank - FIRST_CLOCK_REGISTER;
    if (sram_refuses(m, address))
        return OPEN_BUS;
    if (shows_clock(m))
        return unit < CLOCK_REGISTERS ? m->p.clock.latched[unit] : OPEN_BUS;
    return *sram_byte(m, address) | (m->setup.mapper == MAPPER_MBC2 ? 0xF0 : 0);
}

static void write_sram(Machine *m, uint16_t address, uint8_t value)
{
    unsigned unit = m->cartridge.ram_bank - FIRST_CLOCK_REGISTER;
    if (sram_refuses(m, address) || ++m->p.sram_writes > m->p.last_sram_write)
        return;
    if (!shows_clock(m)) {
        *sram_byte(m, address) = value;
    } else if (unit < CLOCK_REGISTERS) {
        run_clock(m, 0);
        m->p.clock_writes++;
        m->p.clock.running[unit] = value & clock_bits[unit];
        if (unit == SECONDS)
            m->cartridge.clock_dots = 0;
    }
}

/* Only a save can be spoilt when the power goes, so RAM with no battery may stay enabled. */
static void check_sram_is_closed(Machine *m, uint64_t after_dots)
{
    if (m->cartridge.sram_enabled && m->setup.has_battery && m->setup.mapper != MAPPER_NONE &&
        m->p.dots - m->cartridge.sram_enabled_at >= after_dots)
        fault(m, FAULT_SRAM_LEFT_ENABLED, SRAM_START);
}
