/* Follows the stack: how deep it goes, whether it meets a variable, and which calls are open. */
#include "machine.h"

static uint32_t place_of(const Machine *m, uint16_t address)
{
    if (address >= VRAM_START)
        return m->setup.rom_size;
    return address < ROM_BANK_SIZE ? address : m->p.rom_offset + address - ROM_BANK_SIZE;
}

/* The stack may have all from `top` down to the nearest variable. */
static void place_stack(Machine *m, uint16_t top)
{
    uint16_t floor = top, start = top > HRAM_START ? HRAM_START : WRAM_START;
    while (floor > start && !(marks(m, floor - 1) & VARIABLE))
        floor--;
    m->p.stack_top = m->p.lowest_sp = top;
    m->p.stack_floor = floor;
}

static bool on_stack(const Machine *m, uint16_t sp)
{
    return sp >= m->p.stack_floor && sp <= m->p.stack_top;
}

/* Code may lend SP to a copy or a fill, so a load of SP may point anywhere. */
static void load_sp(Machine *m, uint16_t sp)
{
    m->p.sp = sp;
    if (sp < m->p.lowest_sp && on_stack(m, sp))
        m->p.lowest_sp = sp;
}

static void move_sp(Machine *m, int by)
{
    uint16_t sp = m->p.sp + by;
    if (by < 0 && on_stack(m, m->p.sp) && !on_stack(m, sp))
        fault(m, FAULT_STACK, m->p.stack_floor - 1);
    load_sp(m, sp);
}

static void note_call(Machine *m, bool interrupt)
{
    if (marks(m, m->p.sp) & VARIABLE)
        fault(m, FAULT_STACK, m->p.sp);
    if (!m->setup.costs || m->depth == MAX_CALLS)
        return;
    Call call = {m->busy, place_of(m, m->p.pc), m->p.sp, interrupt};
    m->calls[m->depth++] = call;
    m->setup.costs[call.place].calls++;
}

static void close_call(Machine *m)
{
    const Call *call = &m->calls[--m->depth];
    m->setup.costs[call->place].total += m->busy - call->started;
    if (call->interrupt)
        m->busy = call->started;
}

static void note_return(Machine *m)
{
    while (m->depth && m->calls[m->depth - 1].sp < m->p.sp)
        close_call(m);
}

/* A call of a lone `jp (hl)` is a call through a pointer. SDCC also returns with that jump. */
static void note_jump_to_hl(Machine *m, uint32_t from)
{
    if (m->depth && m->calls[m->depth - 1].place == from) {
        close_call(m);
        note_call(m, false);
    }
    note_return(m);
}
