/* The passing of time, and what lies at each address. An access that a console would lose is lost
 * here too. */
#include "machine.h"

enum { AUTO_INCREMENT = 0x80, HDMA_BLOCK = 16, DMA_SET_UP = 2 };
enum { SERIAL_CYCLES = 1024, FAST_SERIAL_CYCLES = 32 };

OUT_OF_LINE uint8_t peek(Machine *m, uint16_t address);

static uint64_t after_cycles(const Machine *m, unsigned count)
{
    return m->p.dots + count * m->cycle_dots;
}

static uint16_t dma_source(const Machine *m)
{
    uint16_t source = PORT(DMA) << 8;
    return source < ECHO_START ? source : source - (ECHO_START - WRAM_START);
}

/* Neither the CPU nor the LCD can see the source or OAM meanwhile, so all is copied at once. */
static void start_dma(Machine *m)
{
    for (int at = 0; at < OAM_SIZE; at++) {
        m->p.high[at] = peek(m, dma_source(m) + at);
        m->p.high_marks[at] |= WRITTEN;
    }
    m->in_dma = true;
    m->lcd.objects_known = false;
    m->due[DMA_END] = after_cycles(m, OAM_SIZE);
}

OUT_OF_LINE void run_due_events(Machine *m)
{
    for (Event event = 0; event < EVENTS; event++) {
        if (m->due[event] > m->p.dots)
            continue;
        m->due[event] = NEVER;
        switch (event) {
        case TIMER_RELOAD: reload_timer(m); break;
        case TIMER_COUNT:
            count_timer(m);
            m->due[event] = next_fall(m, timer_dots(m));
            break;
        case SOUND_STEP:
            step_sound(m);
            m->due[event] = next_fall(m, SOUND_STEP_DOTS);
            break;
        case SERIAL_END: /* There is no cable. */
            PORT(SB) = OPEN_BUS;
            PORT(SC) &= ~SEND;
            PORT(IF) |= INT_SERIAL;
            break;
        case DMA_START: start_dma(m); break;
        default: m->in_dma = false;
        }
    }
    m->first_due = NEVER;
    for (Event event = 0; event < EVENTS; event++)
        if (m->due[event] < m->first_due)
            m->first_due = m->due[event];
}

static uint8_t pending_interrupts(const Machine *m) { return PORT(IE) & PORT(IF) & INT_ALL; }

OUT_OF_LINE void run_events(Machine *m)
{
    if (m->p.dots >= m->first_due)
        run_due_events(m);
    while (m->p.dots >= m->lcd.due)
        lcd_event(m);
    m->needs_care |= m->stop | m->hdma_due | m->in_dma | (m->p.ime && pending_interrupts(m));
    m->deadline = m->lcd.due < m->first_due ? m->lcd.due : m->first_due;
}

INLINE void cycle(Machine *m)
{
    m->p.dots += m->cycle_dots;
    if (__builtin_expect(m->p.dots >= m->deadline, false))
        run_events(m);
}

static unsigned wram_index(const Machine *m, uint16_t address)
{
    return address % WRAM_BANK_SIZE + (address & WRAM_BANK_SIZE ? m->wram_offset : 0);
}

static bool is_wram(uint16_t address) { return address >= WRAM_START && address < ECHO_START; }

static bool is_port(uint16_t address)
{
    return address >= PORTS_START && (address < HRAM_START || address == IE);
}

static bool is_ram(uint16_t address) { return address >= WRAM_START && !is_port(address); }

static uint8_t *ram_marks(Machine *m, uint16_t address)
{
    return address < OAM_START ? &m->p.wram_marks[wram_index(m, address)]
                               : &m->p.high_marks[address - OAM_START];
}

static Origin *ram_origin(Machine *m, uint16_t address)
{
    return address < OAM_START ? &m->p.wram_origins[wram_index(m, address)]
                               : &m->p.high_origins[address - OAM_START];
}

static void note_written(Machine *m, uint8_t *marks)
{
    *marks = (*marks & ~BY_HANDLER) | WRITTEN | m->handler_mark;
}

static uint8_t marks(Machine *m, uint16_t address)
{
    return address < WRAM_START ? 0 : *ram_marks(m, address);
}

static uint8_t *palette_byte(Machine *m, uint16_t port)
{
    return &m->lcd.palettes[port == OCPD][PORT(port - 1) % sizeof m->lcd.palettes[0]];
}

