/* Follows junk: the bits that a `pop` takes from unwritten memory. Compilers pop to drop a stack
 * slot, so junk may be moved between registers, shifted, masked off and pushed back. Any other use
 * is a fault: as an address, in a sum or a test, or stored. */
#include "machine.h"

enum { ALL = 0xFF, FLAGS = 0xF0, IMMEDIATE = 8 };

#define JUNK(name) (m->p.junk[name])

static bool holds_junk(const Machine *m)
{
    uint64_t all;
    memcpy(&all, m->p.junk, sizeof all);
    return all;
}

static void pop_register(Machine *m, int which)
{
    uint16_t address = m->p.sp++;
    uint8_t unmarked = WRITTEN, *marked = is_ram(address) ? ram_marks(m, address) : &unmarked;
    uint8_t before = *marked, bits = which == F ? FLAGS : ALL;
    *marked |= WRITTEN;
    R(which) = load(m, address) & bits;
    ORIGIN(which) = m->loaded;
    *marked = before;
    JUNK(which) = before & WRITTEN ? 0 : bits & ~(before & KNOWN_FLAGS);
    m->junk_from[which] = address;
    m->needs_care |= JUNK(which);
}

static void note_pushed(Machine *m, int which, uint16_t address)
{
    if (JUNK(which) && is_ram(address))
        *ram_marks(m, address) =
            (marks(m, address) & (VARIABLE | STARTS_VARIABLE)) | (~JUNK(which) & KNOWN_FLAGS);
}

static void use(Machine *m, int which, uint8_t bits)
{
    if (JUNK(which) & bits) {
        fault(m, FAULT_UNWRITTEN, m->junk_from[which]);
        JUNK(which) = 0;
    }
}

static void use_pair(Machine *m, int which)
{
    if (which != SP_OR_AF) {
        use(m, 2 * which + 1, ALL);
        use(m, 2 * which, ALL);
    }
}

static void use_operand(Machine *m, int which, uint8_t bits)
{
    if (which == AT_HL)
        use_pair(m, HL);
    else if (which != IMMEDIATE)
        use(m, which, bits);
}

static void clear_operand(Machine *m, int which, uint8_t bits)
{
    if (which == AT_HL)
        use_pair(m, HL);
    else
        JUNK(which) &= ~bits;
}

static void follow_shift(Machine *m, int operation, int which)
{
    if (which == AT_HL) {
        use_pair(m, HL);
        use(m, F, operation == RL || operation == RR ? CARRY : 0);
        JUNK(F) = 0;
        return;
    }
    m->junk_from[which] = m->junk_from[F] = m->junk_from[JUNK(which) ? which : F];
    uint8_t real_flags = R(F), result = shift(m, operation, R(which));
    R(F) = JUNK(F); /* The mask goes where the bits go. */
    JUNK(which) = shift(m, operation, JUNK(which));
    JUNK(F) = (R(F) & CARRY) | (JUNK(which) && !(result & ~JUNK(which)) ? ZERO : 0);
    R(F) = real_flags;
}

static void follow_arithmetic(Machine *m, int operation, int which)
{
    use(m, F, operation == ADC || operation == SBC ? CARRY : 0);
    if (which == A && (operation == AND || operation == OR)) { /* Often only to clear the carry. */
        JUNK(F) = JUNK(A) ? ZERO : 0;
        m->junk_from[F] = m->junk_from[A];
        return;
    }
    if (which != A || operation < SUB) { /* `xor a` and its like do not depend on a. */
        use_operand(m, which, ALL);
        use(m, A, which == IMMEDIATE && operation == AND ? peek(m, m->p.pc) : ALL);
    }
    JUNK(F) = 0;
    if (operation != CP)
        JUNK(A) = 0;
}

static void follow_prefixed(Machine *m, uint8_t opcode)
{
    int y = opcode >> 3 & 7, z = opcode & 7;
    if (opcode >> 6 == 0) {
        follow_shift(m, y, z);
    } else if (opcode >> 6 == 1) {
        use_operand(m, z, 1 << y);
        JUNK(F) &= CARRY;
    } else {
        clear_operand(m, z, 1 << y);
    }
}

static void follow_block_0(Machine *m, int y, int z)
{
    int which = y >> 1;
    if (z == 0 && y >= 4) {
        use(m, F, y & 2 ? CARRY : ZERO);
    } else if (z == 1 && y & 1) {
        use_pair(m, HL);
        use_pair(m, which);
        JUNK(F) &= ZERO;
    } else if (z == 1 && which != SP_OR_AF) {
        JUNK(2 * which) = JUNK(2 * which + 1) = 0;
    } else if (z == 2) {
        use_pair(m, which < HL ? which : HL);
        use(m, A, y & 1 ? 0 : ALL);
        JUNK(A) = 0;
    } else if (z == 3) {
        use_pair(m, which);
    } else if (z == 4 || z == 5) {
        use_operand(m, y, ALL);
        JUNK(F) &= CARRY;
    } else if (z == 6) {
        clear_operand(m, y, ALL);
    } else if (z == 7 && y <= RR) {
        follow_shift(m, y, A);
        JUNK(F) &= CARRY;
    } else if (z == 7 && y == 4) { /* daa */
        use(m, A, ALL);
        use(m, F, MINUS | HALF | CARRY);
        JUNK(F) = 0;
    } else if (z == 7) { /* cpl, scf, ccf */
        JUNK(F) &= y == 6 ? ZERO : ZERO | CARRY;
    }
}

static void follow_block_3(Machine *m, uint8_t opcode, int y, int z)
{
    if (z == 6) {
        follow_arithmetic(m, y, IMMEDIATE);
    } else if (y < 4 && z % 2 == 0) { /* ret, jp and call, on a condition */
        use(m, F, y & 2 ? CARRY : ZERO);
    } else if (opcode == 0xE8 || opcode == 0xF8) { /* sp + e */
        JUNK(F) = 0;
        if (opcode == 0xF8)
            JUNK(H) = JUNK(L) = 0;
    } else if (z == 0 || z == 2) { /* a to or from memory */
        use(m, C, z == 2 && y % 2 == 0 ? ALL : 0);
        use(m, A, y < 6 ? ALL : 0);
        JUNK(A) = 0;
    } else if (opcode == 0xE9 || opcode == 0xF9) {
        use_pair(m, HL);
    } else if (opcode == 0xCB) {
        follow_prefixed(m, peek(m, m->p.pc));
    }
}

/* Comes between an opcode's fetch and its effect. */
OUT_OF_LINE void follow_junk(Machine *m, uint8_t opcode)
{
    int y = opcode >> 3 & 7, z = opcode & 7;
    if (opcode >> 6 == 0) {
        follow_block_0(m, y, z);
    } else if (opcode >> 6 == 2) {
        follow_arithmetic(m, y, z);
    } else if (opcode >> 6 == 3) {
        follow_block_3(m, opcode, y, z);
    } else if (y != AT_HL && z != AT_HL) {
        JUNK(y) = JUNK(z);
        m->junk_from[y] = m->junk_from[z];
    } else if (opcode != HALT) {
        use_operand(m, z, ALL);
        clear_operand(m, y, ALL);
    }
}
