/* The SM83. An opcode's bits are xxyyyzzz, where xx is its block in Pan Docs. */
#include "machine.h"

enum { SPEED_SWITCH_CYCLES = 2050, FIRST_VECTOR = 0x40, ADD_HL_SP = 0x39 };

INLINE uint8_t fetch(Machine *m)
{
    uint16_t address = m->p.pc++;
    if (address >= VRAM_START || m->in_dma)
        return load(m, address);
    uint8_t value = rom[place_of(m, address)];
    cycle(m);
    return value;
}

/* The same, where its size would count for more than a call. */
OUT_OF_LINE uint8_t fetch_byte(Machine *m) { return fetch(m); }

OUT_OF_LINE uint16_t fetch_word(Machine *m)
{
    uint8_t low = fetch(m);
    return fetch(m) << 8 | low;
}

INLINE uint16_t pair(const Machine *m, int which)
{
    return which == SP_OR_AF ? m->p.sp : R(2 * which) << 8 | R(2 * which + 1);
}

INLINE void set_pair(Machine *m, int which, uint16_t value)
{
    R(2 * which) = value >> 8;
    R(2 * which + 1) = value;
}

INLINE uint8_t operand(Machine *m, int which)
{
    return which == AT_HL ? load(m, pair(m, HL)) : R(which);
}

INLINE void set_operand(Machine *m, int which, uint8_t value)
{
    if (which == AT_HL)
        store(m, pair(m, HL), value);
    else
        R(which) = value;
}

INLINE bool holds(const Machine *m, int condition)
{
    return !!(R(F) & (condition & 2 ? CARRY : ZERO)) == (condition & 1);
}

OUT_OF_LINE void push(Machine *m, uint16_t value)
{
    cycle(m);
    move_sp(m, -2);
    store(m, m->p.sp + 1, value >> 8);
    store(m, m->p.sp, value);
}

OUT_OF_LINE uint16_t pop(Machine *m)
{
    uint8_t low = load(m, m->p.sp++);
    return load(m, m->p.sp++) << 8 | low;
}

OUT_OF_LINE void push_registers(Machine *m, int high, int low)
{
    push(m, R(high) << 8 | R(low));
    note_pushed(m, high, m->p.sp + 1);
    note_pushed(m, low, m->p.sp);
}

OUT_OF_LINE void pop_registers(Machine *m, int high, int low)
{
    pop_register(m, low);
    pop_register(m, high);
}

static void jump(Machine *m, uint16_t target)
{
    cycle(m);
    m->p.pc = target;
}

OUT_OF_LINE void prefixed(Machine *m)
{
    uint8_t opcode = fetch_byte(m), y = opcode >> 3 & 7, z = opcode & 7, value = operand(m, z);
    switch (opcode >> 6) {
    case 0: set_operand(m, z, shift(m, y, value)); break;
    case 1: R(F) = flags(!(value >> y & 1), false, true, R(F) & CARRY); break;
    case 2: set_operand(m, z, value & ~(1 << y)); break;
    default: set_operand(m, z, value | 1 << y); break;
    }
}

/* Fetches the offset of `add sp, e` or `ld hl, sp+e`, and sets their flags. */
OUT_OF_LINE int sp_offset(Machine *m)
{
    int offset = (int8_t)fetch_byte(m), carries = m->p.sp ^ offset ^ (m->p.sp + offset);
    R(F) = flags(false, false, carries & 0x10, carries & 0x100);
    cycle(m);
    return offset;
}

/* Only a step in mode 2 does harm, but code that meets any drawn line can meet that mode. */
INLINE void step_pair(Machine *m, int which, int by)
{
    uint16_t value = pair(m, which);
    cycle(m);
    if (value >> 8 == OAM_START >> 8 && m->setup.dmg && PORT(LCDC) & LCDC_ON &&
        m->lcd.line < HEIGHT)
        fault(m, FAULT_OAM_BUG, value);
    if (which == SP_OR_AF)
        move_sp(m, by);
    else
        set_pair(m, which, value + by);
}

OUT_OF_LINE void halt(Machine *m)
{
    check_sram_is_closed(m, 0);
    m->needs_care = true;
    m->halt_bug = pending_interrupts(m) && !m->p.ime;
    m->p.halted = !pending_interrupts(m);
}

