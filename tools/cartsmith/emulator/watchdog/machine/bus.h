/* Memory, mappers, ports, timer and DMA. An access that a console would lose is lost here too. */
#include "machine.h"

enum { OPEN_BUS = 0xFF, TIMER_ON = 4, AUTO_INCREMENT = 0x80, HDMA_BLOCK = 16, DMA_SET_UP = 2 };
enum { FIRST_CLOCK_REGISTER = 8, SEND = 0x80, FAST = 2, OWN_CLOCK = 1 };
enum { SERIAL_CYCLES = 1024, FAST_SERIAL_CYCLES = 32 };

static uint8_t peek(Machine *m, uint16_t address);

static bool timer_signal(const Machine *m, uint64_t cycles)
{
    static const uint8_t divider_bits[] = {128, 2, 8, 32};
    return PORT(TAC) & TIMER_ON && (cycles - m->divider_reset_at) & divider_bits[PORT(TAC) & 3];
}

static void count_timer(Machine *m) { m->timer_overflowed = ++PORT(TIMA) == 0; }

static bool needs_every_cycle(const Machine *m)
{
    return (PORT(TAC) & TIMER_ON) | m->timer_overflowed | m->dma_cycles_left |
           m->serial_cycles_left;
}

static void run_clocked_ports(Machine *m)
{
    if (m->timer_overflowed) {
        m->timer_overflowed = false;
        PORT(TIMA) = PORT(TMA);
        PORT(IF) |= INT_TIMER;
    }
    if (timer_signal(m, m->p.cycles - 1) && !timer_signal(m, m->p.cycles))
        count_timer(m);
    if (m->serial_cycles_left && !--m->serial_cycles_left) {
        PORT(SB) = OPEN_BUS;
        PORT(SC) &= ~SEND;
        PORT(IF) |= INT_SERIAL;
    }
    if (m->dma_cycles_left && --m->dma_cycles_left && m->dma_cycles_left <= OAM_SIZE) {
        int at = OAM_SIZE - m->dma_cycles_left;
        m->p.high[at] = peek(m, PORT(DMA) << 8 | at);
        m->p.high_marks[at] |= WRITTEN;
    }
}

/* Kept out of line, so that `cycle` is small enough to go inline. */
__attribute__((noinline)) static void run_peripherals(Machine *m)
{
    if (needs_every_cycle(m))
        run_clocked_ports(m);
    while (m->dots >= m->next_event)
        lcd_event(m);
}

static inline void cycle(Machine *m)
{
    m->p.cycles++;
    m->dots += CYCLE_DOTS >> m->double_speed;
    if (needs_every_cycle(m) || m->dots >= m->next_event)
        run_peripherals(m);
}

static uint32_t place_of(const Machine *m, uint16_t address)
{
    if (address >= VRAM_START)
        return m->setup.rom_size;
    return address < ROM_BANK_SIZE ? address : m->p.rom_offset + address - ROM_BANK_SIZE;
}

static unsigned wram_index(const Machine *m, uint16_t address)
{
    return address % WRAM_BANK_SIZE + (address & WRAM_BANK_SIZE ? m->wram_offset : 0);
}

static bool is_vram(uint16_t address) { return address >= VRAM_START && address < SRAM_START; }

static bool is_ram(uint16_t address)
{
    return address < HRAM_START ? address >= WRAM_START && address < PORTS_START : address != IE;
}

static uint8_t *ram_marks(Machine *m, uint16_t address)
{
    return address < OAM_START ? &m->p.wram_marks[wram_index(m, address)]
                               : &m->p.high_marks[address - OAM_START];
}

static uint8_t marks(Machine *m, uint16_t address)
{
    return address < WRAM_START ? 0 : *ram_marks(m, address);
}

static bool refused(Machine *m, bool locked, Fault kind, uint16_t address)
{
    if (locked)
        fault(m, kind, address);
    return locked;
}

static uint8_t *palette_byte(Machine *m, uint16_t port)
{
    return &m->palettes[port == OCPD][PORT(port - 1) % sizeof m->palettes[0]];
}

static uint8_t read_port(Machine *m, uint16_t port)
{
    uint8_t value = PORT(port);
    m->trace.polls += port == P1 || port == LY;
    if (port >= KEY1 && port != IE && !m->setup.colour)
        return OPEN_BUS;
    switch (port) {
    case P1: {
        uint8_t down = (value & 0x10 ? 0 : m->p.buttons) | (value & 0x20 ? 0 : m->p.buttons >> 4);
        return 0xC0 | (value & 0x30) | (~down & 0x0F);
    }
    case DIV: return (m->p.cycles - m->divider_reset_at) >> 6;
    case TAC:
    case SVBK: return value | 0xF8;
    case IF: return value | 0xE0;
    case KEY1: return m->double_speed << 7 | 0x7E | (value & 1);
    case VBK: return value | 0xFE;
    case BCPD:
    case OCPD:
        return refused(m, vram_locked(m), FAULT_PALETTE, port) ? OPEN_BUS : *palette_byte(m, port);
    default: return value;
    }
}