static uint8_t read_colour_port(Machine *m, uint16_t port)
{
    uint8_t value = PORT(port);
    switch (port) {
    case KEY1: return m->double_speed << 7 | 0x7E | (value & 1);
    case VBK: return value | 0xFE;
    case HDMA5: return value;
    case RP: return value | 0x3E;
    case BCPS:
    case OCPS: return value | 0x40;
    case BCPD:
    case OCPD:
        return refused(m, vram_locked(m, true), FAULT_PALETTE, port) ? OPEN_BUS
                                                                     : *palette_byte(m, port);
    case SVBK: return value | 0xF8;
    case PCM12:
    case PCM34: return read_sound(m, port);
    default: return OPEN_BUS;
    }
}

OUT_OF_LINE uint8_t read_port(Machine *m, uint16_t port)
{
    uint8_t value = PORT(port);
    switch (port) {
    case P1: {
        uint8_t buttons = m->seen_buttons;
        uint8_t down = (value & 0x10 ? 0 : buttons) | (value & 0x20 ? 0 : buttons >> 4);
        return 0xC0 | (value & 0x30) | (~down & 0x0F);
    }
    case SC: return value | (m->setup.colour ? 0x7C : 0x7E);
    case DIV: return read_divider(m);
    case TAC: return value | 0xF8;
    case IF: return value | 0xE0;
    case STAT: return read_stat(m);
    case SB:
    case TIMA:
    case TMA:
    case IE: return value;
    }
    if (port >= LCDC && port <= WX)
        return value;
    if (port >= NR10 && port < LCDC)
        return read_sound(m, port);
    return m->setup.colour ? read_colour_port(m, port) : OPEN_BUS;
}

OUT_OF_LINE uint8_t peek(Machine *m, uint16_t address)
{
    if (address < VRAM_START)
        return rom[place_of(m, address)];
    if (address < SRAM_START) {
        if (refused(m, vram_locked(m, true), FAULT_VRAM, address))
            return OPEN_BUS;
        return m->p.vram[m->vram_offset + address - VRAM_START];
    }
    if (address < WRAM_START)
        return read_sram(m, address);
    if (is_port(address)) {
        m->trace.polls += address == P1 || address == LY;
        note_port_read(m, address);
        return read_port(m, address);
    }
    if (address >= ECHO_START && address < PORTS_START) {
        if (address < OAM_START || address >= OAM_END)
            fault(m, FAULT_ECHO, address);
        else if (refused(m, oam_locked(m, true), FAULT_OAM, address) || m->in_dma)
            return OPEN_BUS;
    }
    if (!(marks(m, address) & WRITTEN) && !is_copying(m))
        fault(m, FAULT_UNWRITTEN, address);
    if (marks(m, address) & BY_HANDLER)
        note_poll(m);
    return address < OAM_START ? m->p.wram[wram_index(m, address)] : PORT(address);
}

static void write_vram(Machine *m, uint16_t address, uint8_t value)
{
    if (!refused(m, vram_locked(m, false), FAULT_VRAM, address))
        m->p.vram[m->vram_offset + address - VRAM_START] = value;
}