OUT_OF_LINE void stop(Machine *m)
{
    m->p.pc++;
    m->needs_care = true;
    write_timer(m, DIV, 0);
    if (!m->setup.colour || !(PORT(KEY1) & 1)) {
        m->p.halted = true;
        return;
    }
    PORT(KEY1) = 0;
    m->cycles_before = cycles(m);
    m->speed_set_at = m->p.dots;
    m->double_speed = !m->double_speed;
    m->cycle_dots = CYCLE_DOTS >> m->double_speed;
    schedule_falls(m);
    for (int i = 0; i < SPEED_SWITCH_CYCLES; i++)
        cycle(m);
}

INLINE void block_0(Machine *m, int y, int z)
{
    int which = y >> 1;
    switch (z) {
    case 0:
        if (y == 1) {
            uint16_t address = fetch_word(m);
            store(m, address, m->p.sp);
            store(m, address + 1, m->p.sp >> 8);
        } else if (y == 2) {
            stop(m);
        } else if (y >= 3) {
            int8_t offset = fetch_byte(m);
            if (y == 3 || holds(m, y))
                jump(m, m->p.pc + offset);
        }
        break;
    case 1:
        if (y & 1) {
            unsigned hl = pair(m, HL), value = pair(m, which), sum = hl + value;
            R(F) = flags(R(F) & ZERO, false, (hl ^ value ^ sum) & 0x1000, sum >> 16);
            set_pair(m, HL, sum);
            cycle(m);
        } else if (which != SP_OR_AF) {
            set_pair(m, which, fetch_word(m));
        } else {
            load_sp(m, fetch_word(m));
            if (!m->stack_placed)
                place_stack(m, m->p.sp);
            m->stack_placed = true;
        }
        break;
    case 2: { /* Through bc, de, hl+ and hl-. */
        uint16_t address = pair(m, which < HL ? which : HL);
        if (y & 1)
            R(A) = load(m, address);
        else
            store(m, address, R(A));
        if (which >= HL)
            set_pair(m, HL, address + (which == HL ? 1 : -1));
        break;
    }
    case 3: step_pair(m, which, y & 1 ? -1 : 1); break;
    case 4:
    case 5: {
        uint8_t value = operand(m, y), result = value + (z == 4 ? 1 : -1);
        R(F) = flags(!result, z == 5, (value ^ result) & 0x10, R(F) & CARRY);
        set_operand(m, y, result);
        break;
    }
    case 6: set_operand(m, y, fetch_byte(m)); break;
    default:
        if (y <= RR) {
            R(A) = shift(m, y, R(A));
            R(F) &= CARRY;
        } else if (y == 4) {
            decimal_adjust(m);
        } else if (y == 5) { /* cpl */
            R(A) = ~R(A);
            R(F) |= MINUS | HALF;
        } else { /* scf, ccf */
            R(F) = flags(R(F) & ZERO, false, false, y == 6 || !(R(F) & CARRY));
        }
    }
}

OUT_OF_LINE void call(Machine *m, uint16_t target)
{
    note_call_or_return(m);
    push(m, m->p.pc);
    m->p.pc = target;
    m->flow = CALLED;
}

OUT_OF_LINE void go_back(Machine *m)
{
    note_call_or_return(m);
    jump(m, pop(m));
    m->flow = RETURNED;
}

OUT_OF_LINE void crash(Machine *m)
{
    fault(m, FAULT_CRASH, m->instruction);
    m->p.crashed = true;
}

