/* Eight-bit arithmetic and its flags. */
#include "machine.h"

enum { CARRY = 0x10, HALF = 0x20, MINUS = 0x40, ZERO = 0x80 };
enum { ADD, ADC, SUB, SBC, AND, XOR, OR, CP };
enum { RLC, RRC, RL, RR, SLA, SRA, SWAP, SRL };

#define R(name) (m->p.r[name])

static uint8_t flags(bool zero, bool minus, bool half, bool carry)
{
    return zero * ZERO | minus * MINUS | half * HALF | carry * CARRY;
}

static void arithmetic(Machine *m, int operation, uint8_t value)
{
    unsigned a = R(A), carry = (operation == ADC || operation == SBC) && R(F) & CARRY, result;
    if (operation >= AND && operation <= OR) {
        result = operation == AND ? a & value : operation == XOR ? a ^ value : a | value;
        R(F) = flags(!result, false, operation == AND, false);
    } else {
        result = operation < SUB ? a + value + carry : a - value - carry;
        R(F) = flags(!(result & 0xFF), operation >= SUB, (a ^ value ^ result) & 0x10, result >> 8);
    }
    if (operation != CP)
        R(A) = result;
}

static uint8_t shift(Machine *m, int operation, uint8_t value)
{
    bool right = operation & 1, out = right ? value & 1 : value >> 7;
    bool in = operation <= RRC  ? out
              : operation <= RR ? !!(R(F) & CARRY)
                                : operation == SRA && value >> 7;
    uint8_t result = right ? value >> 1 | in << 7 : value << 1 | in;
    if (operation == SWAP)
        result = value << 4 | value >> 4;
    R(F) = flags(!result, false, false, out && operation != SWAP);
    return result;
}

static void decimal_adjust(Machine *m)
{
    bool minus = R(F) & MINUS, carry = R(F) & CARRY || (!minus && R(A) > 0x99);
    uint8_t by = (carry ? 0x60 : 0) | (R(F) & HALF || (!minus && (R(A) & 0x0F) > 9) ? 6 : 0);
    R(A) += minus ? -by : by;
    R(F) = flags(!R(A), minus, false, carry);
}
