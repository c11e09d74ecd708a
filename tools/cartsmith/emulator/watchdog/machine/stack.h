/* Follows the stack: how deep it goes, and whether it meets a variable. */
#include "machine.h"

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
    if (sp < m->p.lowest_sp && m->p.sp >= m->p.lowest_sp && m->p.sp <= m->p.stack_top)
        m->p.lowest_sp = sp; /* Even among the variables. */
    load_sp(m, sp);
}
