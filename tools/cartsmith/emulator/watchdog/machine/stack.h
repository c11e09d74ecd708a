/* Follows the stack: how deep it goes, and whether it meets a variable. */
#include "machine.h"

/* The stack may have all from `top` down to the nearest variable. If it starts in one, that is room
 * which the game has set aside, and whose size is not known. */
static void place_stack(Machine *m, uint16_t top)
{
    uint16_t floor = top, start = top > HRAM_START ? HRAM_START : WRAM_START;
    if (marks(m, top - 1) & VARIABLE)
        floor = start;
    while (floor > start && !(marks(m, floor - 1) & VARIABLE))
        floor--;
    m->p.stack_top = m->p.lowest_sp = top;
    m->p.stack_floor = floor;
}

static bool on_stack(const Machine *m, uint16_t sp)
{
    return sp >= m->p.stack_floor && sp <= m->p.stack_top;
}

static void set_sp(Machine *m, uint16_t sp)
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
    set_sp(m, sp);
}

/* SP may be loaded with a variable for two reasons. A coroutine has its stack there, and soon calls
 * or returns. A copy or a fill only borrows SP, and an interrupt meanwhile spoils its data. */
static void note_interrupt(Machine *m)
{
    if (!m->sp_has_calls && !m->interrupted_sp && marks(m, m->p.sp - 1) & VARIABLE)
        m->interrupted_sp = m->p.sp;
}

static void note_call_or_return(Machine *m)
{
    if (m->p.sp >= m->interrupted_sp) { /* Or it is the handler's. */
        m->sp_has_calls = true;
        m->interrupted_sp = 0;
    }
}

OUT_OF_LINE void load_sp(Machine *m, uint16_t sp)
{
    if (m->interrupted_sp)
        fault(m, FAULT_STACK, m->interrupted_sp - 1);
    m->sp_has_calls = m->interrupted_sp = 0;
    set_sp(m, sp);
}