OUT_OF_LINE void copy_hdma_block(Machine *m)
{
    for (int i = 0; i < HDMA_BLOCK; i++) {
        write_vram(m, VRAM_START + m->hdma_to++ % VRAM_BANK_SIZE, peek(m, m->hdma_from++));
        if (m->double_speed || i % 2)
            cycle(m);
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
    m->hdma_due = m->lcd.mode == MODE_HBLANK;
    if (!in_hblanks)
        cycle(m);
    while (m->hdma_blocks_left && !in_hblanks)
        copy_hdma_block(m);
}

static void write_colour_port(Machine *m, uint16_t port, uint8_t value)
{
    switch (port) {
    case VBK: m->vram_offset = (value & 1) * VRAM_BANK_SIZE; break;
    case SVBK: m->wram_offset = (value & 7 ? value & 7 : 1) * WRAM_BANK_SIZE; break;
    case HDMA1: m->hdma_from = value << 8 | (m->hdma_from & 0xFF); return;
    case HDMA2: m->hdma_from = (m->hdma_from & 0xFF00) | (value & 0xF0); return;
    case HDMA3: m->hdma_to = value << 8 | (m->hdma_to & 0xFF); return;
    case HDMA4: m->hdma_to = (m->hdma_to & 0xFF00) | (value & 0xF0); return;
    case HDMA5: start_hdma(m, value); return;
    case BCPD:
    case OCPD:
        if (!refused(m, vram_locked(m, false), FAULT_PALETTE, port))
            *palette_byte(m, port) = value;
        m->lcd.colours_known = false;
        if (PORT(port - 1) & AUTO_INCREMENT)
            PORT(port - 1) = (PORT(port - 1) + 1) | AUTO_INCREMENT;
        return;
    }
    PORT(port) = value;
}

static void write_port(Machine *m, uint16_t port, uint8_t value)
{
    if (port == SC) {
        unsigned length = value & FAST && m->setup.colour ? FAST_SERIAL_CYCLES : SERIAL_CYCLES;
        schedule(m, SERIAL_END,
                 value & SEND && value & OWN_CLOCK ? after_cycles(m, length) : NEVER);
    }
    if (port == DMA)
        schedule(m, DMA_START, after_cycles(m, DMA_SET_UP));
    if (port < DIV || port == IF || port == DMA || port == IE)
        PORT(port) = value;
    else if (port <= TAC)
        write_timer(m, port, value);
    else if (port >= NR10 && port < LCDC)
        write_sound(m, port, value);
    else if (port >= LCDC && port <= WX)
        write_lcd(m, port, value);
    else if (m->setup.colour)
        write_colour_port(m, port, value);
}

OUT_OF_LINE void poke(Machine *m, uint16_t address, uint8_t value)
{
    if (address < VRAM_START) {
        uint32_t place = place_of(m, m->instruction);
        write_mapper(m, address, value);
        if (place != place_of(m, m->instruction) && in_c(place))
            fault_in(m, (FaultKey){place, NO_ORIGIN, FAULT_WRONG_BANK, SWITCHES}, m->p.depth,
                     address);
    } else if (address < SRAM_START) {
        m->p.vram_writes++;
        write_vram(m, address, value);
    } else if (address < WRAM_START) {
        write_sram(m, address, value);
    } else if (address < OAM_START) {
        if (address >= ECHO_START)
            fault(m, FAULT_ECHO, address);
        m->p.wram[wram_index(m, address)] = value;
        note_written(m, ram_marks(m, address));
    } else if (is_port(address)) {
        write_port(m, address, value);
        m->needs_care = true;
    } else {
        if (address < OAM_END) {
            if (refused(m, oam_locked(m, false), FAULT_OAM, address) || m->in_dma)
                return;
            m->lcd.objects_known = false;
        } else if (address < PORTS_START) {
            fault(m, FAULT_ECHO, address);
        }
        PORT(address) = value;
        note_written(m, ram_marks(m, address));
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

OUT_OF_LINE void check_dma(Machine *m, uint16_t address)
{
    if (dma_blocks(m, address))
        fault(m, FAULT_DMA, address);
}

/* `read_bus` and `write_bus` are the CPU's accesses, and take a cycle each. */
INLINE uint8_t read_bus(Machine *m, uint16_t address)
{
    if (m->in_dma)
        check_dma(m, address);
    unsigned at = wram_index(m, address);
    uint8_t value, doubts = (WRITTEN | BY_HANDLER) ^ m->handler_mark;
    if (is_wram(address) && (m->p.wram_marks[at] & doubts) == WRITTEN) {
        value = m->p.wram[at];
        m->loaded = m->p.wram_origins[at];
    } else if (address < VRAM_START) {
        value = rom[place_of(m, address)];
        m->loaded = rom_origins[place_of(m, address)];
    } else {
        value = peek(m, address);
        m->loaded = address < WRAM_START ? NO_ORIGIN : *ram_origin(m, address);
    }
    cycle(m);
    return value;
}

INLINE void write_bus(Machine *m, uint16_t address, uint8_t value, Origin origin)
{
    if (m->in_dma)
        check_dma(m, address);
    if (is_wram(address)) {
        unsigned at = wram_index(m, address);
        m->p.wram[at] = value;
        m->p.wram_origins[at] = origin;
        note_written(m, &m->p.wram_marks[at]);
    } else {
        poke(m, address, value);
        if (address >= HRAM_START)
            *ram_origin(m, address) = origin;
    }
    if (m->setup.profiling) {
        uint64_t written = address << 8 | value;
        m->trace.addresses += address;
        m->trace.values += written * written; /* So that +1 here and -1 there do not cancel. */
    }
    cycle(m);
}

OUT_OF_LINE uint8_t load(Machine *m, uint16_t address) { return read_bus(m, address); }

OUT_OF_LINE void store(Machine *m, uint16_t address, uint8_t value, Origin origin)
{
    write_bus(m, address, value, origin);
}
