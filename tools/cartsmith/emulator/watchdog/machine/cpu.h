/* The SM83. An opcode's bits are xxyyyzzz, where xx is its block in Pan Docs. */
#include "machine.h"

enum { SPEED_SWITCH_CYCLES = 2050, FIRST_VECTOR = 0x40, VECTORS = 5, MESSAGE_SIGNATURE = 0x64 };
enum { ADD_HL_SP = 0x39, LD_D_D = 0x52, AND_A_A = 0xA7, OR_A_A = 0xB7 };

INLINE uint8_t fetch(Machine *m)
{
    uint16_t address = m->p.pc++;
    if (address >= VRAM_START || m->in_dma)
        return load(m, address);
    uint8_t value = rom[place_of(m, address)];
    m->loaded = rom_origins[place_of(m, address)];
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

INLINE void load_pair(Machine *m, int which, uint16_t value, Origin origin)
{
    set_pair(m, which, value);
    ORIGIN(2 * which) = origin;
    ORIGIN(2 * which + 1) = NO_ORIGIN;
}

INLINE uint8_t operand(Machine *m, int which)
{
    return which == AT_HL ? load_through(m, pair(m, HL), ORIGIN(H)) : R(which);
}

/* Comes after `operand`. */
INLINE Origin operand_origin(const Machine *m, int which)
{
    return which == AT_HL ? m->loaded : ORIGIN(which);
}

INLINE void set_operand(Machine *m, int which, uint8_t value, Origin origin)
{
    if (which == AT_HL) {
        store_through(m, pair(m, HL), ORIGIN(H), value, origin);
    } else {
        R(which) = value;
        ORIGIN(which) = origin;
    }
}

/* Takes a byte that has just been read. */
INLINE void set_loaded(Machine *m, int which, uint8_t value)
{
    set_operand(m, which, value, m->loaded);
}

INLINE bool holds(const Machine *m, int condition)
{
    return !!(R(F) & (condition & 2 ? CARRY : ZERO)) == (condition & 1);
}

OUT_OF_LINE void push(Machine *m, uint16_t value, Origin of_high, Origin of_low)
{
    cycle(m);
    move_sp(m, -2);
    store(m, m->p.sp + 1, value >> 8, of_high);
    store(m, m->p.sp, value, of_low);
}

OUT_OF_LINE uint16_t pop(Machine *m)
{
    uint8_t low = load(m, m->p.sp++);
    return load(m, m->p.sp++) << 8 | low;
}

OUT_OF_LINE void push_registers(Machine *m, int high, int low)
{
    push(m, R(high) << 8 | R(low), ORIGIN(high), low == F ? NO_ORIGIN : ORIGIN(low));
    if (ORIGIN(high) == RETURN_ADDRESS)
        note_return_address_moved(m);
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
    case 0: set_operand(m, z, shift(m, y, value), NO_ORIGIN); break;
    case 1: R(F) = flags(!(value >> y & 1), false, true, R(F) & CARRY); break;
    case 2: set_operand(m, z, value & ~(1 << y), NO_ORIGIN); break;
    default: set_operand(m, z, value | 1 << y, NO_ORIGIN); break;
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
    if (m->p.halted)
        end_work(m);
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
            store(m, address, m->p.sp, NO_ORIGIN);
            store(m, address + 1, m->p.sp >> 8, NO_ORIGIN);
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
            load_pair(m, HL, sum,
                      which == SP_OR_AF ? origin_on_stack(m, sum)
                                        : origin_of_sum(ORIGIN(H), ORIGIN(2 * which)));
            cycle(m);
        } else if (which != SP_OR_AF) {
            uint16_t value = fetch_word(m);
            load_pair(m, which, value, m->loaded);
        } else {
            load_sp(m, fetch_word(m));
            offer_stack(m);
        }
        break;
    case 2: { /* Through bc, de, hl+ and hl-. */
        uint16_t address = pair(m, which < HL ? which : HL);
        Origin origin = ORIGIN(which < HL ? 2 * which : H);
        if (y & 1)
            set_loaded(m, A, load_through(m, address, origin));
        else
            store_through(m, address, origin, R(A), ORIGIN(A));
        if (which >= HL)
            set_pair(m, HL, address + (which == HL ? 1 : -1));
        break;
    }
    case 3: step_pair(m, which, y & 1 ? -1 : 1); break;
    case 4:
    case 5: {
        uint8_t value = operand(m, y), result = value + (z == 4 ? 1 : -1);
        R(F) = flags(!result, z == 5, (value ^ result) & 0x10, R(F) & CARRY);
        set_operand(m, y, result, operand_origin(m, y));
        break;
    }
    case 6: set_loaded(m, y, fetch_byte(m)); break;
    default:
        if (y < 6)
            ORIGIN(A) = NO_ORIGIN;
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

OUT_OF_LINE void call(Machine *m, uint16_t target, Origin origin)
{
    check_jump(m, target, origin);
    if (m->offered_top)
        take_offered_stack(m);
    note_call_or_return(m);
    push(m, m->p.pc, RETURN_ADDRESS, NO_ORIGIN);
    m->p.pc = target;
    note_call(m, m->instruction, BY_CALL);
    m->flow = CALLED;
}

OUT_OF_LINE void go_back(Machine *m)
{
    note_call_or_return(m);
    jump(m, pop(m));
    note_return(m);
    m->flow = RETURNED;
}

OUT_OF_LINE void jump_far(Machine *m, uint16_t target)
{
    check_jump(m, target, m->loaded);
    jump(m, target);
    if (notes[place_of(m, target)] & STARTS_ROUTINE)
        note_tail_call(m);
}

/* This is how C calls through a pointer, and also one of its ways to return. */
OUT_OF_LINE void jump_to_hl(Machine *m)
{
    /* rgblink may put any routine at 0, and then its address has an origin. */
    if (!(m->p.pc = pair(m, HL)) && !ORIGIN(H) && !(notes[0] & MEANT_FOR_ZERO))
        pointer_fault(m, FAULT_NULL, NO_ORIGIN, CALLS, 0);
    check_jump(m, m->p.pc, ORIGIN(H));
    if (ORIGIN(H) == RETURN_ADDRESS)
        note_return(m);
    else if (notes[place_of(m, m->p.pc)] & STARTS_ROUTINE)
        note_tail_call(m);
    m->flow = JUMPED_TO_HL;
}

/* BGB and Emulicious print what follows `ld d, d`, a `jr` and this signature. */
OUT_OF_LINE void look_for_message(Machine *m)
{
    const uint8_t *next = rom + place_of(m, m->p.pc);
    if (m->setup.stops_at_message && m->p.pc < VRAM_START && next[0] == JR &&
        next[2] == MESSAGE_SIGNATURE && next[3] == MESSAGE_SIGNATURE) {
        m->stop |= STOP_MESSAGE;
        m->needs_care = true;
    }
}

OUT_OF_LINE void use_fixed_address(Machine *m, Access access)
{
    uint16_t address = fetch_word(m);
    Origin origin = m->loaded;
    if (access == WRITES)
        store_through(m, address, origin, R(A), ORIGIN(A));
    else
        set_loaded(m, A, load_through(m, address, origin));
}

INLINE void calculate(Machine *m, int operation, uint8_t value, Origin origin)
{
    arithmetic(m, operation, value);
    ORIGIN(A) = origin_of_result(operation, ORIGIN(A), origin);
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
        if (opcode == 0xD9) {
            m->p.ime = m->needs_care = true;
            note_handler_end(m);
        }
        break;
    case 0xC2:
    case 0xCA:
    case 0xD2:
    case 0xDA:
    case 0xC3: /* jp */
        word = fetch_word(m);
        if (opcode & 1 || holds(m, y))
            jump_far(m, word);
        break;
    case 0xC4:
    case 0xCC:
    case 0xD4:
    case 0xDC:
    case 0xCD: /* call */
        word = fetch_word(m);
        if (opcode & 1 || holds(m, y))
            call(m, word, m->loaded);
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
        call(m, 8 * y, NO_ORIGIN);
        break;
    case 0xC6:
    case 0xCE:
    case 0xD6:
    case 0xDE:
    case 0xE6:
    case 0xEE:
    case 0xF6:
    case 0xFE:
        word = fetch_byte(m);
        calculate(m, y, word, m->loaded);
        break;
    case 0xC1:
    case 0xD1:
    case 0xE1: pop_registers(m, y, y + 1); break;
    case 0xC5:
    case 0xD5:
    case 0xE5: push_registers(m, y, y + 1); break;
    case 0xF1: pop_registers(m, A, F); break;
    case 0xF5: push_registers(m, A, F); break;
    case 0xE0: store(m, PORTS_START + fetch_byte(m), R(A), ORIGIN(A)); break;
    case 0xE2: store(m, PORTS_START + R(C), R(A), ORIGIN(A)); break;
    case 0xEA: use_fixed_address(m, WRITES); break;
    case 0xF0: set_loaded(m, A, load(m, PORTS_START + fetch_byte(m))); break;
    case 0xF2: set_loaded(m, A, load(m, PORTS_START + R(C))); break;
    case 0xFA: use_fixed_address(m, READS); break;
    case 0xE8:
        move_sp(m, sp_offset(m));
        cycle(m);
        break;
    case 0xF8:
        word = m->p.sp + sp_offset(m);
        load_pair(m, HL, word, origin_on_stack(m, word));
        break;
    case 0xF9: /* After `add hl, sp`, it makes room for large local variables. */
        if (m->p.pc < VRAM_START && rom[place_of(m, m->p.pc - 2)] == ADD_HL_SP)
            move_sp(m, (int16_t)(pair(m, HL) - m->p.sp));
        else
            load_sp(m, pair(m, HL));
        cycle(m);
        break;
    case 0xE9: jump_to_hl(m); break;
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
    uint16_t from = m->p.pc;
    push(m, from, RETURN_ADDRESS, NO_ORIGIN);
    m->p.pc = pending ? FIRST_VECTOR + 8 * __builtin_ctz(pending) : 0;
    note_call(m, from, BY_INTERRUPT);
}

INLINE void perform(Machine *m, uint8_t opcode)
{
    uint8_t y = opcode >> 3 & 7, z = opcode & 7, value;
    switch (opcode >> 6) {
    case 0: block_0(m, y, z); break;
    case 1:
        if (opcode == HALT) {
            halt(m);
        } else if (opcode == LD_D_D) {
            look_for_message(m);
        } else {
            value = operand(m, z);
            set_operand(m, y, value, operand_origin(m, z));
        }
        break;
    case 2:
        value = operand(m, z);
        if (opcode == AND_A_A || opcode == OR_A_A)
            arithmetic(m, y, value);
        else
            calculate(m, y, value, operand_origin(m, z));
        break;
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
