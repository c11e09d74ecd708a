/* Follows pointers. The link knows which bytes of the ROM are the high byte of an address, and of
 * which *pointee*: an array, a variable or a function. Such a byte has that pointee as its origin.
 * Moves, pushes, stores and adding an offset keep an origin, and other arithmetic drops it. A pair
 * whose high byte has none gets no verdict, unless it is null.
 *
 *   0                   no origin
 *   1 to $7FFE          the number of a pointee
 *   $7FFF               a return address
 *   $8000 to $BFFF      C's local variables, below the return address at this + $4000
 *   $C000 and up        the same, below the return address at this, once an index has been added */
#include "machine.h"

enum {
    NULL_PAGE = 0x100,
    ENABLES_SRAM = 0x0A,
    LOAD_PAIR = 0x01,
    STORE_CONSTANT = 0x36,
    STORE_A = 0xEA,
    EMPTY = 0xFF
};
/* An address that is further from its pointee was more likely made on purpose than by an overrun.
 */
enum { FURTHEST_OVERRUN = 0x2000 };

/* binding.py mirrors this. `bank` is 0 for all that is always in view. */
typedef struct {
    uint16_t start, size, bank;
} Pointee;

static Pointee pointees[LOCALS];

#define ORIGIN(name) (m->p.origins[name])

INLINE Origin origin_of_sum(Origin one, Origin other)
{
    Origin kept = one && other ? NO_ORIGIN : one | other;
    return kept | (kept & LOCALS) >> 1;
}

INLINE Origin origin_of_result(int operation, Origin a, Origin operand)
{
    if (operation <= ADC)
        return origin_of_sum(a, operand);
    return operation == CP || (operation <= SBC && !operand) ? a : NO_ORIGIN;
}

/* The compiler also walks from the locals to the arguments, past the return address. */
INLINE Origin origin_on_stack(const Machine *m, uint16_t address)
{
    uint16_t limit = m->p.depth ? m->calls[m->p.depth - 1].sp : 0;
    bool is_local = address < limit && limit >= WRAM_START && in_c(place_of(m, m->instruction));
    return is_local ? limit - INDEXED : NO_ORIGIN;
}

static bool is_out_of_view(const Machine *m, const Pointee *pointee, uint16_t address)
{
    return pointee->bank && pointee->bank * ROM_BANK_SIZE != m->p.rom_offset &&
           address / ROM_BANK_SIZE == 1;
}

/* Whether the instruction has its address in it, or one just before it loaded a constant. */
static bool has_fixed_address(uint32_t place)
{
    while (place > 2 && rom[place - 2] == STORE_CONSTANT)
        place -= 2;
    for (uint32_t at = place - 5; at != place - 2; at++)
        if (at < place && (rom[at] & 0xCF) == LOAD_PAIR && !rom[at + 2])
            return true;
    return rom[place] == STORE_A;
}

/* Writes there also switch the cartridge's RAM, and assembly may keep tables there. So outside C,
 * only the second byte of a copy, a fill or a string gives a null pointer away. */
static bool is_null(const Machine *m, uint16_t address, Access access, uint8_t value)
{
    uint32_t place = place_of(m, m->instruction);
    if (!in_c(place))
        return address == 1 && rom[0] == EMPTY && site_of(m, place, m->p.depth) != place;
    if (access != WRITES || address || (value && value != ENABLES_SRAM))
        return true;
    bool switches_sram = m->setup.mapper != MAPPER_NONE && (value || m->cartridge.sram_enabled);
    return !switches_sram && !has_fixed_address(place);
}

static bool holds_vram_address(const Machine *m)
{
    return is_vram(R(B) << 8) || is_vram(R(D) << 8) || is_vram(R(H) << 8);
}

OUT_OF_LINE void judge_pointer(Machine *m, Origin origin, uint16_t address, Access access,
                               uint8_t value)
{
    if (origin & LOCALS) {
        uint16_t limit = origin | INDEXED, past = address - limit;
        incident.locals_end = m->stop & STOP_FAULT ? incident.locals_end : limit;
        bool is_live = *ram_origin(m, limit + 1) == RETURN_ADDRESS && limit >= m->p.sp;
        if (is_live && past < (origin & INDEXED ? FURTHEST_OVERRUN : 2))
            pointer_fault(m, FAULT_BOUNDS, LOCALS, access, address);
        return;
    }
    if (!origin) {
        if (is_null(m, address, access, value))
            pointer_fault(m, FAULT_NULL, origin, access, address);
        return;
    }
    const Pointee *pointee = &pointees[origin];
    uint16_t offset = address - pointee->start;
    if (offset < pointee->size) {
        if (access != WRITES && is_out_of_view(m, pointee, address))
            pointer_fault(m, FAULT_WRONG_BANK, origin, access, address);
    } else if ((uint16_t)(offset + FURTHEST_OVERRUN) < pointee->size + 2 * FURTHEST_OVERRUN) {
        bool draws = access == READS && !in_c(place_of(m, m->instruction)) && holds_vram_address(m);
        pointer_fault(m, FAULT_BOUNDS, origin, draws ? READS_FOR_VRAM : access, address);
    }
}

INLINE bool is_doubtful(const Machine *m, Origin origin, uint16_t address)
{
    if (origin & LOCALS)
        return address >= (origin | INDEXED);
    const Pointee *pointee = &pointees[origin];
    return (uint16_t)(address - pointee->start) >= pointee->size ||
           (pointee->bank && pointee->bank * ROM_BANK_SIZE != m->p.rom_offset);
}

OUT_OF_LINE uint8_t load_through(Machine *m, uint16_t address, Origin origin)
{
    if (is_doubtful(m, origin, address))
        judge_pointer(m, origin, address, READS, 0);
    return read_bus(m, address);
}

OUT_OF_LINE void store_through(Machine *m, uint16_t address, Origin origin, uint8_t value,
                               Origin of_value)
{
    if (is_doubtful(m, origin, address)) {
        judge_pointer(m, origin, address, WRITES, value);
        if (m->drops_write) {
            m->drops_write = false;
            cycle(m);
            return;
        }
    }
    write_bus(m, address, value, of_value);
}

INLINE void check_jump(Machine *m, uint16_t address, Origin origin)
{
    if (!(origin & LOCALS) && is_out_of_view(m, &pointees[origin], address))
        pointer_fault(m, FAULT_WRONG_BANK, origin, CALLS, address);
}

static void set_up_pointees(void)
{
    pointees[NO_ORIGIN] = (Pointee){NULL_PAGE, (uint16_t)-NULL_PAGE, 0};
    pointees[RETURN_ADDRESS] = (Pointee){0, UINT16_MAX, 0};
}