static uint8_t peek(Machine *m, uint16_t address)
{
    if (address < ROM_BANK_SIZE)
        return m->setup.rom[address];
    if (address < VRAM_START)
        return m->setup.rom[m->p.rom_offset + address - ROM_BANK_SIZE];
    if (address < SRAM_START) {
        if (refused(m, vram_locked(m), FAULT_VRAM, address))
            return OPEN_BUS;
        return m->p.vram[m->vram_offset + address - VRAM_START];
    }
    if (address < WRAM_START) {
        if (m->clock_mapped)
            return 0;
        if (refused(m, !m->sram_enabled, FAULT_SRAM_DISABLED, address))
            return OPEN_BUS;
        return m->p.sram[m->sram_offset + address - SRAM_START];
    }
    if (address >= PORTS_START && (address < HRAM_START || address == IE))
        return read_port(m, address);
    if (address >= ECHO_START && address < PORTS_START) {
        if (address < OAM_START || address >= OAM_END)
            fault(m, FAULT_ECHO, address);
        else if (refused(m, oam_locked(m), FAULT_OAM, address))
            return OPEN_BUS;
    }
    if (!(marks(m, address) & WRITTEN))
        fault(m, FAULT_UNWRITTEN, address);
    return address < OAM_START ? m->p.wram[wram_index(m, address)] : PORT(address);
}

static void write_mapper(Machine *m, uint16_t address, uint8_t value)
{
    Mapper mapper = m->setup.mapper;
    unsigned rom_bank = m->p.rom_offset / ROM_BANK_SIZE;
    unsigned sram_bank = m->sram_offset / SRAM_BANK_SIZE;
    if (mapper == MAPPER_NONE)
        return;
    if (address < 0x2000) {
        if (!m->sram_enabled)
            m->sram_enabled_at = m->dots;
        m->sram_enabled = m->setup.sram_size && (value & 0x0F) == 0x0A;
    } else if (address < 0x4000 && mapper == MAPPER_MBC5) {
        rom_bank = address < 0x3000 ? (rom_bank & 0x100) | value : (rom_bank & 0xFF) | value << 8;
    } else if (address < 0x4000) {
        rom_bank = value & (mapper == MAPPER_MBC1 ? 0x1F : 0x7F);
        rom_bank += rom_bank == 0;
    } else if (mapper == MAPPER_MBC1) {
        if (address < 0x6000)
            m->mbc1_high_bits = value & 3;
        else
            m->mbc1_ram_banking = value & 1;
        sram_bank = m->mbc1_ram_banking ? m->mbc1_high_bits : 0;
    } else if (address < 0x6000) {
        sram_bank = value;
        m->clock_mapped = mapper == MAPPER_MBC3 && value >= FIRST_CLOCK_REGISTER;
    }
    m->p.rom_offset = rom_bank * ROM_BANK_SIZE % m->setup.rom_size;
    if (m->setup.sram_size)
        m->sram_offset = sram_bank * SRAM_BANK_SIZE % m->setup.sram_size;
}

static void write_vram(Machine *m, uint16_t address, uint8_t value)
{
    if (!refused(m, vram_locked(m), FAULT_VRAM, address))
        m->p.vram[m->vram_offset + address - VRAM_START] = value;
}

static void copy_hdma_block(Machine *m)
{
    for (int i = 0; i < HDMA_BLOCK; i++) {
        if (m->double_speed || i % 2 == 0)
            cycle(m);
        write_vram(m, VRAM_START + m->hdma_to++ % VRAM_BANK_SIZE, peek(m, m->hdma_from++));
    }
    m->hdma_due = false;
    PORT(HDMA5) = --m->hdma_blocks_left - 1;
}

static void start_hdma(Machine *m, uint8_t value)
{
    bool in_hblanks = value & 0x80;
    if (m->hdma_blocks_left && !in_hblanks) {
        PORT(HDMA5) |= 0x80;
        m->hdma_blocks_left = 0;
        m->hdma_due = false;
        return;
    }
    m->hdma_blocks_left = (PORT(HDMA5) = value & 0x7F) + 1;
    m->hdma_due = m->mode == MODE_HBLANK;
    if (!in_hblanks)
        cycle(m);
    while (m->hdma_blocks_left && !in_hblanks)
        copy_hdma_block(m);
}