INLINE void block_3(Machine *m, uint8_t opcode, int y)
{
    uint16_t word;
    switch (opcode) {
    case 0xC0:
    case 0xC8:
    case 0xD0:
    case 0xD8: /* ret cc */
        cycle(m);
        if (holds(m, y))
            go_back(m);
        break;
    case 0xC9:
    case 0xD9: /* ret, reti */
        go_back(m);
        if (opcode == 0xD9)
            m->p.ime = m->needs_care = true;
        break;
    case 0xC2:
    case 0xCA:
    case 0xD2:
    case 0xDA:
    case 0xC3: /* jp */
        word = fetch_word(m);
        if (opcode & 1 || holds(m, y))
            jump(m, word);
        break;
    case 0xC4:
    case 0xCC:
    case 0xD4:
    case 0xDC:
    case 0xCD: /* call */
        word = fetch_word(m);
        if (opcode & 1 || holds(m, y))
            call(m, word);
        break;
    case 0xC7:
    case 0xCF:
    case 0xD7:
    case 0xDF:
    case 0xE7:
    case 0xEF:
    case 0xF7:
    case 0xFF:
        if (opcode == 0xFF && rom[8 * y] == 0xFF) /* Empty ROM, which calls itself. */
            crash(m);
        call(m, 8 * y);
        break;
    case 0xC6:
    case 0xCE:
    case 0xD6:
    case 0xDE:
    case 0xE6:
    case 0xEE:
    case 0xF6:
    case 0xFE: arithmetic(m, y, fetch_byte(m)); break;
    case 0xC1:
    case 0xD1:
    case 0xE1: pop_registers(m, y, y + 1); break;
    case 0xC5:
    case 0xD5:
    case 0xE5: push_registers(m, y, y + 1); break;
    case 0xF1: pop_registers(m, A, F); break;
    case 0xF5: push_registers(m, A, F); break;
    case 0xE0: store(m, PORTS_START + fetch_byte(m), R(A)); break;
    case 0xE2: store(m, PORTS_START + R(C), R(A)); break;
    case 0xEA: store(m, fetch_word(m), R(A)); break;
    case 0xF0: R(A) = load(m, PORTS_START + fetch_byte(m)); break;
    case 0xF2: R(A) = load(m, PORTS_START + R(C)); break;
    case 0xFA: R(A) = load(m, fetch_word(m)); break;
    case 0xE8:
        move_sp(m, sp_offset(m));
        cycle(m);
        break;
    case 0xF8: set_pair(m, HL, m->p.sp + sp_offset(m)); break;
    case 0xF9: /* After `add hl, sp`, it makes room for large local variables. */
        if (m->p.pc < VRAM_START && rom[place_of(m, m->p.pc - 2)] == ADD_HL_SP)
            move_sp(m, (int16_t)(pair(m, HL) - m->p.sp));
        else
            load_sp(m, pair(m, HL));
        cycle(m);
        break;
    case 0xE9:
        m->p.pc = pair(m, HL);
        m->flow = JUMPED_TO_HL;
        break;
    case 0xCB: prefixed(m); break;
    case 0xF3: m->p.ime = m->p.ime_due = false; break;
    case 0xFB: m->p.ime_due = m->needs_care = true; break;
    default: /* An undefined opcode locks the CPU. */
        crash(m);
        m->p.pc--;
        m->p.ime = false;
    }
}

/* The source is chosen late, so a push that lands on IE can cancel it. The CPU then goes to 0. */
static void interrupt(Machine *m)
{
    m->p.ime = m->p.ime_due = false;
    cycle(m);
    cycle(m);
    uint8_t enabled = m->p.sp == 0 ? m->p.pc >> 8 : PORT(IE);
    uint8_t pending = enabled & PORT(IF) & INT_ALL;
    PORT(IF) &= ~(pending & -pending);
    note_interrupt(m);
    push(m, m->p.pc);
    m->p.pc = pending ? FIRST_VECTOR + 8 * __builtin_ctz(pending) : 0;
}

INLINE void perform(Machine *m, uint8_t opcode)
{
    uint8_t y = opcode >> 3 & 7, z = opcode & 7;
    switch (opcode >> 6) {
    case 0: block_0(m, y, z); break;
    case 1:
        if (opcode == HALT)
            halt(m);
        else
            set_operand(m, y, operand(m, z));
        break;
    case 2: arithmetic(m, y, operand(m, z)); break;
    default: block_3(m, opcode, y);
    }
}

/* A case for each opcode, in which the compiler does all the decoding. */
#define CASE(n)                                                                                    \
    case n: perform(m, n); break;
#define CASES_4(n) CASE(n) CASE(n + 1) CASE(n + 2) CASE(n + 3)
#define CASES_16(n) CASES_4(n) CASES_4(n + 4) CASES_4(n + 8) CASES_4(n + 12)
#define CASES_64(n) CASES_16(n) CASES_16(n + 16) CASES_16(n + 32) CASES_16(n + 48)

INLINE void execute(Machine *m, uint8_t opcode)
{
    switch (opcode) {
        CASES_64(0x00)
        CASES_64(0x40)
        CASES_64(0x80)
        CASES_64(0xC0)
    }
}