static void write_port(Machine *m, uint16_t port, uint8_t value)
{
    if (port >= KEY1 && port != IE && !m->setup.colour)
        return;
    switch (port) {
    case SC:
        m->serial_cycles_left = !(value & SEND && value & OWN_CLOCK) ? 0
                                : value & FAST && m->setup.colour    ? FAST_SERIAL_CYCLES
                                                                     : SERIAL_CYCLES;
        break;
    case DIV:
        if (timer_signal(m, m->p.cycles))
            count_timer(m);
        m->divider_reset_at = m->p.cycles;
        return;
    case TIMA: m->timer_overflowed = false; break;
    case LCDC: write_lcdc(m, value); return;
    case STAT: write_stat(m, value); return;
    case LYC:
        PORT(port) = value;
        update_stat(m);
        return;
    case LY: return;
    case DMA: m->dma_cycles_left = OAM_SIZE + DMA_SET_UP; break;
    case KEY1: value &= 1; break;
    case VBK: m->vram_offset = (value & 1) * VRAM_BANK_SIZE; break;
    case SVBK: m->wram_offset = (value & 7 ? value & 7 : 1) * WRAM_BANK_SIZE; break;
    case HDMA1: m->hdma_from = value << 8 | (m->hdma_from & 0xFF); return;
    case HDMA2: m->hdma_from = (m->hdma_from & 0xFF00) | (value & 0xF0); return;
    case HDMA3: m->hdma_to = value << 8 | (m->hdma_to & 0xFF); return;
    case HDMA4: m->hdma_to = (m->hdma_to & 0xFF00) | (value & 0xF0); return;
    case HDMA5: start_hdma(m, value); return;
    case BCPD:
    case OCPD:
        if (!refused(m, vram_locked(m), FAULT_PALETTE, port))
            *palette_byte(m, port) = value;
        if (PORT(port - 1) & AUTO_INCREMENT)
            PORT(port - 1) = (PORT(port - 1) + 1) | AUTO_INCREMENT;
        return;
    default: break;
    }
    PORT(port) = value;
}

static void poke(Machine *m, uint16_t address, uint8_t value)
{
    if (address < VRAM_START) {
        write_mapper(m, address, value);
    } else if (address < SRAM_START) {
        write_vram(m, address, value);
    } else if (address < WRAM_START) {
        if (m->clock_mapped || refused(m, !m->sram_enabled, FAULT_SRAM_DISABLED, address))
            return;
        if (++m->p.sram_writes <= m->p.last_sram_write)
            m->p.sram[m->sram_offset + address - SRAM_START] = value;
    } else if (address < OAM_START) {
        if (address >= ECHO_START)
            fault(m, FAULT_ECHO, address);
        m->p.wram[wram_index(m, address)] = value;
        m->p.wram_marks[wram_index(m, address)] |= WRITTEN;
    } else if (address >= PORTS_START && (address < HRAM_START || address == IE)) {
        write_port(m, address, value);
    } else {
        if (address < OAM_END && refused(m, oam_locked(m), FAULT_OAM, address))
            return;
        if (address >= OAM_END && address < PORTS_START)
            fault(m, FAULT_ECHO, address);
        PORT(address) = value;
        m->p.high_marks[address - OAM_START] |= WRITTEN;
    }
}

/* Pan Docs, "OAM DMA bus conflicts". A CGB has a bus each for the cartridge, VRAM and WRAM, and DMA
 * takes only that of its source. */
static bool dma_blocks(const Machine *m, uint16_t address)
{
    uint16_t source = PORT(DMA) << 8;
    if (m->setup.dmg || address >= OAM_START)
        return address < PORTS_START;
    if (is_vram(source) || is_vram(address))
        return is_vram(source) && is_vram(address);
    return (source >= WRAM_START) == (address >= WRAM_START) || source >= ECHO_START;
}

static inline void take_bus(Machine *m, uint16_t address)
{
    cycle(m);
    if (m->dma_cycles_left && m->dma_cycles_left <= OAM_SIZE && dma_blocks(m, address))
        fault(m, FAULT_DMA, address);
}

static inline uint8_t load(Machine *m, uint16_t address)
{
    take_bus(m, address);
    return address < ROM_BANK_SIZE ? m->setup.rom[address] : peek(m, address);
}

static inline void store(Machine *m, uint16_t address, uint8_t value)
{
    take_bus(m, address);
    poke(m, address, value);
    uint64_t written = address << 8 | value;
    m->trace.addresses += address;
    m->trace.values += written * written; /* Squared, so that +1 here and -1 there do not cancel. */
}
